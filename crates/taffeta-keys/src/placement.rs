//! `scale`, `rotate` and `translate`, applied in that order.

use glam::{DAffine3, DMat3, DQuat, DVec3, Quat, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Vector;
use crate::error::{Error, Result, Under, positive};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlacementKeys {
    /// Applied first, about the origin; 1 by default.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub scale: Option<f32>,
    /// In degrees about x, then y, then z. `[90, 0, 0]` stands a grid up, its first row on top.
    pub rotate: Option<Vector>,
    /// In m, applied last.
    pub translate: Option<Vector>,
}

impl PlacementKeys {
    pub fn placement(&self) -> Result<Placement> {
        Ok(Placement {
            scale: positive(self.scale.unwrap_or(1.0), "").under("scale")?,
            rotation: rotation(self.rotate.unwrap_or_default()),
            translation: Vec3::from(self.translate.unwrap_or_default()).as_dvec3(),
        })
    }
}

pub struct Placement {
    pub scale: f32,
    rotation: DMat3,
    translation: DVec3,
}

impl Placement {
    pub fn rotation(&self) -> Quat {
        DQuat::from_mat3(&self.rotation).as_quat()
    }

    /// All but its scale.
    pub(crate) fn rigid(&self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.rotation, self.translation)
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

/// What the key `rotate` does.
pub fn rotation([x, y, z]: Vector) -> DMat3 {
    turn(DVec3::Z, z) * turn(DVec3::Y, y) * turn(DVec3::X, x)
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
