//! The keys of a `[[character]]`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta_keys::schema::Need;
use taffeta_keys::{Color, OneOr, PlacementKeys};

use super::{CopyKeys, ModelKeys, MotionKeys};
use crate::file::Choice;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("oneOf" = [{ "required": ["mesh"] }, { "required": ["figure"] }]))]
#[schemars(transform = Need("joint_map", "animation"))]
pub(crate) struct CharacterKeys {
    /// What `worn_by` calls it. By default, its file's name without the extension, or its figure's.
    pub name: Option<String>,
    /// The path of a glTF, GLB, VRM or FBX file, or of an OBJ, which stands still. Give this or `figure`.
    pub mesh: Option<String>,
    /// A figure that comes with Taffeta.
    pub figure: Option<FigureName>,
    #[serde(rename = "+model")]
    #[schemars(flatten)]
    pub model: ModelKeys,
    #[serde(rename = "+placement")]
    #[schemars(flatten)]
    pub placement: PlacementKeys,
    /// The path of a glTF, GLB, VRMA, FBX or BVH file, or a list of them. Their clips are fitted to
    /// the character, and come before its own.
    pub animation: Option<OneOr<String, Vec<String>>>,
    /// For some of its joints, the joint of the `animation` to follow, or `false` for none. The
    /// others are matched by name, or as the bones of a humanoid.
    pub joint_map: Option<BTreeMap<String, Choice>>,
    /// The clip to play, by name or by its place from 0; the first by default. With `false`
    /// the character stands in its rest pose.
    pub clip: Option<Choice>,
    /// Whether the clip repeats, or holds its last pose; true by default.
    pub looping: Option<bool>,
    /// The seconds of the clip that pass in a simulated second; 1 by default.
    #[schemars(range(min = 0, max = 100))]
    pub speed: Option<f32>,
    /// How long it stands in its rest pose before it fades into its clip, in s: time for a garment to be
    /// sewn on. 0 by default.
    #[schemars(range(min = 0))]
    pub delay: Option<f32>,
    /// Moves it as a whole, turning about its origin: for a clip that runs on the spot.
    pub motion: Option<MotionKeys>,
    /// Coulomb's coefficient; 0.4 by default.
    #[schemars(range(min = 0, max = 100))]
    pub friction: Option<f32>,
    /// The most that it presses on fabric, in Pa; 1000 by default. Past that it passes through. Its arms
    /// press with a twentieth of it on cloth that they do not wear.
    #[schemars(range(min = 0))]
    pub max_pressure: Option<f32>,
    /// For some of its joints, by name, the most that they and those under them press on any cloth, in
    /// Pa. `*` stands for any letters.
    pub joint_max_pressure: Option<BTreeMap<String, f32>>,
    /// Whether pictures and bakes leave out the skin that its garments lie close over; false by
    /// default.
    pub hide_covered: Option<bool>,
    /// Repeats it, with what it wears, in a square that grows along +x and +z.
    pub copies: Option<CopyKeys>,
    /// In place of the file's materials.
    pub color: Option<Color>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FigureName {
    Dancer,
}
