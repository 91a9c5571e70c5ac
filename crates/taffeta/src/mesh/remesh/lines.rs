//! The lines of a surface that its new edges must run along, and their corners.

use super::SHORTEST;
use crate::mesh::{CREASE, NONE, Topology};
use std::collections::HashSet;

/// Why an edge is a line, as a set of the bits below.
pub(super) type Marks = u8;
pub(super) const BORDER: Marks = 1;
/// Three or more triangles meet there.
pub(super) const JOINT: Marks = 2;
pub(super) const FOLD: Marks = 4;
/// It is pinned, and a triangle beside it is not.
pub(super) const PINNED: Marks = 8;
/// The marks that are topology, and so are never given up.
pub(super) const FIRM: Marks = BORDER | JOINT;

/// A line that turns by more than this has a corner, in rad.
const CORNER: f32 = 0.55;

/// For each node, the nodes that lines join it to.
pub(super) struct Lines(pub Vec<Vec<(u32, Marks)>>);

impl Lines {
    /// `lengths` holds the length of edge that is wanted at each node.
    pub fn new(topology: &Topology, is_pinned: &[bool], lengths: &[f64]) -> Self {
        let mut lines = Self(vec![Vec::new(); topology.nodes.len()]);
        for (triangle, nodes) in topology.triangles.iter().enumerate() {
            for corner in 0..3 {
                let [apex, a, b] = [0, 1, 2].map(|step| nodes[(corner + step) % 3]);
                let has_edge = |&&other: &&u32| topology.triangles[other as usize].contains(&b);
                let mut marks = match topology.across[triangle][corner] {
                    NONE if topology.fans.around(a).iter().filter(has_edge).count() > 1 => JOINT,
                    NONE => BORDER,
                    _ if topology.fold(triangle, corner) > CREASE => FOLD,
                    _ => 0,
                };
                if [a, b, apex].map(|node| is_pinned[node as usize]) == [true, true, false] {
                    marks |= PINNED;
                }
                lines.mark(a, b, marks);
            }
        }
        lines.drop_short_folds(topology, lengths);
        lines
    }

    pub fn at(&self, node: u32) -> &[(u32, Marks)] {
        &self.0[node as usize]
    }

    pub fn between(&self, a: u32, b: u32) -> Marks {
        self.at(a).iter().find(|line| line.0 == b).map_or(0, |line| line.1)
    }

    /// Adds to an edge's marks.
    pub fn mark(&mut self, a: u32, b: u32, marks: Marks) {
        if marks != 0 {
            let marks = marks | self.take(a, b);
            self.0[a as usize].push((b, marks));
            self.0[b as usize].push((a, marks));
        }
    }

    /// Clears an edge's marks, and returns them.
    pub fn take(&mut self, a: u32, b: u32) -> Marks {
        let marks = self.between(a, b);
        self.0[a as usize].retain(|line| line.0 != b);
        self.0[b as usize].retain(|line| line.0 != a);
        marks
    }

    /// Wrinkles, whose folds end or branch within a new triangle, are no creases.
    fn drop_short_folds(&mut self, topology: &Topology, lengths: &[f64]) {
        let folds = |node: u32| {
            self.at(node).iter().filter(|line| line.1 & FOLD != 0).map(move |line| [node, line.0])
        };
        let (mut seen, mut short) = (HashSet::new(), Vec::new());
        for seed in (0..self.0.len() as u32).flat_map(folds) {
            let (mut open, mut run) = (vec![seed], Vec::new());
            while let Some([a, b]) = open.pop() {
                if seen.insert([a.min(b), a.max(b)]) {
                    run.push([a, b]);
                    open.extend(
                        [a, b].into_iter().filter(|&end| folds(end).count() == 2).flat_map(folds),
                    );
                }
            }
            let at = |node: u32| topology.nodes[node as usize];
            let length: f32 = run.iter().map(|&[a, b]| at(a).distance(at(b))).sum();
            if f64::from(length) < SHORTEST * lengths[seed[0] as usize] {
                short.extend(run);
            }
        }
        for [a, b] in short {
            let others = self.take(a, b) & !FOLD;
            self.mark(a, b, others);
        }
    }

    /// How far a line turns at a node, if that is a corner both close up and over `reach`; else 0.
    pub fn corner(&self, topology: &Topology, node: u32, reach: f64) -> f32 {
        let &[(left, _), (right, _)] = self.at(node) else { return 0.0 };
        let arm = |end: u32| topology.nodes[end as usize] - topology.nodes[node as usize];
        let turn = |[left, right]: [u32; 2]| (-arm(left)).angle_between(arm(right));
        let follow = |mut here: u32| {
            let mut before = node;
            while let &[(a, _), (b, _)] = self.at(here)
                && f64::from(arm(here).length()) < reach
                && let next = if a == before { b } else { a }
                && next != node
            {
                (before, here) = (here, next);
            }
            here
        };
        if turn([left, right]) <= CORNER {
            return 0.0;
        }
        let least = turn([left, right]).min(turn([left, right].map(follow)));
        if least > CORNER { least } else { 0.0 }
    }
}
