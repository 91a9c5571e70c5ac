//! Each node's distance over the cloth to its two nearest groups of pins.
//!
//! No node may get farther from a pin than that, plus the fabric's own stretch. This carries a
//! hanging cloth's weight to its pins at once, where forces would take many substeps (Kim, Chentanez
//! and Müller, 2012). Paths along edges would be up to 41% too long, so the search unfolds each
//! triangle and goes straight across it.

use super::RestTriangles;
use crate::mesh::{NONE, Topology};
use crate::parallel;
use glam::DVec3;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// How often a node passes on a shorter distance. Obtuse triangles need more than once.
const MOST_VISITS: u8 = 8;

#[derive(Clone, Copy)]
pub(super) struct Path {
    pub pin: u32,
    pub length: f64,
    island: u32,
    visits: u8,
}

const NO_PATH: Path = Path { pin: NONE, length: f64::INFINITY, island: NONE, visits: 0 };

struct Search<'a> {
    topology: &'a Topology,
    rest: &'a RestTriangles<'a>,
    island_of: &'a [u32],
    paths: Vec<[Path; 2]>,
    /// The bits of a length, which sort as it does; a node; an island.
    open: BinaryHeap<Reverse<(u64, u32, u32)>>,
}

/// The paths from each node, with `NONE` for the pin where there is none.
pub(super) fn paths_to_pins(
    topology: &Topology,
    rest: &RestTriangles,
    pinned: impl Fn(u32) -> bool,
) -> Vec<[Path; 2]> {
    let (island_of, islands) = topology.islands(pinned);
    let from = |islands| search(topology, rest, &island_of, islands);
    if islands != 2 {
        return from(0..islands as u32);
    }
    // With no third to compete for a node's two places, each can be searched on its own thread.
    let (mut paths, others) = parallel::join(|| from(0..1), || from(1..2));
    paths.iter_mut().zip(others).for_each(|(paths, [other, _])| paths[1] = other);
    paths
}

/// Each node's distance over the cloth to the nearest pin, in m. It is infinite without a path.
pub(crate) fn distances_to_pins(topology: &Topology, pinned: impl Fn(u32) -> bool) -> Vec<f32> {
    let paths = paths_to_pins(topology, &RestTriangles::unchanged(topology), pinned);
    paths.iter().map(|[a, b]| a.length.min(b.length) as f32).collect()
}

fn search(
    topology: &Topology,
    rest: &RestTriangles,
    island_of: &[u32],
    islands: Range<u32>,
) -> Vec<[Path; 2]> {
    let paths = vec![[NO_PATH; 2]; island_of.len()];
    let mut search = Search { topology, rest, island_of, paths, open: BinaryHeap::new() };
    for (pin, _) in (0..).zip(island_of).filter(|(_, island)| islands.contains(island)) {
        search.offer(pin, pin, 0.0);
    }
    while let Some(Reverse((bits, node, island))) = search.open.pop() {
        let mut paths = search.paths[node as usize].iter_mut();
        if let Some(path) =
            paths.find(|path| path.island == island && path.length.to_bits() == bits)
        {
            path.visits += 1;
            let path = *path;
            search.spread(node, path);
        }
    }
    search.paths
}

