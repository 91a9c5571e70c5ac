//! Makes a change to the mesh, unless it would do harm.

use super::net::Net;
use super::source::Spot;
use crate::mesh::NONE;
use crate::mesh::geometry::{Triangle, blend, facing, is_pierced, nearest, shape};
use glam::DVec3;

/// How far an old node may be from the new surface, in units of the length that is wanted.
pub(super) const FARTHEST: f64 = 0.25;
/// The cosine of the most that one change may turn a face.
const STEADY: f64 = 0.5;

/// What a face would become.
pub(super) struct Draft {
    pub face: u32,
    pub corners: [u32; 3],
    pub triangle: Triangle,
    /// The way that it should still face.
    pub facing: DVec3,
}

pub(super) struct Change {
    pub drafts: Vec<Draft>,
    pub removed: Vec<u32>,
    /// The worst shape may get worse, but not below this.
    pub passable: f64,
}

impl Change {
    fn faces(&self) -> impl Iterator<Item = u32> + Clone {
        self.drafts.iter().map(|draft| draft.face).chain(self.removed.iter().copied())
    }
}

impl Net<'_> {
    /// Makes the change, in which one vertex may move, and says whether it did.
    pub fn attempt(&mut self, change: Change, moved: Option<(u32, Spot)>) -> bool {
        if !self.keeps_shape(&change) {
            return false;
        }
        let Some(seats) = self.seats(&change) else { return false };
        if !self.is_flat(&change) && self.adds_crossings(&change) {
            return false;
        }
        if let Some((vertex, spot)) = moved {
            let vertex = &mut self.vertices[vertex as usize];
            (vertex.at, vertex.spot) = (self.source.place(spot), spot);
        }
        change.faces().for_each(|face| self.faces[face as usize].riders.clear());
        change.removed.iter().for_each(|&face| self.reshape(face, [NONE; 3]));
        for draft in &change.drafts {
            self.reshape(draft.face, draft.corners);
            self.tree.grow(draft.face, draft.triangle);
        }
        seats.into_iter().for_each(|(rider, face)| self.faces[face as usize].riders.push(rider));
        true
    }

    fn keeps_shape(&self, change: &Change) -> bool {
        let before = change.faces().map(|face| shape(self.triangle(self.corners(face))));
        let least = before.fold(change.passable, f64::min);
        change.drafts.iter().all(|draft| {
            let turned = facing(draft.triangle).normalize().dot(draft.facing.normalize());
            shape(draft.triangle) >= least && turned > STEADY
        })
    }

    /// The nearest of some triangles to an old node, and its distance.
    pub fn seat(&self, rider: u32, triangles: impl IntoIterator<Item = Triangle>) -> (usize, f64) {
        let at = self.source.topology.nodes[rider as usize].as_dvec3();
        let gaps = triangles.into_iter().map(|seat| blend(seat, nearest(seat, at)).distance(at));
        gaps.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    /// The face that each rider would go to, unless one would be left too far off.
    fn seats(&self, change: &Change) -> Option<Vec<(u32, u32)>> {
        let mut seats = Vec::new();
        for face in change.faces() {
            for &rider in &self.faces[face as usize].riders {
                let (seat, gap) =
                    self.seat(rider, change.drafts.iter().map(|draft| draft.triangle));
                if gap > FARTHEST * self.source.lengths[rider as usize] {
                    return None;
                }
                seats.push((rider, change.drafts[seat].face));
            }
        }
        Some(seats)
    }

    /// Whether it only divides one flat area in another way, as most changes to a coarse mesh do.
    fn is_flat(&self, change: &Change) -> bool {
        let before = change.faces().map(|face| self.triangle(self.corners(face)));
        let after = change.drafts.iter().map(|draft| draft.triangle);
        let (old, new): (DVec3, DVec3) =
            (before.clone().map(facing).sum(), after.clone().map(facing).sum());
        let (origin, normal) = (change.drafts[0].triangle[0], new.normalize());
        let slack = 1e-4 * new.length().sqrt();
        old.distance(new) < 1e-4 * new.length()
            && before
                .chain(after)
                .flatten()
                .all(|corner| (corner - origin).dot(normal).abs() < slack)
    }

    fn adds_crossings(&self, change: &Change) -> bool {
        let before: Vec<_> = change
            .faces()
            .map(|face| (self.corners(face), self.triangle(self.corners(face))))
            .collect();
        let after: Vec<_> =
            change.drafts.iter().map(|draft| (draft.corners, draft.triangle)).collect();
        let crossings = |patch: &[([u32; 3], Triangle)]| {
            let mut count = 0;
            for (place, one) in patch.iter().enumerate() {
                count += patch[..place].iter().filter(|other| cross(one, other)).count();
            }
            self.tree.near(patch.iter().flat_map(|one| one.1), &mut |face| {
                let corners = self.corners(face);
                if corners[0] != NONE && change.faces().all(|own| own != face) {
                    let other = (corners, self.triangle(corners));
                    count += patch.iter().filter(|one| cross(one, &other)).count();
                }
            });
            count
        };
        let count = crossings(&after);
        count > 0 && count > crossings(&before)
    }
}

/// Whether an edge of either passes through the other, which shares no vertex with that edge.
pub(super) fn cross(one: &([u32; 3], Triangle), other: &([u32; 3], Triangle)) -> bool {
    let low = |[a, b, c]: Triangle| a.min(b).min(c);
    let high = |[a, b, c]: Triangle| a.max(b).max(c);
    let pierces = |(ends, at): &([u32; 3], Triangle),
                   (corners, triangle): &([u32; 3], Triangle)| {
        let is_apart = ends.map(|end| !corners.contains(&end));
        let edges = [[0, 1], [1, 2], [2, 0]].into_iter();
        edges
            .filter(|&[a, b]| is_apart[a] && is_apart[b])
            .any(|[a, b]| is_pierced(*triangle, [at[a], at[b]]))
    };
    low(one.1).cmple(high(other.1)).all()
        && low(other.1).cmple(high(one.1)).all()
        && (pierces(one, other) || pierces(other, one))
}
