//! What a mesh holds, and what is wrong with it.

use super::{Mesh, NONE, Topology, bounds};
use glam::Vec3;

/// The measures and flaws of a [`Mesh`]. The solver works around every flaw counted here.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshReport {
    /// All vertices, as given.
    pub vertices: usize,
    /// All triangles, as given.
    pub triangles: usize,
    /// In m², with repeated triangles counted once.
    pub area: f64,
    /// The low corner of the box around the vertices, in m.
    pub min: [f32; 3],
    /// The high corner of that box, in m.
    pub max: [f32; 3],
    /// The shortest, the median and the longest edge, in m.
    pub edge_lengths: [f32; 3],
    /// Pieces that do not touch, after welding.
    pub parts: usize,
    /// Edges of just one triangle, after welding.
    pub boundary_edges: usize,
    /// Vertices at the position of an earlier one. They move as one with it.
    pub welded_vertices: usize,
    /// Vertices of no triangle. They stay where they are.
    pub unused_vertices: usize,
    /// Triangles without area. They are not simulated.
    pub degenerate_triangles: usize,
    /// Triangles with the corners of an earlier one. They are simulated once.
    pub repeated_triangles: usize,
    /// Edges of three or more triangles. They fold freely.
    pub non_manifold_edges: usize,
}

impl MeshReport {
    pub(crate) fn new(mesh: &Mesh, topology: &Topology) -> Self {
        let sound = topology.triangles.len();
        let mut lengths = Vec::new();
        for triangle in 0..sound {
            let corners = topology.corners(triangle);
            let unseen = (0..3).filter(|&at| topology.across[triangle][at] as usize > triangle);
            lengths.extend(unseen.map(|at| corners[(at + 1) % 3].distance(corners[(at + 2) % 3])));
        }
        let last = lengths.len().saturating_sub(1);
        let ranked = |rank| match lengths.is_empty() {
            true => 0.0,
            false => *lengths.select_nth_unstable_by(rank, f32::total_cmp).1,
        };
        let [min, max] = bounds(mesh.positions.iter().copied().map(Vec3::from));
        Self {
            vertices: mesh.positions.len(),
            triangles: mesh.triangles.len(),
            area: (0..sound).fold(0.0, |sum, triangle| sum + topology.area(triangle)),
            min: min.into(),
            max: max.into(),
            edge_lengths: [0, last / 2, last].map(ranked),
            parts: topology.islands(|_| true).1,
            boundary_edges: topology.edges.boundary,
            welded_vertices: topology.welded_vertices,
            unused_vertices: topology.node_of.iter().filter(|&&node| node == NONE).count(),
            degenerate_triangles: topology.degenerate_triangles,
            repeated_triangles: mesh.triangles.len() - sound - topology.degenerate_triangles,
            non_manifold_edges: topology.edges.non_manifold,
        }
    }

    /// The flaws, counted in one phrase, or `None` for a clean mesh.
    #[doc(hidden)]
    pub fn defects(&self) -> Option<String> {
        let kinds = [
            (self.welded_vertices, "repeated vertex", "repeated vertices"),
            (self.unused_vertices, "unused vertex", "unused vertices"),
            (self.degenerate_triangles, "zero-area triangle", "zero-area triangles"),
            (self.repeated_triangles, "repeated triangle", "repeated triangles"),
            (
                self.non_manifold_edges,
                "edge shared by three or more triangles",
                "edges shared by three or more triangles",
            ),
        ];
        let phrase =
            |(count, one, many)| format!("{count} {}", if count == 1 { one } else { many });
        let found: Vec<_> = kinds.into_iter().filter(|kind| kind.0 > 0).map(phrase).collect();
        (!found.is_empty()).then(|| found.join(", "))
    }
}
