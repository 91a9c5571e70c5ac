//! An FBX's base colours and their textures.

use std::collections::HashMap;

use glam::{DAffine2, DMat2};
use taffeta_render::{Texture, Wrap};

use super::{matrix, name};
use crate::limits;
use crate::model::paint::{Paint, displayed};
use crate::model::references::References;

/// Reads each material and each image once, when it is first used.
#[derive(Default)]
pub(super) struct Materials {
    pub paints: Vec<Paint>,
    places: HashMap<Option<u32>, u32>,
    images: HashMap<u32, Option<Texture>>,
}

impl Materials {
    /// Its place among the paints.
    pub fn place(&mut self, source: Option<&ufbx::Material>, references: &mut References) -> u32 {
        let key = source.map(|source| source.element.typed_id);
        if !self.places.contains_key(&key) {
            let paint = source.map(|source| self.read(source, references)).unwrap_or_default();
            self.places.insert(key, self.paints.len() as u32);
            self.paints.push(paint);
        }
        self.places[&key]
    }

    fn read(&mut self, source: &ufbx::Material, references: &mut References) -> Paint {
        let mut paint = Paint::default();
        let (material, base) = (&mut paint.material, &source.pbr.base_color);
        material.name = name(&source.element);
        // A layered or procedural texture shows its first image.
        if let Some(texture) = base.texture.as_ref().and_then(|it| it.file_textures.first()) {
            let image = self.images.entry(texture.file_index);
            material.texture = image.or_insert_with(|| read_image(texture, references)).clone();
            material.wrap = [texture.wrap_u, texture.wrap_v].map(|mode| match mode {
                ufbx::WrapMode::Repeat => Wrap::Repeat,
                ufbx::WrapMode::Clamp => Wrap::Clamp,
            });
            let masks = [
                &source.pbr.opacity,
                &source.fbx.transparency_factor,
                &source.fbx.transparency_color,
            ];
            material.alpha_cutoff = masks.iter().any(|mask| mask.texture.is_some()).then_some(0.5);
            let change = matrix(&texture.texture_to_uv);
            let linear = DMat2::from_mat3(change.matrix3);
            let change = DAffine2::from_mat2_translation(linear, change.translation.truncate());
            paint.placement =
                Some(change.as_affine2()).filter(|it| it.is_finite()).unwrap_or_default();
        }
        // Beside a texture, exporters write a colour that they do not show.
        let ufbx::Vec4 { x, y, z, .. } = base.value_vec4;
        let shows_color = base.has_value && material.texture.is_none();
        material.color = shows_color.then(|| [x, y, z].map(|linear| displayed(linear as f32)));
        paint
    }
}

fn read_image(texture: &ufbx::Texture, references: &mut References) -> Option<Texture> {
    let paths = [&texture.relative_filename, &texture.absolute_filename];
    let path: &str = paths.into_iter().find(|path| !path.is_empty()).map_or("", |path| path);
    let bytes = match &*texture.content {
        [] => references.read(path, &limits::TEXTURE_FILE),
        embedded => limits::TEXTURE_FILE.check(embedded.len()).map(|()| embedded.into()),
    };
    references.texture(path, bytes)
}
