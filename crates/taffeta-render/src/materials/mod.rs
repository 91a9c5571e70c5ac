//! Draws what has an [`Appearance`], and every character: a draw for each material of each.

mod paint;
mod textures;

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use taffeta::interop::{self, ClothBuffers, at_most};
use taffeta::{ClothId, ColliderId, Gpu, Pose, Result, Shape, World};

use crate::normals::corner_normals;
use crate::pipeline::{
    self, Draw, Pipelines, bind_buffers, buffer_layout, uniform_buffer, writable_buffer,
};
use crate::view::View;
use crate::{Appearance, Look, Mode};
use paint::{Corner, Paint, Surface};
use textures::Textures;

/// `Placement` in `materials.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Placement {
    rotation: [f32; 4],
    position: [f32; 3],
    first_vertex: u32,
    first_index: u32,
    is_indexed: u32,
    padding: [u32; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Cloth(ClothId),
    Collider(ColliderId),
}

/// Buffers of positions, normals and indices, and where in them and in the world a mesh is.
struct Vertices {
    buffers: [wgpu::Buffer; 3],
    /// Its first vertex and its first index. Without these, each corner has a vertex of its own.
    firsts: Option<[u32; 2]>,
    pose: Pose,
    /// Of a collider whose buffers are made here.
    revision: u64,
}

impl From<ClothBuffers> for Vertices {
    fn from(
        ClothBuffers { positions, normals, indices, first_vertex, first_index, .. }: ClothBuffers,
    ) -> Self {
        let pose = Pose::default();
        Self {
            buffers: [positions, normals, indices],
            firsts: Some([first_vertex, first_index]),
            pose,
            revision: 0,
        }
    }
}

struct Item {
    paint: Paint,
    vertices: Vertices,
    placement: wgpu::Buffer,
    group: wgpu::BindGroup,
}

pub(crate) struct MaterialPainter {
    flat: wgpu::RenderPipeline,
    smooth: wgpu::RenderPipeline,
    shadow: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    textures: Textures,
    /// For a character without an appearance.
    plain: Arc<Appearance>,
    items: BTreeMap<Owner, Item>,
}

/// The appearance that a cloth is drawn with here. Wire and strain show none.
pub(crate) fn of_cloth(look: &Look, index: usize) -> Option<&Arc<Appearance>> {
    let appearance = look.cloth_appearances.get(index)?.as_ref();
    appearance.filter(|_| look.mode != Mode::Wire && !look.show_strain)
}

pub(crate) fn paints_collider(look: &Look, index: usize, shape: &Shape) -> bool {
    let has_appearance = matches!(look.collider_appearances.get(index), Some(Some(_)));
    matches!(shape, Shape::Character(_)) || (has_appearance && shape.mesh().is_some())
}

