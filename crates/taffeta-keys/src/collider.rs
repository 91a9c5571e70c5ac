//! The shape and the surface of a collider.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta::{Collider, VertexCache};

use crate::error::Error;
use crate::schema::{Need, each_required};
use crate::{Vector, assign};

// `Mesh` is how triangles are given: by a file's path, or as arrays.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend(
    "oneOf" = each_required(&["plane", "sphere", "capsule", "cylinder", "box", "mesh"])
))]
#[schemars(transform = Need("velocity angular_velocity", "mass"))]
pub struct ColliderKeys<Mesh> {
    /// All that is behind a plane. With no keys, it is the floor.
    pub plane: Option<PlaneKeys>,
    /// A ball.
    pub sphere: Option<SphereKeys>,
    /// A rod with round ends.
    pub capsule: Option<RodKeys>,
    /// A rod with flat ends.
    pub cylinder: Option<RodKeys>,
    /// A solid box, with its sides along the axes until it is turned.
    #[serde(rename = "box")]
    pub cuboid: Option<BoxKeys>,
    /// Triangles, open or closed. In a scene file, the path of a model.
    pub mesh: Option<Mesh>,
    /// Coulomb's coefficient; 0.4 by default. Two surfaces meet with their geometric mean.
    #[schemars(range(min = 0, max = 100))]
    pub friction: Option<f32>,
    /// The most that it presses on fabric, in Pa. Past that it passes through. No limit by default.
    #[schemars(range(min = 0), extend("unbounded" = true))]
    pub max_pressure: Option<f32>,
    /// In kg, for a sphere, a capsule, a cylinder or a box. It then falls and spins, rests on solids without
    /// mass, and is pushed by cloth, ropes and particles. By default nothing pushes it.
    #[schemars(range(min = 0.001, max = 100_000))]
    pub mass: Option<f32>,
    /// That one with a `mass` starts with, in m/s.
    pub velocity: Option<Vector>,
    /// That one with a `mass` starts with, in rad/s about the world's axes.
    pub angular_velocity: Option<Vector>,
}

/// How a vertex cache plays.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CachePlaybackKeys {
    /// Its frames in a second. The first is at time 0.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub fps: f32,
    /// Whether the first frame follows the last. By default the last holds.
    pub looping: Option<bool>,
}

impl CachePlaybackKeys {
    pub fn cache(&self, positions: Vec<[f32; 3]>) -> VertexCache {
        let mut cache = VertexCache::new(positions, self.fps);
        assign(&mut cache.looping, self.looping);
        cache
    }
}

/// A box with its sides along the axes.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BoxKeys {
    /// Its lowest corner, in m.
    pub min: Vector,
    /// Its highest corner, in m.
    pub max: Vector,
}

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PlaneKeys {
    /// Any point on it, in m.
    pub point: Vector,
    /// The way that it faces.
    pub normal: Vector,
}

impl Default for PlaneKeys {
    fn default() -> Self {
        Self { point: [0.0; 3], normal: [0.0, 1.0, 0.0] }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SphereKeys {
    /// In m.
    #[serde(default)]
    pub center: Vector,
    /// In m.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub radius: f32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RodKeys {
    /// One end of its axis, in m.
    pub from: Vector,
    /// The other end, in m.
    pub to: Vector,
    /// In m.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub radius: f32,
}

impl<Mesh> ColliderKeys<Mesh> {
    /// Gives a collider all that is not its shape.
    pub fn finish(&self, collider: &mut Collider) {
        assign(&mut collider.friction, self.friction);
        (collider.max_pressure, collider.mass) = (self.max_pressure, self.mass);
        assign(&mut collider.velocity, self.velocity);
        assign(&mut collider.angular_velocity, self.angular_velocity);
    }

    /// The key that gives the shape, and the collider where that key puts it. `open` makes the
    /// triangles of a `mesh`.
    pub fn shape<E: From<Error>>(
        &self,
        open: impl FnOnce(&Mesh) -> Result<taffeta::Mesh, E>,
    ) -> Result<(&'static str, Collider), E> {
        let solids = [
            ("plane", self.plane.as_ref().map(|it| Collider::plane(it.point, it.normal))),
            ("sphere", self.sphere.as_ref().map(|it| Collider::sphere(it.center, it.radius))),
            (
                "capsule",
                self.capsule.as_ref().map(|it| Collider::capsule(it.from, it.to, it.radius)),
            ),
            (
                "cylinder",
                self.cylinder.as_ref().map(|it| Collider::cylinder(it.from, it.to, it.radius)),
            ),
            ("box", self.cuboid.map(|it| Collider::aligned_box(it.min, it.max))),
        ];
        let mut given = solids.into_iter().filter_map(|(name, solid)| Some((name, solid?)));
        match (given.next(), given.next(), &self.mesh) {
            (Some(solid), None, None) => Ok(solid),
            (None, None, Some(mesh)) => Ok(("mesh", Collider::mesh(open(mesh)?))),
            _ => Err(Error::invalid(
                "needs one shape: `plane`, `sphere`, `capsule`, `cylinder`, `box` or `mesh`",
            )
            .into()),
        }
    }
}
