//! Where a cloth's pins are at each tick, and where they are drawn.
//!
//! A program moves pins once a frame, and ticks fall between frames. So each target is stamped
//! with its frame's time, and a tick reads the line between the last two targets. Steady motion
//! then gives the same ticks at any frame rate.

use super::{Pin, Sway};
use crate::Motion;
use crate::error::{self, Error, Result};
use crate::matrix::{nearest_rotation, outer};
use crate::mesh::bounds;
use crate::snapshot::Tape;
use glam::{DAffine3, DMat3, DVec3, Vec3};

/// In m/s. What a program moves faster than this was teleported.
pub(crate) const FASTEST: f32 = 100.0;

#[derive(Clone, Copy)]
struct Held {
    /// Its place in the cloth's list of pins.
    pin: usize,
    start: Vec3,
    /// The program's target in the last frame, and in this one.
    targets: [Vec3; 2],
    /// Where the last tick but one put it, and the last, without sway or motion.
    ticks: [Vec3; 2],
    /// With its number in its pin.
    sway: (Sway, usize),
    /// Its pin's place among the motions.
    motion: Option<usize>,
}

impl Held {
    fn sway(&self, seconds: f64) -> Vec3 {
        self.sway.0.at(self.sway.1, seconds)
    }
}

/// Exact at both ends, and where the two are equal.
pub(crate) fn between([from, to]: [Vec3; 2], share: f32) -> Vec3 {
    if share >= 1.0 { to } else { from + (to - from) * share }
}

/// A pin that can take hold and let go, which its cloth was made with.
pub(crate) struct Declared {
    /// Its place in the cloth's list of pins.
    pub number: usize,
    pub pin: Pin,
    pub vertices: Vec<u32>,
}

#[derive(Default)]
pub(crate) struct PinTrack {
    /// The world makes those. All else here is of the lasting pins.
    pub attachments: Vec<Declared>,
    /// Each once, in the order that the pins select them.
    pub vertices: Vec<u32>,
    held: Vec<Held>,
    /// Each with the point that it turns about.
    motions: Vec<(Motion, Vec3)>,
    has_sway: bool,
    /// The diagonal of the cloth's box, in m.
    pub size: f32,
    /// Whether the GPU skins them. Their targets and ticks here then mean nothing.
    pub are_worn: bool,
    /// The world's time at which the cloth's own began, in s. Sways and motions count from then.
    pub began: f64,
}

impl PinTrack {
    pub fn new(pins: &[Pin], positions: &[[f32; 3]], in_use: impl Fn(u32) -> bool) -> Result<Self> {
        let [min, max] = bounds(positions.iter().copied().map(Vec3::from));
        let mut track = Self { size: min.distance(max), ..Self::default() };
        let mut taken = vec![false; positions.len()];
        for (number, pin) in pins.iter().enumerate() {
            let (name, expected) =
                (format!("the joint of pin {number}"), "none, as no character wears the cloth");
            let joint = pin.joint.filter(|_| !pin.is_attachment());
            joint.map_or(Ok(()), |joint| Err(error::invalid(&name, joint, expected)))?;
            let selected = pin.select_as(number, positions, &in_use)?;
            if !selected.iter().any(|&vertex| in_use(vertex)) {
                let reason = "no triangle or line uses any of its vertices".into();
                return Err(Error::EmptyPin { pin: number, reason });
            }
            let sway = pin.sway.unwrap_or_default();
            track.check_sway(number, sway)?;
            pin.motion.iter().try_for_each(|it| track.check_motion(number, it, pins.len()))?;
            if pin.is_attachment() {
                track.attachments.push(Declared { number, pin: pin.clone(), vertices: selected });
                continue;
            }
            track.has_sway |= pin.sway.is_some();
            let motion = pin.motion.as_ref().map(|_| track.motions.len());
            if let Some(motion) = &pin.motion {
                let at = |&vertex: &u32| Vec3::from(positions[vertex as usize]).as_dvec3();
                let pivot = selected.iter().map(at).sum::<DVec3>() / selected.len() as f64;
                track.motions.push((motion.clone(), pivot.as_vec3()));
            }
            for (place, vertex) in selected.into_iter().enumerate() {
                if !std::mem::replace(&mut taken[vertex as usize], true) {
                    let start = Vec3::from(positions[vertex as usize]);
                    track.vertices.push(vertex);
                    track.held.push(Held {
                        pin: number,
                        start,
                        targets: [start; 2],
                        ticks: [start; 2],
                        sway: (sway, place),
                        motion,
                    });
                }
            }
        }
        Ok(track)
    }

