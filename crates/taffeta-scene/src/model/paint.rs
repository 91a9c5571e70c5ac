//! A model's materials, and how it looks with them.

use glam::Affine2;
use taffeta_render::{Appearance, Material};

use super::Model;

/// A material, and where its texture lies on the mesh's texture coordinates.
#[derive(Clone, Debug, Default)]
pub(super) struct Paint {
    pub material: Material,
    pub placement: Affine2,
}

impl Model {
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
