//! The keys of a `[[character]]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{MotionKeys, Names, Vector};
use crate::file::{Choice, Color};
use crate::{Unit, UpAxis};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("oneOf" = [{ "required": ["mesh"] }, { "required": ["figure"] }]))]
pub(crate) struct CharacterKeys {
    /// What `worn_by` calls it. By default, its file's name without the extension, or its figure's.
    pub name: Option<String>,
    /// The path of a glTF or GLB file, or of an OBJ, which stands still. Give this or `figure`.
    pub mesh: Option<String>,
    /// A figure that comes with Taffeta.
    pub figure: Option<FigureName>,
    /// The parts or materials that make the body, by name; all by default. `*` stands for any
    /// letters. A part that is worn as cloth is never body too.
    pub parts: Option<Names>,
    /// Parts or materials to leave out, by name.
    pub without: Option<Names>,
    /// The file's unit of length; "m" by default.
    pub unit: Option<Unit>,
    /// The file's axis that points up; "y" by default.
    pub up: Option<UpAxis>,
    /// Applied first, and to all that it wears; 1 by default.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub scale: Option<f32>,
    /// In degrees about x, then y, then z.
    pub rotate: Option<Vector>,
    /// In m, applied last.
    pub translate: Option<Vector>,
    /// The animation to play, by name or by its place from 0; the first by default. With `false`
    /// the character stands in its rest pose.
    pub clip: Option<Choice>,
    /// Whether the clip repeats, or holds its last pose; true by default.
    pub looping: Option<bool>,
    /// The seconds of the clip that pass in a simulated second; 1 by default.
    #[schemars(range(min = 0, max = 100))]
    pub speed: Option<f32>,
    /// Moves it as a whole, turning about its origin: for a clip that runs on the spot.
    pub motion: Option<MotionKeys>,
    /// Coulomb's coefficient; 0.4 by default.
    #[schemars(range(min = 0, max = 100))]
    pub friction: Option<f32>,
    /// In place of the file's materials.
    pub color: Option<Color>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FigureName {
    Dancer,
}
