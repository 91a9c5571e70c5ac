//! The keys of `[[particles]]`.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta_keys::Color;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ParticleKeys {
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    pub shared: taffeta_keys::ParticleKeys,
    /// The particles' colour.
    pub color: Option<Color>,
}
