//! Draws the lines of wire mode, reading positions and edges from storage buffers.

use bytemuck::{Pod, Zeroable};
use taffeta::interop::{self, ClothBuffers, at_most};
use taffeta::{ClothId, Result, World};

use super::edges::wire_edges;
use crate::Look;
use crate::pipeline::{
    Draw, Pipelines, SQUARE_VERTICES, bind_buffers, buffer_layout, uniform_buffer, writable_buffer,
};
use crate::view::View;

/// `Wire` in `wire.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniforms {
    color: [f32; 3],
    first_vertex: u32,
    first_index: u32,
    padding: [u32; 3],
}

struct BoundCloth {
    /// These change whenever the triangles may have, even from world to world.
    buffers: ClothBuffers,
    uniforms: wgpu::Buffer,
    group: wgpu::BindGroup,
    edges: u32,
}

pub(super) struct WirePainter {
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    cloths: Vec<BoundCloth>,
}

impl WirePainter {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat, view: &View) -> Self {
        let layout = buffer_layout::<Uniforms>(device, "wire", 3);
        let layouts = [Some(&view.layout), Some(&layout)];
        let pipeline = Pipelines::new(device, format, "wire", include_str!("wire.wgsl"), &layouts)
            .create(Draw { vertex: "strip_vertex", fragment: "strip", ..Draw::default() }, &[]);
        Self { pipeline, layout, cloths: Vec::new() }
    }

    /// Lets go of the bindings that are not for these cloths.
    pub fn retain(&mut self, cloths: &[ClothBuffers]) {
        let same = self.cloths.iter().zip(cloths).take_while(|(old, new)| old.buffers == **new);
        self.cloths.truncate(same.count());
    }

    /// `cloths` are the world's, in order, and were last given to `retain`.
    pub fn prepare(&mut self, world: &World, cloths: &[ClothBuffers], look: &Look) -> Result<()> {
        for (id, buffers) in world.cloths().zip(cloths).skip(self.cloths.len()) {
            self.cloths.push(self.bind(world, id, buffers)?);
        }
        let queue = interop::queue(world.gpu());
        for (index, cloth) in self.cloths.iter().enumerate() {
            let ClothBuffers { first_vertex, first_index, .. } = cloth.buffers;
            let color = if look.show_strain { look.background } else { look.cloth_color(index) };
            let uniforms = Uniforms { color, first_vertex, first_index, padding: [0; 3] };
            queue.write_buffer(&cloth.uniforms, 0, bytemuck::bytes_of(&uniforms));
        }
        Ok(())
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        for cloth in &self.cloths {
            pass.set_bind_group(1, &cloth.group, &[]);
            pass.draw(0..cloth.edges * SQUARE_VERTICES, 0..1);
        }
    }

    fn bind(&self, world: &World, id: ClothId, buffers: &ClothBuffers) -> Result<BoundCloth> {
        let device = interop::device(world.gpu());
        let info = world.cloth_info(id)?;
        let edges = wire_edges(info.triangles, info.start.len() as u32, info.room_to_tear > 0);
        let bytes = size_of_val(edges.as_slice()) as u64;
        let limit = device.limits().max_storage_buffer_binding_size;
        at_most("the edges of wire mode, in bytes", bytes, limit)?;
        // A rope has none, and a binding cannot be empty.
        let storage = writable_buffer(device, "edges", bytes.max(8), wgpu::BufferUsages::STORAGE);
        interop::queue(world.gpu()).write_buffer(&storage, 0, bytemuck::cast_slice(&edges));

        let uniforms = uniform_buffer::<Uniforms>(device, "wire");
        let group = bind_buffers(
            device,
            &self.layout,
            &[&uniforms, &buffers.positions, &storage, &buffers.indices],
        );
        Ok(BoundCloth { buffers: buffers.clone(), uniforms, group, edges: edges.len() as u32 })
    }
}