    /// A wider or faster sway could put two pins too far apart for a model to tell the way between.
    fn check_sway(&self, pin: usize, sway: Sway) -> Result<()> {
        let (amplitude, widest) = (Vec3::from(sway.amplitude).length(), (2.0 * self.size).max(4.0));
        let holds = amplitude <= widest && amplitude * sway.angular_frequency.abs() <= FASTEST;
        let expected = format!("at most {widest} m, and swing at no more than {FASTEST} m/s");
        error::require(
            holds,
            &format!("the sway amplitude of pin {pin}"),
            sway.amplitude,
            &expected,
        )
    }

    /// Keeps a pin as slow as a sway, and as near to any other pins.
    fn check_motion(&self, pin: usize, motion: &Motion, pins: usize) -> Result<()> {
        let (name, widest) = (format!("the motion of pin {pin}"), (2.0 * self.size).max(4.0));
        let (speed, furthest) = (motion.top_speed(self.size / 2.0), motion.furthest());
        error::require(speed <= FASTEST, &name, speed, &format!("at most {FASTEST} m/s"))?;
        let expected = format!("at most {widest} m, as the cloth has other pins");
        error::require(pins == 1 || furthest <= widest, &name, furthest, &expected)
    }

    pub fn has_offsets(&self) -> bool {
        !self.motions.is_empty() || self.has_sway
    }

    /// How far each pin's sway and motion put it from where it would be.
    pub fn offsets(&self, seconds: f64) -> impl Iterator<Item = Vec3> {
        let seconds = seconds - self.began;
        let poses: Vec<_> = self.motions.iter().map(|(motion, _)| motion.at(seconds)).collect();
        self.held.iter().map(move |held| {
            let moved = held.motion.map(|index| {
                let ((shift, turn), arm) = (poses[index], held.start - self.motions[index].1);
                (shift + turn * arm.as_dvec3() - arm.as_dvec3()).as_vec3()
            });
            moved.map_or(held.sway(seconds), |moved| moved + held.sway(seconds))
        })
    }

    /// The pin that holds each vertex.
    pub fn owners(&self) -> impl Iterator<Item = usize> {
        self.held.iter().map(|held| held.pin)
    }

    /// Sets the last two ticks.
    pub fn put(&mut self, [earlier, last]: &[Vec<Vec3>; 2]) {
        for ((held, &earlier), &last) in self.held.iter_mut().zip(earlier).zip(last) {
            (held.ticks, held.targets) = ([earlier, last], [last; 2]);
        }
    }

    pub fn walk(&mut self, tape: &mut Tape) {
        for held in &mut self.held {
            tape.floats(&mut held.targets);
            tape.floats(&mut held.ticks);
        }
    }

    /// Starts them again at a time of the world, in s.
    pub fn rewind(&mut self, seconds: f64) {
        self.began = seconds;
        for held in &mut self.held {
            (held.targets, held.ticks) = ([held.start; 2], [held.start; 2]);
        }
    }

    /// Puts the pins on the program's targets at once, at rest.
    pub fn arrive(&mut self) {
        for held in &mut self.held {
            (held.targets, held.ticks) = ([held.targets[1]; 2], [held.targets[1]; 2]);
        }
    }

    /// Puts them on their vertices at once, at rest, if those are at these positions at a time, in s.
    pub fn stand_on(&mut self, positions: &[[f32; 3]], seconds: f64) {
        let each = self.vertices.iter().zip(self.offsets(seconds));
        let places =
            Vec::from_iter(each.map(|(&at, offset)| Vec3::from(positions[at as usize]) - offset));
        self.put(&[places.clone(), places]);
    }

