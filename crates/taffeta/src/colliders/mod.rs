//! Colliders: things that cloth and particles meet.

mod cache;
mod ignore;
mod mass;
mod obstacles;
mod pressure;
mod track;

pub use cache::VertexCache;
pub use ignore::Ignore;
pub(crate) use ignore::Ignored;
pub(crate) use mass::FASTEST_SOLID;
pub use mass::SolidState;
pub use obstacles::Obstacles;
pub(crate) use pressure::{UNBOUNDED, check_pressure, joint_pressures};
pub(crate) use track::ColliderTrack;

use crate::characters::Rig;
use crate::error::{self, Error, Result};
use crate::friction::{DEFAULT_FRICTION, check_friction};
use crate::mesh::{Topology, bounds};
use crate::{Character, Mesh, Motion, Pose};
use glam::Vec3;

/// In m/s: what a step of contact can still sweep.
const FASTEST_MOTION: f32 = 500.0;

/// The form of a [`Collider`], in its own frame. Lengths are in m.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// All that is below y = 0.
    Plane,
    /// Around the origin.
    Sphere {
        /// In m.
        radius: f32,
    },
    /// Along y, around the origin.
    Capsule {
        /// In m.
        radius: f32,
        /// Between the centres of its caps, in m.
        length: f32,
    },
    /// Along y, around the origin.
    Cylinder {
        /// In m.
        radius: f32,
        /// In m.
        length: f32,
    },
    /// Around the origin.
    Box {
        /// Its whole sides, in m.
        size: [f32; 3],
    },
    /// Triangles, open or closed. They have two sides and no inside: what starts on one side stays
    /// there.
    Mesh(Mesh),
    /// A mesh that joints move.
    Character(Box<Character>),
}

impl Shape {
    /// The triangles of a mesh or of a character's body.
    pub fn mesh(&self) -> Option<&Mesh> {
        match self {
            Self::Mesh(mesh) => Some(mesh),
            Self::Character(character) => Some(&character.mesh),
            _ => None,
        }
    }
}

/// An obstacle, to give to [`World::add_collider`](crate::World::add_collider).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// Its form.
    pub shape: Shape,
    /// Where it starts.
    pub pose: Pose,
    /// 0.4 by default. Two surfaces meet with the geometric mean of their values.
    pub friction: f32,
    /// Moves it from its pose, and turns it about its pose's position. None by default.
    pub motion: Option<Motion>,
    /// Deforms a mesh. None by default.
    pub cache: Option<VertexCache>,
    /// The most that it presses on fabric, in Pa. Past that it passes through. By default this is
    /// 1,000 for a character, whose arms press with a twentieth of it on cloth that they do not wear,
    /// and no limit for anything else. From 1e9 up there is none.
    pub max_pressure: Option<f32>,
    /// In kg, for a sphere, a capsule, a cylinder or a box. It then falls and spins, rests on solids
    /// without mass, and is pushed by cloth, ropes and particles. By default only the program moves it.
    pub mass: Option<f32>,
    /// That one with a mass starts with, in m/s.
    pub velocity: [f32; 3],
    /// Likewise, in rad/s about the world's axes.
    pub angular_velocity: [f32; 3],
}

impl Collider {
    /// A still collider.
    pub fn new(shape: Shape, pose: Pose) -> Self {
        Self {
            shape,
            pose,
            friction: DEFAULT_FRICTION,
            motion: None,
            cache: None,
            max_pressure: None,
            mass: None,
            velocity: [0.0; 3],
            angular_velocity: [0.0; 3],
        }
    }

    /// All that is behind a plane through a point, in m.
    pub fn plane(point: [f32; 3], normal: [f32; 3]) -> Self {
        Self::new(Shape::Plane, Pose::upright(point.into(), normal.into()))
    }

    /// In m.
    pub fn sphere(center: [f32; 3], radius: f32) -> Self {
        Self::new(Shape::Sphere { radius }, Pose::at(center))
    }

