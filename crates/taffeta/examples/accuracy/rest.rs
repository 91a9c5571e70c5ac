//! Runs cloths in a vacuum, and until they come to rest.

use glam::{DVec3, Vec3};
use taffeta::{Cloth, ClothId, Gpu, Settings, Warning, World};

use crate::Result;
use crate::meshes::widen;

const TICKS_BETWEEN_LOOKS: u32 = 3;
/// How long pins take to reach their places, in s.
const CARRYING_TIME: f64 = 1.0;
/// A cloth is at rest once it has been still for this many of its time constants.
const STILL_FOR: f64 = 3.0;
/// One that still moves after this many is given up.
const PATIENCE: f64 = 60.0;

pub struct Trial {
    pub cloth: Cloth,
    /// About the angular frequency of its slowest motion, in rad/s. That is damped critically, which
    /// brings it to rest soonest and does not change where.
    pub frequency: f64,
    /// It is still while no vertex moves this far, in m.
    pub stillness: f64,
    /// Its pins are carried to this multiple of their x.
    pub gather: Option<f32>,
}

pub struct Outcome {
    pub positions: Vec<DVec3>,
    pub at_rest: bool,
}

struct Running {
    id: ClothId,
    trial: Trial,
    /// Where it has stayed since when.
    anchor: Vec<DVec3>,
    since: f64,
    outcome: Option<Outcome>,
}

impl Running {
    fn carry_pins(&self, world: &mut World) -> Result<()> {
        let Some(gather) = self.trial.gather else { return Ok(()) };
        let done = (world.time() / CARRYING_TIME).min(1.0) as f32;
        let scale = Vec3::ONE.with_x(1.0 + (gather - 1.0) * done * done * (3.0 - 2.0 * done));
        let info = world.cloth_info(self.id)?;
        let target = |&vertex: &u32| (Vec3::from(info.start[vertex as usize]) * scale).into();
        let targets: Vec<[f32; 3]> = info.pinned.iter().map(target).collect();
        Ok(world.move_pins(self.id, &targets)?)
    }

    fn look(&mut self, positions: Vec<DVec3>, time: f64) {
        let Trial { frequency, stillness, .. } = self.trial;
        if !positions.iter().zip(&self.anchor).all(|(now, was)| now.distance(*was) < stillness) {
            (self.anchor, self.since) = (positions.clone(), time);
        }
        let at_rest = (time - self.since) * frequency >= STILL_FOR;
        if at_rest || time * frequency >= PATIENCE {
            self.outcome = Some(Outcome { positions, at_rest });
        }
    }
}

pub fn vacuum(gpu: &Gpu) -> Result<World> {
    let mut settings = Settings::default();
    settings.air_density = 0.0;
    Ok(World::new(gpu, settings)?)
}

/// Runs ticks. A cloth that was rolled back would look calm, so that is an error.
pub fn step(world: &mut World, ticks: u32) -> Result<taffeta::Frame> {
    world.step(ticks)?;
    let frame = world.read()?.wait()?;
    let rollback = |warning: &Warning| matches!(warning, Warning::RolledBack { .. });
    match world.take_warnings().into_iter().find(rollback) {
        Some(warning) => Err(warning.to_string().into()),
        None => Ok(frame),
    }
}

/// The trials share one world, and so their dispatches. They lie in one place, without contact.
pub fn settle(gpu: &Gpu, trials: impl IntoIterator<Item = Trial>) -> Result<Vec<Outcome>> {
    let without_contact = |mut trial: Trial| {
        trial.cloth.self_collision = false;
        trial
    };
    settle_in(vacuum(gpu)?, trials.into_iter().map(without_contact))
}

/// Each trial leaves the world when it is at rest.
pub fn settle_in(
    mut world: World,
    trials: impl IntoIterator<Item = Trial>,
) -> Result<Vec<Outcome>> {
    let mut all = Vec::new();
    for mut trial in trials {
        trial.cloth.damping = 2.0 * trial.frequency as f32;
        let (id, anchor) = (world.add_cloth(&trial.cloth)?, widen(&trial.cloth.mesh.positions));
        all.push(Running { id, trial, anchor, since: 0.0, outcome: None });
    }
    while world.cloths().next().is_some() {
        let mut running: Vec<_> = all.iter_mut().filter(|one| one.outcome.is_none()).collect();
        running.iter().try_for_each(|one| one.carry_pins(&mut world))?;
        let frame = step(&mut world, TICKS_BETWEEN_LOOKS)?;
        for one in &mut running {
            one.look(widen(frame.positions(one.id)?), frame.time());
            if one.outcome.is_some() {
                world.remove_cloth(one.id)?;
            }
        }
    }
    Ok(all.into_iter().filter_map(|one| one.outcome).collect())
}
