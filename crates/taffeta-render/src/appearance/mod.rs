//! The materials and textures of a user's mesh.

mod texture;

use taffeta::Result;
use taffeta::interop::invalid;

pub use texture::Texture;

/// How the triangles of one cloth or collider look. Its lists follow the mesh as it was given.
///
/// A point's colour is its material's, times its texture's, times its vertices', in linear light.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Appearance {
    /// Without any, the mesh has its colour in the [`Look`](crate::Look).
    pub materials: Vec<Material>,
    /// For each triangle, an index into `materials`. If it is empty, all have the first.
    pub triangle_materials: Vec<u32>,
    /// Texture coordinates for the corners of each triangle, with v pointing up.
    pub uvs: Option<Vec<[[f32; 2]; 3]>>,
    /// A displayed sRGB colour for each vertex, from 0 to 1.
    pub vertex_colors: Option<Vec<[f32; 3]>>,
    /// For each triangle, whether it is left out, as skin under a garment may be. If it is empty,
    /// none is.
    pub hidden_triangles: Vec<bool>,
}

impl Appearance {
    /// Checks every value, and that its lists suit a mesh of so many vertices and triangles.
    pub fn validate(&self, vertices: usize, triangles: usize) -> Result<()> {
        let [assigned, hidden] = [self.triangle_materials.len(), self.hidden_triangles.len()]
            .map(|count| Some(count).filter(|&count| count > 0));
        for (name, given, wanted, each) in [
            ("triangle_materials", assigned, triangles, "triangle"),
            ("hidden_triangles", hidden, triangles, "triangle"),
            ("uvs", self.uvs.as_ref().map(Vec::len), triangles, "triangle"),
            ("vertex_colors", self.vertex_colors.as_ref().map(Vec::len), vertices, "vertex"),
        ] {
            if let Some(given) = given.filter(|&given| given != wanted) {
                let expected = format!("{wanted}, one for each {each}");
                return Err(invalid(&format!("the number of {name}"), given, &expected));
            }
        }
        let count = self.materials.len();
        if let Some(index) = self.triangle_materials.iter().find(|&&it| it as usize >= count) {
            return Err(invalid("a triangle's material", index, &format!("less than {count}")));
        }
        let uvs = self.uvs.iter().flatten().flatten().flatten();
        let colors = self.materials.iter().filter_map(|material| material.color.as_ref());
        let colors = colors.chain(self.vertex_colors.iter().flatten()).flatten();
        let cutoffs = self.materials.iter().filter_map(|material| material.alpha_cutoff.as_ref());
        match uvs.chain(colors).chain(cutoffs).find(|number| !number.is_finite()) {
            Some(number) => Err(invalid("a UV, colour or alpha cutoff", number, "finite")),
            None => Ok(()),
        }
    }

    /// At least one material. Each has a colour, and a texture only if it can show.
    #[doc(hidden)]
    pub fn shown_materials(&self, mesh_color: [f32; 3]) -> Vec<Material> {
        let plain = self.materials.is_empty().then(Material::default);
        let shown = |mut material: Material| {
            material.texture.take_if(|_| self.uvs.is_none());
            let is_painted = material.texture.is_some() || self.vertex_colors.is_some();
            let color = material.color.unwrap_or(if is_painted { [1.0; 3] } else { mesh_color });
            material.color = Some(color.map(|channel| channel.clamp(0.0, 1.0)));
            material.alpha_cutoff = material.alpha_cutoff.map(|cutoff| cutoff.max(0.0));
            material
        };
        self.materials.iter().cloned().chain(plain).map(shown).collect()
    }

    /// Whether a triangle is drawn.
    #[doc(hidden)]
    pub fn shows(&self, triangle: usize) -> bool {
        self.hidden_triangles.get(triangle) != Some(&true)
    }

    /// An index into `shown_materials`.
    #[doc(hidden)]
    pub fn material_of(&self, triangle: usize) -> usize {
        self.triangle_materials.get(triangle).map_or(0, |&index| index as usize)
    }
}

/// A displayed sRGB colour in linear light, from 0 to 1.
pub fn to_linear(displayed: [f32; 3]) -> [f32; 3] {
    displayed.map(|channel| match channel.clamp(0.0, 1.0) {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4).min(1.0),
    })
}

/// A triangle, as a part of a polygon. Those of one polygon follow each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    /// How many corners the polygon has.
    pub corners: u16,
    /// Which of them the triangle's are.
    pub places: [u16; 3],
}

/// A named colour and texture.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// It may be empty, and need not be unique.
    pub name: String,
    /// Displayed sRGB, from 0 to 1. `None` is white under a texture or vertex colours, and
    /// otherwise the mesh's colour in the [`Look`](crate::Look).
    pub color: Option<[f32; 3]>,
    /// It shows only on a mesh with texture coordinates.
    pub texture: Option<Texture>,
    /// What lies beyond the texture's edges, along u and v.
    pub wrap: [Wrap; 2],
    /// Makes holes, as in lace, where the texture's alpha is below this, from 0 to 1.
    pub alpha_cutoff: Option<f32>,
}

/// What a texture shows at coordinates outside 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// Itself again.
    #[default]
    Repeat,
    /// Its edge.
    Clamp,
    /// Its mirror image.
    Mirror,
}
