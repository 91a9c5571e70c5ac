//! How much of its wearer's motion a garment feels.
//!
//! The cloth stays in the world, so contact keeps its guarantee. Once a tick, as its pins change their
//! velocity, it is given the change that it is not to feel. With r its place beside the wearer's trunk, R the
//! unfelt turn of a tick and f the felt shift, a free vertex then goes by
//! r₊ = R₊ (2r − R r₋) − (f₊ − f), as if the trunk had only the felt motion. That is along chords, which stiff
//! cloth does not quite follow: it lags by the cube of the unfelt turn of a tick.

use crate::colliders::ColliderTrack;
use crate::error::{self, Result};
use crate::fabric::layout::ClothFrame;
use crate::matrix::rows;
use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};

/// How much of the motion of its wearer's trunk a garment feels. The rest takes it along unshaken. By
/// default it feels all, as real cloth does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inertia {
    /// The share of the trunk's speed, from 0 to 1.
    pub linear: f32,
    /// The share of its turning, from 0 to 1.
    pub angular: f32,
    /// The most speed that is felt, in m/s; any by default.
    pub max_speed: Option<f32>,
    /// The most turning that is felt, in rad/s; any by default.
    pub max_angular_speed: Option<f32>,
    /// The share of the felt motion that calm air and [`damping`](crate::Cloth::damping) go along with, from
    /// 0 to 1. At 1, steady running blows nothing back; 0 by default.
    pub local_space: f32,
}

impl Default for Inertia {
    fn default() -> Self {
        Self {
            linear: 1.0,
            angular: 1.0,
            max_speed: None,
            max_angular_speed: None,
            local_space: 0.0,
        }
    }
}

/// How a trunk moved in a tick. Turns are axes of their length in rad.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stride {
    start: DVec3,
    shift: DVec3,
    felt_shift: DVec3,
    turn: DVec3,
    felt_turn: DVec3,
}

impl Stride {
    pub fn turned(self, rotation: DQuat) -> Self {
        let [shift, felt_shift, turn, felt_turn] =
            [self.shift, self.felt_shift, self.turn, self.felt_turn].map(|it| rotation * it);
        Self { shift, felt_shift, turn, felt_turn, ..self }
    }

    fn unfelt_rotation(&self) -> DMat3 {
        DMat3::from_quat(DQuat::from_scaled_axis(self.turn - self.felt_turn))
    }

    /// How far what is not felt takes a point.
    pub fn unfelt_at(&self, point: Vec3) -> Vec3 {
        let turned = (self.turn - self.felt_turn).cross(point.as_dvec3() - self.start);
        (self.shift - self.felt_shift + turned).as_vec3()
    }
}

impl Inertia {
    /// Checks every value.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        error::within("the linear inertia", self.linear, 0.0..=1.0)?;
        error::within("the angular inertia", self.angular, 0.0..=1.0)?;
        error::within("local_space", self.local_space, 0.0..=1.0)?;
        error::not_negative("max_speed", self.max_speed.unwrap_or(0.0), "m/s")?;
        error::not_negative("max_angular_speed", self.max_angular_speed.unwrap_or(0.0), "rad/s")
    }

    pub(crate) fn is_physical(&self) -> bool {
        *self == Self::default()
    }

    /// That of a wearer's last tick, which had this length.
    pub(crate) fn stride(&self, wearer: &ColliderTrack, seconds: f32) -> Stride {
        let Some(actor) = wearer.actor.as_ref().filter(|_| !self.is_physical()) else {
            return Stride::default();
        };
        let [from, to] =
            [0, 1].map(|end| wearer.swept[end].after(actor.rig.trunk_of(&actor.ticks[end])));
        let (shift, turn) = (to.position - from.position, from.way_to(to).rotation);
        let turn = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis();
        let felt = |whole: DVec3, share: f32, most: Option<f32>| {
            (whole * f64::from(share))
                .clamp_length_max(most.map_or(f64::MAX, |it| (it * seconds).into()))
        };
        Stride {
            start: from.position,
            shift,
            felt_shift: felt(shift, self.linear, self.max_speed),
            turn,
            felt_turn: felt(turn, self.angular, self.max_angular_speed),
        }
    }

    /// For a tick of this length, with the stride of the tick before and its own.
    pub(crate) fn frame(&self, [last, next]: [&Stride; 2], seconds: f32) -> ClothFrame {
        let (rate, unfelt) = (f64::from(seconds).recip(), 1.0 - f64::from(self.local_space));
        let (turn, both) =
            (next.unfelt_rotation(), next.unfelt_rotation() * last.unfelt_rotation());
        let from_arm = DAffine3 {
            matrix3: (2.0 * turn - both - DMat3::IDENTITY) * rate,
            translation: (next.shift - both * last.shift - next.felt_shift + last.felt_shift)
                * rate,
        };
        let spin = (next.turn - unfelt * next.felt_turn) * rate;
        // About where the trunk is halfway through the tick.
        let velocity =
            (next.shift - unfelt * next.felt_shift) * rate - spin.cross(next.shift / 2.0);
        let row = |vector: DVec3| vector.as_vec3().extend(0.0).into();
        ClothFrame {
            from_velocity: rows(DAffine3::from_mat3(both)),
            from_arm: rows(from_arm),
            centre: row(next.start),
            medium_velocity: row(velocity),
            medium_spin: row(spin),
        }
    }
}
