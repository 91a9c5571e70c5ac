//! A pose, in the types that do arithmetic. It is also the rigid move from the origin to there.

use super::Pose;
use crate::snapshot::Tape;
use glam::{DAffine3, DQuat, DVec3, Quat, Vec3};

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
