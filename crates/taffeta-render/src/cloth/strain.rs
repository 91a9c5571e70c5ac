//! Draws cloth's triangles in the colour of their strain.

use taffeta::interop::{self, ClothBuffers};
use taffeta::{Result, World};

use crate::pipeline::{
    Draw, Pipelines, Surface, bind_buffers, buffer_layout, uniform_buffer, writable_buffer,
};
use crate::view::View;
use crate::{Look, Mode};

/// `Scale` in `strain.wgsl`.
type Uniforms = [[f32; 4]; 3];

pub(super) struct StrainPainter {
    unlit: wgpu::RenderPipeline,
    flat: wgpu::RenderPipeline,
    smooth: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    /// The cloths that the group is for.
    bound: Option<(Vec<ClothBuffers>, wgpu::BindGroup)>,
}

impl StrainPainter {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat, view: &View) -> Self {
        let layout = buffer_layout::<Uniforms>(device, "strain", 4);
        let source = concat!(include_str!("cloth.wgsl"), include_str!("strain.wgsl"));
        let layouts = [Some(&view.layout), Some(&layout)];
        let pipelines = Pipelines::new(device, format, "strain", source, &layouts);
        let create = |fragment, surface| {
            let draw = Draw { vertex: "strain_vertex", fragment, surface, ..Draw::default() };
            pipelines.create(draw, &[])
        };
        Self {
            unlit: create("unlit", Surface::Backing),
            flat: create("flat_shaded", Surface::Solid),
            smooth: create("smooth_shaded", Surface::Solid),
            layout,
            bound: None,
        }
    }

    /// Lets go of a binding that is not for these cloths.
    pub fn retain(&mut self, cloths: &[ClothBuffers]) {
        self.bound.take_if(|(bound, _)| bound != cloths);
    }

    /// `cloths` are the world's, in order, and were last given to `retain`.
    pub fn prepare(&mut self, world: &World, cloths: &[ClothBuffers]) -> Result<()> {
        let (None, Some(shared)) = (&self.bound, cloths.first()) else {
            return Ok(());
        };
        let (device, queue) = (interop::device(world.gpu()), interop::queue(world.gpu()));
        let usage = wgpu::BufferUsages::STORAGE;
        let rests = writable_buffer(device, "rest lengths", shared.indices.size(), usage);
        for (id, cloth) in world.cloths().zip(cloths) {
            let lengths = Vec::from_iter(world.cloth_info(id)?.each_rest_lengths());
            let offset = u64::from(cloth.first_index) * size_of::<f32>() as u64;
            queue.write_buffer(&rests, offset, bytemuck::cast_slice(&lengths));
        }
        let scale = uniform_buffer::<Uniforms>(device, "strain");
        let stops: Uniforms = Look::STRAIN_SCALE.map(|(strain, [r, g, b])| [r, g, b, strain]);
        queue.write_buffer(&scale, 0, bytemuck::bytes_of(&stops));

        let buffers = [&scale, &shared.positions, &shared.normals, &shared.indices, &rests];
        self.bound = Some((cloths.to_vec(), bind_buffers(device, &self.layout, &buffers)));
        Ok(())
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, mode: Mode) {
        let Some((cloths, group)) = &self.bound else {
            return;
        };
        pass.set_bind_group(1, group, &[]);
        pass.set_pipeline(match mode {
            Mode::Wire => &self.unlit,
            Mode::Flat => &self.flat,
            Mode::Smooth => &self.smooth,
        });
        for cloth in cloths {
            let indices = cloth.first_index..cloth.first_index + cloth.index_count;
            pass.draw(indices, cloth.first_vertex..cloth.first_vertex + 1);
        }
    }
}
