//! A cloth's settings for contact.

use crate::error::{self, Result};
use crate::friction::check_friction;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactMaterial {
    pub thickness: Option<f32>,
    pub friction: f32,
    pub self_collision: bool,
    pub is_pinned: bool,
}

impl ContactMaterial {
    pub fn validate(&self) -> Result<()> {
        if let Some(thickness) = self.thickness {
            let holds = (1e-6..=1e3).contains(&thickness);
            error::require(holds, "thickness", thickness, "from 1e-6 to 1000 (m)")?;
        }
        check_friction(self.friction)
    }
}
