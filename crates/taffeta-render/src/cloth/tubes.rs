//! Binds and draws a world's ropes, for any pipeline whose shader has `tubes.wgsl`.

use bytemuck::{Pod, Zeroable};
use taffeta::interop::{self, ClothBuffers, at_most};
use taffeta::{ClothId, Result, Rope, World};

use crate::pipeline::{
    SQUARE_VERTICES, bind_buffers, buffer_layout, uniform_buffer, writable_buffer,
};

/// `SIDES` in `tubes.wgsl`.
const SIDES: u32 = 6;

/// `Tubes` there.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniforms {
    color: [f32; 3],
    radius: f32,
    first_vertex: u32,
    label: u32,
    padding: [u32; 2],
}

struct BoundRope {
    /// These tell it from any other, even of another world.
    owner: (ClothId, ClothBuffers),
    uniforms: wgpu::Buffer,
    group: wgpu::BindGroup,
    segments: u32,
}

pub(crate) struct Tubes {
    pub layout: wgpu::BindGroupLayout,
    ropes: Vec<BoundRope>,
}

impl Tubes {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { layout: buffer_layout::<Uniforms>(device, "tubes", 2), ropes: Vec::new() }
    }

    /// `color` is asked with each rope's place among the cloths.
    pub fn prepare(&mut self, world: &mut World, color: impl Fn(usize) -> [f32; 3]) -> Result<()> {
        let mut earlier = std::mem::take(&mut self.ropes).into_iter();
        let is_rope =
            |&(_, id): &(usize, ClothId)| world.cloth_info(id).is_ok_and(|it| it.rope.is_some());
        for (index, id) in Vec::from_iter(world.cloths().enumerate().filter(is_rope)) {
            let owner = (id, interop::cloth_buffers(world, id)?);
            let Some(rope) = world.cloth_info(id)?.rope else { continue };
            let (color, radius, label) = (color(index), rope.radius, index as u32 + 1);
            let uniforms = Uniforms {
                color,
                radius,
                first_vertex: owner.1.first_vertex,
                label,
                padding: [0; 2],
            };
            let kept = earlier.next().filter(|it| it.owner == owner);
            let bound = kept.map_or_else(|| self.bind(world, rope, owner), Ok)?;
            interop::queue(world.gpu()).write_buffer(
                &bound.uniforms,
                0,
                bytemuck::bytes_of(&uniforms),
            );
            self.ropes.push(bound);
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.ropes.is_empty()
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline) {
        for rope in &self.ropes {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(1, &rope.group, &[]);
            pass.draw(0..rope.segments * SIDES * SQUARE_VERTICES, 0..1);
        }
    }

    fn bind(
        &self,
        world: &World,
        rope: &Rope,
        owner: (ClothId, ClothBuffers),
    ) -> Result<BoundRope> {
        let device = interop::device(world.gpu());
        let segments = Vec::from_iter(rope.lines.iter().flat_map(|strand| segments_of(strand)));
        let bytes = size_of_val(segments.as_slice()) as u64;
        at_most(
            "a rope to draw, in bytes",
            bytes,
            device.limits().max_storage_buffer_binding_size,
        )?;
        let storage = writable_buffer(device, "segments", bytes, wgpu::BufferUsages::STORAGE);
        interop::queue(world.gpu()).write_buffer(&storage, 0, bytemuck::cast_slice(&segments));
        let uniforms = uniform_buffer::<Uniforms>(device, "tubes");
        let group = bind_buffers(device, &self.layout, &[&uniforms, &owner.1.positions, &storage]);
        Ok(BoundRope { owner, uniforms, group, segments: segments.len() as u32 })
    }
}

/// Its rows of `segments` in `tubes.wgsl`.
fn segments_of(strand: &[u32]) -> impl Iterator<Item = [u32; 4]> {
    let last = strand.len() - 1;
    let between = (0..last).map(move |at| [at.saturating_sub(1), at, at + 1, last.min(at + 2)]);
    between
        .chain([[1, 0, 0, 0], [last - 1, last, last, last]])
        .map(|places| places.map(|at| strand[at]))
}
