//! The keys of a `[[rope]]`.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta_keys::schema::each_required;
use taffeta_keys::{Color, OneOr};

use super::{ModelKeys, PinKeys};
use crate::file::Choice;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("oneOf" = each_required(&["points", "mesh"])))]
pub(crate) struct RopeKeys {
    /// The path of an OBJ file, whose `l` lines are the strands. Give this or `points`.
    pub mesh: Option<String>,
    #[serde(rename = "+model")]
    #[schemars(flatten)]
    pub model: ModelKeys,
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    pub shared: taffeta_keys::RopeKeys<String>,
    /// The character that wears it, by name or by its place from 0, as for a cloth.
    pub worn_by: Option<Choice>,
    /// What it passes through, by name, as for a cloth.
    pub ignore: Option<OneOr<String, Vec<String>>>,
    /// What holds it. Two neighbours that stay pinned clamp a strand.
    pub pin: Option<Vec<PinKeys>>,
    /// Of its tubes.
    pub color: Option<Color>,
}
