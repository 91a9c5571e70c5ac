//! Materials on the GPU. A texture is decoded once, however many use it.

use std::iter::successors;

use image::{Rgba, RgbaImage};
use taffeta::{Gpu, Result, interop};
use wgpu::util::DeviceExt;

use crate::appearance::to_linear;
use crate::pipeline::{bind_texture, texture_layout};
use crate::{Material, Texture, Wrap};

/// `Material` in `materials.wgsl`.
type Uniforms = [f32; 4];

pub(super) struct Textures {
    pub layout: wgpu::BindGroupLayout,
    white: wgpu::TextureView,
    loaded: Vec<(Texture, wgpu::TextureView)>,
}

impl Textures {
    pub fn new(gpu: &Gpu) -> Self {
        let device = interop::device(gpu);
        let texels = wgpu::TextureSampleType::Float { filterable: true };
        let sampler = wgpu::SamplerBindingType::Filtering;
        Self {
            layout: texture_layout::<Uniforms>(device, "material", texels, sampler),
            white: upload(gpu, RgbaImage::from_pixel(1, 1, Rgba([255; 4]))),
            loaded: Vec::new(),
        }
    }

    /// Lets go of the others.
    pub fn retain(&mut self, is_used: impl Fn(&Texture) -> bool) {
        self.loaded.retain(|(texture, _)| is_used(texture));
    }

    pub fn bind(&mut self, gpu: &Gpu, material: &Material) -> Result<wgpu::BindGroup> {
        let device = interop::device(gpu);
        let picture = match &material.texture {
            Some(texture) => self.load(gpu, texture)?,
            None => self.white.clone(),
        };
        let [r, g, b] = to_linear(material.color.unwrap_or([1.0; 3]));
        let uniforms: Uniforms = [r, g, b, material.alpha_cutoff.unwrap_or(0.0)];
        let uniforms = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("material"),
            contents: bytemuck::bytes_of(&uniforms),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let [address_mode_u, address_mode_v] = material.wrap.map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        });
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            anisotropy_clamp: 8,
            ..Default::default()
        });
        Ok(bind_texture(device, &self.layout, &uniforms, &picture, &sampler))
    }

    /// One that cannot be decoded is an error the first time, and white from then on.
    fn load(&mut self, gpu: &Gpu, texture: &Texture) -> Result<wgpu::TextureView> {
        if let Some((_, view)) = self.loaded.iter().find(|(known, _)| known == texture) {
            return Ok(view.clone());
        }
        let pixels = texture.decode(interop::device(gpu).limits().max_texture_dimension_2d);
        let view = pixels.map(|pixels| upload(gpu, pixels));
        self.loaded.push((texture.clone(), view.as_ref().unwrap_or(&self.white).clone()));
        view
    }
}

/// With its mipmaps.
fn upload(gpu: &Gpu, pixels: RgbaImage) -> wgpu::TextureView {
    let (width, height) = pixels.dimensions();
    let levels: Vec<_> = successors(Some(pixels), halved).map(RgbaImage::into_raw).collect();
    let descriptor = wgpu::TextureDescriptor {
        label: Some("material"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let (device, queue, order) = (interop::device(gpu), interop::queue(gpu), Default::default());
    let texture = device.create_texture_with_data(queue, &descriptor, order, &levels.concat());
    texture.create_view(&Default::default())
}

/// The next mipmap. Colours are averaged in linear light, or fine patterns would darken.
fn halved(image: &RgbaImage) -> Option<RgbaImage> {
    let (width, height) = Some(image.dimensions()).filter(|&size| size != (1, 1))?;
    let light: [f32; 256] = std::array::from_fn(|byte| to_linear([byte as f32 / 255.0; 3])[0]);
    Some(RgbaImage::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
        let at = |right, down| image[((2 * x + right) % width, (2 * y + down) % height)].0;
        let [a, b, c, d] = [at(0, 0), at(1, 0), at(0, 1), at(1, 1)].map(|it| it.map(usize::from));
        let mean = |at: usize| {
            let mean = ((light[a[at]] + light[b[at]]) + (light[c[at]] + light[d[at]])) / 4.0;
            light.partition_point(|&level| level <= mean) as u32 - 1
        };
        let alpha = (a[3] + b[3] + c[3] + d[3]) as u32 / 4;
        Rgba([mean(0), mean(1), mean(2), alpha].map(|byte| byte as u8))
    }))
}
