//! The open edges of a surface: its hems, cuffs and waists.

use super::geometry::{blend, nearest_on_edge};
use super::tree::Tree;
use super::{NONE, Topology};
use glam::{DVec3, Vec3};

pub(crate) struct Border<'a> {
    topology: &'a Topology,
    /// Each as its two nodes.
    edges: Vec<[u32; 2]>,
    tree: Tree,
}

impl<'a> Border<'a> {
    /// `None` if the surface is closed.
    pub fn new(topology: &'a Topology) -> Option<Self> {
        let open = topology.triangles.iter().zip(&topology.across).flat_map(|(nodes, across)| {
            let corners = (0..3).filter(|&corner| across[corner] == NONE);
            corners.map(|corner| [nodes[(corner + 1) % 3], nodes[(corner + 2) % 3]])
        });
        let edges = Some(Vec::from_iter(open)).filter(|edges| !edges.is_empty())?;
        let slivers = (0..).zip(edges.iter().map(|&edge| sliver(topology, edge)));
        let tree = Tree::new(edges.len(), slivers);
        Some(Self { topology, edges, tree })
    }

    pub fn distance(&self, point: DVec3) -> f64 {
        let gap = |edge: u32| {
            let corners = sliver(self.topology, self.edges[edge as usize]);
            blend(corners, nearest_on_edge(corners, 0, point)).distance_squared(point)
        };
        gap(self.tree.nearest(point, gap)).sqrt()
    }

    /// The nodes of each opening.
    pub fn openings(&self) -> Vec<Vec<Vec3>> {
        let mut neighbours = vec![Vec::new(); self.topology.nodes.len()];
        for &[a, b] in &self.edges {
            neighbours[a as usize].push(b);
            neighbours[b as usize].push(a);
        }
        let openings = self.edges.iter().map(|&[seed, _]| {
            let (mut opening, mut open) = (Vec::new(), vec![seed]);
            while let Some(node) = open.pop() {
                if !neighbours[node as usize].is_empty() {
                    opening.push(self.topology.nodes[node as usize]);
                    open.append(&mut neighbours[node as usize]);
                }
            }
            opening
        });
        openings.filter(|opening| !opening.is_empty()).collect()
    }
}

/// An edge as a triangle without width, whose first corner faces it.
fn sliver(topology: &Topology, [a, b]: [u32; 2]) -> [DVec3; 3] {
    [a, a, b].map(|node| topology.nodes[node as usize].as_dvec3())
}
