//! A world of 2D particles alone is a flat picture: its walls, stretched to the look's shape.
//!
//! The picture is a plane in front of the usual camera, so it can be panned and zoomed too.

use glam::Vec2;
use taffeta::{Dimensions, World};

use crate::{Camera, Look};

pub(crate) struct FlatPicture {
    /// The corners of the rectangle around every set's walls, before stretching.
    pub min: Vec2,
    pub max: Vec2,
    /// Scales x to give the picture its shape.
    pub stretch: f32,
}

impl FlatPicture {
    /// `None` for a world that is empty or has anything 3D in it.
    pub fn of(world: &World, look: &Look) -> Option<Self> {
        if world.cloths().next().is_some() {
            return None;
        }
        let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for id in world.particle_sets() {
            let set = world.particles_info(id).ok()?;
            if set.dimensions != Dimensions::Two {
                return None;
            }
            min = min.min(Vec2::from_slice(&set.walls[0]));
            max = max.max(Vec2::from_slice(&set.walls[1]));
        }
        let size = max - min;
        let stretch = look.aspect.map_or(1.0, |aspect| aspect * size.y / size.x);
        (size.min_element() > 0.0).then_some(Self { min, max, stretch })
    }

    /// The camera that makes the picture as large as fits.
    pub fn camera(&self, aspect: f32) -> Camera {
        let scale = Vec2::new(self.stretch, 1.0);
        let half = (self.max - self.min) * scale / 2.0;
        let camera = Camera::default();
        Camera {
            target: (self.min.midpoint(self.max) * scale).extend(0.0).into(),
            distance: half.y.max(half.x / aspect) / camera.slope(),
            ..camera
        }
    }
}
