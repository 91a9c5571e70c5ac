//! The keys of a `[[cloth]]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Names, PinKeys, Vector};
use crate::file::schema::PresetName;
use crate::file::{Choice, Color, OneOr};
use crate::{Unit, UpAxis};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend(
    "anyOf" = [
        { "required": ["mesh"] }, { "required": ["grid"] }, { "required": ["worn_by", "parts"] }
    ],
    "not" = { "required": ["mesh", "grid"] },
    "dependencies" = {
        "springs": ["grid"], "refine": ["edge_length"],
        "fit": ["worn_by"], "max_distance": ["worn_by"], "backstop": ["worn_by"]
    }
))]
pub(crate) struct ClothKeys {
    /// The path of an OBJ, glTF or GLB file. Give this, `grid`, or `worn_by` with `parts`.
    pub mesh: Option<String>,
    /// A level rectangle around the origin. Its vertices count row by row, and rows follow one
    /// another along +z.
    pub grid: Option<GridKeys>,
    /// The parts or materials to use, by name; all by default. `*` stands for any letters. Without
    /// a `mesh`, they are the wearer's own.
    pub parts: Option<Names>,
    /// Parts or materials to leave out, by name.
    pub without: Option<Names>,
    /// The mesh file's unit of length; "m" by default.
    pub unit: Option<Unit>,
    /// The mesh file's axis that points up; "y" by default.
    pub up: Option<UpAxis>,
    /// Applied first; 1 by default.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub scale: Option<f32>,
    /// In degrees about x, then y, then z.
    pub rotate: Option<Vector>,
    /// In m, applied last.
    pub translate: Option<Vector>,
    /// The character that wears it, by name or by its place from 0. The cloth and its pins' boxes
    /// are then placed on the character before that is placed itself.
    pub worn_by: Option<Choice>,
    /// The wearer's pose that the mesh was made for: "rest" (the default), or "start", the first
    /// pose of its clip.
    pub fit: Option<FitName>,
    /// How far worn cloth may stray from where the skin would take it: one distance, in m, or a
    /// table. Any distance by default.
    pub max_distance: Option<OneOr<f32, MaxDistanceKeys>>,
    /// How far worn cloth may sink toward the body from where the skin would take it, in m. Any
    /// distance by default.
    #[schemars(range(min = 0))]
    pub backstop: Option<f32>,
    /// Simulates a finer or coarser mesh with edges about this long, in m, which moves the given one.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub edge_length: Option<f32>,
    /// Whether a coarser mesh is also drawn and baked at `edge_length`, with the new vertices after
    /// its own; false by default.
    pub refine: Option<bool>,
    /// A preset's name, or a table; "cotton" by default.
    #[schemars(with = "Option<OneOr<PresetName, FabricKeys>>")]
    pub fabric: Option<OneOr<String, FabricKeys>>,
    /// Substeps grow in proportion, so more takes longer and stretches less; 1 by default.
    #[schemars(range(min = 0.1, max = 16))]
    pub quality: Option<f32>,
    /// The warp's direction, for a mesh without UVs; [0, 1, 0] by default.
    pub warp: Option<Vector>,
    /// What bending returns to: "mesh" (the default), the curvature that it starts with, or "flat".
    pub rest_shape: Option<RestShapeName>,
    /// Makes a grid a mass-spring cloth, in place of fabric.
    pub springs: Option<SpringKeys>,
    /// On velocity, in 1/s; 0 by default. It slows a fall too.
    #[schemars(range(min = 0))]
    pub damping: Option<f32>,
    /// In m; by default fitted to the mesh's edges.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub thickness: Option<f32>,
    /// Coulomb's coefficient; 0.4 by default.
    #[schemars(range(min = 0, max = 100))]
    pub friction: Option<f32>,
    /// Whether it meets itself; true by default. Two cloths meet unless both have this off.
    pub self_collision: Option<bool>,
    /// What holds it. A pin that selects in several ways holds the vertices that all of them select.
    pub pin: Option<Vec<PinKeys>>,
    /// Repeats it, with its pins, in a square that grows along +x and +z.
    pub copies: Option<CopyKeys>,
    /// In place of the file's materials.
    pub color: Option<Color>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GridKeys {
    /// Along x and z, in m.
    pub size: [f32; 2],
    /// Along x and z.
    #[schemars(inner(range(min = 2)))]
    pub vertices: [u32; 2],
}

impl Default for GridKeys {
    fn default() -> Self {
        Self { size: [1.0, 1.0], vertices: [64, 64] }
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FitName {
    Rest,
    Start,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a distance (m) or a table")]
#[schemars(extend(
    "oneOf" = [{ "required": ["graded"] }, { "required": ["painted"] }],
    "dependencies" = { "channel": ["painted"] }
))]
pub(crate) struct MaxDistanceKeys {
    /// From 0 at the pins to this at the vertex farthest from them, in m.
    #[schemars(range(min = 0))]
    pub graded: Option<f32>,
    /// From 0 where the vertex colour's channel is 0 to this where it is 1, in m.
    #[schemars(range(min = 0))]
    pub painted: Option<f32>,
    /// The channel that is painted; "red" by default, which serves for shades of grey too.
    pub channel: Option<ChannelName>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ChannelName {
    Red,
    Green,
    Blue,
    Alpha,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a fabric's name or a table")]
pub(crate) struct FabricKeys {
    /// Where the other values come from; "cotton" by default.
    #[schemars(with = "Option<PresetName>")]
    pub preset: Option<String>,
    /// In kg/m².
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub density: Option<f32>,
    /// The stiffness along [warp, weft], or one number for both, in N/m.
    #[schemars(extend("exclusiveMinimum" = 0, "items" = { "exclusiveMinimum": 0 }))]
    pub stretch: Option<OneOr<f32, [f32; 2]>>,
    /// The stiffness in shear, in N/m.
    #[schemars(range(min = 0))]
    pub shear: Option<f32>,
    /// The stiffness in bending, in N·m.
    #[schemars(range(min = 0))]
    pub bend: Option<f32>,
    /// In s. It damps deformation, and does not slow a fall.
    #[schemars(range(min = 0))]
    pub internal_damping: Option<f32>,
    /// The drag coefficient, without a unit.
    #[schemars(range(min = 0, max = 10))]
    pub drag: Option<f32>,
    /// The lift coefficient, without a unit.
    #[schemars(range(min = 0, max = 10))]
    pub lift: Option<f32>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RestShapeName {
    Mesh,
    Flat,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SpringKeys {
    /// At each vertex, in kg: one number, or a list with one for each vertex; 0.02 by default.
    pub mass: Option<OneOr<f32, Vec<f32>>>,
    /// The stiffness to the four nearest vertices, in N/m; 180 by default.
    #[schemars(range(min = 0))]
    pub structural: Option<f32>,
    /// The stiffness to the four diagonal vertices, in N/m; 68.4 by default.
    #[schemars(range(min = 0))]
    pub shear: Option<f32>,
    /// The stiffness to the four vertices that are two apart, in N/m; 63 by default.
    #[schemars(range(min = 0))]
    pub bend: Option<f32>,
    /// At each vertex, in N·s/m; 0.0061 by default.
    #[schemars(range(min = 0))]
    pub drag: Option<f32>,
    /// The share of velocity that is left after a tick; 0.992 by default.
    pub velocity_kept: Option<f32>,
    /// The longest that a structural spring may be, over its rest length; 1.06 by default.
    pub strain_limit: Option<f32>,
    /// In a tick; 3 by default.
    pub substeps: Option<u32>,
    /// The height of a floor, in m; none by default.
    pub floor: Option<f32>,
    /// The share of level velocity that is left on touching the floor; 0.84 by default.
    pub floor_velocity_kept: Option<f32>,
    /// Bows the starting rows toward the last one, by this much in the middle, in m.
    pub arc: Option<f32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CopyKeys {
    /// The cloths in all.
    #[schemars(range(min = 1))]
    pub count: u32,
    /// Along x and z, or one number for both, in m; by default 2.5 times the cloth's longest side.
    pub spacing: Option<OneOr<f32, [f32; 2]>>,
}
