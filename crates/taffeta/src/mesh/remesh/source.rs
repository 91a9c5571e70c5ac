//! The old surface, which new vertices are kept on.

use super::lines::{FIRM, Lines, Marks};
use crate::mesh::Topology;
use crate::mesh::geometry::{self, Triangle, blend};
use glam::{DVec3, Vec3};

/// A point of the old surface.
#[derive(Clone, Copy)]
pub(in crate::mesh) struct Spot {
    pub triangle: u32,
    pub weights: DVec3,
}

impl Spot {
    /// The corners that have more weight than rounding gives.
    fn corners(self) -> impl Iterator<Item = usize> {
        (0..3).filter(move |&corner| self.weights[corner] > 1e-4)
    }
}

/// The part of the old surface that a vertex may be on.
#[derive(Clone, Copy, Default)]
pub(super) struct Track {
    /// Lines with any of these marks; or with none, anywhere.
    pub marks: Marks,
    pub is_pinned: bool,
}

pub(super) struct Source<'a> {
    pub topology: &'a Topology,
    pub is_pinned: &'a [bool],
    /// The length of edge that is wanted at each node.
    pub lengths: Vec<f64>,
    pub lines: Lines,
}

impl<'a> Source<'a> {
    pub fn new(topology: &'a Topology, is_pinned: &'a [bool], length: f64) -> Self {
        // A part that is smaller than one new triangle gets a few of its own size.
        let (part_of, parts) = topology.islands(|_| true);
        let mut boxes = vec![[Vec3::MAX, Vec3::MIN]; parts];
        for (&part, &at) in part_of.iter().zip(&topology.nodes) {
            let [low, high] = &mut boxes[part as usize];
            (*low, *high) = (low.min(at), high.max(at));
        }
        let fitting = |&part: &u32| {
            let [low, high] = boxes[part as usize];
            length.min(f64::from(low.distance(high)) / 2.0)
        };
        let lengths: Vec<f64> = part_of.iter().map(fitting).collect();
        Self { lines: Lines::new(topology, is_pinned, &lengths), topology, is_pinned, lengths }
    }

    fn corners(&self, triangle: u32) -> Triangle {
        self.topology.corners(triangle as usize).map(Vec3::as_dvec3)
    }

    /// Rounded as a mesh stores it, so that what is checked is what is simulated.
    pub fn place(&self, spot: Spot) -> DVec3 {
        blend(self.corners(spot.triangle), spot.weights).as_vec3().as_dvec3()
    }

    pub fn spot_of(&self, node: u32) -> Spot {
        let triangle = self.topology.fans.around(node)[0];
        let corners = self.topology.triangles[triangle as usize];
        Spot { triangle, weights: corners.map(|corner| f64::from(corner == node)).into() }
    }

    /// The nearest point of a track that can be reached downhill from any of the starts. Another
    /// layer is never reached, however near it is.
    pub fn nearest(&self, starts: &[Spot], target: DVec3, track: Track) -> Option<Spot> {
        let ends = starts.iter().filter_map(|&start| self.descend(start, target, track));
        ends.min_by(|a, b| a.0.total_cmp(&b.0)).map(|end| end.1)
    }

    fn descend(&self, start: Spot, target: DVec3, track: Track) -> Option<(f64, Spot)> {
        let is_inside = |spot: Spot| spot.corners().count() == 3;
        let mut best =
            is_inside(start).then(|| self.within(start.triangle, target, track)).flatten();
        loop {
            let (gap, here) = best.unwrap_or((f64::INFINITY, start));
            if best.is_some() && is_inside(here) {
                return best;
            }
            let nodes =
                here.corners().map(|at| self.topology.triangles[here.triangle as usize][at]);
            let around = nodes.flat_map(|node| self.topology.fans.around(node));
            let found = around.filter_map(|&triangle| self.within(triangle, target, track));
            match found.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some(nearer) if nearer.0 < gap => best = Some(nearer),
                _ => return best,
            }
        }
    }

    /// The nearest point of the track in one triangle, after its squared distance.
    fn within(&self, triangle: u32, target: DVec3, track: Track) -> Option<(f64, Spot)> {
        let (nodes, corners) = (self.topology.triangles[triangle as usize], self.corners(triangle));
        let measured = |weights| {
            (blend(corners, weights).distance_squared(target), Spot { triangle, weights })
        };
        let is_open = |node: u32| !track.is_pinned || self.is_pinned[node as usize];
        if track.marks == 0 && nodes.into_iter().all(is_open) {
            return Some(measured(geometry::nearest(corners, target)));
        }
        let wanted = if track.marks & FIRM != 0 { track.marks & FIRM } else { track.marks };
        let is_on_track = |&corner: &usize| {
            let [a, b] = [1, 2].map(|step| nodes[(corner + step) % 3]);
            is_open(a) && is_open(b) && (wanted == 0 || self.lines.between(a, b) & wanted != 0)
        };
        let edges = (0..3).filter(is_on_track);
        let found =
            edges.map(|corner| measured(geometry::nearest_on_edge(corners, corner, target)));
        found.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
