//! Keyframed rigid motion, for colliders and pins.

use crate::error::{self, Result};
use glam::{DQuat, DVec3, EulerRot, Vec3};

/// A rigid motion on simulated time, so it pauses and rewinds with it. Between keyframes it is even.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// At least one, in the order of their times. The first also holds before its time.
    pub keyframes: Vec<Keyframe>,
    /// What follows the last.
    pub ending: Ending,
}

/// How far something has moved and turned at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Keyframe {
    /// In s.
    pub time: f32,
    /// In m.
    pub translation: [f32; 3],
    /// In rad, about x, then y, then z. It may be many turns.
    pub rotation: [f32; 3],
}

/// What a [`Motion`] does after its last keyframe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It stays there.
    #[default]
    Hold,
    /// It starts again from the first keyframe, which must be in the same place.
    Repeat,
    /// It keeps its last speed and spin.
    Continue,
}

impl Keyframe {
    /// A keyframe with these fields.
    pub fn new(time: f32, translation: [f32; 3], rotation: [f32; 3]) -> Self {
        Self { time, translation, rotation }
    }

    fn between(&self, next: &Self, share: f64) -> (DVec3, DQuat) {
        let mix = |from: [f32; 3], to: [f32; 3]| {
            let [from, to] = [from, to].map(|value| Vec3::from(value).as_dvec3());
            from + (to - from) * share
        };
        let DVec3 { x, y, z } = mix(self.rotation, next.rotation);
        (mix(self.translation, next.translation), DQuat::from_euler(EulerRot::ZYX, z, y, x))
    }
}

impl Motion {
    /// A motion with these fields.
    pub fn new(keyframes: Vec<Keyframe>, ending: Ending) -> Self {
        Self { keyframes, ending }
    }

    /// Checks every value.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        let (Some(first), Some(last)) = (self.keyframes.first(), self.keyframes.last()) else {
            return Err(error::invalid("the number of keyframes", 0, "at least 1"));
        };
        let mut earlier = None;
        for (number, keyframe) in self.keyframes.iter().enumerate() {
            let name = |field| format!("the {field} of keyframe {number}");
            error::not_negative(&name("time"), keyframe.time, "s")?;
            let is_later = earlier.replace(keyframe.time) < Some(keyframe.time);
            error::require(is_later, &name("time"), keyframe.time, "later than the last one (s)")?;
            error::finite(&name("translation"), &keyframe.translation, "m")?;
            error::finite(&name("rotation"), &keyframe.rotation, "rad")?;
        }
        let [(from, start), (to, end)] = [0.0, 1.0].map(|share| first.between(last, share));
        let closes = from.distance(to) < 1e-6 && start.angle_between(end) < 1e-4;
        let expected = "in the same place and turned the same way as the first, to repeat";
        let found = format_args!("{:?} m and {:?} rad", last.translation, last.rotation);
        error::require(
            self.ending != Ending::Repeat || closes,
            "the last keyframe",
            found,
            expected,
        )
    }

    /// The translation and the rotation at a time, in s.
    pub(crate) fn at(&self, seconds: f64) -> (DVec3, DQuat) {
        let frames = &self.keyframes;
        let [first, .., last] = &frames[..] else { return frames[0].between(&frames[0], 0.0) };
        let [start, end] = [first.time, last.time].map(f64::from);
        let seconds = match self.ending {
            _ if seconds <= start => start,
            Ending::Hold => seconds.min(end),
            Ending::Repeat => start + (seconds - start) % (end - start),
            Ending::Continue => seconds,
        };
        let next = frames.partition_point(|frame| f64::from(frame.time) <= seconds);
        let [from, to] = [1, 0].map(|back| &frames[next.min(frames.len() - 1) - back]);
        let [begins, ends] = [from.time, to.time].map(f64::from);
        from.between(to, (seconds - begins) / (ends - begins))
    }

    /// A bound on the speed of points within this distance of the pivot, in m/s.
    pub(crate) fn top_speed(&self, radius: f32) -> f32 {
        let speed = |pair: &[Keyframe]| {
            let turn = (Vec3::from(pair[1].rotation) - Vec3::from(pair[0].rotation)).abs();
            let way = Vec3::from(pair[1].translation).distance(pair[0].translation.into());
            (way + radius * turn.element_sum()) / (pair[1].time - pair[0].time)
        };
        self.keyframes.windows(2).map(speed).fold(0.0, f32::max)
    }

    /// The longest that its translation ever gets, in m.
    pub(crate) fn furthest(&self) -> f32 {
        match &self.keyframes[..] {
            [.., a, b] if self.ending == Ending::Continue && a.translation != b.translation => {
                f32::INFINITY
            }
            all => {
                all.iter().map(|frame| Vec3::from(frame.translation).length()).fold(0.0, f32::max)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f32::consts::TAU;

    #[test]
    fn each_ending_does_what_it_says_and_whole_turns_are_kept() {
        let there_and_back = vec![
            Keyframe::new(1.0, [0.0; 3], [0.0; 3]),
            Keyframe::new(2.0, [4.0, 0.0, 0.0], [0.0, TAU, 0.0]),
            Keyframe::new(4.0, [0.0; 3], [0.0, 2.0 * TAU, 0.0]),
        ];
        for (ending, late) in [(Ending::Hold, 0.0), (Ending::Repeat, 2.0), (Ending::Continue, -1.0)]
        {
            let motion = Motion::new(there_and_back.clone(), ending);
            motion.validate().unwrap();
            assert_eq!(
                [0.0, 1.25, 3.0, 4.5].map(|time| motion.at(time).0.x),
                [0.0, 1.0, 2.0, late]
            );
            assert!((motion.at(1.25).1 * DVec3::X).distance(DVec3::NEG_Z) < 1e-6);
        }
    }
}
