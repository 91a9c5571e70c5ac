//! The texture that the world is drawn into, shown by egui pixel for pixel.

use eframe::egui::{self, Color32, Rect, TextureId, pos2};
use eframe::egui_wgpu::RenderState;

pub(crate) struct Picture {
    state: RenderState,
    texture: Option<(wgpu::Texture, TextureId)>,
}

impl Picture {
    pub fn new(state: &RenderState) -> Self {
        Self { state: state.clone(), texture: None }
    }

    /// The texture to draw into, made anew when the size in pixels has changed.
    pub fn texture(&mut self, pixels: egui::Vec2) -> &wgpu::Texture {
        let device = &self.state.device;
        let largest = device.limits().max_texture_dimension_2d;
        let [width, height] =
            [pixels.x, pixels.y].map(|side| (side.round() as u32).clamp(1, largest));
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        if let Some((_, id)) = self.texture.take_if(|(texture, _)| texture.size() != size) {
            self.state.renderer.write().free_texture(&id);
        }
        let (texture, _) = self.texture.get_or_insert_with(|| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some("picture"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: wgpu::TextureFormat::Rgba8Unorm,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                    | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            let view = texture.create_view(&Default::default());
            let id = self.state.renderer.write().register_native_texture(
                device,
                &view,
                wgpu::FilterMode::Nearest,
            );
            (texture, id)
        });
        texture
    }

    pub fn paint(&self, painter: &egui::Painter, rect: Rect) {
        if let Some((_, id)) = self.texture {
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            painter.image(id, rect, whole, Color32::WHITE);
        }
    }
}
