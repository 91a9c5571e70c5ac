//! A camera that orbits a point.

use std::f32::consts::PI;

use glam::{Mat3, Vec3};
use taffeta::Result;
use taffeta::interop::invalid;

/// A perspective camera that looks at a point from a distance, with +y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The point in the middle of the picture, in metres.
    pub target: [f32; 3],
    /// From the eye to the target, in metres.
    pub distance: f32,
    /// The eye's turn about +y, in radians. At 0 it looks along −z.
    pub yaw: f32,
    /// The eye's angle above the target, in radians.
    pub pitch: f32,
    /// The vertical field of view, in radians.
    pub field_of_view: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { target: [0.0; 3], distance: 3.0, yaw: 0.0, pitch: 0.0, field_of_view: 0.82 }
    }
}

impl Camera {
    /// Unit vectors in world space: the picture's right, its up, and from the target to the eye.
    #[doc(hidden)]
    pub fn axes(&self) -> [[f32; 3]; 3] {
        self.rotation().to_cols_array_2d()
    }

    /// From view space to world space.
    pub(crate) fn rotation(&self) -> Mat3 {
        Mat3::from_rotation_y(self.yaw) * Mat3::from_rotation_x(-self.pitch)
    }

    /// Half the picture's height, one metre in front of the eye.
    pub(crate) fn slope(&self) -> f32 {
        (self.field_of_view / 2.0).tan()
    }

    pub(crate) fn validate(&self) -> Result<()> {
        if !(Vec3::from(self.target).is_finite() && self.yaw.is_finite() && self.pitch.is_finite())
        {
            return Err(invalid("camera", self, "a finite target, yaw and pitch"));
        }
        if !(self.distance.is_finite() && self.distance > 0.0) {
            return Err(invalid("camera distance", self.distance, "a positive number"));
        }
        if !(self.field_of_view > 0.0 && self.field_of_view < PI) {
            return Err(invalid("field of view", self.field_of_view, "an angle between 0 and π"));
        }
        Ok(())
    }
}
