//! Telling the fabric what loads it.

use super::constraints::ways_of;
use super::{ClothId, Garment, World};
use crate::Settings;
use crate::characters::Markers;
use crate::colliders::ColliderTrack;
use crate::fabric::Surroundings;
use crate::mesh::bounds;
use crate::surface::Member;
use glam::{DAffine3, Vec3};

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
    pub(super) fn bear_loads(&mut self, frames: &[(ClothId, [DAffine3; 2])]) {
        let (around, seconds) = (self.surroundings(), self.settings.tick_seconds());
        let now = self.time();
        let Self { surface, fabric, garments, colliders, .. } = self;
        let velocities = |(cloth, member): (ClothId, &Member)| {
            let [mut pins, skin] = match garments.get(&cloth) {
                Some(Garment { wearer, worn, .. }) => {
                    let [from, to] = &colliders[wearer].swept_joints();
                    let ways = |own: &Markers| bounds(own.between([from, to]).map(|[a, b]| b - a));
                    let [[low, high], skin] = worn.markers.each_ref().map(ways);
                    let [least, most] = member.pins.offset_moves(now, seconds);
                    [[low + least, high + most], skin]
                }
                None => [bounds(member.pins.moves(now, seconds)), [Vec3::ZERO; 2]],
            };
            if let Some(held) = ways_of(frames, cloth) {
                pins = bounds(
                    held.into_iter()
                        .chain(pins.into_iter().filter(|_| !member.pins.vertices.is_empty())),
                );
            }
            [pins, skin].map(|both| both.map(|moved| moved / seconds))
        };
        let of_fabric = surface.members().filter(|it| fabric.description(it.0).is_some());
        let velocities = Vec::from_iter(of_fabric.map(velocities));
        if fabric.bear_loads(&around, (now, seconds), &velocities) {
            self.replan();
        }
    }

    /// After loads or constraints changed.
    pub(super) fn replan(&mut self) {
        let slices = self.fabric.slicing().slices;
        self.schedule();
        if slices != self.fabric.slicing().slices {
            self.fit_to_slices();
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