impl Search<'_> {
    fn at(&self, node: u32) -> DVec3 {
        self.topology.nodes[node as usize].as_dvec3()
    }

    fn spread(&mut self, node: u32, path: Path) {
        for &triangle in self.topology.fans.around(node) {
            let corners = self.topology.triangles[triangle as usize];
            let own = corners.iter().position(|&corner| corner == node).unwrap_or(0);
            let (next, last) = ((own + 1) % 3, (own + 2) % 3);
            let at_rest = self.rest.corners(triangle as usize);
            for order in [[own, last, next], [own, next, last]] {
                let ([_, beside, to], at) =
                    (order.map(|it| corners[it]), order.map(|it| at_rest[it]));
                let known = |node: u32| {
                    self.paths[node as usize].into_iter().find(|w| w.island == path.island)
                };
                let edge = at[0].distance(at[2]);
                // What lies well behind the front is settled.
                if known(to).is_some_and(|behind| behind.length < path.length - 0.25 * edge) {
                    continue;
                }
                let settled = known(beside).filter(|other| other.visits > 0);
                let straight = settled.and_then(|other| unfolded(at, [path.length, other.length]));
                self.offer(to, path.pin, straight.unwrap_or(path.length + edge));
            }
        }
    }

    fn offer(&mut self, node: u32, pin: u32, length: f64) {
        let island = self.island_of[pin as usize];
        let paths = &self.paths[node as usize];
        let farther = usize::from(paths[1].length > paths[0].length);
        let slot = paths.iter().position(|path| path.island == island).unwrap_or(farther);
        let old = paths[slot];
        if length >= old.length * (1.0 - 1e-5) || old.visits >= MOST_VISITS {
            return;
        }
        // Across a row of pins the unfolding can fall short; a straight line cannot. Nor is cloth
        // that starts stretched jerked in.
        let pin = self.nearest_pin(node, pin);
        let length = length.max(self.at(node).distance(self.at(pin)));
        if length < old.length * (1.0 - 1e-5) {
            self.paths[node as usize][slot] = Path { pin, length, island, visits: old.visits };
            self.open.push(Reverse((length.to_bits(), node, island)));
        }
    }

    /// Slides along a group of pins while that comes nearer to the node.
    fn nearest_pin(&self, node: u32, mut pin: u32) -> u32 {
        let gap = |pin: u32| self.at(node).distance_squared(self.at(pin));
        let is_pin = |other: &u32| self.island_of[*other as usize] != NONE;
        while let Some(nearer) =
            self.topology.ring(pin).filter(is_pin).find(|&other| gap(other) < gap(pin))
        {
            pin = nearer;
        }
        pin
    }
}

/// The distance of `c` from a point that lies at these distances from `a` and `b`, beyond their
/// edge, if the straight line from it passes through that edge.
fn unfolded([a, b, c]: [DVec3; 3], [to_a, to_b]: [f64; 2]) -> Option<f64> {
    let edge = a.distance(b);
    let along = (c - a).dot(b - a) / edge;
    let height = (c - a).cross(b - a).length() / edge;
    let source = (to_a * to_a - to_b * to_b + edge * edge) / (2.0 * edge);
    let depth = (to_a * to_a - source * source).sqrt();
    let crossing = source + (along - source) * depth / (depth + height);
    let distance = ((along - source).powi(2) + (depth + height).powi(2)).sqrt();
    (0.0..=edge).contains(&crossing).then_some(distance)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Mesh;

    #[test]
    fn distances_follow_a_rolled_sheet_and_not_its_edges_or_the_air() {
        let flat = Mesh::grid([1.0, 1.0], [33, 33]).unwrap();
        let mut rolled = flat.clone();
        for [_, y, z] in &mut rolled.positions {
            (*y, *z) = ((*z * 4.0).cos() / 4.0, (*z * 4.0).sin() / 4.0);
        }
        let topology = Topology::new(&rolled);
        let pinned = |node: u32| [0, 32].contains(&topology.vertex_of[node as usize]);
        let on_flat = |node: u32| {
            glam::Vec3::from(flat.positions[topology.vertex_of[node as usize] as usize])
        };
        for (node, paths) in
            (0..).zip(paths_to_pins(&topology, &RestTriangles::unchanged(&topology), pinned))
        {
            assert_ne!(paths[0].pin, paths[1].pin);
            for path in paths {
                let exact = f64::from(on_flat(node).distance(on_flat(path.pin)));
                assert!(
                    (path.length - exact).abs() <= 0.002 * exact,
                    "{} is not {exact}",
                    path.length
                );
            }
        }
    }
}
