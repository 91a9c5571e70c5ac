//! A camera that orbits a point.

use glam::Vec3;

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
        Self {
            target: [0.0; 3],
            distance: 3.0,
            yaw: 0.0,
            pitch: 0.0,
            field_of_view: 0.82,
        }
    }
}

impl Camera {
    /// A camera that sees the whole box in a picture of the given width over height.
    pub fn framing(min: [f32; 3], max: [f32; 3], aspect: f32) -> Self {
        let (min, max) = (Vec3::from(min), Vec3::from(max));
        let distance = min.distance(max) * 1.3 / aspect.min(1.0);
        Self {
            target: min.midpoint(max).into(),
            distance,
            ..Self::default()
        }
    }
}
