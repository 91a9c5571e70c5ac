//! Positions with rotations.

use crate::error::{self, Result};
use crate::snapshot::Tape;
use glam::{DAffine3, DQuat, DVec3, Quat, Vec3};

/// Where something is, and how it is turned.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// In m.
    pub position: [f32; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
}

impl Pose {
    /// A pose with these fields.
    pub fn new(position: [f32; 3], rotation: [f32; 4]) -> Self {
        Self { position, rotation }
    }

    /// At a position, in m, and not turned.
    pub fn at(position: [f32; 3]) -> Self {
        Self::new(position, Quat::IDENTITY.into())
    }

    /// With its y along a direction. Without one, it fails to validate.
    pub(crate) fn upright(position: Vec3, up: Vec3) -> Self {
        let turn = up.try_normalize().map(|up| Quat::from_rotation_arc(Vec3::Y, up));
        Self::new(position.into(), turn.map_or([0.0; 4], Into::into))
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let is_near = self.position.iter().all(|part| part.abs() <= 1e9);
        error::require(is_near, "the position", self.position, "finite and within ±1e9 (m)")?;
        let turns = glam::Vec4::from(self.rotation).try_normalize().is_some();
        let expected = "finite and not zero, as must a plane's normal or a cylinder's axis";
        error::require(turns, "the rotation", self.rotation, expected)
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::at([0.0; 3])
    }
}

/// A pose, in the types that do arithmetic. It is also the rigid move from the origin to there.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Place {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Place {
    pub const ORIGIN: Self = Self { position: DVec3::ZERO, rotation: DQuat::IDENTITY };

    pub fn walk(&mut self, tape: &mut Tape) {
        tape.double(&mut self.position);
        tape.double(&mut self.rotation);
        tape.require(self.rotation.is_normalized());
    }

    pub fn of(pose: Pose) -> Self {
        let rotation = Quat::from_array(pose.rotation).as_dquat().normalize();
        Self { position: Vec3::from(pose.position).as_dvec3(), rotation }
    }

    pub fn toward(self, other: Self, share: f32) -> Self {
        if share >= 1.0 || self == other {
            return other;
        }
        Self {
            position: self.position.lerp(other.position, share.into()),
            rotation: self.rotation.slerp(other.rotation, share.into()),
        }
    }

    /// Another move, and then this one.
    pub fn after(self, first: Self) -> Self {
        let rotation = (self.rotation * first.rotation).normalize();
        Self { position: self.position + self.rotation * first.position, rotation }
    }

    /// The move that takes this to another.
    pub fn way_to(self, other: Self) -> Self {
        let rotation = (other.rotation * self.rotation.inverse()).normalize();
        Self { position: other.position - rotation * self.position, rotation }
    }

    pub fn matrix(self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation, self.position)
    }
}
