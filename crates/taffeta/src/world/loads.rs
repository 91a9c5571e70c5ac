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
        let Self { gpu, surface, fabric, garments, colliders, .. } = self;
        let velocities = |cloth: ClothId| {
            let pins = surface.member(cloth).into_iter().flat_map(|it| it.pins.moves(now, seconds));
            let skin = garments.get(&cloth).into_iter().flat_map(|garment| {
                let count = garment.worn.vertices.len();
                let samples = || (0..count as u32).step_by(count.div_ceil(SAMPLES));
                let joints = colliders[&garment.wearer].swept_joints();
                let [from, to] = joints.map(|joints| garment.worn.skinned(&joints, samples()));
                to.into_iter().zip(from).map(|(to, from)| to - from)
            });
            bounds(pins.chain(skin)).map(|moved| moved / seconds)
        };
        fabric.bear_loads(gpu, surface, &around, seconds, velocities);
    }
}
