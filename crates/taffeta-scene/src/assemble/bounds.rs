//! The box around some points.

use glam::Vec3;

/// The lowest corner of the box around the points, and the highest.
pub(super) fn corners(points: impl Iterator<Item = [f32; 3]>) -> (Vec3, Vec3) {
    let nothing = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    points.map(Vec3::from).fold(nothing, |(min, max), p| (min.min(p), max.max(p)))
}

/// The sides of that box.
pub(super) fn extent(points: impl Iterator<Item = [f32; 3]>) -> Vec3 {
    let (min, max) = corners(points);
    (max - min).max(Vec3::ZERO)
}
