//! The wgpu boilerplate that all draws share.

use crate::attachments::{DEPTH_FORMAT, SAMPLES};

/// The corners that `square_corner` in `view.wgsl` gives.
pub(crate) const SQUARE_VERTICES: u32 = 6;

/// What sets one pipeline apart from the others of its shader.
#[derive(Clone, Copy, Default)]
pub(crate) struct Draw<'a> {
    pub vertex: &'a str,
    pub fragment: &'a str,
    pub lines: bool,
    pub surface: Surface,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Surface {
    #[default]
    Solid,
    /// Solid where the fragment's alpha says so, with an anti-aliased outline.
    CutOut,
    /// Unseen, but hides what is clearly behind it.
    Occluder,
    /// Solid, but set back as an occluder is, so that lines on it show.
    Backing,
    /// Hides nothing, so that draws in one plane stack in their order.
    Layer,
    /// Depth alone, into the shadow map. Its fragment stage may be left empty.
    Shadow,
    /// Numbers and not colours, so with one sample.
    #[cfg(not(target_family = "wasm"))]
    Data,
}

/// Makes the pipelines of one shader.
pub(crate) struct Pipelines<'a> {
    device: &'a wgpu::Device,
    format: wgpu::TextureFormat,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
}

impl<'a> Pipelines<'a> {
    pub fn new(
        device: &'a wgpu::Device,
        format: wgpu::TextureFormat,
        label: &str,
        source: &str,
        bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
    ) -> Self {
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Wgsl([include_str!("view.wgsl"), source].concat().into()),
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(label),
            bind_group_layouts,
            immediate_size: 0,
        });
        Self { device, format, module, layout }
    }

    pub fn create(
        &self,
        draw: Draw<'_>,
        buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
    ) -> wgpu::RenderPipeline {
        let topology = match draw.lines {
            true => wgpu::PrimitiveTopology::LineList,
            false => wgpu::PrimitiveTopology::TriangleList,
        };
        // Alpha is never written, so the picture stays opaque.
        let (write_mask, slope_scale) = match draw.surface {
            Surface::Occluder => (wgpu::ColorWrites::empty(), -2.0),
            Surface::Backing => (wgpu::ColorWrites::COLOR, -2.0),
            _ => (wgpu::ColorWrites::COLOR, 0.0),
        };
        let is_shadow = draw.surface == Surface::Shadow;
        let is_picture = matches!(
            draw.surface,
            Surface::Solid
                | Surface::CutOut
                | Surface::Occluder
                | Surface::Backing
                | Surface::Layer
        );
        let targets =
            [Some(wgpu::ColorTargetState { format: self.format, blend: None, write_mask })];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(draw.fragment),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(draw.vertex),
                compilation_options: Default::default(),
                buffers,
            },
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(draw.surface != Surface::Layer),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: wgpu::DepthBiasState { slope_scale, ..Default::default() },
            }),
            multisample: wgpu::MultisampleState {
                count: if is_picture { SAMPLES } else { 1 },
                alpha_to_coverage_enabled: draw.surface == Surface::CutOut,
                ..Default::default()
            },
            fragment: (!draw.fragment.is_empty()).then(|| wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(draw.fragment),
                compilation_options: Default::default(),
                targets: if is_shadow { &[] } else { &targets },
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// The layout of a uniform `T` followed by storage buffers for the vertex shader. wgpu refuses a
/// shader whose struct is larger than `T`.
pub(crate) fn buffer_layout<T>(
    device: &wgpu::Device,
    label: &str,
    storage_buffers: u32,
) -> wgpu::BindGroupLayout {
    let entry = |binding| {
        let (visibility, ty, size) = match binding {
            0 => (
                wgpu::ShaderStages::VERTEX_FRAGMENT,
                wgpu::BufferBindingType::Uniform,
                size_of::<T>(),
            ),
            _ => (
                wgpu::ShaderStages::VERTEX,
                wgpu::BufferBindingType::Storage { read_only: true },
                0,
            ),
        };
        let min_binding_size = wgpu::BufferSize::new(size as u64);
        let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size };
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some(label),
        entries: &(0..=storage_buffers).map(entry).collect::<Vec<_>>(),
    })
}

/// The layout of a uniform `T`, a 2D texture and its sampler.
pub(crate) fn texture_layout<T>(
    device: &wgpu::Device,
    label: &str,
    sample_type: wgpu::TextureSampleType,
    sampler: wgpu::SamplerBindingType,
) -> wgpu::BindGroupLayout {
    let min_binding_size = wgpu::BufferSize::new(size_of::<T>() as u64);
    let (ty, view_dimension) = (wgpu::BufferBindingType::Uniform, wgpu::TextureViewDimension::D2);
    let types = [
        (0, wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size }),
        (1, wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }),
        (2, wgpu::BindingType::Sampler(sampler)),
    ];
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entries = &types.map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    });
    device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries })
}

pub(crate) fn bind_texture(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    uniforms: &wgpu::Buffer,
    texture: &wgpu::TextureView,
    sampler: &wgpu::Sampler,
) -> wgpu::BindGroup {
    let resources = [
        (0, uniforms.as_entire_binding()),
        (1, wgpu::BindingResource::TextureView(texture)),
        (2, wgpu::BindingResource::Sampler(sampler)),
    ];
    let entries = &resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}

/// A texture with one sample, to draw into and read back.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn attachment(
    device: &wgpu::Device,
    label: &str,
    size: wgpu::Extent3d,
    format: wgpu::TextureFormat,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    })
}

pub(crate) fn uniform_buffer<T>(device: &wgpu::Device, label: &str) -> wgpu::Buffer {
    writable_buffer(device, label, size_of::<T>() as u64, wgpu::BufferUsages::UNIFORM)
}

pub(crate) fn writable_buffer(
    device: &wgpu::Device,
    label: &str,
    size: u64,
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

pub(crate) fn bind_buffers(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    buffers: &[&wgpu::Buffer],
) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(buffers)
        .map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.as_entire_binding(),
        })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
