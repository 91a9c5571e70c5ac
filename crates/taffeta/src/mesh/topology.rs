//! Welds a mesh, drops the triangles that are no surface, and finds each one's neighbours.

use super::geometry::facing;
use super::{Fans, Mesh};
use crate::error::{self, Result};
use crate::parallel;
use crate::parallel::{BATCH, in_parallel};
use glam::Vec3;

/// In place of an index: there is none.
pub(crate) const NONE: u32 = u32::MAX;

/// A triangle flatter than this, as height over length, is a line.
const FLATTEST: f64 = 1e-5;
/// Twice the least area, in m²: the square of anything less underflows in the solver.
const SMALLEST: f64 = 1e-16;
/// The least length of a segment, in m.
const SHORTEST: f32 = 1e-6;

/// The clean surface of a mesh. Its vertices are called nodes, to tell them from the mesh's.
pub(crate) struct Topology {
    pub nodes: Vec<Vec3>,
    /// The node that each vertex of the mesh follows, or `NONE` if no triangle uses the vertex.
    pub node_of: Vec<u32>,
    /// The first vertex of the mesh at each node.
    pub vertex_of: Vec<u32>,
    pub triangles: Vec<[u32; 3]>,
    /// Each triangle's number in the mesh.
    pub origins: Vec<u32>,
    pub fans: Fans,
    /// The triangle across the edge that faces each corner, where exactly two triangles meet.
    pub across: Vec<[u32; 3]>,
    pub edges: EdgeCounts,
    pub welded_vertices: usize,
    pub degenerate_triangles: usize,
}

#[derive(Default)]
pub(crate) struct EdgeCounts {
    pub boundary: usize,
    pub non_manifold: usize,
}

impl Topology {
    /// The mesh must be valid.
    pub fn new(mesh: &Mesh) -> Self {
        let at = |vertex: u32| Vec3::from(mesh.positions[vertex as usize]);
        let first_twin = weld(&mesh.positions);
        let welded = |number: u32| mesh.triangles[number as usize].map(|v| first_twin[v as usize]);
        let is_sound = |number: usize| has_area(welded(number as u32).map(at));
        let is_sound = in_parallel(mesh.triangles.len(), BATCH, &is_sound);
        let (sound, degenerate): (Vec<u32>, Vec<u32>) =
            (0..mesh.triangles.len() as u32).partition(|&number| is_sound[number as usize]);
        let origins = without_repeats(sound, welded);

        let mut node_of = vec![NONE; mesh.positions.len()];
        let mut vertex_of = Vec::new();
        let mut node_at = |vertex: u32| {
            if node_of[vertex as usize] == NONE {
                node_of[vertex as usize] = vertex_of.len() as u32;
                vertex_of.push(vertex);
            }
            node_of[vertex as usize]
        };
        let triangles: Vec<_> = origins.iter().map(|&at| welded(at).map(&mut node_at)).collect();
        // A vertex that only degenerate triangles use would stay behind and drag them open.
        for corners in degenerate.iter().map(|&number| welded(number)) {
            for stray in corners {
                let held = corners.into_iter().filter(|&v| node_of[v as usize] != NONE);
                let gap = |vertex: &u32| at(*vertex).distance_squared(at(stray));
                if let Some(nearest) = held.min_by(|a, b| gap(a).total_cmp(&gap(b))) {
                    node_of[stray as usize] = node_of[nearest as usize];
                }
            }
        }

        let fans = Fans::new(vertex_of.len(), &triangles);
        let (across, edges) = neighbours(&triangles, &fans);
        Self {
            nodes: vertex_of.iter().map(|&vertex| at(vertex)).collect(),
            node_of: first_twin.iter().map(|&twin| node_of[twin as usize]).collect(),
            vertex_of,
            triangles,
            origins,
            fans,
            across,
            edges,
            welded_vertices: (0..).zip(&first_twin).filter(|&(own, &twin)| own != twin).count(),
            degenerate_triangles: degenerate.len(),
        }
    }

