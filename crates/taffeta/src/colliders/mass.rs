//! Solids with a mass, which fall, and which cloth pushes.

use super::{Collider, Shape};
use crate::error::{self, Result};
use crate::pose::Pose;
use glam::Vec3;

/// In kg: what the sums of impulses have range for.
const MASSES: [f32; 2] = [1e-3, 1e5];
/// In m/s, and in m.
pub(crate) const FASTEST_SOLID: f32 = 500.0;
const FURTHEST: f32 = 1e6;

/// Where a solid with a [`mass`](Collider::mass) is, and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SolidState {
    /// Of its middle.
    pub pose: Pose,
    /// In m/s.
    pub velocity: [f32; 3],
    /// In rad/s, about the world's axes.
    pub angular_velocity: [f32; 3],
}

impl SolidState {
    /// A state with these fields.
    pub fn new(pose: Pose, velocity: [f32; 3], angular_velocity: [f32; 3]) -> Self {
        Self { pose, velocity, angular_velocity }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.pose.validate()?;
        let values = [
            ("position", self.pose.position, FURTHEST, "m"),
            ("velocity", self.velocity, FASTEST_SOLID, "m/s"),
            ("angular_velocity", self.angular_velocity, 1e4, "rad/s"),
        ];
        values.into_iter().try_for_each(|(key, value, most, unit)| {
            let (name, expected) =
                (format!("the {key} of a solid with mass"), format!("within {most} ({unit})"));
            error::require(Vec3::from(value).length() <= most, &name, value, &expected)
        })
    }
}

impl Collider {
    pub(crate) fn first_state(&self) -> SolidState {
        SolidState::new(self.pose, self.velocity, self.angular_velocity)
    }

    pub(super) fn check_mass(&self) -> Result<()> {
        let Some(mass) = self.mass else {
            let moving =
                [self.velocity, self.angular_velocity].into_iter().find(|it| *it != [0.0; 3]);
            let expected = "zero, as it has no mass; a motion moves such a collider";
            return error::require(
                moving.is_none(),
                "the collider's velocity",
                moving.unwrap_or_default(),
                expected,
            );
        };
        let expected = format!("from {} to {} (kg)", MASSES[0], MASSES[1]);
        error::require((MASSES[0]..=MASSES[1]).contains(&mass), "mass", mass, &expected)?;
        let expected = "none, unless it is a sphere, a capsule, a cylinder or a box";
        error::require(self.shape.gyration().is_some(), "the collider's mass", mass, expected)?;
        let is_free = self.motion.is_none() && self.pressure_bound().is_none();
        let expected = "none, for one with a motion or a max_pressure";
        error::require(is_free, "the collider's mass", mass, expected)?;
        self.first_state().validate()
    }
}

impl Shape {
    /// Its moments of inertia about its own axes, for 1 kg that is spread evenly, in m².
    pub(crate) fn gyration(&self) -> Option<Vec3> {
        let round = |across: f32, along: f32| Vec3::new(across, along, across);
        let cylinder = |radius: f32, length: f32| {
            round(radius.powi(2) / 4.0 + length.powi(2) / 12.0, radius.powi(2) / 2.0)
        };
        match *self {
            Self::Sphere { radius } => Some(Vec3::splat(0.4 * radius.powi(2))),
            Self::Cylinder { radius, length } => Some(cylinder(radius, length)),
            Self::Capsule { radius, length } => {
                let ball = 0.4 * radius.powi(2);
                let caps = round(ball + length * (length / 4.0 + 3.0 * radius / 8.0), ball);
                Some(caps.lerp(cylinder(radius, length), length / (length + 4.0 * radius / 3.0)))
            }
            Self::Box { size } => {
                let squares = Vec3::from(size).powf(2.0);
                Some((squares.element_sum() - squares) / 12.0)
            }
            Self::Plane | Self::Mesh(_) | Self::Character(_) => None,
        }
    }

    /// How far a bounded solid reaches from its middle, in m.
    pub(crate) fn reach(&self) -> f32 {
        match *self {
            Self::Sphere { radius } => radius,
            Self::Capsule { radius, length } => radius + length / 2.0,
            Self::Cylinder { radius, length } => radius.hypot(length / 2.0),
            Self::Box { size } => Vec3::from(size).length() / 2.0,
            Self::Plane | Self::Mesh(_) | Self::Character(_) => f32::INFINITY,
        }
    }
}

#[test]
fn moments_of_inertia_are_those_of_points_that_fill_the_solid() {
    let mut random = fastrand::Rng::with_seed(2);
    let shapes = [
        Shape::Sphere { radius: 0.9 },
        Shape::Capsule { radius: 0.5, length: 1.0 },
        Shape::Cylinder { radius: 0.7, length: 1.8 },
        Shape::Box { size: [0.8, 1.4, 2.0] },
    ];
    for shape in shapes {
        let solid =
            super::Obstacles::new(&[Collider::new(shape.clone(), Pose::default())]).unwrap();
        let points = (0..100_000).map(|_| [(); 3].map(|()| 2.0 * random.f32() - 1.0));
        let inside = Vec::from_iter(points.filter(|&at| solid.encloses(at)).map(Vec3::from));
        let sum: Vec3 = inside.iter().map(|at| at.length_squared() - at * at).sum();
        let ratio = sum / inside.len() as f32 / shape.gyration().unwrap();
        assert!(ratio.abs_diff_eq(Vec3::ONE, 0.02), "{shape:?}: {ratio}");
    }
}
