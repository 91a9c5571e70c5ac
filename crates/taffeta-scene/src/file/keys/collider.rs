//! The keys of a `[[collider]]`.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta_keys::schema::Need;
use taffeta_keys::{CachePlaybackKeys, Color, PlacementKeys};

use super::{ModelKeys, MotionKeys};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = Need("cache", "mesh"))]
pub(crate) struct ColliderKeys {
    /// What a cloth's `ignore` and a pin's `collider` call it.
    pub name: Option<String>,
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    pub shared: taffeta_keys::ColliderKeys<String>,
    #[serde(rename = "+model")]
    #[schemars(flatten)]
    pub model: ModelKeys,
    #[serde(rename = "+placement")]
    #[schemars(flatten)]
    pub placement: PlacementKeys,
    /// Plays a recorded deformation on its `mesh`.
    pub cache: Option<CacheKeys>,
    /// Moves it, turning about a solid's middle, a plane's point or a mesh's origin.
    pub motion: Option<MotionKeys>,
    /// In place of a mesh file's materials.
    pub color: Option<Color>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CacheKeys {
    /// The path of a .pc2 file, or of numbered OBJ files, with #### for the number. They have the
    /// mesh's vertices in its order, and its unit and up axis.
    pub file: String,
    #[serde(rename = "+playback")]
    #[schemars(flatten)]
    pub playback: CachePlaybackKeys,
}
