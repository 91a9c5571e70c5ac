//! Splitting, collapsing and flipping an edge, and moving a vertex.

use super::guard::{Change, Draft};
use super::lines::{FIRM, FOLD, PINNED};
use super::net::{Face, Freedom, Net, Vertex};
use super::source::{Spot, Track};
use super::{CROWDED, LONGEST};
use crate::mesh::geometry::{facing, shape};
use crate::mesh::{CREASE, NONE};
use glam::DVec3;

/// An edit may spoil a triangle down to this sine of its least angle, for later ones to mend.
const PASSABLE: f64 = 0.3;
/// The longest edge that may be made to be rid of a sliver, in units of the length that is wanted.
const STRETCHED: f64 = 1.7;
/// A shorter step than this, in the same units, is not worth taking.
const SETTLED: f64 = 0.02;
/// The cosine of the narrowest angle that may be made between two borders.
const AJAR: f64 = 0.95;

fn swapped(corners: [u32; 3], old: u32, new: u32) -> [u32; 3] {
    corners.map(|corner| if corner == old { new } else { corner })
}

impl Net<'_> {
    /// Returns the new vertex. It stays on the edge until it is evened out, so nothing can cross.
    pub fn split(&mut self, a: u32, b: u32) -> Option<u32> {
        let faces: Vec<u32> = self.faces_at(a, b).collect();
        let (marks, ends) = (self.lines.between(a, b), [self.vertex(a), self.vertex(b)]);
        let is_pinned =
            marks & PINNED != 0 || faces.iter().any(|&face| self.faces[face as usize].is_pinned);
        let middle = ends[0].at.midpoint(ends[1].at);
        let found =
            self.source.nearest(&ends.map(|end| end.spot), middle, Track { marks, is_pinned });
        let spot = found.unwrap_or(ends[0].spot);
        // A pin is where its spot is, so it cannot wait.
        let at = if is_pinned { self.source.place(spot) } else { middle.as_vec3().as_dvec3() };
        let is_taken = |other: u32| self.vertex(other).at.distance(at) < SETTLED * ends[0].length;
        let strays = at.distance(middle) / ends[0].length;
        if strays > CROWDED
            || strays > SETTLED && self.ring(a).into_iter().chain(self.ring(b)).any(is_taken)
        {
            return None;
        }
        let (new, length) = (self.vertices.len() as u32, ends[0].length);
        self.vertices.push(Vertex { at, spot, is_pinned, corner: 0.0, length, faces: Vec::new() });
        self.lines.0.push(Vec::new());
        self.lines.take(a, b);
        self.lines.mark(a, new, marks);
        self.lines.mark(new, b, marks);
        for face in faces {
            let (corners, half) = (self.corners(face), self.faces.len() as u32);
            let is_pinned = self.faces[face as usize].is_pinned;
            self.faces.push(Face { corners: [NONE; 3], is_pinned, riders: Vec::new() });
            self.reshape(face, swapped(corners, b, new));
            self.reshape(half, swapped(corners, a, new));
            let halves = [face, half].map(|face| self.triangle(self.corners(face)));
            for rider in std::mem::take(&mut self.faces[face as usize].riders) {
                let seat = [face, half][self.seat(rider, halves).0];
                self.faces[seat as usize].riders.push(rider);
            }
        }
        Some(new)
    }

    /// When `mending`, lines give way whatever the edge's length, but the shapes must get better.
    pub fn collapse(&mut self, a: u32, b: u32, mending: bool) -> bool {
        if !self.stays_whole(a, b) {
            return false;
        }
        let is_crowded = self.span(a, b) < CROWDED;
        let longest = if mending || is_crowded { STRETCHED } else { LONGEST };
        let ways = [[a, b], [b, a]].map(|[gone, kept]| (gone, kept, self.keeps_lines(gone, kept)));
        if ways[0].2 && ways[1].2 {
            let (spots, track) = ([a, b].map(|end| self.vertex(end).spot), self.track(b));
            let middle = self.vertex(a).at.midpoint(self.vertex(b).at);
            if let Some(spot) = self.source.nearest(&spots, middle, track)
                && self.merge(a, b, Some(spot), longest, mending)
            {
                return true;
            }
        }
        ways.into_iter().any(|(gone, kept, keeps_lines)| {
            let only_folds = self.marks(gone) == FOLD && !self.vertex(gone).is_pinned;
            let may_yield = is_crowded || mending && only_folds;
            (keeps_lines || may_yield && self.yields(gone, kept))
                && self.merge(gone, kept, None, longest, mending)
        })
    }

    /// Whether collapsing an edge would keep the topology: no hole shut, no neck pinched, no flap lost.
    fn stays_whole(&self, a: u32, b: u32) -> bool {
        let is_firm = |a, b| self.lines.between(a, b) & FIRM != 0;
        if self.marks(a) & FIRM != 0 && self.marks(b) & FIRM != 0 && !is_firm(a, b) {
            return false;
        }
        let mut shared = self.ring(a);
        shared.retain(|&other| other != b && self.faces_at(b, other).next().is_some());
        let has_face = |end, x, y| self.faces_at(x, y).any(|face| self.apex(face, x, y) == end);
        let is_tetrahedron =
            |x| shared.iter().any(|&y| x < y && has_face(a, x, y) && has_face(b, x, y));
        shared.len() == self.faces_at(a, b).count()
            && !shared.iter().any(|&x| is_firm(a, x) && is_firm(b, x) || is_tetrahedron(x))
    }

    /// Whether one vertex can go into another with no loss to any line or pin.
    fn keeps_lines(&self, gone: u32, kept: u32) -> bool {
        match self.freedom(gone) {
            Freedom::Free => true,
            Freedom::Slides => {
                let closes = |line: &(u32, _)| self.lines.between(kept, line.0) != 0;
                self.lines.between(gone, kept) != 0 && !self.lines.at(gone).iter().any(closes)
            }
            Freedom::Fixed => false,
        }
    }

    /// Whether one vertex matters no more than another.
    fn yields(&self, gone: u32, kept: u32) -> bool {
        let firm = |vertex| self.lines.at(vertex).iter().filter(|line| line.1 & FIRM != 0).count();
        let rank = |vertex| {
            let own = self.vertex(vertex);
            (firm(vertex), own.is_pinned, std::cmp::Reverse(self.freedom(vertex)), own.corner)
        };
        matches!(firm(gone), 0 | 2)
            && (self.vertex(kept).is_pinned || !self.vertex(gone).is_pinned)
            && rank(gone) <= rank(kept)
    }

    /// Puts one vertex into another, which goes to `spot` if there is one.
    fn merge(
        &mut self,
        gone: u32,
        kept: u32,
        spot: Option<Spot>,
        longest: f64,
        mending: bool,
    ) -> bool {
        let at = spot.map_or(self.vertex(kept).at, |spot| self.source.place(spot));
        let removed: Vec<u32> = self.faces_at(gone, kept).collect();
        let moving = &[gone, kept][..1 + usize::from(spot.is_some())];
        let faces = moving.iter().flat_map(|&end| &self.vertex(end).faces);
        let draft = |&face| self.draft(face, swapped(self.corners(face), gone, kept), kept, at);
        let drafts: Vec<Draft> = faces.filter(|face| !removed.contains(face)).map(draft).collect();
        // Edges that are still to be split may be of any length.
        let is_unsplit = || self.reach(gone, self.vertex(gone).at) > 2.0 * LONGEST;
        if drafts.is_empty()
            || moving.iter().any(|&end| self.reach(end, at) > longest) && !is_unsplit()
        {
            return false;
        }
        if moving.iter().any(|&end| self.shuts_gap(end, at, [gone, kept])) {
            return false;
        }
        let passable = if mending { 1.0 } else { PASSABLE };
        if !self.attempt(Change { drafts, removed, passable }, spot.map(|spot| (kept, spot))) {
            return false;
        }
        for (end, marks) in self.lines.at(gone).to_vec() {
            self.lines.take(gone, end);
            self.lines.mark(kept, end, if end == kept { 0 } else { marks });
        }
        true
    }

    /// Flips an edge if that widens the least angle. When `mending`, a crease gives way.
    pub fn flip(&mut self, a: u32, b: u32, mending: bool) -> bool {
        let marks = self.lines.between(a, b);
        let mut faces = self.faces_at(a, b);
        let (Some(first), Some(second), None) = (faces.next(), faces.next(), faces.next()) else {
            return false;
        };
        drop(faces);
        let (c, d) = (self.apex(first, a, b), self.apex(second, a, b));
        let worst = |pair: [[u32; 3]; 2]| {
            let [first, second] = pair.map(|corners| shape(self.triangle(corners)));
            first.min(second)
        };
        let (old, new) = ([[a, b, c], [b, a, d]], [[a, d, c], [b, c, d]]);
        if marks != 0 && !(mending && marks == FOLD)
            || worst(new) < 1.01 * worst(old)
            || self.span(c, d) > STRETCHED
            || self.faces_at(c, d).next().is_some()
        {
            return false;
        }
        let [before, after] =
            [old, new].map(|pair| pair.map(|corners| facing(self.triangle(corners))));
        let fold = |[first, second]: [DVec3; 2]| first.angle_between(second);
        if !mending && fold(after) > fold(before).max(CREASE) {
            return false;
        }
        let draft = |face: u32, left: u32, joined: u32, new: usize| {
            let corners = swapped(self.corners(face), left, joined);
            let triangle = self.triangle(corners);
            // Each is judged against the whole quad, as a sliver's own normal says little.
            let way = facing(triangle).dot(after[new]).signum();
            Draft { face, corners, triangle, facing: way * (before[0] + before[1]) }
        };
        let drafts = vec![draft(first, b, d, 0), draft(second, a, c, 1)];
        let flipped = self.attempt(Change { drafts, removed: Vec::new(), passable: 1.0 }, None);
        if flipped {
            self.lines.take(a, b);
        }
        flipped
    }

    /// Moves a vertex toward the middle of its neighbours. When `polishing`, no shape may suffer.
    pub fn even_out(&mut self, vertex: u32, polishing: bool) {
        let own = self.vertex(vertex);
        let middle = match (self.freedom(vertex), self.lines.at(vertex)) {
            _ if own.faces.is_empty() => return,
            (Freedom::Slides, &[(a, _), (b, _)]) => self.vertex(a).at.midpoint(self.vertex(b).at),
            (Freedom::Free, _) => self.middle_of_faces(vertex),
            _ => return,
        };
        let (from, passable) = (own.at, if polishing { 1.0 } else { PASSABLE });
        let _ =
            [1.0, 0.4].iter().any(|&share| self.shift(vertex, from.lerp(middle, share), passable));
    }

    /// Tries a short step toward and away from each neighbour, for a better worst shape.
    pub fn nudge(&mut self, vertex: u32) {
        if self.freedom(vertex) != Freedom::Fixed {
            for neighbour in self.ring(vertex) {
                let (from, to) = (self.vertex(vertex).at, self.vertex(neighbour).at);
                let _ =
                    [0.1, -0.1].iter().any(|&share| self.shift(vertex, from.lerp(to, share), 1.0));
            }
        }
    }

    /// Moves a vertex as near to a target as its track lets it. False if that would do harm.
    fn shift(&mut self, vertex: u32, target: DVec3, passable: f64) -> bool {
        let own = self.vertex(vertex);
        let Some(spot) = self.source.nearest(&[own.spot], target, self.track(vertex)) else {
            return false;
        };
        let at = self.source.place(spot);
        if at.distance(own.at) < SETTLED * own.length {
            return true;
        }
        if self.reach(vertex, at) > self.reach(vertex, own.at).max(STRETCHED)
            || self.shuts_gap(vertex, at, [vertex; 2])
        {
            return false;
        }
        let drafts = own.faces.iter().map(|&face| self.draft(face, self.corners(face), vertex, at));
        let change = Change { drafts: drafts.collect(), removed: Vec::new(), passable };
        self.attempt(change, Some((vertex, spot)))
    }

    /// Whether a move would lay one border along another, as in a hole or a slit that is flattened.
    fn shuts_gap(&self, vertex: u32, to: DVec3, merging: [u32; 2]) -> bool {
        let ends = |vertex: u32| {
            let firm = self.lines.at(vertex).iter().filter(|line| line.1 & FIRM != 0);
            firm.map(|line| line.0).filter(|end| !merging.contains(end))
        };
        ends(vertex).any(|hinge| {
            let way = |point: DVec3| (point - self.vertex(hinge).at).normalize_or_zero();
            let [before, after] = [self.vertex(vertex).at, to].map(way);
            let mut others = ends(hinge).map(|end| way(self.vertex(end).at));
            others.any(|other| after.dot(other) > before.dot(other).max(AJAR))
        })
    }

    /// From a point to the farthest corner of a vertex's faces, in units of the length that is wanted.
    fn reach(&self, vertex: u32, from: DVec3) -> f64 {
        let own = self.vertex(vertex);
        let corners = own.faces.iter().flat_map(|&face| self.triangle(self.corners(face)));
        corners.map(|to| to.distance_squared(from)).fold(0.0, f64::max).sqrt() / own.length
    }

    /// The centre of the area around a vertex, brought level with the vertex.
    fn middle_of_faces(&self, vertex: u32) -> DVec3 {
        let own = self.vertex(vertex);
        let (mut pull, mut normal, mut area) = (DVec3::ZERO, DVec3::ZERO, f64::MIN_POSITIVE);
        for triangle in own.faces.iter().map(|&face| self.triangle(self.corners(face))) {
            let facing = facing(triangle);
            pull += (triangle.iter().sum::<DVec3>() - 3.0 * own.at) / 2.0 * facing.length();
            normal += facing;
            area += facing.length();
        }
        own.at + (pull / area).reject_from_normalized(normal.normalize_or_zero())
    }

    /// A face with these corners, one of which is at another place.
    fn draft(&self, face: u32, corners: [u32; 3], moved: u32, at: DVec3) -> Draft {
        let triangle =
            corners.map(|corner| if corner == moved { at } else { self.vertex(corner).at });
        Draft { face, corners, triangle, facing: facing(self.triangle(self.corners(face))) }
    }
}
