//! Sews a pattern in GarmentCode's format into a garment.
//!
//! Each panel is meshed flat and put in its place. The seams are then drawn shut around the body, on
//! the CPU, and their two sides become the same vertices. That gives a [`Cloth`] whose UVs are the
//! flat panels, in metres, and are its rest shape. A world then drapes it.
//!
//! ```
//! use taffeta::Collider;
//! use taffeta_pattern::Pattern;
//!
//! # let json = include_str!("../tests/tube.json");
//! let leg = Collider::capsule([0.0, -1.0, 0.0], [0.0, 1.0, 0.0], 0.1);
//! let cloth = Pattern::from_json(json)?.sew(0.02, &[leg])?;
//! assert!(cloth.mesh.positions.iter().all(|&[x, _, z]| x.hypot(z) > 0.1));
//! # Ok::<(), taffeta_pattern::Error>(())
//! ```

mod curve;
mod flat;
mod reader;
mod sewing;
mod triangulation;

use std::ops::Range;

use glam::{DAffine3, DVec2};
use taffeta::{Cloth, Collider, Mesh, Obstacles, RestShape};

use flat::FlatMesh;

type Result<T> = std::result::Result<T, Error>;

/// Why a pattern cannot be read or sewn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text names the panel, the edge or the stitch to blame.
    #[error("{0}")]
    Pattern(String),
    /// The engine refused a collider or a size.
    #[error(transparent)]
    Engine(#[from] taffeta::Error),
}

/// Flat panels, where each is placed around the body, and the seams between their edges.
#[derive(Clone, Debug)]
pub struct Pattern {
    panels: Vec<Panel>,
    seams: Vec<Seam>,
}

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Panel {
    pub name: String,
    /// One loop, each starting where the last ended.
    pub edges: Vec<Edge>,
    /// From its plane to the world.
    frame: DAffine3,
}

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Edge {
    pub label: Option<String>,
    /// Many points along it, from its start to its end, in m.
    points: Vec<DVec2>,
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Seam {
    /// Each one's panel, and its edge there.
    pub sides: [(usize, usize); 2],
    /// Whether the two edges' starts meet. Usually the end of one meets the start of the other.
    pub runs_same_way: bool,
}

/// A sewn pattern, with what its parts are called.
#[doc(hidden)]
pub struct Garment {
    pub mesh: Mesh,
    /// The triangles of each panel.
    pub panels: Vec<Range<usize>>,
    /// The vertices of each edge that has a label.
    pub labels: Vec<(String, Vec<u32>)>,
    /// The pairs of vertices that are yet to be sewn.
    pub stitches: Vec<[u32; 2]>,
}

impl Pattern {
    /// In m, as GarmentCode has it.
    pub const DEFAULT_EDGE_LENGTH: f32 = 0.01;

    /// Reads a specification of GarmentCode, or of the older Garment Pattern Generator.
    pub fn from_json(text: &str) -> Result<Self> {
        reader::read(text)
    }

    /// Cotton, in triangles with edges about this long, in m. It is sewn around the colliders as they
    /// start, and is not yet draped.
    pub fn sew(&self, edge_length: f32, around: &[Collider]) -> Result<Cloth> {
        let mut cloth = Cloth::new(self.garment(edge_length, &Obstacles::new(around)?)?.mesh);
        Self::rest_flat(&mut cloth);
        Ok(cloth)
    }

    /// The same cloth with its panels where the pattern puts them, and the pairs of its vertices that
    /// its seams join. Make those a [`Stitch`](taffeta::Stitch), and a world draws them shut. Give
    /// the cloth a `weightless_until` for that, or it falls first.
    pub fn unsewn(&self, edge_length: f32) -> Result<(Cloth, Vec<[u32; 2]>)> {
        let Garment { mesh, stitches, .. } = self.loose_panels(edge_length)?;
        let mut cloth = Cloth::new(mesh);
        Self::rest_flat(&mut cloth);
        Ok((cloth, stitches))
    }

    /// Makes a cloth with a garment's mesh rest as its panels do.
    #[doc(hidden)]
    pub fn rest_flat(cloth: &mut Cloth) {
        (cloth.rest_uvs, cloth.rest_shape, cloth.edge_length) = (Some(1.0), RestShape::Flat, None);
    }

    #[doc(hidden)]
    pub fn garment(&self, edge_length: f32, obstacles: &Obstacles) -> Result<Garment> {
        let flat = FlatMesh::new(self, edge_length.into())?;
        let positions = sewing::sew(self, &flat, edge_length, obstacles)?;
        Ok(flat.welded(self, positions))
    }

    #[doc(hidden)]
    pub fn loose_panels(&self, edge_length: f32) -> Result<Garment> {
        let mut flat = FlatMesh::new(self, edge_length.into())?;
        flat.vertex_of = (0..flat.placed.len() as u32).collect();
        let stitches = flat.seams.iter().flatten().copied().filter(|[a, b]| a != b).collect();
        Ok(Garment { stitches, ..flat.welded(self, flat.placed.clone()) })
    }

    /// Scales it about the origin, and then moves it rigidly.
    #[doc(hidden)]
    pub fn place(&mut self, scale: f64, rigid: DAffine3) {
        for panel in &mut self.panels {
            panel.frame.translation *= scale;
            panel.frame = rigid * panel.frame;
            panel.edges.iter_mut().flat_map(|edge| &mut edge.points).for_each(|at| *at *= scale);
        }
    }

    #[doc(hidden)]
    pub fn panels(&self) -> &[Panel] {
        &self.panels
    }

    #[doc(hidden)]
    pub fn seams(&self) -> &[Seam] {
        &self.seams
    }

    /// For errors.
    fn name_of(&self, (panel, edge): (usize, usize)) -> String {
        format!("edge {edge} of panel {}", quoted(&self.panels[panel].name))
    }
}

impl Panel {
    /// In m².
    pub fn area(&self) -> f64 {
        triangulation::signed_area(&Vec::from_iter(self.outline())).abs()
    }

    /// Its width and its height, in m.
    pub fn size(&self) -> [f64; 2] {
        let [low, high] = triangulation::bounds(self.outline());
        (high - low).into()
    }

    fn outline(&self) -> impl Iterator<Item = DVec2> {
        self.edges.iter().flat_map(|edge| &edge.points).copied()
    }
}

impl Edge {
    /// In m.
    pub fn length(&self) -> f64 {
        curve::length(&self.points)
    }
}

/// A name from a file, short and safe enough for a terminal.
fn quoted(name: &str) -> String {
    format!("`{}`", String::from_iter(name.chars().take(60)).replace(char::is_control, "?"))
}
