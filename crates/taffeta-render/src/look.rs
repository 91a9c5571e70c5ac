//! How a world is shown: colours, mode and camera.

use std::sync::Arc;

use taffeta::interop::invalid;
use taffeta::{Result, Shape};

use crate::{Appearance, Camera, Cut};

const DEFAULT_COLORS: [[f32; 3]; 6] = [
    [0.92, 0.34, 0.08],
    [0.16, 0.66, 0.74],
    [0.95, 0.76, 0.26],
    [0.62, 0.48, 0.92],
    [0.42, 0.76, 0.40],
    [0.93, 0.40, 0.56],
];

const COLLIDER_COLOR: [f32; 3] = [0.66, 0.68, 0.72];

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
    /// Colours each triangle from blue at −5% to red at +5%, for its edge that has changed most
    /// against its length at the start. Wire mode then draws dark lines on unlit triangles.
    pub show_strain: bool,
    /// The point of view. `None` frames the world automatically.
    pub camera: Option<Camera>,
    /// For a world of 2D particles alone: the width over the height of the picture that its
    /// walls fill. `None` keeps the walls' own shape.
    pub aspect: Option<f32>,
    /// A colour for each cloth, in the world's order. Cloths past the end get a default.
    pub cloth_colors: Vec<[f32; 3]>,
    /// A colour for each particle set, in the world's order. Sets past the end get a default.
    pub particle_colors: Vec<[f32; 3]>,
    /// A colour for each collider, in the world's order. Colliders past the end get a default.
    pub collider_colors: Vec<[f32; 3]>,
    /// For each cloth, how its triangles were cut from its file's polygons. Empty if none was.
    #[doc(hidden)]
    pub cloth_cuts: Vec<Arc<[Cut]>>,
    /// Materials for each cloth, in the world's order. A cloth without any has its colour.
    #[doc(hidden)]
    pub cloth_appearances: Vec<Option<Arc<Appearance>>>,
    /// Materials for each collider that is a mesh, in the world's order of all colliders.
    #[doc(hidden)]
    pub collider_appearances: Vec<Option<Arc<Appearance>>>,
    /// The height of a ground that is only drawn, in m. With it or with any collider, a sun lights
    /// the world and casts shadows.
    pub ground: Option<f32>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            background: [0.050, 0.064, 0.070],
            mode: Mode::default(),
            show_strain: false,
            camera: None,
            aspect: None,
            cloth_colors: Vec::new(),
            particle_colors: Vec::new(),
            collider_colors: Vec::new(),
            cloth_cuts: Vec::new(),
            cloth_appearances: Vec::new(),
            collider_appearances: Vec::new(),
            ground: None,
        }
    }
}

impl Look {
    /// Strains and their colours: compressed, unstrained and stretched. Colours are blended between
    /// these, and stay the same past the ends.
    #[doc(hidden)]
    pub const STRAIN_SCALE: [(f32, [f32; 3]); 3] =
        [(-0.05, [0.08, 0.36, 0.92]), (0.0, [0.86, 0.86, 0.86]), (0.05, [0.90, 0.10, 0.08])];

    /// The colour of the cloth at this place in the world's order: its own, or the default.
    #[doc(hidden)]
    pub fn cloth_color(&self, index: usize) -> [f32; 3] {
        color_or_default(&self.cloth_colors, index)
    }

    /// The colour of the particle set at this place in the world's order: its own, or the default.
    #[doc(hidden)]
    pub fn particle_color(&self, index: usize) -> [f32; 3] {
        color_or_default(&self.particle_colors, index)
    }

    /// The colour of the collider at this place in the world's order: its own, or the default for
    /// its shape.
    #[doc(hidden)]
    pub fn collider_color(&self, index: usize, shape: &Shape) -> [f32; 3] {
        let default = if *shape == Shape::Plane { self.ground_color() } else { COLLIDER_COLOR };
        self.collider_colors.get(index).copied().unwrap_or(default)
    }

    pub(crate) fn ground_color(&self) -> [f32; 3] {
        self.background.map(|channel| 0.3 + 0.65 * channel)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let colors = self.cloth_colors.iter().chain(&self.particle_colors);
        let colors = colors.chain(&self.collider_colors);
        for color in colors.chain([&self.background]) {
            if !color.iter().all(|channel| channel.is_finite()) {
                return Err(invalid("colour", color, "three numbers from 0 to 1"));
            }
        }
        if let Some(aspect) = self.aspect
            && !(aspect.is_finite() && aspect > 0.0)
        {
            return Err(invalid("aspect", aspect, "a positive number"));
        }
        if let Some(ground) = self.ground.filter(|height| !height.is_finite()) {
            return Err(invalid("ground", ground, "a finite height (m)"));
        }
        self.camera.as_ref().map_or(Ok(()), Camera::validate)
    }
}

fn color_or_default(colors: &[[f32; 3]], index: usize) -> [f32; 3] {
    *colors.get(index).unwrap_or(&DEFAULT_COLORS[index % DEFAULT_COLORS.len()])
}
