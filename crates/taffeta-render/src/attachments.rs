//! The multisampled colour and depth textures that a picture is drawn in before it is resolved.

use taffeta::Result;
use taffeta::interop::invalid;

pub(crate) const SAMPLES: u32 = 4;
pub(crate) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub(crate) struct Attachments {
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Attachments {
    pub fn new(device: &wgpu::Device, target: &wgpu::Texture) -> Self {
        let attachment = |label, format| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some(label),
                size: target.size(),
                mip_level_count: 1,
                sample_count: SAMPLES,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        Self {
            color: attachment("multisampled colour", target.format()),
            depth: attachment("multisampled depth", DEPTH_FORMAT),
        }
    }

    pub fn suit(&self, target: &wgpu::Texture) -> bool {
        let color = self.color.texture();
        color.size() == target.size() && color.format() == target.format()
    }

    /// Begins a pass that clears the picture and ends by resolving it into `target`.
    pub fn begin_pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        clear: wgpu::Color,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites<'_>>,
    ) -> wgpu::RenderPass<'e> {
        let top_level =
            wgpu::TextureViewDescriptor { mip_level_count: Some(1), ..Default::default() };
        let store = wgpu::StoreOp::Discard;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("draw"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: Some(&target.create_view(&top_level)),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store }),
                stencil_ops: None,
            }),
            timestamp_writes,
            ..Default::default()
        })
    }
}

/// Refuses a texture that a multisampled colour picture cannot be resolved into.
pub(crate) fn validate_target(target: &wgpu::Texture) -> Result<()> {
    use wgpu::TextureFormat::*;
    let format = target.format();
    if !matches!(format.remove_srgb_suffix(), Rgba8Unorm | Bgra8Unorm | Rgb10a2Unorm | Rgba16Float)
    {
        let expected = "8-bit RGBA or BGRA, Rgb10a2Unorm or Rgba16Float";
        return Err(invalid("target format", format, expected));
    }
    if !target.usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT) {
        return Err(invalid("target usage", target.usage(), "one with RENDER_ATTACHMENT"));
    }
    let shape = (target.dimension(), target.depth_or_array_layers(), target.sample_count());
    if shape != (wgpu::TextureDimension::D2, 1, 1) {
        return Err(invalid("target shape", shape, "2D, with one layer and one sample"));
    }
    Ok(())
}
