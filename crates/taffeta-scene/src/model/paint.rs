//! A model's materials, and how it looks with them.

use glam::Affine2;
use taffeta_render::{Appearance, Material};

use super::Model;
use super::parts::{PartList, Span};
use crate::error::Result;

/// A material, and where its texture lies on the mesh's texture coordinates.
#[derive(Clone, Debug, Default)]
pub(super) struct Paint {
    pub material: Material,
    pub placement: Affine2,
}

impl Model {
    /// Lets each material's triangles be chosen by its name.
    pub(super) fn name_paints(&mut self) -> Result<()> {
        let (mut painted, mut start) = (PartList::default(), 0);
        for run in self.paint_of.chunk_by(|a, b| a == b) {
            let name = &self.paints[run[0] as usize].material.name;
            painted.add(name, Span::of_triangles(start..start + run.len()))?;
            start += run.len();
        }
        self.painted = painted.into_parts();
        Ok(())
    }

    /// The materials that its triangles use, with their textures, and its vertex colours. `None`
    /// if it has neither.
    #[doc(hidden)]
    pub fn appearance(&self) -> Option<Appearance> {
        let mut appearance = Appearance::default();
        let mut places = vec![None; self.paints.len()];
        for &paint in &self.paint_of {
            let place = places[paint as usize].get_or_insert_with(|| {
                appearance.materials.push(self.paints[paint as usize].material.clone());
                appearance.materials.len() as u32 - 1
            });
            appearance.triangle_materials.push(*place);
        }
        let colors = self.colors.as_ref().filter(|_| self.shows_colors);
        appearance.vertex_colors =
            colors.map(|all| all.iter().map(|&[r, g, b, _]| [r, g, b]).collect());
        if colors.is_none() && appearance.materials.iter().all(|one| *one == Material::default()) {
            return None;
        }
        appearance.uvs = self.mesh.uvs.clone();
        for (corners, &paint) in appearance.uvs.iter_mut().flatten().zip(&self.paint_of) {
            let placement = self.paints[paint as usize].placement;
            *corners = corners.map(|uv| placement.transform_point2(uv.into()).into());
        }
        Some(appearance)
    }
}

/// The sRGB value of linear light.
pub(super) fn displayed(linear: f32) -> f32 {
    match linear {
        1.0.. => 1.0,
        0.003_130_8.. => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
        _ => 12.92 * linear.max(0.0),
    }
}
