//! The keys that choose what to take of a model file, for cloths, colliders and characters.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta_keys::OneOr;

use crate::{Unit, UpAxis};

type Names = OneOr<String, Vec<String>>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ModelKeys {
    /// The parts or materials to use, by name; all by default. `*` stands for any letters. Worn
    /// cloth without a `mesh` takes them from its wearer, and they are then no longer body.
    pub parts: Option<Names>,
    /// Parts or materials to leave out, by name.
    pub without: Option<Names>,
    /// The mesh file's unit of length; "m" by default.
    pub unit: Option<Unit>,
    /// The mesh file's axis that points up; "y" by default.
    pub up: Option<UpAxis>,
}
