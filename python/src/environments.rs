//! What is done to many environments in one call. The package has checked the shapes of the arrays.

use std::path::Path;

use taffeta::{Pose, World};

use crate::device;
use crate::error::{Error, Result};
use crate::session::{Session, open};

/// A world with an environment for each list of overrides.
pub fn load(source: &Path, each: &[Vec<String>], measures_forces: bool) -> Result<Session> {
    // First, since reading a scene may start threads that a fork would lose.
    device::gpu()?;
    let Some(first) = each.first() else { return Err(Error::value("there is no environment")) };
    let mut scene = open(source, first, measures_forces)?;
    let mut session = Session::new(scene.settings.clone())?;
    for (place, overrides) in each.iter().enumerate() {
        if place > 0 && *overrides != each[place - 1] {
            scene = open(source, overrides, measures_forces)?;
        }
        if scene.settings != *session.world().settings() {
            return Err(Error::value(format!(
                "environment {place} has other settings than the first, but gravity, air, wind, \
                 tick_rate and settle are those of the whole world"
            )));
        }
        session.add_environment();
        session.add_scene(&scene)?;
    }
    Ok(session)
}

/// `numbers` has a position for each of these colliders, each perhaps with a rotation.
pub fn move_colliders(session: &mut Session, places: &[u32], numbers: &[f32]) -> Result<()> {
    let width = numbers.len() / places.len().max(1);
    for (&place, own) in places.iter().zip(numbers.chunks(width.max(1))) {
        let change = |mut pose: Pose| {
            pose.position
                .iter_mut()
                .chain(&mut pose.rotation)
                .zip(own)
                .for_each(|(it, new)| *it = *new);
            pose
        };
        session.place_collider(place as usize, change, World::move_collider)?;
        session.has_moves = true;
    }
    Ok(())
}

/// `points` is empty, or has all vertices of those environments. If any is refused, none is reset.
pub fn reset(session: &mut Session, environments: &[u32], mut points: &[[f32; 3]]) -> Result<()> {
    let mut placed = Vec::new();
    let given = if points.is_empty() { &[] } else { environments };
    for &environment in given {
        let [cloths, _] = session.things_of(environment as usize)?;
        for place in cloths {
            let id = session.cloth(place)?;
            let own;
            (own, points) =
                points.split_at(session.world().cloth_info(id)?.start.len().min(points.len()));
            session.world().check_positions(id, own)?;
            placed.push((id, own));
        }
    }
    environments.iter().try_for_each(|&it| session.reset_environment(it as usize))?;
    session.has_moves &= environments.len() < session.counts()[3];
    Ok(placed.into_iter().try_for_each(|(id, own)| session.world_mut().reset_cloth_to(id, own))?)
}

/// `targets` has those of every cloth's pins.
pub fn move_pins(session: &mut Session, mut targets: &[[f32; 3]]) -> Result<()> {
    for place in 0..session.counts()[0] {
        let id = session.cloth(place)?;
        let own;
        (own, targets) =
            targets.split_at(session.world().cloth_info(id)?.pinned.len().min(targets.len()));
        if !own.is_empty() {
            session.world_mut().move_pins(id, own)?;
            session.has_moves = true;
        }
    }
    Ok(())
}
