//! Draws ropes, as lit tubes in every mode.

use taffeta::{Result, World, interop};

use super::Tubes;
use crate::Look;
use crate::pipeline::{Draw, Pipelines, Surface};
use crate::view::View;

pub(crate) struct RopePainter {
    tubes: Tubes,
    /// For the picture and for its shadows; made when first needed.
    pipelines: Option<[wgpu::RenderPipeline; 2]>,
}

impl RopePainter {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { tubes: Tubes::new(device), pipelines: None }
    }

    pub fn prepare(
        &mut self,
        world: &mut World,
        look: &Look,
        format: wgpu::TextureFormat,
        view: &View,
    ) -> Result<()> {
        self.tubes.prepare(world, |index| look.cloth_color(index))?;
        if self.pipelines.is_none() && !self.tubes.is_empty() {
            let source = concat!(
                include_str!("cloth.wgsl"),
                include_str!("tubes.wgsl"),
                include_str!("ropes.wgsl")
            );
            let layouts = [Some(&view.layout), Some(&self.tubes.layout)];
            let pipelines =
                Pipelines::new(interop::device(world.gpu()), format, "ropes", source, &layouts);
            let lit = Draw { vertex: "rope_vertex", fragment: "smooth_lit", ..Draw::default() };
            let shadow = Draw { fragment: "", surface: Surface::Shadow, ..lit };
            self.pipelines = Some([lit, shadow].map(|draw| pipelines.create(draw, &[])));
        }
        Ok(())
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.pipelines.iter().for_each(|[lit, _]| self.tubes.draw(pass, lit));
    }

    pub fn cast_shadows(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.pipelines.iter().for_each(|[_, shadow]| self.tubes.draw(pass, shadow));
    }
}
