//! A character in a world: its joints at each tick, and as they are drawn.

use super::joints::{Parts, affine};
use super::playback::Playback;
use super::rig::{Rig, Stance};
use super::skin::check_matrix;
use super::{Posture, morph};
use crate::error::{self, Result};
use crate::pins::FASTEST;
use crate::pose::Place;
use crate::snapshot::Tape;
use glam::DAffine3;
use std::sync::OnceLock;

/// In body sizes a second: a trunk that a change of clip would move faster jumps instead.
const FASTEST_FADE: f64 = 2.0;
/// In body sizes a second: how fast it moves from rest into its first pose.
const DRESSING_PACE: f64 = 0.7;

enum Driver {
    Clip(Box<Playback>),
    /// The program's joints in the last frame, and in this one.
    Program([Vec<DAffine3>; 2]),
}

/// The way from the rest pose into the first one.
pub(crate) struct Dressing {
    stances: [Stance; 2],
    pub seconds: f64,
}

/// But for what is shown, its joints are in the character's own frame, in m.
pub(crate) struct Actor {
    pub rig: Rig,
    driver: Driver,
    /// The program's weights of the morph targets, in the last frame and in this one.
    morphs: Option<[Vec<f32>; 2]>,
    /// At the start of the last tick, and at its end.
    pub ticks: [Posture; 2],
    /// Of a change of clip, for the next tick.
    jump: Option<Place>,
    /// Until its first frame, a new pose is simply where it starts.
    pub is_new: bool,
    /// In the world.
    pub shown: Posture,
    shown_vertices: OnceLock<Vec<[f32; 3]>>,
}

impl Actor {
    /// It does nothing until it is started.
    pub fn new(rig: Rig) -> Self {
        Self {
            rig,
            driver: Driver::Program(Default::default()),
            ticks: Default::default(),
            jump: None,
            is_new: true,
            morphs: None,
            shown: Posture::default(),
            shown_vertices: OnceLock::new(),
        }
    }

    /// Starts its own clip at a simulated time, in s.
    pub fn start(&mut self, seconds: f64) {
        let character = &self.rig.character;
        let begins = seconds + f64::from(character.delay);
        let mut playback = Playback::new(&self.rig, character.clip, character.looping, begins);
        let first = (begins > seconds).then(|| playback.stance(&self.rig, begins));
        if let Some(Dressing { stances: [rest, _], seconds }) =
            first.and_then(|it| self.way_into(it))
        {
            playback.fade_from(rest, seconds);
        }
        (self.driver, self.jump, self.is_new) = (Driver::Clip(playback.into()), None, true);
        self.morphs = None;
        self.stand(self.driven(seconds, 0.0));
    }

    pub fn walk(&mut self, tape: &mut Tape) {
        self.ticks.iter_mut().for_each(|posture| tape.doubles(&mut posture.joints));
        tape.optional(&mut self.jump, || Place::ORIGIN, Place::walk);
        self.is_new = tape.flag(self.is_new);
        let was_posed = self.target().is_some();
        match tape.flag(was_posed) {
            true if !was_posed => {
                self.driver = Driver::Program(self.ticks.clone().map(|it| it.joints))
            }
            false if was_posed => {
                self.driver = Driver::Clip(Playback::new(&self.rig, None, false, 0.0).into())
            }
            _ => {}
        }
        match &mut self.driver {
            Driver::Clip(playback) => playback.walk(&self.rig, tape),
            Driver::Program(targets) => targets.iter_mut().for_each(|joints| tape.doubles(joints)),
        }
    }

    /// After `walk`.
    pub fn walk_morphs(&mut self, tape: &mut Tape) {
        self.ticks.iter_mut().for_each(|posture| tape.floats(&mut posture.morphs));
        let blank = || self.ticks.clone().map(|posture| posture.morphs);
        tape.optional(&mut self.morphs, blank, |both, tape| {
            both.iter_mut().for_each(|it| tape.floats(it))
        });
        if let Driver::Clip(playback) = &mut self.driver {
            playback.walk_morphs(tape);
        }
    }

    pub fn stand(&mut self, posture: Posture) {
        self.ticks = [posture.clone(), posture];
    }

    pub fn play(&mut self, clip: Option<usize>, looping: bool, fade: f32, now: f64) -> Result<()> {
        self.rig.character.check_clip(clip)?;
        error::not_negative("the fade", fade, "s")?;
        let mut playback = Playback::new(&self.rig, clip, looping, now);
        let start = playback.stance(&self.rig, now);
        if self.is_new {
            self.stand(self.rig.posture(&start));
        } else {
            let mut from = self.rig.stance_of(&self.ticks[1]);
            let way = from.trunk.position.distance(start.trunk.position);
            let jumps = way > FASTEST_FADE * self.rig.size * f64::from(fade);
            self.jump = jumps.then(|| from.trunk.way_to(start.trunk));
            if jumps {
                from = from.with_trunk(start.trunk);
            }
            playback.fade_from(from, fade.into());
        }
        (self.driver, self.morphs) = (Driver::Clip(playback.into()), None);
        Ok(())
    }

    pub fn aim(&mut self, matrices: &[[[f32; 4]; 4]]) -> Result<()> {
        error::one_each("matrices", matrices.len(), self.ticks[1].len(), "joint")?;
        for (joint, matrix) in matrices.iter().enumerate() {
            check_matrix(format_args!("the matrix of joint {joint}"), matrix)?;
        }
        let joints: Vec<_> = matrices.iter().map(|it| self.rig.scale() * affine(it)).collect();
        if self.is_new {
            self.stand(Posture { joints: joints.clone(), morphs: self.ticks[1].morphs.clone() });
        }
        match &mut self.driver {
            Driver::Program(targets) if !self.is_new => targets[1] = joints,
            driver => *driver = Driver::Program([self.ticks[1].joints.clone(), joints]),
        }
        self.jump = None;
        Ok(())
    }

