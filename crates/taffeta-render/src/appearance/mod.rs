//! The materials and textures of a user's mesh.

mod texture;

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
