//! Telling the fabric what loads it.

use super::{ClothId, World};
use crate::Settings;
use crate::colliders::ColliderTrack;
use crate::fabric::Surroundings;
use crate::mesh::bounds;

/// A garment's wearer is watched at about this many of its vertices.
const SAMPLES: usize = 32;

impl World {
    /// As they are now.
    pub(super) fn surroundings(&self) -> Surroundings {
        self.surroundings_with(&self.settings, ColliderTrack::has_left_its_place)
    }

    /// Those that can be foreseen for as long as a layout lasts: on Earth, in calm air.
    pub(super) fn lasting_surroundings(&self) -> Surroundings {
        let will_move = |track: &ColliderTrack| {
            track.description.motion.as_ref().is_some_and(|motion| motion.furthest() > 0.0)
        };
        self.surroundings_with(&Settings::default(), will_move)
    }

    fn surroundings_with(
        &self,
        settings: &Settings,
        may_carry: fn(&ColliderTrack) -> bool,
    ) -> Surroundings {
        let carriers = self.colliders.values().filter(|track| may_carry(track));
        let around =
            carriers.fold(Surroundings::new(settings), |it, track| it.with_carrier(track.radius));
        let sets = self.particles.values().filter(|set| set.description.is_colliding());
        sets.fold(around, |around, set| {
            let speed = set.top_speed(settings.gravity.into());
            around.with_particles(set.description.count(), set.description.mass, speed)
        })
    }

    /// For the tick that pins and colliders have just taken.
    pub(super) fn bear_loads(&mut self) {
        let (around, seconds) = (self.surroundings(), self.settings.tick_seconds());
        let now = self.time();
        let Self { surface, fabric, garments, colliders, .. } = self;
        let velocities = |cloth: ClothId| {
            let pins = surface.member(cloth).into_iter().flat_map(|it| it.pins.moves(now, seconds));
            let skin = garments.get(&cloth).into_iter().flat_map(|garment| {
                let count = garment.worn.vertices.len();
                let samples = || (0..count as u32).step_by(count.div_ceil(SAMPLES));
                let joints = colliders[&garment.wearer].swept_joints();
                let [from, to] = joints.map(|joints| garment.worn.skinned(&joints, samples()));
                to.into_iter().zip(from).map(|(to, from)| to - from)
            });
            [bounds(pins), bounds(skin)].map(|both| both.map(|moved| moved / seconds))
        };
        let has_changed = fabric.bear_loads(&around, seconds, velocities);
        let slices = match &self.contact {
            Some(contact) if self.census.presses_layers() => {
                contact.steps_for(self.fabric.steps_for_blows())
            }
            _ => self.fabric.slices(),
        };
        if slices != self.fabric.slices() {
            self.set_slices(slices);
        } else if has_changed {
            self.fabric.set_slices(&self.gpu, &self.surface, slices);
        }
    }

    /// Cuts ticks into another number of steps of contact.
    fn set_slices(&mut self, slices: u32) {
        let Self { gpu, surface, settings, contact, .. } = self;
        contact.iter_mut().for_each(|contact| contact.set_steps(gpu, settings, slices));
        self.planes.iter_mut().for_each(|planes| planes.set_slices(gpu, slices));
        self.colliding_particles.iter_mut().for_each(|it| it.set_slices(gpu, settings, slices));
        for (&cloth, solver) in &mut self.springs {
            solver.bind(gpu, surface, contact.as_ref(), cloth);
        }
        self.fabric.set_slices(gpu, surface, slices);
    }
}