    pub fn morph(&mut self, weights: &[f32]) -> Result<()> {
        error::one_each("weights", weights.len(), self.rig.offsets.targets, "morph target")?;
        morph::check_weights("the weight of a morph target", weights)?;
        if self.is_new {
            self.ticks.iter_mut().for_each(|posture| posture.morphs = weights.into());
            self.morphs = None;
        }
        let last =
            self.morphs.take().map_or_else(|| self.ticks[1].morphs.clone(), |[last, _]| last);
        self.morphs = Some([last, weights.into()]);
        Ok(())
    }

    /// At a time, in s, that is `share` of the way from the last frame to this one.
    fn driven(&self, seconds: f64, share: f32) -> Posture {
        let between = |(from, to): (&DAffine3, &DAffine3)| match share {
            ..=0.0 => *from,
            _ if share >= 1.0 || from == to => *to,
            _ => Parts::of_matrix(*from).toward(&Parts::of_matrix(*to), share.into()).matrix(),
        };
        let mut posture = match &self.driver {
            Driver::Clip(playback) => self.rig.posture(&playback.stance(&self.rig, seconds)),
            Driver::Program([last, this]) => Posture {
                joints: last.iter().zip(this).map(between).collect(),
                morphs: self.ticks[1].morphs.clone(),
            },
        };
        if let Some([last, this]) = &self.morphs {
            posture.morphs = morph::between(last, this, share.clamp(0.0, 1.0));
        }
        posture
    }

    /// Moves on by a tick, as a collider does. Returns the jump of the whole body, if it makes one.
    pub fn tick(&mut self, times @ [from, to]: [f64; 2], share: f32) -> Option<Place> {
        let looped = match &mut self.driver {
            Driver::Clip(playback) => playback.pass(&self.rig, times),
            Driver::Program(_) => None,
        };
        let mut jump = self.jump.take().into_iter().chain(looped).reduce(|a, b| b.after(a));
        let mut next = self.driven(to, share);
        let was = self.rig.trunk_of(&self.ticks[1]);
        let start = jump.map_or(was, |jump| jump.after(was));
        if start.position.distance(self.rig.trunk_of(&next).position)
            > f64::from(FASTEST) * (to - from)
        {
            self.end_frame();
            next = self.driven(to, 1.0);
            jump = Some(was.way_to(self.rig.trunk_of(&next)));
        }
        self.move_to(next);
        if let Some(jump) = jump {
            self.ticks[0] = self.ticks[0].moved(jump);
        }
        jump
    }

    pub fn move_to(&mut self, posture: Posture) {
        self.ticks.swap(0, 1);
        self.ticks[1] = posture;
    }

    pub fn end_frame(&mut self) {
        self.is_new = false;
        self.morphs.iter_mut().for_each(|[last, this]| last.clone_from(this));
        if let Driver::Program([last, this]) = &mut self.driver {
            last.clone_from(this);
        }
    }

    /// At time 0.
    pub fn first_pose(&self) -> Posture {
        self.driven(0.0, 0.0)
    }

    /// `None` if it starts as good as at rest, wherever that is.
    pub fn dressing(&self) -> Option<Dressing> {
        self.way_into(self.rig.stance_of(&self.first_pose()))
    }

    fn way_into(&self, first: Stance) -> Option<Dressing> {
        let rest = self.rig.stance(None, 0.0).with_trunk(first.trunk);
        let difference = self.rig.difference([&rest, &first]);
        let seconds = difference.min(1.0) / DRESSING_PACE;
        (difference > 1e-4).then_some(Dressing { stances: [rest, first], seconds })
    }

    /// After dressing for this long, in s.
    pub fn dressed(&self, dressing: &Dressing, seconds: f64) -> Posture {
        let [rest, first] = &dressing.stances;
        match seconds / dressing.seconds {
            1.0.. => self.first_pose(),
            share => self.rig.posture(&rest.toward(first.clone(), share)),
        }
    }

    /// The place of the clip that it plays.
    pub fn clip(&self) -> Option<usize> {
        match &self.driver {
            Driver::Clip(playback) => playback.clip,
            Driver::Program(_) => None,
        }
    }

    /// Where the program wants its joints in this frame, if it poses them.
    pub fn target(&self) -> Option<&[DAffine3]> {
        match &self.driver {
            Driver::Clip(_) => None,
            Driver::Program([_, this]) => Some(this),
        }
    }

    /// As it is drawn in a frame in which the newest tick has this share: on any targets of the program.
    pub fn anchored(&self, blend: f32) -> Posture {
        let Posture { joints, morphs } = Posture::blended(&self.ticks, blend);
        Posture {
            joints: self.target().map_or(joints, Vec::from),
            morphs: self.morphs.as_ref().map_or(morphs, |[_, this]| this.clone()),
        }
    }

    /// Returns whether that is a change.
    pub fn show(&mut self, posture: Posture) -> bool {
        let changes = posture != self.shown;
        if changes {
            (self.shown, self.shown_vertices) = (posture, OnceLock::new());
        }
        changes
    }

    /// Skinned on the host, and so only when they are asked for.
    pub fn shown_vertices(&self) -> &[[f32; 3]] {
        self.shown_vertices.get_or_init(|| self.rig.body(&self.shown))
    }
}
