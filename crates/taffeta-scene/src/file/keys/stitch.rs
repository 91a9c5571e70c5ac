//! The keys of a `[[stitch]]`.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta_keys::SideKeys;
use taffeta_keys::schema::each_required;

use super::{NamedKeys, selectors};

pub(crate) type StitchKeys = taffeta_keys::StitchKeys<StitchSideKeys>;

/// Some vertices of a cloth or a rope, selected as a pin's are.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("anyOf" = each_required(&selectors())))]
pub(crate) struct StitchSideKeys {
    /// The place of its [[cloth]], from 0; the first by default.
    pub cloth: Option<u32>,
    /// The place of its [[rope]], from 0, in place of a cloth.
    pub rope: Option<u32>,
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    pub shared: SideKeys<String>,
    #[serde(rename = "+named")]
    #[schemars(flatten)]
    pub named: NamedKeys,
}
