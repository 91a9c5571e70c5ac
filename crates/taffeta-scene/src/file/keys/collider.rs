//! The keys of a `[[collider]]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{BoxKeys, MotionKeys, Names, Vector};
use crate::file::Color;
use crate::{Unit, UpAxis};

const SHAPES: [&str; 6] = ["plane", "sphere", "capsule", "cylinder", "box", "mesh"];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("oneOf" = SHAPES.map(|key| serde_json::json!({ "required": [key] }))))]
pub(crate) struct ColliderKeys {
    /// All that is behind a plane. With no keys, it is the floor.
    pub plane: Option<PlaneKeys>,
    /// A ball.
    pub sphere: Option<SphereKeys>,
    /// A rod with round ends.
    pub capsule: Option<RodKeys>,
    /// A rod with flat ends.
    pub cylinder: Option<RodKeys>,
    /// A solid box.
    #[serde(rename = "box")]
    pub cuboid: Option<BoxKeys>,
    /// The path of an OBJ, glTF or GLB file, open or closed.
    pub mesh: Option<String>,
    /// The mesh's parts or materials to use, by name; all by default. `*` stands for any letters.
    pub parts: Option<Names>,
    /// Parts or materials to leave out, by name.
    pub without: Option<Names>,
    /// The mesh file's unit of length; "m" by default.
    pub unit: Option<Unit>,
    /// The mesh file's axis that points up; "y" by default.
    pub up: Option<UpAxis>,
    /// Applied first, about the world's origin; 1 by default.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub scale: Option<f32>,
    /// In degrees about x, then y, then z.
    pub rotate: Option<Vector>,
    /// In m, applied last.
    pub translate: Option<Vector>,
    /// Coulomb's coefficient; 0.4 by default.
    #[schemars(range(min = 0, max = 100))]
    pub friction: Option<f32>,
    /// Moves it, turning about a solid's middle, a plane's point or a mesh's origin.
    pub motion: Option<MotionKeys>,
    /// In place of a mesh file's materials.
    pub color: Option<Color>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PlaneKeys {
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
pub(crate) struct SphereKeys {
    /// In m.
    #[serde(default)]
    pub center: Vector,
    /// In m.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub radius: f32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RodKeys {
    /// One end of its axis, in m.
    pub from: Vector,
    /// The other end, in m.
    pub to: Vector,
    /// In m.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub radius: f32,
}