    /// All that is within a radius of the line between two points, in m.
    pub fn capsule(from: [f32; 3], to: [f32; 3], radius: f32) -> Self {
        let [from, to] = [from, to].map(Vec3::from);
        let pose = Pose::upright(from.midpoint(to), (to - from).normalize_or(Vec3::Y));
        Self::new(Shape::Capsule { radius, length: from.distance(to) }, pose)
    }

    /// With the centres of its ends at two points, in m.
    pub fn cylinder(from: [f32; 3], to: [f32; 3], radius: f32) -> Self {
        let [from, to] = [from, to].map(Vec3::from);
        let pose = Pose::upright(from.midpoint(to), to - from);
        Self::new(Shape::Cylinder { radius, length: from.distance(to) }, pose)
    }

    /// A box with its sides along the axes, from its low corner to its high one, in m.
    pub fn aligned_box(min: [f32; 3], max: [f32; 3]) -> Self {
        let [min, max] = [min, max].map(Vec3::from);
        Self::new(Shape::Box { size: (max - min).into() }, Pose::at(min.midpoint(max).into()))
    }

    /// A mesh, where its vertices are.
    pub fn mesh(mesh: Mesh) -> Self {
        Self::new(Shape::Mesh(mesh), Pose::default())
    }

    /// A character, around the origin.
    pub fn character(character: Character) -> Self {
        Self::new(Shape::Character(Box::new(character)), Pose::default())
    }

    /// Checks every value, as adding it to a world does, but without a GPU.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        self.analyse().map(drop)
    }

    /// The surface of a mesh or a body, and the rig of a character.
    pub(crate) fn analyse(&self) -> Result<(Option<Topology>, Option<Rig>)> {
        let length = |name, value: f32| {
            error::require(value > 0.0 && value <= 1e9, name, value, "more than 0, up to 1e9 (m)")
        };
        check_friction(self.friction)?;
        self.max_pressure.map_or(Ok(()), |bound| check_pressure("max_pressure", bound))?;
        let reach = |surface: &Topology| {
            let [low, high] = bounds(surface.nodes.iter().copied());
            low.abs().max(high.abs()).length()
        };
        let (mut topology, mut rig) = (None, None);
        let radius = match self.shape {
            Shape::Plane => 0.0,
            Shape::Sphere { radius } => length("radius", radius).map(|()| radius)?,
            Shape::Capsule { radius, length: long } => {
                error::within("the capsule's length", long, 0.0..=1e9)?;
                length("radius", radius).map(|()| radius + long / 2.0)?
            }
            Shape::Cylinder { radius, length: long } => {
                length("the cylinder's length", long)?;
                length("radius", radius).map(|()| radius + long / 2.0)?
            }
            Shape::Box { size } => {
                size.iter().try_for_each(|&side| length("the box's size", side))?;
                Vec3::from(size).length() / 2.0
            }
            Shape::Character(ref character) => {
                let (made, body) = Rig::new(character)?;
                rig = Some(made);
                reach(topology.insert(body))
            }
            Shape::Mesh(ref mesh) => {
                mesh.validate()?;
                let surface = topology.insert(Topology::new(mesh));
                if surface.triangles.is_empty() {
                    return Err(Error::EmptyMesh);
                }
                reach(surface)
            }
        };
        match (&self.cache, &self.shape) {
            (None, _) => {}
            (Some(cache), Shape::Mesh(mesh)) => cache.validate(mesh.positions.len())?,
            _ => {
                return Err(error::invalid(
                    "the collider's shape",
                    "not a mesh",
                    "a mesh, for a cache",
                ));
            }
        }
        self.pose.validate()?;
        self.check_mass()?;
        if let Some(motion) = &self.motion {
            motion.validate()?;
            let (speed, most) = (motion.top_speed(radius), format!("at most {FASTEST_MOTION} m/s"));
            error::require(speed <= FASTEST_MOTION, "the collider's speed", speed, &most)?;
        }
        Ok((topology, rig))
    }
}
