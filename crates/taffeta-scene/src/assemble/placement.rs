//! `scale`, `rotate` and `translate`, applied in that order.

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};

use super::positive;
use crate::error::{Error, Result, Under};

pub(super) struct Placement {
    pub scale: f32,
    rotation: DMat3,
    translation: DVec3,
}

impl Placement {
    pub fn new(
        scale: Option<f32>,
        rotate: Option<[f32; 3]>,
        translate: Option<[f32; 3]>,
    ) -> Result<Self> {
        let [x, y, z] = rotate.unwrap_or_default();
        Ok(Self {
            scale: positive(scale.unwrap_or(1.0), "").under("scale")?,
            rotation: turn(DVec3::Z, z) * turn(DVec3::Y, y) * turn(DVec3::X, x),
            translation: Vec3::from(translate.unwrap_or_default()).as_dvec3(),
        })
    }

    pub fn rotation(&self) -> Quat {
        DQuat::from_mat3(&self.rotation).as_quat()
    }

    pub fn apply(&self, positions: &mut [[f32; 3]]) -> Result<()> {
        for position in positions {
            let scaled = Vec3::from(*position).as_dvec3() * f64::from(self.scale);
            let placed = (self.rotation * scaled + self.translation).as_vec3();
            if !placed.is_finite() {
                return Err(Error::invalid(
                    "`scale` and `translate` put a vertex beyond ±3.4e38 m",
                ));
            }
            *position = placed.into();
        }
        Ok(())
    }
}

/// Quarter turns are made exact, so that a flat cloth stays in a plane that a pin's box can name.
fn turn(axis: DVec3, degrees: f32) -> DMat3 {
    let matrix = DMat3::from_axis_angle(axis, f64::from(degrees % 360.0).to_radians());
    if degrees % 90.0 == 0.0 {
        DMat3::from_cols_array(&matrix.to_cols_array().map(f64::round))
    } else {
        matrix
    }
}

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
