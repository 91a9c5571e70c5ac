//! How a world is shown: colours, mode and camera.

use crate::Camera;

/// How cloth is drawn. Every mode reads the same buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// Unlit lines: the rows and columns of a grid, or every edge of any other mesh.
    Wire,
    /// Lit triangles, with one normal a face.
    Flat,
    /// Lit triangles, with normals blended between vertices.
    #[default]
    Smooth,
}

/// Everything about a picture that is not physics.
///
/// Colours are displayed sRGB values from 0 to 1: unlit, they reach the screen unchanged.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// The colour behind everything.
    pub background: [f32; 3],
    /// How cloth is drawn.
    pub mode: Mode,
    /// The point of view. `None` frames the world automatically.
    pub camera: Option<Camera>,
    /// For a world of 2D particles alone: the width over the height of the picture that its
    /// walls fill. `None` keeps the walls' own shape.
    pub aspect: Option<f32>,
    /// A colour for each cloth, in the world's order. Cloths past the end get a default.
    pub cloth_colors: Vec<[f32; 3]>,
    /// A colour for each particle set, in the world's order. Sets past the end get a default.
    pub particle_colors: Vec<[f32; 3]>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            background: [0.050, 0.064, 0.070],
            mode: Mode::default(),
            camera: None,
            aspect: None,
            cloth_colors: Vec::new(),
            particle_colors: Vec::new(),
        }
    }
}
