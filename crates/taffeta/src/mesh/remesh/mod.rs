//! Remakes a surface from triangles of about one size and good shape.
//!
//! It splits long edges, collapses short ones, flips edges and evens out vertices, over and over,
//! after Botsch and Kobbelt, "A remeshing approach to multiresolution modeling" (2004).
//!
//! | Module | Job |
//! | --- | --- |
//! | `lines` | Finds the borders, creases and outlines of pins, and their corners |
//! | `source` | Finds the nearest point of the old surface, without leaving a layer |
//! | `net` | The mesh while it changes |
//! | `edits` | The four changes, and which of them keep the lines and the topology |
//! | `guard` | Refuses a change that folds, strays or crosses |

mod edits;
mod guard;
mod lines;
mod net;
mod source;
#[cfg(test)]
mod tests;

use super::{Topology, check_edge_length};
use crate::error::{self, Result};
use crate::sorting::sort_by_number;
use glam::DVec3;
use net::Net;
use source::{Source, Spot};
use std::collections::BinaryHeap;

const MOST_VERTICES: u64 = 1 << 19;
/// Edges are kept between these, in units of the length that was asked for.
const SHORTEST: f64 = 0.75;
const LONGEST: f64 = 1.4;
/// Lines and corners that are nearer than this, in the same units, would make slivers. They merge.
const CROWDED: f64 = 0.4;
const ROUNDS: usize = 6;
const POLISHING_ROUNDS: usize = 3;

pub(super) struct Made {
    pub at: DVec3,
    pub spot: Spot,
    /// Then so is every corner that has weight in its spot.
    pub is_pinned: bool,
}

pub(super) struct Remeshed {
    pub vertices: Vec<Made>,
    /// Each with the old triangle that is under its middle.
    pub triangles: Vec<([u32; 3], u32)>,
    /// The new triangle that each old node is on or near.
    pub carriers: Vec<u32>,
}

pub(super) fn check(topology: &Topology, edge_length: f32) -> Result<()> {
    check_edge_length(edge_length, topology.nodes.iter().copied())?;
    let area: f64 = (0..topology.triangles.len()).map(|triangle| topology.area(triangle)).sum();
    let each = 0.75f64.sqrt() * f64::from(edge_length).powi(2);
    require_capacity((area / each) as u64, MOST_VERTICES)
}

fn require_capacity(vertices: u64, limit: u64) -> Result<()> {
    let what = "the vertices of the simulation mesh (choose a longer edge length)";
    error::at_most(what, vertices, limit)
}

pub(super) fn remesh(topology: &Topology, is_pinned: &[bool], length: f64) -> Result<Remeshed> {
    let source = Source::new(topology, is_pinned, length);
    let mut net = Net::new(&source);
    // Needles that lie side by side would each be split into many more.
    net.collapse_short_edges();
    for round in 0..ROUNDS + POLISHING_ROUNDS {
        if round < ROUNDS {
            net.split_long_edges(length)?;
            net.collapse_short_edges();
        } else {
            net.mend_slivers();
        }
        for [a, b] in net.edges() {
            net.flip(a, b, false);
        }
        for vertex in 0..net.vertices.len() as u32 {
            net.even_out(vertex, round >= ROUNDS);
        }
    }
    Ok(net.finish())
}

impl Net<'_> {
    /// The longest first, which never makes a triangle much thinner than it was.
    fn split_long_edges(&mut self, length: f64) -> Result<()> {
        let if_long = |net: &Self, [a, b]: [u32; 2]| {
            let span = net.vertex(a).at.distance(net.vertex(b).at) / length;
            (span > LONGEST).then_some((span.to_bits(), a, b))
        };
        let mut long: BinaryHeap<_> =
            self.edges().into_iter().filter_map(|edge| if_long(self, edge)).collect();
        while let Some((_, a, b)) = long.pop() {
            // Needles take more vertices than their area tells.
            let added = self.vertices.len() - self.source.topology.nodes.len();
            require_capacity(added as u64, 4 * MOST_VERTICES)?;
            if let Some(new) = self.split(a, b) {
                long.extend(self.ring(new).into_iter().filter_map(|end| if_long(self, [new, end])));
            }
        }
        Ok(())
    }

    /// In sweeps that take each vertex once, so that a fine mesh thins out evenly.
    fn collapse_short_edges(&mut self) {
        loop {
            self.plant_tree();
            let spans = self.edges().into_iter().map(|[a, b]| (self.span(a, b), a, b));
            let mut short: Vec<_> = spans.filter(|edge| edge.0 < SHORTEST).collect();
            sort_by_number(&mut short, |edge| edge.0);
            let mut is_taken = vec![false; self.vertices.len()];
            let mut collapsed = 0;
            for &(_, a, b) in &short {
                if !is_taken[a as usize] && !is_taken[b as usize] && self.collapse(a, b, false) {
                    (is_taken[a as usize], is_taken[b as usize]) = (true, true);
                    collapsed += 1;
                }
            }
            if 20 * collapsed <= short.len() {
                return;
            }
        }
    }

    /// Gives up creases and even lengths where that rids the mesh of a sliver.
    fn mend_slivers(&mut self) {
        for face in 0..self.faces.len() as u32 {
            if self.is_sliver(face) {
                let [a, b, c] = self.faces[face as usize].corners;
                let mut edges = [[a, b], [b, c], [c, a]];
                sort_by_number(&mut edges, |ends| self.span(ends[0], ends[1]));
                let is_gone = edges.iter().rev().any(|&[a, b]| self.flip(a, b, true))
                    || edges.iter().any(|&[a, b]| self.collapse(a, b, true));
                if !is_gone {
                    [a, b, c].into_iter().for_each(|corner| self.nudge(corner));
                }
            }
        }
    }
}