impl MaterialPainter {
    pub fn is_needed(world: &World, look: &Look) -> bool {
        let paints = |(index, id)| {
            world.collider_info(id).is_ok_and(|it| paints_collider(look, index, &it.collider.shape))
        };
        look.cloth_appearances.iter().any(Option::is_some)
            || world.colliders().enumerate().any(paints)
    }

    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, view: &View) -> Self {
        let device = interop::device(gpu);
        let (layout, textures) =
            (buffer_layout::<Placement>(device, "mesh", 3), Textures::new(gpu));
        let layouts = [Some(&view.layout), Some(&layout), Some(&textures.layout)];
        let source = include_str!("materials.wgsl");
        let pipelines = Pipelines::new(device, format, "materials", source, &layouts);
        let corners = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Corner>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Uint32, 1 => Float32x2, 2 => Float32x3],
        })];
        let create = |fragment, surface| {
            let draw = Draw { vertex: "corner", fragment, surface, ..Draw::default() };
            pipelines.create(draw, &corners)
        };
        Self {
            flat: create("flat_lit", pipeline::Surface::Solid),
            smooth: create("smooth_lit", pipeline::Surface::Solid),
            shadow: create("holes", pipeline::Surface::Shadow),
            layout,
            textures,
            plain: Arc::default(),
            items: BTreeMap::new(),
        }
    }

    pub fn prepare(&mut self, world: &mut World, look: &Look) -> Result<()> {
        let appearances = look.cloth_appearances.iter().chain(&look.collider_appearances);
        let materials = appearances.flatten().flat_map(|appearance| &appearance.materials);
        let used = materials.filter_map(|material| material.texture.as_ref());
        self.textures.retain(|texture| used.clone().any(|it| it == texture));

        let mut earlier = std::mem::take(&mut self.items);
        for (index, id) in Vec::from_iter(world.cloths()).into_iter().enumerate() {
            let Some(appearance) = of_cloth(look, index) else { continue };
            let vertices = interop::cloth_buffers(world, id)?.into();
            let info = world.cloth_info(id)?;
            let surface = Surface {
                appearance,
                color: look.cloth_color(index),
                vertices: info.start.len(),
                triangles: info.triangles,
            };
            let item = earlier.remove(&Owner::Cloth(id));
            let item = self.update(world.gpu(), item, &surface, vertices)?;
            self.items.insert(Owner::Cloth(id), item);
        }
        for (index, id) in Vec::from_iter(world.colliders()).into_iter().enumerate() {
            if paints_collider(look, index, &world.collider_info(id)?.collider.shape) {
                let item = earlier.remove(&Owner::Collider(id));
                let item = self.update_collider(world, look, (index, id), item)?;
                self.items.extend(item.map(|item| (Owner::Collider(id), item)));
            }
        }
        Ok(())
    }

    fn update_collider(
        &mut self,
        world: &mut World,
        look: &Look,
        (index, id): (usize, ColliderId),
        earlier: Option<Item>,
    ) -> Result<Option<Item>> {
        let is_rigid = !matches!(world.collider_info(id)?.collider.shape, Shape::Character(_));
        let vertices = match is_rigid {
            true => creased(world, id, earlier.as_ref().map(|item| &item.vertices))?,
            false => interop::character_buffers(world, id)?.into(),
        };
        let (shape, plain) = (&world.collider_info(id)?.collider.shape, self.plain.clone());
        let Some(mesh) = shape.mesh() else { return Ok(None) };
        let appearance = look.collider_appearances.get(index).and_then(Option::as_ref);
        let surface = Surface {
            appearance: appearance.unwrap_or(&plain),
            color: look.collider_color(index, shape),
            vertices: mesh.positions.len(),
            triangles: &mesh.triangles,
        };
        self.update(world.gpu(), earlier, &surface, vertices).map(Some)
    }

    /// Keeps what it can of the item of the last picture.
    fn update(
        &mut self,
        gpu: &Gpu,
        earlier: Option<Item>,
        surface: &Surface<'_>,
        vertices: Vertices,
    ) -> Result<Item> {
        let device = interop::device(gpu);
        let (paint, bound) = earlier
            .map(|Item { paint, vertices: bound, placement, group }| {
                (paint, (bound.buffers == vertices.buffers).then_some((placement, group)))
            })
            .unzip();
        let paint = paint.filter(|paint| paint.suits(surface));
        let paint = paint.map_or_else(|| Paint::new(gpu, surface, &mut self.textures), Ok)?;
        let (placement, group) = bound.flatten().unwrap_or_else(|| {
            let placement = uniform_buffer::<Placement>(device, "placement");
            let [positions, normals, indices] = &vertices.buffers;
            let group =
                bind_buffers(device, &self.layout, &[&placement, positions, normals, indices]);
            (placement, group)
        });
        let Pose { rotation, position, .. } = vertices.pose;
        let ([first_vertex, first_index], is_indexed) =
            (vertices.firsts.unwrap_or_default(), vertices.firsts.is_some().into());
        let uniforms = Placement {
            rotation,
            position,
            first_vertex,
            first_index,
            is_indexed,
            padding: [0; 2],
        };
        interop::queue(gpu).write_buffer(&placement, 0, bytemuck::bytes_of(&uniforms));
        Ok(Item { paint, vertices, placement, group })
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, mode: Mode) {
        self.draw_items(pass, |owner| match (owner, mode) {
            (Owner::Cloth(_), Mode::Flat) => &self.flat,
            _ => &self.smooth,
        });
    }

    pub fn cast_shadows(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.draw_items(pass, |_| &self.shadow);
    }

    fn draw_items<'a>(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: impl Fn(Owner) -> &'a wgpu::RenderPipeline,
    ) {
        for (&owner, item) in &self.items {
            pass.set_pipeline(pipeline(owner));
            pass.set_bind_group(1, &item.group, &[]);
            item.paint.draw(pass);
        }
    }
}

/// A position and a normal for each corner of a mesh collider, so that its creases stay sharp.
fn creased(world: &World, id: ColliderId, earlier: Option<&Vertices>) -> Result<Vertices> {
    let (device, info) = (interop::device(world.gpu()), world.collider_info(id)?);
    let triangles = info.collider.shape.mesh().map_or(&[][..], |mesh| &mesh.triangles);
    let bytes = (3 * triangles.len() * size_of::<[f32; 4]>()) as u64;
    at_most(
        "a collider to draw, in bytes",
        bytes,
        device.limits().max_storage_buffer_binding_size,
    )?;
    let new = |bytes| writable_buffer(device, "collider", bytes, wgpu::BufferUsages::STORAGE);
    let buffers =
        earlier.map_or_else(|| [bytes, bytes, 4].map(new), |earlier| earlier.buffers.clone());
    if earlier.is_none_or(|earlier| earlier.revision != info.revision) {
        let shown = world.collider_positions(id)?;
        let positions = triangles.iter().map(|it| it.map(|vertex| shown[vertex as usize]));
        let lists = [positions.collect(), corner_normals(shown, triangles)];
        for (buffer, list) in buffers.iter().zip(lists) {
            let padded: Vec<_> =
                list.as_flattened().iter().map(|&[x, y, z]| [x, y, z, 0.0]).collect();
            interop::queue(world.gpu()).write_buffer(buffer, 0, bytemuck::cast_slice(&padded));
        }
    }
    Ok(Vertices { buffers, firsts: None, pose: info.pose, revision: info.revision })
}
