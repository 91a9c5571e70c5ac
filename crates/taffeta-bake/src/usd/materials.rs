//! The palette as `UsdPreviewSurface` materials.

use taffeta_render::interop::to_linear;
use taffeta_render::{Material, Wrap};

use super::layer::{Content, Prim, Property, Value};
use crate::palette::{ROUGHNESS, color_of};

/// A name that USD accepts for a prim, in every version.
pub fn identifier(name: &str) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if name.starts_with(|c: char| c.is_ascii_digit()) { format!("_{name}") } else { name }
}

/// The material at `scope/name`. `texture` is the name of its texture's file.
pub fn prim(scope: &str, name: &str, material: &Material, texture: Option<&str>) -> Prim {
    let from = |output: &str| Content::Connection(format!("{scope}/{name}/{output}"));
    let output = |type_name, name| Property::new(type_name, name, Content::Nothing);
    let number = |name, number| Property::new("float", name, Value::single(&[number]));
    let shader = |name, id, mut properties: Vec<_>| {
        properties.insert(0, Property::token("info:id", id).uniform());
        Prim::new("Shader", name, properties)
    };
    let mut prim = Prim::new("Material", name, Vec::new());
    prim.properties.push(Property::new(
        "token",
        "outputs:surface",
        from("surface.outputs:surface"),
    ));
    let mut surface =
        vec![number("inputs:roughness", ROUGHNESS), output("token", "outputs:surface")];
    let [r, g, b] = to_linear(color_of(material));
    let mut color = Value::single(&[r, g, b]).into();

    if let Some(file) = texture {
        let [s, t] = material.wrap.map(|wrap| match wrap {
            Wrap::Clamp => "clamp",
            Wrap::Mirror => "mirror",
            _ => "repeat",
        });
        let uvs = vec![
            Property::new("string", "inputs:varname", Value::String("st")),
            output("float2", "outputs:result"),
        ];
        let image = vec![
            Property::new("asset", "inputs:file", Value::Asset(format!("./{file}"))),
            Property::new("float2", "inputs:st", from("uvs.outputs:result")),
            Property::new("float4", "inputs:scale", Value::single(&[r, g, b, 1.0])),
            Property::token("inputs:sourceColorSpace", "sRGB"),
            Property::token("inputs:wrapS", s),
            Property::token("inputs:wrapT", t),
            output("float3", "outputs:rgb"),
            output("float", "outputs:a"),
        ];
        prim.children.push(shader("uvs", "UsdPrimvarReader_float2", uvs));
        prim.children.push(shader("texture", "UsdUVTexture", image));
        color = from("texture.outputs:rgb");
        if let Some(cutoff) = material.alpha_cutoff {
            surface.push(Property::new("float", "inputs:opacity", from("texture.outputs:a")));
            surface.push(number("inputs:opacityThreshold", cutoff));
        }
    }
    surface.push(Property::new("color3f", "inputs:diffuseColor", color));
    prim.children.push(shader("surface", "UsdPreviewSurface", surface));
    prim
}
