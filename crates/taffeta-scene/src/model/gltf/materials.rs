//! A glTF's base colours and their textures.

use std::collections::HashMap;

use glam::{Affine2, Vec2};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Image, Index, Root};
use taffeta_render::{Material, Texture, Wrap};

use super::buffers::Buffers;
use super::document::{item, name_or};
use crate::error::{Error, Result};
use crate::limits;
use crate::model::paint::{Paint, displayed};

/// Reads each material and each image once, when it is first used.
#[derive(Default)]
pub(super) struct Materials {
    pub paints: Vec<Paint>,
    places: HashMap<Option<usize>, u32>,
    images: HashMap<usize, Option<Texture>>,
}

impl Materials {
    /// Its place among the paints.
    pub fn place(
        &mut self,
        index: Option<Index<json::Material>>,
        buffers: &mut Buffers,
    ) -> Result<u32> {
        let key = index.map(|index| index.value());
        if let Some(&place) = self.places.get(&key) {
            return Ok(place);
        }
        let read =
            |index| self.read(index, buffers).map_err(|error| error.about("materials", index));
        let material = index.map(read).transpose()?.unwrap_or_default();
        self.places.insert(key, self.paints.len() as u32);
        self.paints.push(Paint { material, ..Paint::default() });
        Ok(self.places[&key])
    }

    fn read(&mut self, index: Index<json::Material>, buffers: &mut Buffers) -> Result<Material> {
        let root = buffers.root;
        let source = item(root, index, "material")?;
        let ([r, g, b, _], info) = base_color(source);
        let mut material = Material::default();
        material.name = name_or(source.name.as_ref(), || format!("material_{index}"));
        // White is also what a material has that says nothing.
        material.color = Some([r, g, b])
            .filter(|&color| color != [1.0; 3] || info.is_none())
            .map(|color| color.map(displayed));
        let Some(info) = info else { return Ok(material) };
        let texture = item(root, info.index, "texture")?;
        let image = self.images.entry(texture.source.value());
        material.texture =
            image.or_insert_with(|| read_image(texture.source, &material.name, buffers)).clone();
        if let Some(sampler) = texture.sampler {
            let sampler = item(root, sampler, "sampler")?;
            material.wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
                Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
                Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
                _ => Wrap::Repeat,
            });
        }
        material.alpha_cutoff = match source.alpha_mode {
            Checked::Valid(AlphaMode::Mask) => {
                Some(source.alpha_cutoff.unwrap_or_default().0.clamp(0.0, 1.0))
            }
            Checked::Valid(AlphaMode::Blend) => Some(0.5),
            _ => None,
        };
        Ok(material)
    }
}

fn read_image(index: Index<Image>, material: &str, buffers: &mut Buffers) -> Option<Texture> {
    let image = buffers.root.get(index);
    let uri = image.and_then(|image| image.uri.as_ref());
    let bytes = match (uri, image.and_then(|image| image.buffer_view)) {
        (Some(uri), _) => buffers.references.read(uri, &limits::TEXTURE_FILE),
        (None, Some(view)) => buffers.view(view).and_then(|bytes| {
            buffers.spend(bytes.get().len())?;
            Ok(bytes.get().into())
        }),
        (None, None) => Err(Error::invalid("it has no PNG or JPEG image")),
    };
    let name =
        uri.filter(|uri| !uri.starts_with("data:")).or(image.and_then(|image| image.name.as_ref()));
    buffers.references.texture(name.map_or(material, String::as_str), bytes)
}

fn base_color(material: &json::Material) -> ([f32; 4], Option<&Info>) {
    let metallic = &material.pbr_metallic_roughness;
    match material.extensions.as_ref().and_then(|all| all.pbr_specular_glossiness.as_ref()) {
        Some(older) => (older.diffuse_factor.0, older.diffuse_texture.as_ref()),
        None => (metallic.base_color_factor.0, metallic.base_color_texture.as_ref()),
    }
}

/// The set of texture coordinates that a material's texture uses, and what takes them to it, with
/// v pointing up.
pub(super) fn texture_frame(
    root: &Root,
    material: Option<Index<json::Material>>,
) -> (u32, Affine2) {
    let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
    let info = material.and_then(|index| base_color(root.get(index)?).1);
    let set = info.map_or(0, |info| info.tex_coord);
    let Some(change) = info.and_then(|info| info.extensions.as_ref()?.texture_transform.as_ref())
    else {
        return (set, flip);
    };
    let (scale, offset) = (change.scale.0.into(), change.offset.0.into());
    let placement = Affine2::from_scale_angle_translation(scale, -change.rotation.0, offset);
    (change.tex_coord.unwrap_or(set), flip * placement)
}
