//! Animation clips, sampled as glTF 2.0 defines it (appendix C).

use super::joints::{Parts, Transform};
use crate::error::{self, Result};
use glam::{DQuat, DVec4};

/// An animation of a [`Character`](crate::Character). It starts at 0 s, and ends at its last key.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// For people.
    pub name: String,
    /// What has no channel stays at rest.
    pub channels: Vec<Channel>,
    /// None by default.
    pub morph_channels: Vec<MorphChannel>,
}

/// How the weight of one morph target changes. Its keys are as in a [`Channel`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MorphChannel {
    /// Its place among the [`morph_targets`](crate::Character::morph_targets).
    pub target: u32,
    /// Of its keys, in s.
    pub times: Vec<f32>,
    /// One for each key; or three, for a cubic spline.
    pub weights: Vec<f32>,
    /// What happens between keys.
    pub interpolation: Interpolation,
}

/// How one property of one joint changes. Before its first key and after its last, it holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Channel {
    /// Its place among the joints.
    pub joint: u32,
    /// Of its keys, in s: at least one, and none before the one before it.
    pub times: Vec<f32>,
    /// One for each key; or three, for a cubic spline.
    pub values: Values,
    /// What happens between keys.
    pub interpolation: Interpolation,
}

/// What a [`Channel`] puts in place of a part of its joint's [`rest`](crate::Joint::rest).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Values {
    /// In the character's own unit.
    Translation(Vec<[f32; 3]>),
    /// Quaternions: x, y, z, w.
    Rotation(Vec<[f32; 4]>),
    /// Along each axis.
    Scale(Vec<[f32; 3]>),
}

/// How a [`Channel`] gets from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// It holds, and then jumps.
    Step,
    /// Evenly. Rotations take the shorter way.
    #[default]
    Linear,
    /// Each key has a slope that it arrives with, a value, and a slope that it leaves with, per s.
    CubicSpline,
}

impl Clip {
    /// A clip with these fields.
    pub fn new(name: impl Into<String>, channels: Vec<Channel>) -> Self {
        Self { name: name.into(), channels, morph_channels: Vec::new() }
    }

    /// The time of its last key, in s.
    pub fn duration(&self) -> f32 {
        let of_morphs = self.morph_channels.iter().map(|channel| &channel.times);
        let all = self.channels.iter().map(|channel| &channel.times).chain(of_morphs);
        all.flat_map(|times| times.last()).fold(0.0, |a, &b| a.max(b))
    }

    /// Changes the joints' transforms to those at a time, in s. The clip must be valid for them.
    #[doc(hidden)]
    pub fn sample(&self, seconds: f32, transforms: &mut [Transform]) {
        for channel in &self.channels {
            let (value, it) =
                (channel.keys().at(seconds.into()), &mut transforms[channel.joint as usize]);
            match channel.values {
                Values::Translation(_) => it.translation = value.truncate().as_vec3().into(),
                Values::Rotation(_) => it.rotation = turn(value).as_quat().into(),
                Values::Scale(_) => it.scale = value.truncate().as_vec3().into(),
            }
        }
    }

    /// Checks every value, for a character with this many joints.
    #[doc(hidden)]
    pub fn validate(&self, joints: usize) -> Result<()> {
        let check = |(number, channel): (usize, &Channel)| {
            channel.validate(&format!("channel {number} of clip {:?}", self.name), joints)
        };
        self.channels.iter().enumerate().try_for_each(check)
    }

    /// The same for its morph channels, with this many targets.
    pub(super) fn validate_morphs(&self, targets: usize) -> Result<()> {
        for (number, channel) in self.morph_channels.iter().enumerate() {
            let name = format!("morph channel {number} of clip {:?}", self.name);
            error::index(
                &format!("the target of {name}"),
                channel.target as usize,
                targets,
                "morph targets",
            )?;
            channel.keys().validate(&name)?;
        }
        Ok(())
    }

    /// Changes the weights of morph targets to the clip's at a time, in s.
    pub(super) fn apply_morphs(&self, seconds: f64, weights: &mut [f32]) {
        for channel in &self.morph_channels {
            weights[channel.target as usize] = channel.keys().at(seconds).x as f32;
        }
    }

    /// Changes a pose to the clip's at a time, in s.
    pub(super) fn apply(&self, seconds: f64, locals: &mut [Parts]) {
        for channel in &self.channels {
            let (value, parts) = (channel.keys().at(seconds), &mut locals[channel.joint as usize]);
            match channel.values {
                Values::Translation(_) => parts.translation = value.truncate(),
                Values::Rotation(_) => parts.rotation = turn(value),
                Values::Scale(_) => parts.scale = value.truncate(),
            }
        }
    }
}

