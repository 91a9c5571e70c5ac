//! A mesh to simulate in place of the one that is drawn.

use super::geometry::{blend, weights_at};
use super::remesh::{self, Remeshed};
use super::{Mesh, NONE, Topology, VertexOrigin};
use crate::Result;
use glam::{DVec2, DVec3, Vec2, Vec3};

/// It holds the drawn vertices first, in no triangle, so that their numbers stay valid.
#[derive(Clone, Debug)]
pub(crate) struct SimulationMesh {
    pub mesh: Mesh,
    /// The drawn mesh's, and then the simulated vertices that lie on those.
    pub pinned: Vec<u32>,
    /// For each vertex of `mesh`.
    pub origins: Vec<VertexOrigin>,
    /// The triangle of `mesh` that each drawn vertex follows, or `NONE` if it is unused.
    pub carriers: Vec<u32>,
}

impl SimulationMesh {
    /// Whether the edge length can be had, without making the mesh.
    pub fn check(topology: &Topology, edge_length: f32) -> Result<()> {
        remesh::check(topology, edge_length)
    }

    pub fn new(
        drawn: &Mesh,
        topology: &Topology,
        edge_length: f32,
        pinned: &[u32],
    ) -> Result<Self> {
        Self::check(topology, edge_length)?;
        let pin_places = topology.pin_places(pinned);
        let is_pinned: Vec<bool> = pin_places.iter().map(|&place| place != NONE).collect();
        let pinned_vertex = |node: u32| pinned.get(pin_places[node as usize] as usize).copied();
        let Remeshed { vertices, triangles, carriers } =
            remesh::remesh(topology, &is_pinned, edge_length.into())?;

        let first = drawn.positions.len() as u32;
        let origin = |vertex: &remesh::Made| {
            let triangle = vertex.spot.triangle as usize;
            let corners = match vertex.is_pinned {
                true => {
                    topology.triangles[triangle].map(|node| pinned_vertex(node).unwrap_or(NONE))
                }
                false => drawn.triangles[topology.origins[triangle] as usize],
            };
            VertexOrigin::new(corners, vertex.spot.weights)
        };
        // Only the direction of u matters, so each triangle extends the map that is under it.
        let carry_uvs = |uvs: &Vec<[[f32; 2]; 3]>| {
            let of_triangle = |&(corners, under): &([u32; 3], u32)| {
                let plane = topology.corners(under as usize).map(Vec3::as_dvec3);
                let map = uvs[topology.origins[under as usize] as usize];
                let map = map.map(|uv| Vec2::from(uv).as_dvec2().extend(0.0));
                let uv = |at: DVec3| blend(map, weights_at(plane, at)).truncate();
                let finite = |uv: DVec2| uv.as_vec2().clamp(Vec2::MIN, Vec2::MAX).to_array();
                corners.map(|corner| finite(uv(vertices[corner as usize].at)))
            };
            triangles.iter().map(of_triangle).collect()
        };
        let places = vertices.iter().map(|vertex| vertex.at.as_vec3().to_array());
        let held = (first..).zip(&vertices).filter(|vertex| vertex.1.is_pinned);
        let carrier = |&node: &u32| carriers.get(node as usize).copied().unwrap_or(NONE);
        Ok(Self {
            mesh: Mesh {
                positions: drawn.positions.iter().copied().chain(places).collect(),
                triangles: triangles.iter().map(|made| made.0.map(|at| first + at)).collect(),
                uvs: drawn.uvs.as_ref().map(carry_uvs),
            },
            pinned: pinned.iter().copied().chain(held.map(|vertex| vertex.0)).collect(),
            origins: (0..first).map(VertexOrigin::at).chain(vertices.iter().map(origin)).collect(),
            carriers: topology.node_of.iter().map(carrier).collect(),
        })
    }

    pub fn topology(&self) -> Topology {
        Topology::new(&self.mesh)
    }

    /// The vertices of `mesh` that lie nearer to these drawn ones than to the others.
    pub fn mostly_among(&self, drawn: &[u32]) -> Vec<u32> {
        let mut marks = vec![0.0; self.carriers.len()];
        drawn.iter().for_each(|&vertex| marks[vertex as usize] = 1.0);
        let shares =
            self.carry(&marks, |parts| parts.iter().map(|(mark, share)| *mark * share).sum());
        (0..).zip(shares).filter_map(|(vertex, share)| (share >= 0.5).then_some(vertex)).collect()
    }

    /// From a value for each drawn vertex, one for each vertex of `mesh`.
    pub fn carry<T>(&self, values: &[T], mix: impl Fn([(&T, f32); 3]) -> T) -> Vec<T> {
        let parts = |origin: &VertexOrigin| {
            [0, 1, 2].map(|at| (&values[origin.vertices[at] as usize], origin.weights[at]))
        };
        self.origins.iter().map(parts).map(mix).collect()
    }
}
