//! A tree of boxes over some faces, which grow as those move.

use super::geometry::Triangle;
use super::{NONE, bounds};
use glam::{DVec3, Vec3};

/// Node 1 is the root, and node n has the children 2n and 2n + 1. Each leaf is one face.
#[derive(Default)]
pub(super) struct Tree {
    boxes: Vec<[Vec3; 2]>,
    /// The face of each leaf, and the leaf of each face.
    faces: Vec<u32>,
    leaves: Vec<u32>,
}

fn joined(a: [Vec3; 2], b: [Vec3; 2]) -> [Vec3; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

impl Tree {
    /// Of some faces, whose numbers are below `count`.
    pub fn new(count: usize, triangles: impl Iterator<Item = (u32, Triangle)>) -> Self {
        let boxed =
            |(face, triangle): (u32, Triangle)| (face, bounds(triangle.map(DVec3::as_vec3)));
        let mut items: Vec<_> = triangles.map(boxed).collect();
        let nodes = 2 * items.len().next_power_of_two();
        let mut tree = Self {
            boxes: vec![Default::default(); nodes],
            faces: vec![NONE; nodes],
            leaves: vec![NONE; count],
        };
        tree.fill(1, &mut items);
        tree
    }

    fn fill(&mut self, node: usize, items: &mut [(u32, [Vec3; 2])]) {
        self.boxes[node] = items.iter().map(|item| item.1).reduce(joined).unwrap_or_default();
        if let [(face, _)] = *items {
            (self.faces[node], self.leaves[face as usize]) = (face, node as u32);
            return;
        }
        let axis = (self.boxes[node][1] - self.boxes[node][0]).max_position();
        let middle = |[low, high]: [Vec3; 2]| low[axis] + high[axis];
        items.select_nth_unstable_by(items.len() / 2, |a, b| middle(a.1).total_cmp(&middle(b.1)));
        let (left, right) = items.split_at_mut(items.len() / 2);
        self.fill(2 * node, left);
        self.fill(2 * node + 1, right);
    }

    /// Makes room for a face at its new place.
    pub fn grow(&mut self, face: u32, triangle: Triangle) {
        let mut node = self.leaves[face as usize] as usize;
        self.boxes[node] = bounds(triangle.map(DVec3::as_vec3));
        while node > 1 {
            let wider = joined(self.boxes[node / 2], self.boxes[node]);
            node /= 2;
            if std::mem::replace(&mut self.boxes[node], wider) == wider {
                return;
            }
        }
    }

    /// Visits the faces whose boxes meet the box around some points.
    pub fn near(&self, points: impl Iterator<Item = DVec3>, visit: &mut impl FnMut(u32)) {
        self.search(1, bounds(points.map(DVec3::as_vec3)), visit);
    }

    /// The face with the least squared distance from a point, which `gap` measures.
    pub fn nearest(&self, point: DVec3, gap: impl Fn(u32) -> f64) -> u32 {
        let to_box = |node: usize| {
            let [low, high] = self.boxes[node].map(Vec3::as_dvec3);
            (point.clamp(low, high).distance_squared(point), node)
        };
        let (mut open, mut best) = (vec![to_box(1)], (f64::INFINITY, NONE));
        while let Some((least, node)) = open.pop() {
            match self.faces[node] {
                _ if least >= best.0 => {}
                NONE => {
                    let [a, b] = [2 * node, 2 * node + 1].map(to_box);
                    open.extend(if a.0 < b.0 { [b, a] } else { [a, b] });
                }
                face => {
                    best = std::cmp::min_by(best, (gap(face), face), |a, b| a.0.total_cmp(&b.0))
                }
            }
        }
        best.1
    }

    fn search(&self, node: usize, within: [Vec3; 2], visit: &mut impl FnMut(u32)) {
        let [low, high] = self.boxes[node];
        if low.cmple(within[1]).all() && within[0].cmple(high).all() {
            match self.faces[node] {
                NONE => (0..2).for_each(|child| self.search(2 * node + child, within, visit)),
                face => visit(face),
            }
        }
    }
}