/// A spline between opposite quaternions passes through zero.
fn turn(value: DVec4) -> DQuat {
    DQuat::from_vec4(value.normalize_or(DVec4::W))
}

impl Channel {
    /// A channel with these fields.
    pub fn new(joint: u32, times: Vec<f32>, values: Values, interpolation: Interpolation) -> Self {
        Self { joint, times, values, interpolation }
    }

    fn keys(&self) -> Keys<'_> {
        let (values, width) = match &self.values {
            Values::Translation(values) | Values::Scale(values) => (values.as_flattened(), 3),
            Values::Rotation(values) => (values.as_flattened(), 4),
        };
        Keys { times: &self.times, values, width, interpolation: self.interpolation }
    }

    fn validate(&self, name: &str, joints: usize) -> Result<()> {
        error::index(&format!("the joint of {name}"), self.joint as usize, joints, "joints")?;
        self.keys().validate(name)
    }
}

impl MorphChannel {
    /// A channel with these fields.
    pub fn new(
        target: u32,
        times: Vec<f32>,
        weights: Vec<f32>,
        interpolation: Interpolation,
    ) -> Self {
        Self { target, times, weights, interpolation }
    }

    fn keys(&self) -> Keys<'_> {
        Keys {
            times: &self.times,
            values: &self.weights,
            width: 1,
            interpolation: self.interpolation,
        }
    }
}

/// Those of either kind of channel.
struct Keys<'a> {
    times: &'a [f32],
    values: &'a [f32],
    /// The numbers in a value. Only a rotation has four.
    width: usize,
    interpolation: Interpolation,
}

impl Keys<'_> {
    fn value(&self, at: usize) -> DVec4 {
        let own = &self.values[at * self.width..][..self.width];
        DVec4::from(std::array::from_fn(|part| own.get(part).map_or(0.0, |&it| it.into())))
    }

    /// The number of values of a key.
    fn stride(&self) -> usize {
        if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 }
    }

    fn key(&self, key: usize) -> DVec4 {
        self.value(key * self.stride() + self.stride() / 2)
    }

    fn validate(&self, name: &str) -> Result<()> {
        let keys = self.times.len();
        error::require(keys > 0, &format!("the number of keys of {name}"), keys, "at least 1")?;
        let each = if self.stride() == 3 { "key and each of its two slopes" } else { "key" };
        let (values, wanted) = (self.values.len() / self.width, keys * self.stride());
        error::one_each(&format!("values of {name}"), values, wanted, each)?;
        let is_late = |key: usize| key == 0 || self.times[key] >= self.times[key - 1];
        if let Some(key) = (0..keys).find(|&key| !(self.times[key].is_finite() && is_late(key))) {
            let name = format!("the time of key {key} of {name}");
            return Err(error::invalid(&name, self.times[key], "finite, and in order (s)"));
        }
        let is_near = |at: usize| self.value(at).abs().cmple(DVec4::splat(1e9)).all();
        if let Some(at) = (0..values).find(|&at| !is_near(at)) {
            let (name, value) = (format!("value {at} of {name}"), self.value(at).to_array());
            return Err(error::invalid(&name, value, "finite and within ±1e9"));
        }
        let is_rotation = self.width == 4;
        match (0..keys).find(|&key| is_rotation && self.key(key) == DVec4::ZERO) {
            Some(key) => Err(error::invalid(&format!("key {key} of {name}"), 0, "a rotation")),
            None => Ok(()),
        }
    }

    fn at(&self, seconds: f64) -> DVec4 {
        let next = self.times.partition_point(|&time| f64::from(time) <= seconds);
        if next == 0 || next == self.times.len() {
            return self.key(next.saturating_sub(1));
        }
        let [begins, ends] = [next - 1, next].map(|key| f64::from(self.times[key]));
        let (from, to, t) =
            (self.key(next - 1), self.key(next), (seconds - begins) / (ends - begins));
        match (self.interpolation, self.width) {
            (Interpolation::Step, _) => from,
            (Interpolation::Linear, 4) => turn(from).slerp(turn(to), t).into(),
            (Interpolation::Linear, _) => from.lerp(to, t),
            (Interpolation::CubicSpline, _) => {
                let [leaving, arriving] = [3 * next - 1, 3 * next].map(|at| self.value(at));
                let slopes = (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t));
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + slopes * (ends - begins)
            }
        }
    }
}