    /// Of a rope. Its nodes follow one another along each strand, and a segment is a triangle whose last corner
    /// is its first. Neighbours at one position are welded.
    pub fn of_strands(points: &[[f32; 3]], strands: &[Vec<u32>]) -> Result<Self> {
        let at = |vertex: u32| Vec3::from(points[vertex as usize]);
        let (mut node_of, mut vertex_of, mut triangles) =
            (vec![NONE; points.len()], Vec::new(), Vec::new());
        for strand in strands {
            let first = vertex_of.len();
            for &vertex in strand {
                let (node, last) = (vertex_of.len() as u32, vertex_of[first..].last());
                if last.is_none_or(|&last| at(last).distance(at(vertex)) > SHORTEST) {
                    triangles.extend(last.map(|_| [node - 1, node, node - 1]));
                    vertex_of.push(vertex);
                }
                node_of[vertex as usize] = vertex_of.len() as u32 - 1;
            }
            if vertex_of.len() == first + 1 {
                let name = format!("the length of the strand from vertex {}", strand[0]);
                return Err(error::invalid(&name, 0, "more than that"));
            }
        }
        Ok(Self {
            nodes: vertex_of.iter().map(|&vertex| at(vertex)).collect(),
            fans: Fans::new(vertex_of.len(), &triangles),
            across: vec![[NONE; 3]; triangles.len()],
            origins: Vec::new(),
            edges: EdgeCounts::default(),
            welded_vertices: 0,
            degenerate_triangles: 0,
            node_of,
            vertex_of,
            triangles,
        })
    }

    /// Whether anything of the mesh was welded, left out or folds freely.
    pub fn has_defects(&self, mesh: &Mesh) -> bool {
        let is_whole = self.nodes.len() == mesh.positions.len()
            && self.triangles.len() == mesh.triangles.len();
        !is_whole || self.edges.non_manifold > 0
    }

    /// For each node, the first place in a list of pinned vertices that holds it, or `NONE`.
    pub fn pin_places(&self, pinned: &[u32]) -> Vec<u32> {
        let mut places = vec![NONE; self.nodes.len()];
        for (place, &vertex) in pinned.iter().enumerate().rev() {
            if let Some(slot) = places.get_mut(self.node_of[vertex as usize] as usize) {
                *slot = place as u32;
            }
        }
        places
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|node| self.nodes[node as usize])
    }

    pub fn area(&self, triangle: usize) -> f64 {
        let [a, b, c] = self.corners(triangle).map(|corner| corner.as_dvec3());
        (b - a).cross(c - a).length() / 2.0
    }

    /// The far corner of the triangle across from each corner, or `NONE`.
    pub fn wings(&self, triangle: usize) -> [u32; 3] {
        let own = self.triangles[triangle];
        self.across[triangle].map(|other| {
            let corners = self.triangles.get(other as usize).into_iter().flatten();
            corners.copied().find(|node| !own.contains(node)).unwrap_or(NONE)
        })
    }

    /// The angle by which the surface turns over the edge that faces a corner, in rad; 0 unless two
    /// triangles meet there.
    pub fn fold(&self, triangle: usize, corner: usize) -> f64 {
        let Some(wing) = self.nodes.get(self.wings(triangle)[corner] as usize) else { return 0.0 };
        let [apex, a, b] =
            [0, 1, 2].map(|step| self.corners(triangle)[(corner + step) % 3].as_dvec3());
        facing([apex, a, b]).angle_between(facing([wing.as_dvec3(), b, a]))
    }

    /// Which triangles are wound against the first of their piece; their normals would cancel.
    pub fn wound_backward(&self) -> Vec<bool> {
        let mut flipped = vec![None; self.triangles.len()];
        let mut open = Vec::new();
        for seed in 0..flipped.len() {
            open.push((seed, false));
            while let Some((triangle, flip)) = open.pop() {
                if flipped[triangle].is_some() {
                    continue;
                }
                flipped[triangle] = Some(flip);
                let own = self.triangles[triangle];
                for (corner, &other) in self.across[triangle].iter().enumerate() {
                    if other != NONE && flipped[other as usize].is_none() {
                        let theirs = self.triangles[other as usize];
                        let edge = (own[(corner + 1) % 3], own[(corner + 2) % 3]);
                        let same_way = (0..3).any(|at| (theirs[at], theirs[(at + 1) % 3]) == edge);
                        open.push((other as usize, flip != same_way));
                    }
                }
            }
        }
        flipped.into_iter().flatten().collect()
    }

    /// The nodes that share an edge with this one, some of them twice.
    pub fn ring(&self, node: u32) -> impl Iterator<Item = u32> {
        let around = self.fans.around(node).iter();
        around.flat_map(|&t| self.triangles[t as usize]).filter(move |&other| other != node)
    }

    /// Numbers the connected pieces that the chosen nodes form. Others get `NONE`.
    pub fn islands(&self, chosen: impl Fn(u32) -> bool) -> (Vec<u32>, usize) {
        let mut island_of = vec![NONE; self.nodes.len()];
        let mut count = 0;
        let mut open = Vec::new();
        for seed in 0..self.nodes.len() as u32 {
            if !chosen(seed) || island_of[seed as usize] != NONE {
                continue;
            }
            island_of[seed as usize] = count;
            open.push(seed);
            while let Some(node) = open.pop() {
                for other in self.ring(node) {
                    if island_of[other as usize] == NONE && chosen(other) {
                        island_of[other as usize] = count;
                        open.push(other);
                    }
                }
            }
            count += 1;
        }
        (island_of, count as usize)
    }
}

