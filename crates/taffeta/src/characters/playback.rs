//! A clip that plays on simulated time.
//!
//! A clip need not end where it starts. Where it loops, the trunk jumps back at once and takes the
//! worn cloth along, and the limbs then fade from their last pose into the clip.

use super::rig::{Rig, Stance};
use crate::pose::Place;
use crate::snapshot::Tape;

/// As a share of the body's size: a trunk that is nearer than this to its start does not jump.
const LEAST_JUMP: f64 = 0.005;
/// In body sizes a second: how fast the limbs make up for the seam of a loop.
const SEAM_PACE: f64 = 1.0;
/// As a share of the body's size: a tick closes a narrower seam, so the clip plays exactly.
const LEAST_SEAM: f64 = 0.025;

#[derive(Clone)]
struct Fade {
    from: Stance,
    seconds: f64,
}

impl Fade {
    fn after(&self, seconds: f64, to: Stance) -> Stance {
        if seconds < self.seconds { self.from.toward(to, seconds / self.seconds) } else { to }
    }
}

#[derive(Clone)]
struct Loop {
    /// In the clip's seconds.
    duration: f64,
    jump: Option<Place>,
    seam: Fade,
}

impl Loop {
    fn new(rig: &Rig, clip: usize) -> Option<Self> {
        let duration = f64::from(rig.character.clips[clip].duration());
        let [start, end] = [0.0, duration].map(|seconds| rig.stance(Some(clip), seconds));
        let returned = end.clone().with_trunk(start.trunk);
        let jumps = rig.difference([&end, &returned]) > LEAST_JUMP;
        let jump = jumps.then(|| end.trunk.way_to(start.trunk));
        let from = if jumps { returned } else { end };
        let gap = Some(rig.difference([&from, &start])).filter(|&gap| gap > LEAST_SEAM);
        let seconds = gap.unwrap_or(0.0) / SEAM_PACE * f64::from(rig.character.speed);
        let seam = Fade { from, seconds: seconds.min(duration / 2.0) };
        (duration > 0.0).then_some(Self { duration, jump, seam })
    }
}

#[derive(Clone)]
pub(super) struct Playback {
    pub clip: Option<usize>,
    repeat: Option<Loop>,
    /// The simulated time at which it starts, in s.
    began: f64,
    /// From what played before.
    fade: Option<Fade>,
}

impl Playback {
    pub fn new(rig: &Rig, clip: Option<usize>, looping: bool, began: f64) -> Self {
        let repeat = clip.filter(|_| looping).and_then(|clip| Loop::new(rig, clip));
        Self { clip, repeat, began, fade: None }
    }

    pub fn walk(&mut self, rig: &Rig, tape: &mut Tape) {
        let clip = tape.choice(self.clip, rig.character.clips.len());
        let looping = tape.flag(self.repeat.is_some());
        *self = Self { fade: self.fade.take(), ..Self::new(rig, clip, looping, self.began) };
        tape.double(&mut self.began);
        let blank = || Fade { from: rig.stance(None, 0.0), seconds: 0.0 };
        tape.optional(&mut self.fade, blank, |fade, tape| {
            tape.double(&mut fade.seconds);
            fade.from.walk(tape);
        });
    }

    pub fn walk_morphs(&mut self, tape: &mut Tape) {
        self.fade.iter_mut().for_each(|fade| tape.floats(&mut fade.from.morphs));
    }

    pub fn fade_from(&mut self, from: Stance, seconds: f64) {
        self.fade = Some(Fade { from, seconds });
    }

    /// How often it has looped at a simulated time, and its own time then.
    fn lap(&self, rig: &Rig, seconds: f64) -> (f64, f64) {
        let played = (seconds - self.began).max(0.0) * f64::from(rig.character.speed);
        let Some(Loop { duration, .. }) = self.repeat else { return (0.0, played) };
        (played.div_euclid(duration), played.rem_euclid(duration))
    }

    pub fn stance(&self, rig: &Rig, seconds: f64) -> Stance {
        let (laps, phase) = self.lap(rig, seconds);
        let mut stance = rig.stance(self.clip, phase);
        if let Some(repeat) = self.repeat.as_ref().filter(|_| laps > 0.0) {
            stance = repeat.seam.after(phase, stance);
        }
        match &self.fade {
            Some(fade) => fade.after((seconds - self.began).max(0.0), stance),
            None => stance,
        }
    }

    /// Moves on between two times, and returns the trunk's jump if it loops with one.
    pub fn pass(&mut self, rig: &Rig, [from, to]: [f64; 2]) -> Option<Place> {
        let loops = self.lap(rig, from).0 < self.lap(rig, to).0;
        let jump = self.repeat.as_ref().filter(|_| loops)?.jump?;
        if let Some(fade) = &mut self.fade {
            fade.from.trunk = jump.after(fade.from.trunk);
        }
        Some(jump)
    }
}
