//! The keys of a `[[cloth]]`.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta_keys::schema::Need;
use taffeta_keys::{Color, OneOr};

use super::{ModelKeys, PinKeys, RegionKeys};
use crate::file::Choice;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend(
    "anyOf" = [
        { "required": ["mesh"] }, { "required": ["grid"] }, { "required": ["pattern"] },
        { "required": ["worn_by", "parts"] }
    ],
    "not" = { "required": ["mesh", "grid"] }
))]
#[schemars(transform = Need("springs", "grid"), transform = Need("refine", "edge_length"))]
pub(crate) struct ClothKeys {
    /// The path of an OBJ, glTF, GLB, VRM or FBX file. Give this, `grid`, `pattern`, or `worn_by`
    /// with `parts`.
    pub mesh: Option<String>,
    /// The path of a sewing pattern in GarmentCode's JSON, or "shirt" for one that comes with Taffeta.
    /// It is sewn around its wearer, or else around the scene's colliders and characters.
    pub pattern: Option<String>,
    /// The path of a model with the same vertices, in their shape at rest. `parts`, `unit`, `up` and
    /// `scale` apply to it too.
    pub rest_mesh: Option<String>,
    #[serde(rename = "+model")]
    #[schemars(flatten)]
    pub model: ModelKeys,
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    pub shared: taffeta_keys::ClothKeys<String>,
    /// The character that wears it, by name or by its place from 0. The cloth and its pins' boxes
    /// are then placed on the character before that is placed itself.
    pub worn_by: Option<Choice>,
    /// What it passes through, by name: colliders, characters, or joints and parts of its wearer. A joint
    /// takes in those under it, and `*` stands for any letters.
    pub ignore: Option<OneOr<String, Vec<String>>>,
    /// Whether a coarser mesh is also drawn and baked at `edge_length`, with the new vertices after
    /// its own; false by default.
    pub refine: Option<bool>,
    /// Whether an OBJ's loose edges, which is how Blender marks sewing, are stitches. They are not by default.
    pub stitch_loose_edges: Option<bool>,
    /// Makes a grid a mass-spring cloth, in place of fabric.
    pub springs: Option<SpringKeys>,
    /// What holds it. A pin that selects in several ways holds the vertices that all of them select.
    pub pin: Option<Vec<PinKeys>>,
    /// Parts of it that differ from the rest, selected as a pin's vertices are. Where they overlap,
    /// the last one counts.
    pub region: Option<Vec<RegionKeys>>,
    /// Repeats it, with its pins, in a square that grows along +x and +z.
    pub copies: Option<CopyKeys>,
    /// In place of the file's materials.
    pub color: Option<Color>,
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
    /// How many in all.
    #[schemars(range(min = 1))]
    pub count: u32,
    /// Along x and z, or one number for both, in m; by default 2.5 times its longest side.
    pub spacing: Option<OneOr<f32, [f32; 2]>>,
}