/// For each vertex, the first one at the same position.
fn weld(positions: &[[f32; 3]]) -> Vec<u32> {
    // Adding zero turns -0 into 0.
    let bits = |position: &[f32; 3]| position.map(|part| (part + 0.0).to_bits());
    let mut sorted: Vec<([u32; 3], u32)> = positions.iter().map(bits).zip(0..).collect();
    parallel::sort_in_parallel(&mut sorted);
    let mut first_twin = vec![0; positions.len()];
    for twins in sorted.chunk_by(|a, b| a.0 == b.0) {
        twins.iter().for_each(|twin| first_twin[twin.1 as usize] = twins[0].1);
    }
    first_twin
}

fn has_area(corners: [Vec3; 3]) -> bool {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let longest = [b - a, c - b, a - c].map(|edge| edge.length_squared());
    let longest = longest.into_iter().fold(0.0, f64::max);
    (b - a).cross(c - a).length() > (FLATTEST * longest).max(SMALLEST)
}

fn without_repeats(numbers: Vec<u32>, corners: impl Fn(u32) -> [u32; 3]) -> Vec<u32> {
    let keyed = |number| {
        let mut key = corners(number);
        key.sort_unstable();
        (key, number)
    };
    let mut sorted: Vec<_> = numbers.into_iter().map(keyed).collect();
    parallel::sort_in_parallel(&mut sorted);
    sorted.dedup_by_key(|entry| entry.0);
    let mut kept: Vec<u32> = sorted.into_iter().map(|entry| entry.1).collect();
    parallel::sort_in_parallel(&mut kept);
    kept
}

fn neighbours(triangles: &[[u32; 3]], fans: &Fans) -> (Vec<[u32; 3]>, EdgeCounts) {
    // The first two other triangles on the edge that faces a corner.
    let others = |own: usize, corner: usize| {
        let mut ends = [1, 2].map(|step| triangles[own][(corner + step) % 3]);
        // Searching the shorter fan keeps a many-sided cap from costing its square.
        if fans.around(ends[1]).len() < fans.around(ends[0]).len() {
            ends.reverse();
        }
        let shares =
            |&other: &u32| other as usize != own && triangles[other as usize].contains(&ends[1]);
        let mut others = fans.around(ends[0]).iter().copied().filter(shares);
        [others.next(), others.next()]
    };
    let sole = |own: usize| {
        [0, 1, 2].map(|corner| match others(own, corner) {
            [Some(other), None] => other,
            _ => NONE,
        })
    };
    let across = in_parallel(triangles.len(), BATCH, &sole);
    let mut counts = EdgeCounts::default();
    for (at, _) in across.as_flattened().iter().enumerate().filter(|(_, other)| **other == NONE) {
        match others(at / 3, at % 3)[0] {
            None => counts.boundary += 1,
            Some(first) => counts.non_manifold += usize::from(at / 3 < first as usize),
        }
    }
    (across, counts)
}
