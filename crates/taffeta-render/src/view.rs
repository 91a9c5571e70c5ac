//! The camera and the light that every draw shares: bind group 0.
//!
//! A world with colliders or a ground is lit by a sun, which casts shadows. Its shadow map is a
//! picture from a far camera, drawn by the same shaders. Any other is lit from beside the eye.

use bytemuck::{Pod, Zeroable};
use glam::Mat3;

use crate::Camera;
use crate::appearance::to_linear;
use crate::attachments::DEPTH_FORMAT;
use crate::pipeline::{bind_texture, texture_layout, uniform_buffer};

const SHADOW_PIXELS: u32 = 2048;
/// In distances of the camera: how far the sun is, and how far from the target it casts shadows.
const SUN_DISTANCE: f32 = 30.0;
const SHADOW_REACH: f32 = 0.9;
/// In rad.
const SUN_YAW: f32 = 1.15;
const SUN_PITCH: f32 = 0.95;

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
    to_sun: [[f32; 4]; 3],
    background: [f32; 3],
    sun_distance: f32,
    sun_zoom: f32,
    sun_pixel: f32,
    padding: [f32; 2],
}

impl Uniforms {
    fn new(camera: &Camera, [width, height]: [u32; 2]) -> Self {
        let (width, height) = (width as f32, height as f32);
        Self {
            rotation: columns(camera.rotation().transpose()),
            look_at: camera.target,
            distance: camera.distance,
            zoom: [height / width / camera.slope(), 1.0 / camera.slope()],
            pixel: 2.0 * camera.slope() / height,
            ..Self::zeroed()
        }
    }
}

fn columns(matrix: Mat3) -> [[f32; 4]; 3] {
    matrix.to_cols_array_2d().map(|[x, y, z]| [x, y, z, 0.0])
}

/// One camera's uniforms, and the shadows that it sees.
pub(crate) struct Eye {
    pub group: wgpu::BindGroup,
    uniforms: wgpu::Buffer,
    shadows: wgpu::TextureView,
}

impl Eye {
    fn new(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, shadow_pixels: u32) -> Self {
        let uniforms = uniform_buffer::<Uniforms>(device, "view");
        let shadows = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("shadows"),
            size: wgpu::Extent3d {
                width: shadow_pixels,
                height: shadow_pixels,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DEPTH_FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let shadows = shadows.create_view(&Default::default());
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        let group = bind_texture(device, layout, &uniforms, &shadows, &sampler);
        Self { group, uniforms, shadows }
    }
}

pub(crate) struct View {
    pub layout: wgpu::BindGroupLayout,
    /// It sees no shadows: the sun's own, or the camera's where there is no sun.
    first: Eye,
    /// Made when first needed.
    under_sun: Option<Eye>,
}

impl View {
    pub fn new(device: &wgpu::Device) -> Self {
        let (texels, sampler) =
            (wgpu::TextureSampleType::Depth, wgpu::SamplerBindingType::Comparison);
        let layout = texture_layout::<Uniforms>(device, "view", texels, sampler);
        Self { first: Eye::new(device, &layout, 1), under_sun: None, layout }
    }

    /// With a sun, `background` is what its ground fades into.
    pub fn write(
        &mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        camera: &Camera,
        target: &wgpu::Texture,
        sunny_background: Option<[f32; 3]>,
    ) {
        let mut uniforms = Uniforms::new(camera, [target.width(), target.height()]);
        uniforms.linear_target = holds_linear_light(target.format()).into();
        let Some(background) = sunny_background else {
            self.under_sun = None;
            return queue.write_buffer(&self.first.uniforms, 0, bytemuck::bytes_of(&uniforms));
        };
        let sun = Camera {
            distance: SUN_DISTANCE * camera.distance,
            yaw: SUN_YAW,
            pitch: SUN_PITCH,
            field_of_view: 2.0 * (SHADOW_REACH / SUN_DISTANCE).atan(),
            ..*camera
        };
        let from_sun = Uniforms::new(&sun, [SHADOW_PIXELS; 2]);
        let uniforms = Uniforms {
            to_sun: columns(sun.rotation().transpose() * camera.rotation()),
            background,
            sun_distance: sun.distance,
            sun_zoom: from_sun.zoom[1],
            sun_pixel: from_sun.pixel * sun.distance,
            ..uniforms
        };
        let eye =
            self.under_sun.get_or_insert_with(|| Eye::new(device, &self.layout, SHADOW_PIXELS));
        queue.write_buffer(&self.first.uniforms, 0, bytemuck::bytes_of(&from_sun));
        queue.write_buffer(&eye.uniforms, 0, bytemuck::bytes_of(&uniforms));
    }

    /// The group of the picture itself.
    pub fn group(&self) -> &wgpu::BindGroup {
        &self.under_sun.as_ref().unwrap_or(&self.first).group
    }

    /// The pass that draws the shadow map, if there is a sun.
    pub fn begin_shadows<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
    ) -> Option<wgpu::RenderPass<'e>> {
        let depth_ops =
            Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store });
        let view = &self.under_sun.as_ref()?.shadows;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shadows"),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.first.group, &[]);
        Some(pass)
    }
}

fn holds_linear_light(format: wgpu::TextureFormat) -> bool {
    format.is_srgb() || format == wgpu::TextureFormat::Rgba16Float
}

/// The value that clears a texture of this format to a displayed colour.
pub(crate) fn clear_color(displayed: [f32; 3], format: wgpu::TextureFormat) -> wgpu::Color {
    let stored = if holds_linear_light(format) { to_linear(displayed) } else { displayed };
    let [r, g, b] = stored.map(f64::from);
    wgpu::Color { r, g, b, a: 1.0 }
}
