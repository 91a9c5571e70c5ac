//! Frames are drawn between ticks, but pins on the program's newest targets. The cloth around them is
//! drawn along by an affine field.

use crate::matrix::outer;
use glam::{DMat3, DVec3, Vec3};

/// The rows of a matrix, for points that are measured from a centre.
#[derive(Clone, Copy, Default)]
pub(crate) struct Anchor {
    pub centre: Vec3,
    pub rows: [[f32; 4]; 3],
}

impl Anchor {
    /// The field that best carries the first point of each pair to the second, on a cloth of this size, in
    /// m. `None` if they are there already.
    pub fn fitting(pairs: &[[Vec3; 2]], size: f32) -> Option<Self> {
        if pairs.iter().all(|[at, target]| at == target) {
            return None;
        }
        let leads = || pairs.iter().map(|&[at, target]| (at.as_dvec3(), (target - at).as_dvec3()));
        let count = pairs.len() as f64;
        let centre = leads().map(|pair| pair.0).sum::<DVec3>() / count;
        let mean = leads().map(|pair| pair.1).sum::<DVec3>() / count;
        // Pins on a line or a plane say nothing about the other directions, so those do not move.
        let mut spread = DMat3::IDENTITY * (count * (0.01 * f64::from(size)).powi(2));
        let mut response = DMat3::ZERO;
        for (at, lead) in leads() {
            spread += outer(at - centre, at - centre);
            response += outer(lead - mean, at - centre);
        }
        let linear = response * spread.inverse();
        let row = |axis| linear.row(axis).extend(mean[axis]).as_vec4().to_array();
        Some(Self { centre: centre.as_vec3(), rows: [0, 1, 2].map(row) })
    }
}
