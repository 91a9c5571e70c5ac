//! Keeps moving points outside the obstacles, and searches those as seldom as it can.

use glam::Vec3;
use taffeta::Obstacles;
use taffeta::interop::map_in_parallel;

pub struct Body<'a> {
    obstacles: &'a Obstacles,
    /// Cloth that starts mostly inside was put there.
    is_room: bool,
    /// A point that has gone less far than this is not looked at again, in m.
    tolerance: f32,
}

/// The plane that touches the obstacles where they were last found nearest to a point.
#[derive(Clone, Copy, Default)]
pub struct Tangent {
    seen_from: Vec3,
    /// Negative inside.
    height: f32,
    outward: Vec3,
}

impl<'a> Body<'a> {
    pub fn new(obstacles: &'a Obstacles, cloth: &[Vec3], tolerance: f32) -> Self {
        let each = map_in_parallel(cloth.iter(), 1, |&at| obstacles.encloses(at.into()));
        let inside = each.into_iter().filter(|&is_inside| is_inside).count();
        Self { obstacles, is_room: 2 * inside > cloth.len(), tolerance }
    }

    pub fn tangent(&self, at: Vec3) -> Tangent {
        self.tangent_on_side(at, !self.is_room && self.obstacles.encloses(at.into()))
    }

    /// The move that puts a point this far over the obstacles.
    pub fn way_out(&self, tangent: &mut Tangent, at: Vec3, clearance: f32) -> Vec3 {
        let (gone, free) = (at.distance(tangent.seen_from), tangent.height.abs());
        if gone >= self.tolerance.max(0.5 * free) {
            *tangent = if gone < free {
                self.tangent_on_side(at, tangent.height < 0.0)
            } else {
                self.tangent(at)
            };
        }
        let height = tangent.height + (at - tangent.seen_from).dot(tangent.outward);
        tangent.outward * (clearance - height).max(0.0)
    }

    fn tangent_on_side(&self, at: Vec3, is_inside: bool) -> Tangent {
        let Some(foot) = self.obstacles.nearest(at.into()).map(Vec3::from) else {
            return Tangent { height: f32::INFINITY, ..Tangent::default() };
        };
        let side = if is_inside { -1.0 } else { 1.0 };
        Tangent {
            seen_from: at,
            height: side * at.distance(foot),
            outward: side * (at - foot).normalize_or_zero(),
        }
    }
}
