//! The materials and textures of a bake, each once.

use std::collections::HashSet;
use std::ffi::OsStr;

use anyhow::Result;
use taffeta_render::{Material, Texture};

use crate::output::Output;

/// Of cloth, which has no gloss to speak of.
pub const ROUGHNESS: f32 = 0.8;

#[derive(Default)]
pub struct Palette {
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
}

impl Palette {
    /// Returns the material's index.
    pub fn add(&mut self, material: Material) -> usize {
        if let Some(texture) = &material.texture {
            index_in(&mut self.textures, texture.clone());
        }
        index_in(&mut self.materials, material)
    }

    pub fn texture_of(&self, material: &Material) -> Option<usize> {
        let texture = material.texture.as_ref()?;
        self.textures.iter().position(|known| known == texture)
    }

    /// A different name for each material, once `clean` has made it fit for a format.
    pub fn names(&self, clean: impl Fn(&str) -> String) -> Vec<String> {
        let mut taken = HashSet::new();
        let unique = |material: &Material| {
            let wanted = clean(&material.name);
            let (mut name, mut number) = (wanted.clone(), 1);
            while !taken.insert(name.clone()) {
                number += 1;
                name = format!("{wanted}_{number}");
            }
            name
        };
        self.materials.iter().map(unique).collect()
    }

    /// Writes each texture beside the file called `owner`, and returns their names.
    pub fn write_textures(&self, owner: &OsStr, output: &mut Output) -> Result<Vec<String>> {
        let stem = portable(owner).replace('.', "_");
        let write = |(index, texture): (usize, &Texture)| {
            let extension = if texture.media_type() == "image/png" { "png" } else { "jpg" };
            output.write_companion(
                &format!("{stem}_{index}.{extension}"),
                texture.encoded(),
                |_| false,
            )
        };
        self.textures.iter().enumerate().map(write).collect()
    }
}

/// A name without the spaces and signs that readers take for something else in a reference.
pub fn portable(name: &OsStr) -> String {
    name.to_string_lossy().replace(|c: char| !(c.is_alphanumeric() || ".-".contains(c)), "_")
}

/// Displayed sRGB.
pub fn color_of(material: &Material) -> [f32; 3] {
    material.color.unwrap_or([1.0; 3])
}

fn index_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
