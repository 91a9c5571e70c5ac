//! Triangle meshes as users give them, and the clean surface that the solver makes of them.

mod border;
mod fans;
pub(crate) mod geometry;
mod nearest;
mod origin;
mod refine;
mod remesh;
mod report;
mod rounding;
mod simulation;
mod topology;
mod tree;

pub(crate) use border::Border;
pub(crate) use fans::Fans;
pub(crate) use geometry::{blend, nearest};
pub(crate) use nearest::Nearest;
pub(crate) use origin::EdgePoint;
pub use origin::VertexOrigin;
pub use refine::Refined;
pub use report::MeshReport;
pub(crate) use simulation::SimulationMesh;
pub(crate) use topology::{NONE, Topology};

use crate::error::{self, Error, Result};
use glam::Vec3;

/// A surface that turns by more than this over an edge has a crease there, in rad. It is a little
/// over 45°, so that an eight-sided tube is round.
const CREASE: f64 = 0.8;

/// A triangle mesh. Vertices at the same position are welded inside the solver, and everything that
/// comes back keeps the number and order of `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// In m.
    pub positions: Vec<[f32; 3]>,
    /// Indices into `positions`.
    pub triangles: Vec<[u32; 3]>,
    /// Texture coordinates for the corners of each triangle. The warp runs along u.
    pub uvs: Option<Vec<[[f32; 2]; 3]>>,
}

impl Mesh {
    /// The most vertices that a mesh may have. An adapter's buffers may hold fewer.
    pub const MAX_VERTICES: usize = 1 << 24;

    /// A mesh without texture coordinates.
    pub fn new(positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, uvs: None }
    }

    /// A level rectangle around the origin, `size` m along x and z, with `vertices` columns and
    /// rows. Vertices are row-major, rows follow one another along +z, and u runs along x.
    pub fn grid(size: [f32; 2], vertices: [u32; 2]) -> Result<Self> {
        check_grid(size, vertices)?;
        let [columns, rows] = vertices;
        let uv = |vertex: u32| {
            let (column, row) = (vertex % columns, vertex / columns);
            [f64::from(column) / f64::from(columns - 1), f64::from(row) / f64::from(rows - 1)]
        };
        let position = |vertex| {
            let along = |axis: usize| ((uv(vertex)[axis] - 0.5) * f64::from(size[axis])) as f32;
            [along(0), 0.0, along(1)]
        };
        let triangles = grid_triangles(vertices);
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| uv(vertex).map(|t| t as f32));
        Ok(Self {
            positions: (0..columns * rows).map(position).collect(),
            uvs: Some(triangles.iter().map(corners).collect()),
            triangles,
        })
    }

    /// Measures the mesh and counts its flaws.
    pub fn report(&self) -> Result<MeshReport> {
        self.validate()?;
        Ok(MeshReport::new(self, &Topology::new(self)))
    }

    /// Whether the solver moves each vertex. The mesh must be valid.
    #[doc(hidden)]
    pub fn vertices_in_use(&self) -> Vec<bool> {
        Topology::new(self).node_of.iter().map(|&node| node != NONE).collect()
    }

    /// Checks its size, its numbers and its indices.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        let (count, limit) = (self.positions.len(), Self::MAX_VERTICES as u64);
        error::at_most("the vertices of a mesh", count as u64, limit)?;
        error::at_most("the triangles of a mesh", self.triangles.len() as u64, 2 * limit)?;
        error::points("vertex", &self.positions, "m")?;
        for (number, triangle) in self.triangles.iter().enumerate() {
            if let Some(&index) = triangle.iter().find(|&&index| index as usize >= count) {
                let name = format!("triangle {number}");
                return Err(Error::IndexOutOfRange { name, index, count });
            }
        }
        let Some(uvs) = &self.uvs else { return Ok(()) };
        error::one_each("uvs", uvs.len(), self.triangles.len(), "triangle")?;
        match uvs.iter().position(|uv| !uv.as_flattened().iter().all(|t| t.is_finite())) {
            Some(at) => Err(error::invalid(&format!("uv of triangle {at}"), uvs[at], "finite")),
            None => Ok(()),
        }
    }
}

/// New vertices must be far enough apart for `f32` to tell them from each other, among these points.
fn check_edge_length(length: f32, points: impl Iterator<Item = Vec3>) -> Result<()> {
    error::positive("the edge length", length, "m")?;
    let [min, max] = bounds(points);
    let least = 1e-5 * min.abs().max(max.abs()).max_element().max(0.1);
    let expected = format!("at least {least:e} m, for a mesh that reaches from {min} to {max}");
    error::require(length >= least, "the edge length", length, &expected)
}

pub(crate) fn check_grid(size: [f32; 2], vertices: [u32; 2]) -> Result<()> {
    size.iter().try_for_each(|&side| error::positive("the grid's size", side, "m"))?;
    let enough = vertices.iter().all(|&count| count >= 2);
    error::require(enough, "the grid's vertices", vertices, "at least 2 each way")?;
    let count = u64::from(vertices[0]) * u64::from(vertices[1]);
    error::at_most("the vertices of a mesh", count, Mesh::MAX_VERTICES as u64)
}

pub(crate) fn grid_triangles([columns, rows]: [u32; 2]) -> Vec<[u32; 3]> {
    let cells = (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |at| row * columns + at));
    let halves = |a: u32| [[a, a + columns, a + columns + 1], [a, a + columns + 1, a + 1]];
    cells.flat_map(halves).collect()
}

/// The box around some points; all zero if there are none.
pub(crate) fn bounds(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    let boxes = points.into_iter().map(|point| [point; 2]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
}
