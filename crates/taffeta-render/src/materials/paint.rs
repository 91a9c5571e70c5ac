//! An appearance on the GPU: a mesh's corners, sorted by material.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use taffeta::interop::{self, at_most};
use taffeta::{Gpu, Result};

use super::textures::Textures;
use crate::Appearance;
use crate::appearance::to_linear;
use crate::pipeline::writable_buffer;

/// The arguments of `corner` in `materials.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Corner {
    /// Among all the corners of the mesh's triangles.
    number: u32,
    uv: [f32; 2],
    color: [f32; 3],
}

/// What a paint is made from.
pub(super) struct Surface<'a> {
    pub appearance: &'a Arc<Appearance>,
    pub color: [f32; 3],
    pub vertices: usize,
    pub triangles: &'a [[u32; 3]],
}

pub(super) struct Paint {
    appearance: Arc<Appearance>,
    color: [f32; 3],
    corners: wgpu::Buffer,
    batches: Vec<(wgpu::BindGroup, Range<u32>)>,
}

impl Paint {
    pub fn new(gpu: &Gpu, surface: &Surface<'_>, textures: &mut Textures) -> Result<Self> {
        let Surface { appearance, color, triangles, .. } = *surface;
        appearance.validate(surface.vertices, triangles.len())?;
        let device = interop::device(gpu);
        let bytes = (3 * triangles.len() * size_of::<Corner>()) as u64;
        at_most("a mesh with materials, in bytes", bytes, device.limits().max_buffer_size)?;

        let mut order = Vec::from_iter((0..triangles.len()).filter(|&at| appearance.shows(at)));
        order.sort_by_key(|&triangle| appearance.material_of(triangle));
        let colors = appearance.vertex_colors.as_ref();
        let corner = |triangle: usize, side: usize| {
            let vertex = triangles[triangle][side];
            Corner {
                number: (3 * triangle + side) as u32,
                uv: appearance.uvs.as_ref().map_or([0.0; 2], |uvs| uvs[triangle][side]),
                color: colors.map_or([1.0; 3], |colors| to_linear(colors[vertex as usize])),
            }
        };
        let sorted: Vec<_> =
            order.iter().map(|&at| [0, 1, 2].map(|side| corner(at, side))).collect();
        let corners = writable_buffer(device, "corners", bytes, wgpu::BufferUsages::VERTEX);
        interop::queue(gpu).write_buffer(&corners, 0, bytemuck::cast_slice(&sorted));

        let materials = appearance.shown_materials(color);
        let (mut batches, mut first) = (Vec::new(), 0);
        for run in order.chunk_by(|&a, &b| appearance.material_of(a) == appearance.material_of(b)) {
            let end = first + 3 * run.len() as u32;
            let material = &materials[appearance.material_of(run[0])];
            batches.push((textures.bind(gpu, material)?, first..end));
            first = end;
        }
        Ok(Self { appearance: appearance.clone(), color, corners, batches })
    }

    pub fn suits(&self, surface: &Surface<'_>) -> bool {
        Arc::ptr_eq(&self.appearance, surface.appearance) && self.color == surface.color
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_vertex_buffer(0, self.corners.slice(..));
        for (material, corners) in &self.batches {
            pass.set_bind_group(2, material, &[]);
            pass.draw(corners.clone(), 0..1);
        }
    }
}
