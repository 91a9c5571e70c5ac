//! The keys of a cloth's `pin` and `region`.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta_keys::schema::each_required;
use taffeta_keys::{SELECTORS, Vector};

use super::MotionKeys;
use crate::file::Choice;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("anyOf" = each_required(&selectors())))]
pub(crate) struct PinKeys {
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    pub shared: taffeta_keys::PinKeys<String, Choice>,
    #[serde(rename = "+named")]
    #[schemars(flatten)]
    pub named: NamedKeys,
    /// Moves the pin's vertex number i by amplitude · sin(angular_frequency · t + phase_step · i).
    pub sway: Option<SwayKeys>,
    /// Moves the pin, turning about the mean of where its vertices start.
    pub motion: Option<MotionKeys>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("anyOf" = each_required(&selectors())))]
pub(crate) struct RegionKeys {
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    pub shared: taffeta_keys::RegionKeys<String>,
    #[serde(rename = "+named")]
    #[schemars(flatten)]
    pub named: NamedKeys,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NamedKeys {
    /// The vertices of an OBJ's group or object, a glTF's node, or a pattern's panel or labelled
    /// edges, by name.
    pub group: Option<String>,
    /// A part of a grid, at any resolution.
    pub grid: Option<GridPart>,
}

/// The keys that select vertices.
pub(crate) fn selectors() -> Vec<&'static str> {
    [&SELECTORS[..], &["group", "grid"]].concat()
}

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
