//! Telling the fabric what loads it.

use super::{ClothId, Garment, World};
use crate::Settings;
use crate::characters::Markers;
use crate::colliders::{ColliderTrack, Ignored};
use crate::fabric::{Demands, Surroundings};
use crate::maps::SortedMap;
use crate::mesh::bounds;
use glam::{DAffine3, Vec3};

impl World {
    /// Those of any cloth, as they are now.
    pub(super) fn surroundings(&self) -> impl Fn(ClothId) -> Surroundings {
        self.surroundings_with(&self.settings, ColliderTrack::has_left_its_place)
    }

    /// Those of each piece of fabric that can be foreseen for as long as a layout lasts: on Earth, in calm air.
    pub(super) fn lasting_surroundings(&self) -> Vec<Surroundings> {
        let will_move = |track: &ColliderTrack| {
            track.description.motion.as_ref().is_some_and(|motion| motion.furthest() > 0.0)
        };
        self.fabric.cloths().map(self.surroundings_with(&Settings::default(), will_move)).collect()
    }

    /// What a cloth can never meet is no load on it.
    fn surroundings_with<'a>(
        &'a self,
        settings: &Settings,
        may_carry: fn(&ColliderTrack) -> bool,
    ) -> impl Fn(ClothId) -> Surroundings + use<'a> {
        let bare = Surroundings::new(settings);
        let gravity = Vec3::from(settings.gravity).length();
        let sets = self.particles.values().filter(|set| set.description.is_colliding());
        let with_particles = sets.fold(bare, |around, set| {
            let speed = set.top_speed(settings.gravity.into());
            around.with_particles(set.description.count(), set.description.mass, speed)
        });
        move |cloth| {
            let own = if self.environments.number_of(cloth.0) == 0 { with_particles } else { bare };
            let beside = self.colliders_among(self.environments.around(cloth.0));
            let met = beside
                .filter(|track| !matches!(track.ignored_by.get(&cloth), Some(Ignored::Whole)));
            met.fold(own, |around, track| match track.description.mass {
                Some(mass) => {
                    let ([speed, height], top) =
                        (track.launch, self.surface.member(cloth).map_or(0.0, |it| it.top));
                    around.with_particles(
                        1,
                        mass,
                        speed.hypot((2.0 * gravity * (height - top).max(0.0)).sqrt()),
                    )
                }
                None if may_carry(track) => around.with_carrier(track.radius),
                None => around,
            })
        }
    }

    /// For the tick that pins and colliders have just taken. `frames` are those of attachments, each with
    /// its cloth's row.
    pub(super) fn bear_loads(&mut self, frames: &[(u32, [DAffine3; 2])]) {
        let mut held = vec![Vec::new(); self.surface.members().len()];
        for (row, [from, to]) in frames {
            held[*row as usize].push((to.translation - from.translation).as_vec3());
        }
        let (around, now, seconds) =
            (self.surroundings(), self.time(), self.settings.tick_seconds());
        let demands = |cloth| {
            let pins = &self.surface.member(cloth).ok()?.pins;
            let [mut ways, skin] = match self.garments.get(&cloth) {
                Some(Garment { wearer, worn, inertia, .. }) => {
                    let wearer = &self.colliders[wearer];
                    let ([from, to], unfelt) =
                        (&wearer.swept_joints(), inertia.stride(wearer, seconds));
                    let way = |[a, b]: [Vec3; 2]| b - a - unfelt.unfelt_at(a);
                    let ways = |own: &Markers| bounds(own.between([from, to]).map(way));
                    let [[low, high], skin] = worn.markers.each_ref().map(ways);
                    let [least, most] = pins.offset_moves(now, seconds);
                    [[low + least, high + most], skin]
                }
                None => [bounds(pins.moves(now, seconds)), [Vec3::ZERO; 2]],
            };
            if let held @ [_, ..] = &held[self.surface.row(cloth) as usize][..] {
                let lasting = ways.into_iter().filter(|_| !pins.vertices.is_empty());
                ways = bounds(held.iter().copied().chain(lasting));
            }
            let velocities = [ways, skin].map(|both| both.map(|moved| moved / seconds));
            Some(Demands { around: around(cloth), velocities, ends_at: now - pins.began })
        };
        let demands = Vec::from_iter(self.fabric.cloths().filter_map(demands));
        drop(around);
        if self.fabric.bear_loads(&demands, seconds) {
            self.schedule();
        }
    }

    /// Plans the ticks for the fabric's present loads and constraints.
    pub(super) fn schedule(&mut self) {
        let Self { gpu, surface, fabric, contact, .. } = self;
        let needs = fabric.schedule(gpu, surface);
        let (slicing, counts) = (fabric.slicing(), fabric.counts());
        contact.iter_mut().for_each(|contact| contact.set_steps(gpu, slicing, &needs, counts[0]));
        self.colliding_particles.iter_mut().for_each(|it| it.set_steps(slicing, counts));
        self.springs.values_mut().for_each(|solver| solver.set_steps(slicing, counts));
    }
}
