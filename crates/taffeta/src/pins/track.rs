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
    amplitude: Vec3,
    angular_frequency: f64,
    phase: f64,
    /// Its pin's place among the motions.
    motion: Option<usize>,
}

impl Held {
    fn sway(&self, seconds: f64) -> Vec3 {
        if self.amplitude == Vec3::ZERO {
            return Vec3::ZERO;
        }
        self.amplitude * (self.angular_frequency * seconds + self.phase).sin() as f32
    }

    /// How far the program's target is ahead of the blend of the last two ticks.
    fn lead(&self, blend: f32) -> Vec3 {
        self.targets[1] - between(self.ticks, blend)
    }
}

/// Exact at both ends, and where the two are equal.
pub(crate) fn between([from, to]: [Vec3; 2], share: f32) -> Vec3 {
    if share >= 1.0 { to } else { from + (to - from) * share }
}

#[derive(Default)]
pub(crate) struct PinTrack {
    /// Each once, in the order that the pins select them.
    pub vertices: Vec<u32>,
    held: Vec<Held>,
    /// Each with the point that it turns about.
    motions: Vec<(Motion, Vec3)>,
    /// The diagonal of the cloth's box, in m.
    size: f32,
}

impl PinTrack {
    pub fn new(pins: &[Pin], positions: &[[f32; 3]], in_use: impl Fn(u32) -> bool) -> Result<Self> {
        let [min, max] = bounds(positions.iter().copied().map(Vec3::from));
        let mut track = Self { size: min.distance(max), ..Self::default() };
        let mut taken = vec![false; positions.len()];
        for (number, pin) in pins.iter().enumerate() {
            let (name, expected) =
                (format!("the joint of pin {number}"), "none, as no character wears the cloth");
            pin.joint.map_or(Ok(()), |joint| Err(error::invalid(&name, joint, expected)))?;
            let selected = pin.select_as(number, positions, &in_use)?;
            if !selected.iter().any(|&vertex| in_use(vertex)) {
                let reason = "no triangle uses any of its vertices".into();
                return Err(Error::EmptyPin { pin: number, reason });
            }
            let sway = pin.sway.unwrap_or_default();
            track.check_sway(number, sway)?;
            let motion = pin.motion.as_ref().map(|_| track.motions.len());
            if let Some(motion) = &pin.motion {
                track.check_motion(number, motion, pins.len())?;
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
                        amplitude: sway.amplitude.into(),
                        angular_frequency: sway.angular_frequency.into(),
                        phase: f64::from(sway.phase_step) * place as f64,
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

    /// How far each pin's sway and motion put it from where it would be.
    fn offsets(&self, seconds: f64) -> impl Iterator<Item = Vec3> {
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

    /// Puts the next tick, or the frame that is drawn, exactly on these targets.
    pub fn lead(&mut self, targets: &[Vec3]) {
        self.held.iter_mut().zip(targets).for_each(|(held, &target)| held.targets = [target; 2]);
    }

    /// Sets the last two ticks, from those of all the cloth's vertices.
    pub fn put(&mut self, ticks: &[Vec<Vec3>; 2]) {
        for (held, &vertex) in self.held.iter_mut().zip(&self.vertices) {
            held.ticks = ticks.each_ref().map(|positions| positions[vertex as usize]);
            held.targets = [held.ticks[1]; 2];
        }
    }

    pub fn carry(&mut self, transform: DAffine3) {
        let points =
            self.held.iter_mut().flat_map(|held| held.targets.iter_mut().chain(&mut held.ticks));
        points.for_each(|at| *at = transform.transform_point3(at.as_dvec3()).as_vec3());
    }

    pub fn walk(&mut self, tape: &mut Tape) {
        for held in &mut self.held {
            tape.floats(&mut held.targets);
            tape.floats(&mut held.ticks);
        }
    }

    pub fn rewind(&mut self) {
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

    pub fn aim(&mut self, targets: &[[f32; 3]]) -> Result<()> {
        error::one_each("targets", targets.len(), self.held.len(), "pinned vertex")?;
        error::points("target", targets, "m")?;
        let [min, max] = bounds(targets.iter().copied().map(Vec3::from));
        let (apart, limit) = (min.distance(max), 4.0 * self.size);
        let expected = format!("at most {limit} m, four times the cloth's size");
        error::require(apart <= limit, "the distance between the pins", apart, &expected)?;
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

    /// Where the pins are drawn: on the program's targets.
    pub fn shown(&self, seconds: f64) -> impl Iterator<Item = Vec3> {
        self.held.iter().zip(self.offsets(seconds)).map(|(held, offset)| held.targets[1] + offset)
    }

    /// The affine field that best carries the blended pins onto the program's targets, as the rows
    /// of a matrix for points measured from a centre. `None` if they are there already.
    pub fn anchor(&self, blend: f32) -> Option<(Vec3, [[f32; 4]; 3])> {
        if self.held.iter().all(|held| held.lead(blend) == Vec3::ZERO) {
            return None;
        }
        let pairs = || {
            let pair = move |held: &Held| (between(held.ticks, blend), held.lead(blend));
            self.held.iter().map(pair).map(|(at, lead)| (at.as_dvec3(), lead.as_dvec3()))
        };
        let count = self.held.len() as f64;
        let centre = pairs().map(|pair| pair.0).sum::<DVec3>() / count;
        let mean = pairs().map(|pair| pair.1).sum::<DVec3>() / count;
        // Pins on a line or a plane say nothing about the other directions, so those do not move.
        let mut spread = DMat3::IDENTITY * (count * (0.01 * f64::from(self.size)).powi(2));
        let mut response = DMat3::ZERO;
        for (at, lead) in pairs() {
            spread += outer(at - centre, at - centre);
            response += outer(lead - mean, at - centre);
        }
        let linear = response * spread.inverse();
        let row = |axis| linear.row(axis).extend(mean[axis]).as_vec4().to_array();
        Some((centre.as_vec3(), [0, 1, 2].map(row)))
    }
}
