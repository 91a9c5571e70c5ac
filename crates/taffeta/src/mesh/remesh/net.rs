//! The mesh while it changes. It need not be manifold, nor wound one way.

use super::lines::{Lines, Marks, PINNED};
use super::source::{Source, Spot, Track};
use super::{Made, Remeshed};
use crate::mesh::NONE;
use crate::mesh::geometry::{Triangle, shape};
use crate::mesh::tree::Tree;
use glam::DVec3;

/// The sine of 30°.
const SLIVER: f64 = 0.5;

pub(super) struct Vertex {
    pub at: DVec3,
    pub spot: Spot,
    pub is_pinned: bool,
    /// How sharp a corner of a line it is, or 0.
    pub corner: f32,
    /// The length that its edges should have.
    pub length: f64,
    /// Empty once it is removed.
    pub faces: Vec<u32>,
}

pub(super) struct Face {
    /// `NONE` once it is removed.
    pub corners: [u32; 3],
    /// Whether it lies in a pinned region.
    pub is_pinned: bool,
    /// The old nodes that it stands in for.
    pub riders: Vec<u32>,
}

/// How a vertex may move.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Freedom {
    Fixed,
    Slides,
    Free,
}

pub(super) struct Net<'a> {
    pub source: &'a Source<'a>,
    pub vertices: Vec<Vertex>,
    pub faces: Vec<Face>,
    pub lines: Lines,
    /// Of the faces, as of the last split.
    pub tree: Tree,
}

impl<'a> Net<'a> {
    pub fn new(source: &'a Source) -> Self {
        let topology = source.topology;
        let vertex = |node: u32| Vertex {
            at: topology.nodes[node as usize].as_dvec3(),
            spot: source.spot_of(node),
            is_pinned: source.is_pinned[node as usize],
            corner: source.lines.corner(topology, node, source.lengths[node as usize] / 2.0),
            length: source.lengths[node as usize],
            faces: topology.fans.around(node).to_vec(),
        };
        let face = |(triangle, backward): (usize, bool)| {
            let [a, b, c] = topology.triangles[triangle];
            let is_first = |&node: &u32| topology.fans.around(node)[0] as usize == triangle;
            Face {
                corners: if backward { [a, c, b] } else { [a, b, c] },
                is_pinned: [a, b, c].iter().all(|&node| source.is_pinned[node as usize]),
                riders: [a, b, c].into_iter().filter(is_first).collect(),
            }
        };
        Self {
            source,
            vertices: (0..topology.nodes.len() as u32).map(vertex).collect(),
            faces: topology.wound_backward().into_iter().enumerate().map(face).collect(),
            lines: Lines(source.lines.0.clone()),
            tree: Tree::default(),
        }
    }

    pub fn vertex(&self, vertex: u32) -> &Vertex {
        &self.vertices[vertex as usize]
    }

    pub fn corners(&self, face: u32) -> [u32; 3] {
        self.faces[face as usize].corners
    }

    pub fn triangle(&self, corners: [u32; 3]) -> Triangle {
        corners.map(|corner| self.vertex(corner).at)
    }

    /// The length of an edge, as a share of what it should be.
    pub fn span(&self, a: u32, b: u32) -> f64 {
        self.vertex(a).at.distance(self.vertex(b).at) / self.vertex(a).length
    }

    pub fn is_sliver(&self, face: u32) -> bool {
        self.corners(face)[0] != NONE && shape(self.triangle(self.corners(face))) < SLIVER
    }

    /// The vertices that share an edge with this one, in rising order.
    pub fn ring(&self, vertex: u32) -> Vec<u32> {
        let faces = &self.vertex(vertex).faces;
        let mut ring = Vec::with_capacity(2 * faces.len());
        ring.extend(faces.iter().flat_map(|&face| self.corners(face)).filter(|&at| at != vertex));
        ring.sort_unstable();
        ring.dedup();
        ring
    }

    pub fn edges(&self) -> Vec<[u32; 2]> {
        let from = |a: u32| self.ring(a).into_iter().filter(move |&b| a < b).map(move |b| [a, b]);
        (0..self.vertices.len() as u32).flat_map(from).collect()
    }

    pub fn faces_at(&self, a: u32, b: u32) -> impl Iterator<Item = u32> {
        // The hub of a many-sided cap has too many to search.
        let [a, b] = if self.vertex(a).faces.len() > 16 { [b, a] } else { [a, b] };
        self.vertex(a).faces.iter().copied().filter(move |&face| self.corners(face).contains(&b))
    }

    /// The corner of a face that is not on an edge of it.
    pub fn apex(&self, face: u32, a: u32, b: u32) -> u32 {
        self.corners(face).into_iter().fold(a ^ b, |apex, corner| apex ^ corner)
    }

    /// The marks of all lines at a vertex.
    pub fn marks(&self, vertex: u32) -> Marks {
        self.lines.at(vertex).iter().fold(0, |marks, line| marks | line.1)
    }

    pub fn track(&self, vertex: u32) -> Track {
        Track { marks: self.marks(vertex), is_pinned: self.vertex(vertex).is_pinned }
    }

    pub fn freedom(&self, vertex: u32) -> Freedom {
        let own = self.vertex(vertex);
        let is_lone_pin = own.is_pinned
            && self.marks(vertex) & PINNED == 0
            && !own.faces.iter().all(|&face| self.faces[face as usize].is_pinned);
        match self.lines.at(vertex) {
            _ if is_lone_pin => Freedom::Fixed,
            [] => Freedom::Free,
            [left, right] if left.1 == right.1 && own.corner == 0.0 => Freedom::Slides,
            _ => Freedom::Fixed,
        }
    }

    /// Gives a face other corners, or with `NONE` removes it.
    pub fn reshape(&mut self, face: u32, corners: [u32; 3]) {
        let old = std::mem::replace(&mut self.faces[face as usize].corners, corners);
        for left in old.into_iter().filter(|at| *at != NONE && !corners.contains(at)) {
            self.vertices[left as usize].faces.retain(|&other| other != face);
        }
        for joined in corners.into_iter().filter(|at| *at != NONE && !old.contains(at)) {
            self.vertices[joined as usize].faces.push(face);
        }
    }

    pub fn plant_tree(&mut self) {
        let live = (0..).zip(&self.faces).filter(|face| face.1.corners[0] != NONE);
        let triangles = live.map(|(number, face)| (number, self.triangle(face.corners)));
        self.tree = Tree::new(self.faces.len(), triangles);
    }

    pub fn finish(self) -> Remeshed {
        let mut numbers = vec![NONE; self.vertices.len()];
        let mut vertices = Vec::new();
        for (number, vertex) in numbers.iter_mut().zip(&self.vertices) {
            if !vertex.faces.is_empty() {
                *number = vertices.len() as u32;
                vertices.push(Made {
                    at: vertex.at,
                    spot: vertex.spot,
                    is_pinned: vertex.is_pinned,
                });
            }
        }
        let mut carriers = vec![NONE; self.source.topology.nodes.len()];
        let mut triangles = Vec::new();
        for face in self.faces.iter().filter(|face| face.corners[0] != NONE) {
            face.riders.iter().for_each(|&node| carriers[node as usize] = triangles.len() as u32);
            let spots = face.corners.map(|corner| self.vertex(corner).spot);
            let middle = self.triangle(face.corners).iter().sum::<DVec3>() / 3.0;
            let under = self.source.nearest(&spots, middle, Track::default()).unwrap_or(spots[0]);
            triangles.push((face.corners.map(|corner| numbers[corner as usize]), under.triangle));
        }
        Remeshed { vertices, triangles, carriers }
    }
}
