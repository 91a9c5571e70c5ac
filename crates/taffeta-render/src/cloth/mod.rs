//! Draws cloth without materials: one indexed draw each, with its colour as its only instance.

mod edges;
mod ropes;
mod strain;
mod tubes;
mod wire;

use taffeta::interop::{self, ClothBuffers};
use taffeta::{Result, World};

use crate::pipeline::{Draw, Pipelines, Surface, writable_buffer};
use crate::view::View;
use crate::{Look, Mode, materials};
pub(crate) use ropes::RopePainter;
use strain::StrainPainter;
pub(crate) use tubes::Tubes;
use wire::WirePainter;

const COLOR_BYTES: u64 = size_of::<[f32; 3]>() as u64;

pub(crate) struct ClothPainter {
    flat: wgpu::RenderPipeline,
    smooth: wgpu::RenderPipeline,
    occluder: wgpu::RenderPipeline,
    shadow: wgpu::RenderPipeline,
    wire: WirePainter,
    strain: StrainPainter,
    colors: wgpu::Buffer,
    cloths: Vec<ClothBuffers>,
}

impl ClothPainter {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat, view: &View) -> Self {
        use wgpu::VertexStepMode::{Instance, Vertex};
        let buffer = |array_stride, step_mode, attributes| {
            Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
        };
        let attributes = [0, 1, 2].map(|location| wgpu::vertex_attr_array![location => Float32x3]);
        let buffers = [
            buffer(16, Vertex, &attributes[0]),
            buffer(16, Vertex, &attributes[1]),
            buffer(COLOR_BYTES, Instance, &attributes[2]),
        ];
        let source = include_str!("cloth.wgsl");
        let pipelines = Pipelines::new(device, format, "cloth", source, &[Some(&view.layout)]);
        let create = |draw| pipelines.create(draw, &buffers);
        let base = Draw { vertex: "surface_vertex", fragment: "unlit", ..Draw::default() };
        Self {
            flat: create(Draw { fragment: "flat_lit", ..base }),
            smooth: create(Draw { fragment: "smooth_lit", ..base }),
            occluder: create(Draw { surface: Surface::Occluder, ..base }),
            shadow: create(Draw { fragment: "", surface: Surface::Shadow, ..base }),
            wire: WirePainter::new(device, format, view),
            strain: StrainPainter::new(device, format, view),
            colors: color_buffer(device, 1),
            cloths: Vec::new(),
        }
    }

    pub fn prepare(&mut self, world: &mut World, look: &Look) -> Result<()> {
        self.cloths.clear();
        for id in world.cloths().collect::<Vec<_>>() {
            self.cloths.push(interop::cloth_buffers(world, id)?);
        }
        self.wire.retain(&self.cloths);
        if look.mode == Mode::Wire {
            self.wire.prepare(world, &self.cloths, look)?;
        }
        self.strain.retain(&self.cloths);
        if look.show_strain {
            self.strain.prepare(world, &self.cloths)?;
        }

        let colors: Vec<_> = (0..self.cloths.len()).map(|index| look.cloth_color(index)).collect();
        if self.colors.size() < colors.len() as u64 * COLOR_BYTES {
            self.colors = color_buffer(interop::device(world.gpu()), colors.len());
        }
        interop::queue(world.gpu()).write_buffer(&self.colors, 0, bytemuck::cast_slice(&colors));
        Ok(())
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, look: &Look) {
        let pipeline = match look.mode {
            Mode::Wire => &self.occluder,
            Mode::Flat => &self.flat,
            Mode::Smooth => &self.smooth,
        };
        match look.show_strain {
            true => self.strain.draw(pass, look.mode),
            false => self.draw_triangles(pass, pipeline, look),
        }
        if look.mode == Mode::Wire {
            self.wire.draw(pass);
        }
    }

    pub fn cast_shadows(&self, pass: &mut wgpu::RenderPass<'_>, look: &Look) {
        self.draw_triangles(pass, &self.shadow, look);
    }

    fn draw_triangles(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        look: &Look,
    ) {
        // Every cloth of a world is in the same buffers.
        let Some(shared) = self.cloths.first() else {
            return;
        };
        pass.set_vertex_buffer(0, shared.positions.slice(..));
        pass.set_vertex_buffer(1, shared.normals.slice(..));
        pass.set_vertex_buffer(2, self.colors.slice(..));
        pass.set_index_buffer(shared.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.set_pipeline(pipeline);
        let is_plain = |&(index, _): &(u32, _)| materials::of_cloth(look, index as usize).is_none();
        for (color, cloth) in (0..).zip(&self.cloths).filter(is_plain) {
            let indices = cloth.first_index..cloth.first_index + cloth.index_count;
            pass.draw_indexed(indices, cloth.first_vertex as i32, color..color + 1);
        }
    }
}

fn color_buffer(device: &wgpu::Device, cloths: usize) -> wgpu::Buffer {
    writable_buffer(
        device,
        "cloth colours",
        cloths as u64 * COLOR_BYTES,
        wgpu::BufferUsages::VERTEX,
    )
}
