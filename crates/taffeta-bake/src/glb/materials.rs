//! The palette as glTF materials, in its order, with the textures inside the file.

use anyhow::Result;
use serde_json::json;
use taffeta_render::Wrap;
use taffeta_render::interop::to_linear;

use super::document::Document;
use crate::palette::{Palette, ROUGHNESS, color_of};

const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

pub fn add(document: &mut Document, palette: &Palette) -> Result<()> {
    for texture in &palette.textures {
        let view = document.view(texture.encoded(), None)?;
        document.push("images", json!({ "bufferView": view, "mimeType": texture.media_type() }));
    }
    for (material, name) in palette.materials.iter().zip(palette.names(str::to_owned)) {
        let [r, g, b] = to_linear(color_of(material));
        let surface = json!({ "baseColorFactor": [r, g, b, 1], "metallicFactor": 0, "roughnessFactor": ROUGHNESS });
        let mut item =
            json!({ "name": name, "doubleSided": true, "pbrMetallicRoughness": surface });
        if let Some(image) = palette.texture_of(material) {
            let [s, t] = material.wrap.map(|wrap| match wrap {
                Wrap::Clamp => 33071,
                Wrap::Mirror => 33648,
                _ => 10497,
            });
            let sampler = json!({ "wrapS": s, "wrapT": t, "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR });
            let sampler = document.push("samplers", sampler);
            let texture = document.push("textures", json!({ "source": image, "sampler": sampler }));
            item["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": texture });
            if let Some(cutoff) = material.alpha_cutoff {
                item["alphaMode"] = json!("MASK");
                item["alphaCutoff"] = json!(cutoff);
            }
        }
        document.push("materials", item);
    }
    Ok(())
}
