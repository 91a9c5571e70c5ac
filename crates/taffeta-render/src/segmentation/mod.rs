//! Draws which thing is at the middle of each pixel, and how deep it lies.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use taffeta::interop::{self, ClothBuffers, at_most};
use taffeta::{ColliderId, Gpu, Pose, Result, Shape, World};

use crate::Camera;
use crate::attachments::DEPTH_FORMAT;
use crate::cloth::Tubes;
use crate::colliders::{place_solids, solid_mesh};
use crate::pipeline::{
    Draw, Pipelines, SQUARE_VERTICES, Surface, attachment, bind_buffers, buffer_layout,
    uniform_buffer, writable_buffer,
};
use crate::view::View;

/// What lies at the middle of each pixel, top row first. From [`Offscreen::segmentation`](crate::Offscreen::segmentation).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Segmentation {
    /// How far in front of the camera, along its axis, in m. It is infinite where there is nothing.
    pub depth: Vec<f32>,
    /// 0 for nothing or the look's ground. From 1 come the world's cloths and ropes, then its colliders, and
    /// then its sets of particles, each in their order.
    pub mask: Vec<u32>,
}

impl Segmentation {
    pub(crate) fn from_bytes(bytes: &[u8]) -> Self {
        let pixels: Vec<[u32; 2]> = bytemuck::pod_collect_to_vec(bytes);
        let depth =
            |&[_, bits]: &[u32; 2]| if bits == 0 { f32::INFINITY } else { f32::from_bits(bits) };
        Self {
            depth: pixels.iter().map(depth).collect(),
            mask: pixels.iter().map(|it| it[0]).collect(),
        }
    }
}

/// `Placed` in `segmentation.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Placed {
    rotation: [f32; 4],
    position: [f32; 3],
    label: u32,
}

/// `Balls` there.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Balls {
    radius: f32,
    blend: f32,
    label: u32,
    padding: u32,
}

enum Geometry {
    Indexed(ClothBuffers),
    /// Three for each triangle.
    Corners(wgpu::Buffer),
    Plane,
}

pub(crate) struct Segmenter {
    gpu: Gpu,
    view: View,
    pub target: wgpu::Texture,
    depth: wgpu::Texture,
    triangles: wgpu::RenderPipeline,
    planes: wgpu::RenderPipeline,
    balls: wgpu::RenderPipeline,
    balls_layout: wgpu::BindGroupLayout,
    ropes: wgpu::RenderPipeline,
    tubes: Tubes,
    /// Of solids and meshes, with their revisions.
    corners: BTreeMap<ColliderId, (u64, wgpu::Buffer)>,
}

impl Segmenter {
    /// A label, and the bits of a depth.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg32Uint;

