//! Coulomb's coefficient, which cloth, colliders and particles all have.

use crate::error::{self, Result};

pub(crate) const DEFAULT_FRICTION: f32 = 0.4;

pub(crate) fn check_friction(friction: f32) -> Result<()> {
    error::within("friction", friction, 0.0..=100.0)
}
