//! The keys of a cloth's `pin`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{BoxKeys, MotionKeys, Vector};
use crate::file::Color;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("anyOf" = SELECTORS.map(|key| serde_json::json!({ "required": [key] }))))]
pub(crate) struct PinKeys {
    /// The vertices that start in this box.
    #[serde(rename = "box")]
    pub inside: Option<BoxKeys>,
    /// The vertices that start no further than this below the cloth's highest, in m.
    #[schemars(range(min = 0))]
    pub top: Option<f32>,
    /// The vertices that start inside the wearer's body, or no further than this from it, in m.
    #[schemars(range(min = 0))]
    pub near_body: Option<f32>,
    /// The vertices that are painted this colour, to within 0.25 in each channel.
    pub color: Option<Color>,
    /// The vertices of an OBJ's group or object, or of a glTF's node, by name.
    pub group: Option<String>,
    /// The vertices of the faces that have this material, by name.
    pub material: Option<String>,
    /// Indices from 0, in the order of the file or of the grid.
    pub vertices: Option<Vec<u32>>,
    /// A part of a grid, at any resolution.
    pub grid: Option<GridPart>,
    /// The wearer's joint that the pin follows, by name. By default it follows the skin.
    pub joint: Option<String>,
    /// Moves the pin's vertex number i by amplitude · sin(angular_frequency · t + phase_step · i).
    pub sway: Option<SwayKeys>,
    /// Moves the pin, turning about the mean of where its vertices start.
    pub motion: Option<MotionKeys>,
}

/// The keys that select vertices.
pub(crate) const SELECTORS: [&str; 8] =
    ["box", "top", "near_body", "color", "group", "material", "vertices", "grid"];

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum GridPart {
    FirstRow,
    LastRow,
    FirstColumn,
    LastColumn,
    FirstRowCorners,
    LastRowCorners,
    FirstColumnCorners,
    LastColumnCorners,
    Corners,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SwayKeys {
    /// In m.
    pub amplitude: Vector,
    /// In rad/s.
    pub angular_frequency: f32,
    /// From one vertex of the pin to the next, in rad.
    #[serde(default)]
    pub phase_step: f32,
}
