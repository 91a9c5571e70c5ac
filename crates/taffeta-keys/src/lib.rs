//! The keys that describe a world, each declared once, beside its way into the engine.
//!
//! Scene files and the npm package both read these types. Their doc comments become the
//! descriptions in the JSON Schema and in the TypeScript types. A key is only ever added, and an
//! absent one takes the engine's default.
//!
//! This crate is for Taffeta's own crates, and is no part of the public interface.

#![doc(hidden)]

mod cloth;
mod collider;
mod error;
mod fabric;
mod forms;
mod particles;
mod pattern;
mod placement;
pub mod program;
mod reader;
mod rope;
pub mod schema;
mod selection;
mod settings;
mod stitch;
mod wear;

pub use cloth::{ClothKeys, GridKeys, scale_rest_shape};
pub use collider::{CachePlaybackKeys, ColliderKeys};
pub use error::{
    Cause, Error, FOR_WORN_CLOTH, Result, excerpt, not_negative, positive, refuse_given,
};
pub use fabric::{FabricChoice, fabric};
pub use forms::{Color, OneOr, Packed, Vector, assign};
pub use particles::ParticleKeys;
pub use placement::{Placement, PlacementKeys, rotation};
pub use reader::{Value, View, read};
pub use rope::RopeKeys;
pub use selection::{Measure, PinKeys, RegionKeys, SELECTORS, SelectionKeys, Target};
pub use settings::SettingsKeys;
pub use stitch::{SelectedSide, SideKeys, StitchKeys, Thread};
pub use wear::{Garment, InertiaKeys, WearKeys};
