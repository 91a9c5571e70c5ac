//! Moves a garment outside one of a lower layer. Contact then keeps them in that order.

use super::Fitting;
use crate::mesh::geometry::{blend, facing};
use crate::mesh::{NONE, Nearest, Topology};
use glam::{DVec3, Vec3};

/// Each clears the vertices of both, and takes edges that still cross a clearance further.
const MOST_ROUNDS: usize = 12;
/// In the outer garment's edges: how far the inner one's ridges are looked for, where they poke
/// through between its vertices.
const RIDGE_HEIGHT: f64 = 2.0;

/// A garment's surface, with a side that faces away from the body.
struct Sided<'a> {
    mesh: &'a Topology,
    search: Nearest<&'a Topology>,
    /// For each triangle, 1 if its front does and else -1.
    sides: &'a [f64],
}

/// The point of a surface that another lies straight over or under.
struct Foot {
    triangle: usize,
    outward: DVec3,
    /// Of the other, along that.
    height: f64,
}

impl<'a> Sided<'a> {
    fn new(mesh: &'a Topology, sides: &'a [f64]) -> Self {
        Self { mesh, search: Nearest::new(mesh), sides }
    }

    fn outward(&self, triangle: usize) -> DVec3 {
        facing(self.search.corners(triangle as u32)).normalize_or_zero() * self.sides[triangle]
    }

    /// `None` for a point beyond its border.
    fn foot(&self, point: Vec3) -> Option<Foot> {
        let (triangle, weights) = self.search.find(point);
        let corners = self.search.corners(triangle as u32);
        let gap = point.as_dvec3() - blend(corners, weights);
        let outward = self.outward(triangle);
        let is_on_border =
            (0..3).any(|at| weights[at] == 0.0 && self.mesh.across[triangle][at] == NONE);
        let height = gap.dot(outward);
        (!is_on_border || height.abs() > 0.9 * gap.length()).then_some(Foot {
            triangle,
            outward,
            height,
        })
    }
}

/// Each edge of a mesh that passes through a surface: its triangle, and that of the surface.
fn crossings(mesh: &Topology, surface: &Sided) -> Vec<[usize; 2]> {
    let mut found = Vec::new();
    for triangle in 0..mesh.triangles.len() {
        let [a, b, c] = mesh.corners(triangle).map(Vec3::as_dvec3);
        for edge in [[a, b], [b, c], [c, a]] {
            surface.search.pierced(edge, &mut |other| found.push([triangle, other as usize]));
        }
    }
    found
}

impl Fitting<'_> {
    /// Each piece of a garment faces as most of it does, since the nearest skin may be a hand's.
    fn sides(&self, garment: &Topology) -> Vec<f64> {
        let nodes = Vec::from_iter(garment.nodes.iter().map(Vec3::to_array));
        let (spots, side) = (self.spots(&nodes), self.side());
        let (piece_of, pieces) = garment.islands(|_| true);
        let turns = garment.wound_backward().into_iter().map(|is| if is { -1.0 } else { 1.0 });
        let turns: Vec<f64> = turns.collect();
        let first = |triangle: usize| garment.triangles[triangle][0] as usize;
        let mut votes = vec![0.0; pieces];
        for (triangle, turn) in turns.iter().enumerate() {
            let front = facing(garment.corners(triangle).map(Vec3::as_dvec3)) * turn;
            votes[piece_of[first(triangle)] as usize] +=
                front.dot(self.outward(&spots[first(triangle)], side));
        }
        let vote = |triangle: usize| f64::signum(votes[piece_of[first(triangle)] as usize]);
        turns.iter().enumerate().map(|(triangle, turn)| turn * vote(triangle)).collect()
    }

    /// Moves the nodes of the outer garment until it is this far outside the inner one, in m.
    pub(crate) fn move_outside(&self, outer: &mut Topology, inner: &Topology, clearance: f64) {
        let (inner_sides, outer_sides) = (self.sides(inner), self.sides(outer));
        let under = Sided::new(inner, &inner_sides);
        let depths = self.distances(&Vec::from_iter(inner.nodes.iter().map(Vec3::to_array)));
        for _ in 0..MOST_ROUNDS {
            let mut moves = vec![DVec3::ZERO; outer.nodes.len()];
            let mut ask = |node: usize, outward: DVec3, shortfall: f64| {
                if shortfall > (0.25 * clearance).max(moves[node].length()) {
                    moves[node] = outward * shortfall;
                }
            };
            for (node, &at) in outer.nodes.iter().enumerate() {
                let Some(Foot { triangle, outward, height }) = under.foot(at) else {
                    continue;
                };
                // What is further under it than the body is lies on the body's other side.
                let depth = inner.triangles[triangle].map(|corner| depths[corner as usize]);
                if -height <= f64::from(Vec3::from(depth).max_element()) + clearance {
                    ask(node, outward, clearance - height);
                }
            }
            let over = Sided::new(outer, &outer_sides);
            for Foot { triangle, outward, height } in
                inner.nodes.iter().filter_map(|&at| over.foot(at))
            {
                if height <= RIDGE_HEIGHT * (2.0 * outer.area(triangle)).sqrt() {
                    for node in outer.triangles[triangle] {
                        ask(node as usize, outward, clearance + height);
                    }
                }
            }
            let crossed = crossings(outer, &under).into_iter().map(|[own, _]| own);
            for triangle in crossed.chain(crossings(inner, &over).into_iter().map(|[_, own]| own)) {
                for node in outer.triangles[triangle] {
                    ask(node as usize, over.outward(triangle), clearance);
                }
            }
            if moves.iter().all(|&way| way == DVec3::ZERO) {
                return;
            }
            outer.nodes.iter_mut().zip(moves).for_each(|(at, way)| *at += way.as_vec3());
        }
    }
}
