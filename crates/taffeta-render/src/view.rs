//! The uniforms that every draw shares: bind group 0.

use bytemuck::{Pod, Zeroable};

use crate::Camera;
use crate::pipeline::{bind_buffers, buffer_layout, uniform_buffer};

/// `View` in `view.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniforms {
    rotation: [[f32; 4]; 3],
    look_at: [f32; 3],
    distance: f32,
    zoom: [f32; 2],
    pixel: f32,
    linear_target: u32,
}

pub(crate) struct View {
    pub layout: wgpu::BindGroupLayout,
    pub group: wgpu::BindGroup,
    uniforms: wgpu::Buffer,
}

impl View {
    pub fn new(device: &wgpu::Device) -> Self {
        let layout = buffer_layout::<Uniforms>(device, "view", 0);
        let uniforms = uniform_buffer::<Uniforms>(device, "view");
        let group = bind_buffers(device, &layout, &[&uniforms]);
        Self { layout, group, uniforms }
    }

    pub fn write(&self, queue: &wgpu::Queue, camera: &Camera, target: &wgpu::Texture) {
        let (width, height) = (target.width() as f32, target.height() as f32);
        let rotation = camera.rotation().transpose().to_cols_array_2d();
        let uniforms = Uniforms {
            rotation: rotation.map(|[x, y, z]| [x, y, z, 0.0]),
            look_at: camera.target,
            distance: camera.distance,
            zoom: [height / width / camera.slope(), 1.0 / camera.slope()],
            pixel: 2.0 * camera.slope() / height,
            linear_target: holds_linear_light(target.format()).into(),
        };
        queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
    }
}

fn holds_linear_light(format: wgpu::TextureFormat) -> bool {
    format.is_srgb() || format == wgpu::TextureFormat::Rgba16Float
}

/// The value that clears a texture of this format to a displayed colour.
pub(crate) fn clear_color(displayed: [f32; 3], format: wgpu::TextureFormat) -> wgpu::Color {
    let [r, g, b] = displayed.map(f64::from).map(|channel| match channel {
        _ if !holds_linear_light(format) => channel,
        ..=0.04045 => channel / 12.92,
        _ => ((channel + 0.055) / 1.055).powf(2.4),
    });
    wgpu::Color { r, g, b, a: 1.0 }
}
