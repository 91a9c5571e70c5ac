//! How hard a collider may press on cloth.

use super::{Collider, Shape};
use crate::characters::{Limb, Rig};
use crate::error::{self, Result};

/// In Pa. A leg kicks a skirt aside with it, and a tight garment stays on;
const BODY_PRESSURE: f32 = 1000.0;
/// an arm brushes cloth aside with this share of it, and cannot catch it.
const ARM_SHARE: f32 = 0.05;
/// From here up a pressure is no bound. A scene file cannot say infinity.
pub(crate) const UNBOUNDED: f32 = 1e9;

pub(crate) fn check_pressure(name: &str, pressure: f32) -> Result<()> {
    error::require(pressure >= 0.0, name, pressure, "zero or more (Pa)")
}

impl Collider {
    /// In Pa, or `None` for a collider that never gives way.
    pub(crate) fn pressure_bound(&self) -> Option<f32> {
        let default = matches!(self.shape, Shape::Character(_)).then_some(BODY_PRESSURE);
        self.max_pressure.or(default).filter(|&bound| bound < UNBOUNDED)
    }

    /// Whether it is a plane that never gives way.
    pub(crate) fn is_hard_plane(&self) -> bool {
        self.shape == Shape::Plane && self.pressure_bound().is_none()
    }
}

/// What each joint of a body with this bound presses with, in Pa: on cloth that its limb does not
/// wear, and on cloth that it does.
pub(crate) fn joint_pressures(rig: &Rig, bound: f32) -> Vec<[f32; 2]> {
    let given = rig.inherited(rig.character.joints.iter().map(|it| it.max_pressure).collect());
    let pressures = |(given, limb): (Option<f32>, &Option<Limb>)| match (given, limb) {
        (Some(own), _) => [own.min(UNBOUNDED); 2],
        (None, Some(Limb { is_arm: true, .. })) => [ARM_SHARE * bound, bound],
        (None, _) => [bound; 2],
    };
    given.into_iter().zip(&rig.limbs).map(pressures).collect()
}
