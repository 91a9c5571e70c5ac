//! The keys of a `[[stitch]]`.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta_keys::SideKeys;
use taffeta_keys::schema::each_required;

use super::{NamedKeys, selectors};

pub(crate) type StitchKeys = taffeta_keys::StitchKeys<StitchSideKeys>;

/// Some vertices of a cloth, selected as a pin's are.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("anyOf" = each_required(&selectors())))]
pub(crate) struct StitchSideKeys {
    /// The place of its [[cloth]], from 0; the first by default.
    #[serde(default)]
    pub cloth: u32,
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    pub shared: SideKeys<String>,
    #[serde(rename = "+named")]
    #[schemars(flatten)]
    pub named: NamedKeys,
}