    pub fn new(gpu: &Gpu, size: wgpu::Extent3d) -> Self {
        let device = interop::device(gpu);
        let (view, balls_layout) = (View::new(device), buffer_layout::<Balls>(device, "balls", 2));
        let placed = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3, 2 => Uint32];
        let local = wgpu::vertex_attr_array![3 => Float32x3];
        let buffer = |stride: usize, step_mode, attributes| {
            Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
        };
        let buffers = [
            buffer(size_of::<Placed>(), wgpu::VertexStepMode::Instance, &placed[..]),
            buffer(size_of::<[f32; 4]>(), wgpu::VertexStepMode::Vertex, &local[..]),
        ];
        let (source, layouts) =
            (include_str!("segmentation.wgsl"), [Some(&view.layout), Some(&balls_layout)]);
        let [plain, with_balls] = [1, 2].map(|count| {
            Pipelines::new(device, Self::FORMAT, "segmentation", source, &layouts[..count])
        });
        let (tubes, source) = (
            Tubes::new(device),
            concat!(
                include_str!("segmentation.wgsl"),
                include_str!("../cloth/tubes.wgsl"),
                include_str!("ropes.wgsl")
            ),
        );
        let with_tubes = Pipelines::new(
            device,
            Self::FORMAT,
            "segmentation",
            source,
            &[Some(&view.layout), Some(&tubes.layout)],
        );
        let draw =
            |vertex, fragment| Draw { vertex, fragment, lines: false, surface: Surface::Data };
        Self {
            gpu: gpu.clone(),
            target: attachment(device, "segmentation", size, Self::FORMAT),
            depth: attachment(device, "segmentation's depth", size, DEPTH_FORMAT),
            triangles: plain.create(draw("triangle_vertex", "triangle"), &buffers),
            planes: plain.create(draw("plane_vertex", "plane"), &buffers[..1]),
            balls: with_balls.create(draw("ball_vertex", "ball"), &[]),
            ropes: with_tubes.create(draw("rope_vertex", "triangle"), &[]),
            tubes,
            view,
            balls_layout,
            corners: BTreeMap::new(),
        }
    }

    /// Into `target`.
    pub fn draw(&mut self, world: &mut World, camera: &Camera, ground: Option<f32>) -> Result<()> {
        let mut things = self.things(world)?;
        let balls = self.balls(world, things.len() as u32 + 1)?;
        let placed = |label, Pose { rotation, position, .. }| Placed { rotation, position, label };
        let mut instances =
            Vec::from_iter((1..).zip(&things).map(|(label, it)| placed(label, it.0)));
        instances.push(placed(0, Pose::at([0.0, ground.unwrap_or_default(), 0.0])));
        things.extend(ground.map(|_| (Pose::default(), Geometry::Plane)));
        let instances = self.vertex_buffer(&instances)?;
        let colliders = Vec::from_iter((world.cloths().count()..).zip(world.colliders()));
        place_solids::<Placed>(world, &instances, colliders)?;
        self.tubes.prepare(world, |_| [0.0; 3])?;

        let (device, queue) = (interop::device(&self.gpu), interop::queue(&self.gpu));
        self.view.write((device, queue), camera, &self.target, None);
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = self.begin_pass(&mut encoder);
        pass.set_bind_group(0, self.view.group(), &[]);
        pass.set_vertex_buffer(0, instances.slice(..));
        for (instance, (_, geometry)) in (0..).zip(&things) {
            let own = instance..instance + 1;
            match geometry {
                Geometry::Indexed(mesh) => {
                    pass.set_pipeline(&self.triangles);
                    pass.set_vertex_buffer(1, mesh.positions.slice(..));
                    pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
                    let indices = mesh.first_index..mesh.first_index + mesh.index_count;
                    pass.draw_indexed(indices, mesh.first_vertex as i32, own);
                }
                Geometry::Corners(corners) => {
                    pass.set_pipeline(&self.triangles);
                    pass.set_vertex_buffer(1, corners.slice(..));
                    pass.draw(0..(corners.size() / size_of::<[f32; 4]>() as u64) as u32, own);
                }
                Geometry::Plane => {
                    pass.set_pipeline(&self.planes);
                    pass.draw(0..SQUARE_VERTICES, own);
                }
            }
        }
        self.tubes.draw(&mut pass, &self.ropes);
        for (group, count) in &balls {
            pass.set_pipeline(&self.balls);
            pass.set_bind_group(1, group, &[]);
            pass.draw(0..SQUARE_VERTICES, 0..*count);
        }
        drop(pass);
        queue.submit([encoder.finish()]);
        Ok(())
    }

    /// The cloths, and then the colliders.
    fn things(&mut self, world: &mut World) -> Result<Vec<(Pose, Geometry)>> {
        let (mut things, mut earlier) = (Vec::new(), std::mem::take(&mut self.corners));
        for id in Vec::from_iter(world.cloths()) {
            things.push((Pose::default(), Geometry::Indexed(interop::cloth_buffers(world, id)?)));
        }
        for id in Vec::from_iter(world.colliders()) {
            let info = world.collider_info(id)?;
            let (pose, revision) = (info.pose, info.revision);
            let geometry = match info.collider.shape {
                Shape::Plane => Geometry::Plane,
                Shape::Character(_) => Geometry::Indexed(interop::character_buffers(world, id)?),
                _ => {
                    let kept = earlier.remove(&id).filter(|kept| kept.0 == revision);
                    let corners =
                        kept.map_or_else(|| self.corners_of(world, id), |kept| Ok(kept.1))?;
                    self.corners.insert(id, (revision, corners.clone()));
                    Geometry::Corners(corners)
                }
            };
            things.push((pose, geometry));
        }
        Ok(things)
    }

    fn corners_of(&self, world: &World, id: ColliderId) -> Result<wgpu::Buffer> {
        let shape = &world.collider_info(id)?.collider.shape;
        let solid = solid_mesh(shape);
        let (positions, triangles) = match shape.mesh() {
            Some(mesh) => (world.collider_positions(id)?, &mesh.triangles),
            None => (&solid.positions[..], &solid.triangles),
        };
        let corners = triangles.as_flattened().iter().map(|&vertex| positions[vertex as usize]);
        self.vertex_buffer(&Vec::from_iter(corners.map(|[x, y, z]| [x, y, z, 1.0])))
    }

    /// Each set in three dimensions, with its count.
    fn balls(&self, world: &World, first_label: u32) -> Result<Vec<(wgpu::BindGroup, u32)>> {
        let (device, mut sets) = (interop::device(&self.gpu), Vec::new());
        for (label, id) in (first_label..).zip(world.particle_sets()) {
            let state = interop::particle_buffers(world, id)?;
            let limit = device.limits().max_storage_buffer_binding_size;
            at_most("a particle buffer to draw, in bytes", state.current.size(), limit)?;
            if state.components == 3 {
                let radius = world.particles_info(id)?.half_size.into_iter().fold(0.0, f32::max);
                let uniforms = uniform_buffer::<Balls>(device, "balls");
                let balls = Balls { radius, blend: state.blend, label, padding: 0 };
                interop::queue(&self.gpu).write_buffer(&uniforms, 0, bytemuck::bytes_of(&balls));
                let buffers = [&uniforms, &state.previous, &state.current];
                sets.push((bind_buffers(device, &self.balls_layout, &buffers), state.count));
            }
        }
        Ok(sets)
    }

    fn vertex_buffer<T: Pod>(&self, items: &[T]) -> Result<wgpu::Buffer> {
        let (device, bytes) = (interop::device(&self.gpu), size_of_val(items) as u64);
        at_most("a collider to draw, in bytes", bytes, device.limits().max_buffer_size)?;
        let buffer = writable_buffer(device, "segmentation", bytes, wgpu::BufferUsages::VERTEX);
        interop::queue(&self.gpu).write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        Ok(buffer)
    }

    fn begin_pass<'e>(&self, encoder: &'e mut wgpu::CommandEncoder) -> wgpu::RenderPass<'e> {
        let [target, depth] =
            [&self.target, &self.depth].map(|it| it.create_view(&Default::default()));
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("segmentation"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
