//! Telling the fabric what loads it.

use super::{ClothId, World};
use crate::Settings;
use crate::colliders::ColliderTrack;
use crate::fabric::Surroundings;
use crate::mesh::bounds;
use crate::parallel::{CHARACTER_BATCH, map_in_parallel};
use crate::surface::Member;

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
        // Only garments are worth waking a thread for.
        let batch = CHARACTER_BATCH * surface.members().len().div_ceil(garments.len().max(1));
        let velocities = |(cloth, member): (ClothId, &Member)| {
            let pins = member.pins.moves(now, seconds);
            let skin = garments.get(&cloth).into_iter().flat_map(|garment| {
                let count = garment.worn.vertices.len();
                let samples = || (0..count as u32).step_by(count.div_ceil(SAMPLES));
                let joints = colliders[&garment.wearer].swept_joints();
                let [from, to] = joints.map(|joints| garment.worn.skinned(&joints, samples()));
                to.into_iter().zip(from).map(|(to, from)| to - from)
            });
            [bounds(pins), bounds(skin)].map(|both| both.map(|moved| moved / seconds))
        };
        let of_fabric = surface.members().filter(|it| fabric.description(it.0).is_some());
        let velocities = map_in_parallel(of_fabric, batch, velocities);
        if fabric.bear_loads(&around, seconds, &velocities) {
            let slices = self.fabric.slicing().slices;
            self.schedule();
            if slices != self.fabric.slicing().slices {
                self.fit_to_slices();
            }
        }
    }

    /// Plans the ticks for the fabric's present loads.
    pub(super) fn schedule(&mut self) {
        let Self { gpu, surface, fabric, contact, .. } = self;
        let needs = fabric.schedule(gpu, surface);
        contact.iter_mut().for_each(|contact| contact.set_steps(gpu, fabric.slicing(), &needs));
    }

    /// Springs and particles take every slice.
    pub(super) fn fit_to_slices(&mut self) {
        let Self { gpu, surface, settings, contact, .. } = self;
        let slices = self.fabric.slicing().slices;
        self.colliding_particles.iter_mut().for_each(|it| it.set_slices(gpu, settings, slices));
        for (&cloth, solver) in &mut self.springs {
            solver.bind(gpu, surface, contact.as_ref(), slices, cloth);
        }
    }
}
