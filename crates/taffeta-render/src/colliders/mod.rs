//! Draws colliders and the ground: one draw each, placed by its one instance.

mod shapes;

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};
use taffeta::interop::{self, at_most};
use taffeta::{ColliderId, Pose, Result, Shape, World};

use crate::pipeline::{Draw, Pipelines, SQUARE_VERTICES, Surface, writable_buffer};
use crate::view::View;
use crate::{Camera, Look, materials};
pub use shapes::solid_mesh;
use shapes::{Corner, corners_of};

/// `Placed` in `colliders.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Placed {
    rotation: [f32; 4],
    position: [f32; 3],
    color: [f32; 3],
    /// 1 where the shape alone would not show that it turns.
    striped: f32,
}

impl Placed {
    fn new(pose: Pose, color: [f32; 3], striped: bool) -> Self {
        Self {
            rotation: pose.rotation,
            position: pose.position,
            color,
            striped: f32::from(striped),
        }
    }

    fn faces(&self, eye: Vec3) -> bool {
        (Quat::from_array(self.rotation) * Vec3::Y).dot(eye - Vec3::from(self.position)) > 0.0
    }
}

struct Form {
    corners: wgpu::Buffer,
    revision: u64,
}

pub(crate) struct ColliderPainter {
    solid: wgpu::RenderPipeline,
    shadow: wgpu::RenderPipeline,
    plane: wgpu::RenderPipeline,
    forms: BTreeMap<ColliderId, Form>,
    /// Those of the forms, and then of the planes.
    instances: wgpu::Buffer,
    planes: u32,
}

impl ColliderPainter {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat, view: &View) -> Self {
        let placed =
            wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3, 2 => Float32x3, 3 => Float32];
        let corner = wgpu::vertex_attr_array![4 => Float32x3, 5 => Float32x3];
        let buffer = |stride: usize, step_mode, attributes| {
            Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
        };
        let buffers = [
            buffer(size_of::<Placed>(), wgpu::VertexStepMode::Instance, &placed[..]),
            buffer(size_of::<Corner>(), wgpu::VertexStepMode::Vertex, &corner[..]),
        ];
        let source = include_str!("colliders.wgsl");
        let pipelines = Pipelines::new(device, format, "colliders", source, &[Some(&view.layout)]);
        let solid = Draw { vertex: "solid_vertex", fragment: "solid", ..Draw::default() };
        let plane = Draw { vertex: "plane_vertex", fragment: "plane", ..solid };
        Self {
            solid: pipelines.create(solid, &buffers),
            shadow: pipelines
                .create(Draw { fragment: "", surface: Surface::Shadow, ..solid }, &buffers),
            plane: pipelines.create(plane, &buffers[..1]),
            forms: BTreeMap::new(),
            instances: vertex_buffer(device, size_of::<Placed>()),
            planes: 0,
        }
    }

    pub fn prepare(&mut self, world: &mut World, look: &Look, camera: &Camera) -> Result<()> {
        let (device, queue) = (interop::device(world.gpu()), interop::queue(world.gpu()));
        let mut earlier = std::mem::take(&mut self.forms);
        let ground = look.ground.map(|height| Pose::at([0.0, height, 0.0]));
        let mut planes =
            Vec::from_iter(ground.map(|at| Placed::new(at, look.ground_color(), false)));
        let mut instances = Vec::new();
        for (index, id) in world.colliders().enumerate() {
            let info = world.collider_info(id)?;
            if materials::paints_collider(look, index, &info.collider.shape) {
                continue;
            }
            let (shape, color) =
                (&info.collider.shape, look.collider_color(index, &info.collider.shape));
            if *shape == Shape::Plane {
                planes.push(Placed::new(info.pose, color, false));
                continue;
            }
            let is_round = !matches!(shape, Shape::Box { .. } | Shape::Mesh(_));
            instances.push(Placed::new(
                info.pose,
                color,
                is_round && (info.collider.motion.is_some() || info.collider.mass.is_some()),
            ));
            let form = match earlier.remove(&id) {
                Some(form) if form.revision == info.revision => form,
                outdated => {
                    if let Shape::Mesh(mesh) = shape {
                        let bytes = (3 * mesh.triangles.len() * size_of::<Corner>()) as u64;
                        at_most(
                            "a collider to draw, in bytes",
                            bytes,
                            device.limits().max_buffer_size,
                        )?;
                    }
                    let shaded = corners_of(shape, world.collider_positions(id)?);
                    let new = || vertex_buffer(device, size_of_val(&shaded[..]));
                    let corners = outdated.map_or_else(new, |form| form.corners);
                    queue.write_buffer(&corners, 0, bytemuck::cast_slice(&shaded));
                    Form { corners, revision: info.revision }
                }
            };
            self.forms.insert(id, form);
        }
        // From behind, a plane would hide everything.
        let eye = Vec3::from(camera.target) + camera.rotation().z_axis * camera.distance;
        planes.retain(|plane| plane.faces(eye));
        self.planes = planes.len() as u32;
        instances.extend(planes);
        if self.instances.size() < size_of_val(&instances[..]) as u64 {
            self.instances = vertex_buffer(device, size_of_val(&instances[..]));
        }
        queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(&instances));
        place_solids::<Placed>(world, &self.instances, self.forms.keys().copied().enumerate())
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.draw_forms(pass, &self.solid);
        if self.planes > 0 {
            let first = self.forms.len() as u32;
            pass.set_pipeline(&self.plane);
            pass.draw(0..SQUARE_VERTICES, first..first + self.planes);
        }
    }

    pub fn cast_shadows(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.draw_forms(pass, &self.shadow);
    }

    fn draw_forms(&self, pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        for (instance, form) in (0..).zip(self.forms.values()) {
            pass.set_vertex_buffer(1, form.corners.slice(..));
            let corners = form.corners.size() / size_of::<Corner>() as u64;
            pass.draw(0..corners as u32, instance..instance + 1);
        }
    }
}

/// Only the GPU knows where a solid with mass is. This copies each one's pose into its instance, a `T` that starts with
/// a rotation and a position. The colliders come with the places of their instances.
pub(crate) fn place_solids<T>(
    world: &mut World,
    instances: &wgpu::Buffer,
    colliders: impl IntoIterator<Item = (usize, ColliderId)>,
) -> Result<()> {
    let mut encoder = None;
    for (instance, id) in colliders {
        if world.collider_info(id)?.collider.mass.is_some()
            && let Some((poses, from)) = interop::pose_buffer(world, id)?
        {
            let encoder = encoder.get_or_insert_with(|| {
                interop::device(world.gpu()).create_command_encoder(&Default::default())
            });
            let to = (instance * size_of::<T>()) as u64;
            encoder.copy_buffer_to_buffer(&poses, from + 16, instances, to, 16);
            encoder.copy_buffer_to_buffer(&poses, from, instances, to + 16, 12);
        }
    }
    if let Some(encoder) = encoder {
        interop::queue(world.gpu()).submit([encoder.finish()]);
    }
    Ok(())
}

fn vertex_buffer(device: &wgpu::Device, bytes: usize) -> wgpu::Buffer {
    writable_buffer(device, "colliders", bytes as u64, wgpu::BufferUsages::VERTEX)
}
