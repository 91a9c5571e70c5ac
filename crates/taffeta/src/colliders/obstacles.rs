//! Colliders at one moment, for the host to measure against.

use super::{Collider, ColliderTrack, Shape};
use crate::Result;
use crate::mesh::{Mesh, Nearest, Topology, blend, bounds};
use crate::pose::Place;
use glam::{DVec3, Vec3};

/// What a garment is sewn around.
#[derive(Default)]
pub struct Obstacles(Vec<(Obstacle, Place)>);

/// In its own frame.
enum Obstacle {
    Solid(Shape),
    /// With the diagonal of its box.
    Surface(Box<Nearest<Topology>>, f32),
}

impl Obstacles {
    /// As they start.
    pub fn new(colliders: &[Collider]) -> Result<Self> {
        let tracks = colliders.iter().map(|collider| ColliderTrack::new(collider, 0.0));
        Ok(Self::shown(&tracks.collect::<Result<Vec<_>>>()?, 0.0))
    }

    /// As they are drawn at this time, in s.
    pub(crate) fn shown<'a>(
        tracks: impl IntoIterator<Item = &'a ColliderTrack>,
        seconds: f64,
    ) -> Self {
        let obstacle = |track: &ColliderTrack| {
            let shape = &track.description.shape;
            let obstacle = match shape.mesh() {
                Some(mesh) => {
                    Obstacle::of(&Mesh::new(track.shown_vertices().into(), mesh.triangles.clone()))?
                }
                None => Obstacle::Solid(shape.clone()),
            };
            Some((obstacle, Place::of(track.shown(seconds))))
        };
        Self(tracks.into_iter().filter_map(obstacle).collect())
    }

    pub(crate) fn of_mesh(mesh: &Mesh) -> Self {
        Self(Vec::from_iter(Obstacle::of(mesh).map(|obstacle| (obstacle, Place::ORIGIN))))
    }

    /// The nearest point of any one's surface.
    pub fn nearest(&self, point: [f32; 3]) -> Option<[f32; 3]> {
        let ways = self
            .seen_from(point)
            .map(|(obstacle, place, at)| place.rotation * (obstacle.nearest(at) - at));
        let way = ways.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        Some((Vec3::from(point) + way.as_vec3()).into())
    }

    /// Whether a point is inside any.
    pub fn encloses(&self, point: [f32; 3]) -> bool {
        self.seen_from(point).any(|(obstacle, _, at)| match obstacle {
            Obstacle::Solid(shape) => over_solid(shape, at).0 < 0.0,
            Obstacle::Surface(search, reach) => search.encloses(at.as_vec3(), *reach),
        })
    }

    /// Each, with the point in its frame.
    fn seen_from(&self, point: [f32; 3]) -> impl Iterator<Item = (&Obstacle, &Place, DVec3)> {
        let point = Vec3::from(point).as_dvec3();
        self.0.iter().map(move |(it, place)| {
            (it, place, place.rotation.inverse() * (point - place.position))
        })
    }
}

impl Obstacle {
    fn of(mesh: &Mesh) -> Option<Self> {
        let topology = Some(Topology::new(mesh)).filter(|it| !it.triangles.is_empty())?;
        let [low, high] = bounds(topology.nodes.iter().copied());
        Some(Self::Surface(Box::new(Nearest::new(topology)), low.distance(high)))
    }

    fn nearest(&self, at: DVec3) -> DVec3 {
        match self {
            Self::Solid(shape) => {
                let (height, outward) = over_solid(shape, at);
                at - height * outward
            }
            Self::Surface(search, _) => {
                let (triangle, weights) = search.find(at.as_vec3());
                blend(search.corners(triangle as u32), weights)
            }
        }
    }
}

/// A point's distance from a solid, which is negative inside, and the way in which that grows.
fn over_solid(shape: &Shape, at: DVec3) -> (f64, DVec3) {
    let around =
        |arm: DVec3, radius: f32| (arm.length() - f64::from(radius), arm.normalize_or(DVec3::X));
    let between = |axis: DVec3, width: f32| {
        (at.dot(axis).abs() - f64::from(width) / 2.0, axis * at.dot(axis).signum())
    };
    // Of the common part of solids whose ways out are at right angles.
    let common = |parts: &[(f64, DVec3)]| {
        let outside: DVec3 = parts.iter().map(|(height, outward)| height.max(0.0) * outward).sum();
        let highest = parts.iter().copied().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        outside.try_normalize().map_or(highest, |outward| (outside.length(), outward))
    };
    match *shape {
        Shape::Sphere { radius } => around(at, radius),
        Shape::Capsule { radius, length } => {
            let half = f64::from(length) / 2.0;
            around(at.with_y(at.y - at.y.clamp(-half, half)), radius)
        }
        Shape::Cylinder { radius, length } => {
            common(&[around(at.with_y(0.0), radius), between(DVec3::Y, length)])
        }
        Shape::Box { size } => {
            common(&[0, 1, 2].map(|axis| between(DVec3::AXES[axis], size[axis])))
        }
        Shape::Plane | Shape::Mesh(_) | Shape::Character(_) => (at.y, DVec3::Y),
    }
}

#[test]
fn the_nearest_point_of_any_solid_parts_inside_from_outside_and_nothing_nearer_does() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut point = || Vec3::from([(); 3].map(|()| 2.0 * random.f32() - 1.0));
    let (from, to) = ([-0.3, 0.1, 0.2], [0.4, 0.5, -0.1]);
    let solids = [
        Collider::plane(from, to),
        Collider::sphere(from, 0.7),
        Collider::capsule(from, to, 0.5),
        Collider::cylinder(from, to, 0.6),
        Collider::aligned_box([-0.8, -0.5, -0.3], [0.4, 0.5, 0.9]),
    ];
    for solid in solids {
        let obstacles = Obstacles::new(std::slice::from_ref(&solid)).unwrap();
        let is_inside = |at: Vec3| obstacles.encloses(at.into());
        let mut insides = 0;
        for _ in 0..300 {
            let (at, way) = (point(), point().normalize());
            let foot = Vec3::from(obstacles.nearest(at.into()).unwrap());
            assert_eq!(is_inside(at + way * 0.99 * at.distance(foot)), is_inside(at), "{solid:?}");
            let again = Vec3::from(obstacles.nearest(foot.into()).unwrap());
            assert!(again.distance(foot) < 1e-5, "{solid:?}");
            insides += u32::from(is_inside(at));
        }
        assert!((15..200).contains(&insides), "{insides} in {solid:?}");
    }
}
