//! The skin that a garment lies on.

use super::Fitting;
use crate::mesh::geometry::{blend, facing};
use crate::mesh::{Border, Nearest, Topology};
use crate::{Mesh, Result};
use glam::DVec3;

/// As shares of the body's size: how far under cloth skin may lie, how far through it, and how far
/// it must be from an opening, which slides. They are 2, 1 and 3 cm on a body of 1.7 m.
const DEEPEST: f64 = 0.012;
const FURTHEST_THROUGH: f64 = 0.006;
const MARGIN: f64 = 0.018;
/// Between the skin's normal and the way to the cloth, but for a share of the size where they touch.
const LEAST_COSINE: f64 = 0.5;
const SLACK: f64 = 0.001;

impl Fitting<'_> {
    /// For each triangle of the character's mesh, whether the garment lies close over all of it.
    pub fn covered(&self, mesh: &Mesh) -> Result<Vec<bool>> {
        mesh.validate()?;
        let mut covered = vec![false; self.rig.character.mesh.triangles.len()];
        let garment = Topology::new(mesh);
        if garment.triangles.is_empty() {
            return Ok(covered);
        }
        let (search, border) = (Nearest::new(&garment), Border::new(&garment));
        let (outsides, side, size) = (self.outsides(&garment), self.side(), self.rig.size);
        let is_under = |point: DVec3, normal: DVec3| {
            let (triangle, weights) = search.find(point.as_vec3());
            let gap = point - blend(garment.corners(triangle).map(|it| it.as_dvec3()), weights);
            let [over_cloth, over_skin] =
                [outsides[triangle], normal.normalize()].map(|it| gap.dot(it));
            // A hand on a skirt faces its outside, and a neck has the fold of its collar below it.
            let is_stacked = normal.dot(outsides[triangle]) > 0.0
                && (over_skin * over_cloth.signum() + SLACK * size >= LEAST_COSINE * gap.length());
            is_stacked
                && gap.length() <= DEEPEST * size
                && over_cloth <= FURTHEST_THROUGH * size
                && border.as_ref().is_none_or(|border| border.distance(point) >= MARGIN * size)
        };
        for (triangle, &origin) in self.body.origins.iter().enumerate() {
            let corners = self.corners(triangle);
            let mut points = [blend(corners, DVec3::ONE / 3.0)].into_iter().chain(corners);
            covered[origin as usize] = points.all(|it| is_under(it, facing(corners) * side));
        }
        Ok(covered)
    }

    /// Each triangle's normal, on the side of its piece that mostly faces away from the body.
    fn outsides(&self, garment: &Topology) -> Vec<DVec3> {
        let corners = |triangle: usize| garment.corners(triangle).map(|it| it.as_dvec3());
        let turned = garment.wound_backward().into_iter().enumerate();
        let normals =
            turned.map(|(at, is_turned)| facing(corners(at)) * if is_turned { -1.0 } else { 1.0 });
        let normals = Vec::from_iter(normals);
        let middle = |at| blend(corners(at), DVec3::ONE / 3.0).as_vec3().to_array();
        let spots = self.spots(&Vec::from_iter((0..normals.len()).map(middle)));

        let ((piece_of, pieces), side) = (garment.islands(|_| true), self.side());
        let piece = |triangle: usize| piece_of[garment.triangles[triangle][0] as usize] as usize;
        let mut votes = vec![0.0; pieces];
        for (triangle, spot) in spots.iter().enumerate() {
            votes[piece(triangle)] += normals[triangle].dot(self.outward(spot, side));
        }
        let outside =
            |(at, normal): (usize, &DVec3)| normal.normalize() * votes[piece(at)].signum();
        normals.iter().enumerate().map(outside).collect()
    }
}