    /// The rigid move that best takes the pins from their start to where they are drawn.
    pub fn rigid_move(&self, seconds: f64) -> DAffine3 {
        let pairs = || {
            let each = self.held.iter().zip(self.shown(seconds));
            each.map(|(held, now)| (held.start.as_dvec3(), now.as_dvec3()))
        };
        if pairs().all(|(start, now)| start == now) {
            return DAffine3::IDENTITY;
        }
        let count = self.held.len() as f64;
        let from = pairs().map(|pair| pair.0).sum::<DVec3>() / count;
        let to = pairs().map(|pair| pair.1).sum::<DVec3>() / count;
        // Pins on a line say nothing of the turn about it, which rounding must not decide.
        let unturned = DMat3::IDENTITY * (1e-4 * f64::from(self.size)).powi(2);
        let covariance = pairs().map(|(start, now)| outer(now - to, start - from)).sum::<DMat3>();
        let rotation = nearest_rotation(covariance + unturned);
        DAffine3::from_mat3_translation(rotation, to - rotation * from)
    }

    /// A model cannot tell the way between points of a cloth that are much further apart.
    pub fn check_spread(&self, name: &str, points: &[[f32; 3]]) -> Result<()> {
        let [min, max] = bounds(points.iter().copied().map(Vec3::from));
        let (apart, limit) = (min.distance(max), 4.0 * self.size);
        let expected = format!("at most {limit} m, four times the cloth's size");
        error::require(
            apart <= limit,
            &format!("the distance between the {name}"),
            apart,
            &expected,
        )
    }

    pub fn aim(&mut self, targets: &[[f32; 3]]) -> Result<()> {
        error::one_each("targets", targets.len(), self.held.len(), "pinned vertex")?;
        error::points("target", targets, "m")?;
        self.check_spread("pins", targets)?;
        for (held, &target) in self.held.iter_mut().zip(targets) {
            held.targets[1] = target.into();
        }
        Ok(())
    }

    /// Moves on by a tick that ends `share` of the way from the last frame to this one.
    ///
    /// Pins that go faster than 100 m/s were teleported, and take the cloth along. Then this
    /// returns their jump.
    pub fn tick(&mut self, share: f32, seconds: f32) -> Option<Vec3> {
        let count = self.held.len().max(1) as f32;
        let mean_move = |share| {
            let moves = self.held.iter().map(|held| between(held.targets, share) - held.ticks[1]);
            moves.sum::<Vec3>() / count
        };
        let jumped = mean_move(share).length() > FASTEST * seconds;
        let jump = jumped.then(|| mean_move(1.0));
        for held in &mut self.held {
            if jumped {
                held.targets[0] = held.targets[1];
            }
            held.ticks = [held.ticks[1] + jump.unwrap_or_default(), between(held.targets, share)];
        }
        jump
    }

    pub fn end_frame(&mut self) {
        self.held.iter_mut().for_each(|held| held.targets[0] = held.targets[1]);
    }

    /// Where the newest tick, which ends at this time, puts the pins.
    pub fn positions(&self, seconds: f64) -> impl Iterator<Item = Vec3> {
        self.held.iter().zip(self.offsets(seconds)).map(|(held, offset)| held.ticks[1] + offset)
    }

    /// How far they went in that tick, which had this length. A jump does not count.
    pub fn moves(&self, seconds: f64, tick: f32) -> impl Iterator<Item = Vec3> {
        let before = self.held.iter().zip(self.offsets(seconds - f64::from(tick)));
        let before = before.map(|(held, offset)| held.ticks[0] + offset);
        self.positions(seconds).zip(before).map(|(to, from)| to - from)
    }

    /// The lowest and the highest way that sways and motions alone took them.
    pub fn offset_moves(&self, seconds: f64, tick: f32) -> [Vec3; 2] {
        let both = self.offsets(seconds).zip(self.offsets(seconds - f64::from(tick)));
        bounds(both.take_while(|_| self.has_offsets()).map(|(to, from)| to - from))
    }

    /// Where the pins are drawn: on the program's targets.
    pub fn shown(&self, seconds: f64) -> impl Iterator<Item = Vec3> {
        self.held.iter().zip(self.offsets(seconds)).map(|(held, offset)| held.targets[1] + offset)
    }

    /// Each pin as the blend of the last two ticks has it, and its target.
    pub fn leads(&self, blend: f32) -> Vec<[Vec3; 2]> {
        self.held.iter().map(|held| [between(held.ticks, blend), held.targets[1]]).collect()
    }
}
