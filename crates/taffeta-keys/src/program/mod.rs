//! The descriptions that a program gives: with arrays for meshes, and numbers for names.

mod added;
mod cloth;
mod collider;
mod geometry;
mod ignore;
mod rope;
mod selection;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;
use serde_json::json;
use taffeta::Particles;

pub use added::{AddedCloth, StitchOptions};
pub use cloth::{ClothOptions, Sewing};
pub use collider::{CharacterOptions, ColliderOptions, SolidStateOptions};
pub use geometry::{MeshKeys, PoseKeys};
pub use ignore::IgnoreOptions;
pub use rope::RopeOptions;
pub use selection::{Colliders, PinOptions, Selections};

use crate::{FabricChoice, ParticleKeys, Result, SettingsKeys, assign};

/// A set of particles. Give `count` or `positions`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ParticlesOptions {
    #[serde(rename = "+shared")]
    #[schemars(flatten)]
    shared: ParticleKeys,
    /// True by default. With false they meet nothing, and move only when their positions are written.
    simulated: Option<bool>,
}

impl ParticlesOptions {
    pub fn particles(self) -> Result<Particles> {
        let mut particles = self.shared.particles()?;
        assign(&mut particles.simulated, self.simulated);
        Ok(particles)
    }
}

/// The JSON Schema of all that a program describes, under `definitions`.
pub fn schema() -> String {
    let mut generator = SchemaSettings::draft07().into_generator();
    generator.subschema_for::<SettingsKeys>();
    generator.subschema_for::<ClothOptions>();
    generator.subschema_for::<RopeOptions>();
    generator.subschema_for::<ColliderOptions>();
    generator.subschema_for::<SolidStateOptions>();
    generator.subschema_for::<CharacterOptions>();
    generator.subschema_for::<ParticlesOptions>();
    generator.subschema_for::<IgnoreOptions>();
    generator.subschema_for::<StitchOptions>();
    generator.subschema_for::<FabricChoice>();
    let mut definitions = generator.take_definitions(false);
    if let Some(forms) = definitions["Distances"]["anyOf"].as_array_mut() {
        forms.insert(1, json!({ "type": "array", "items": { "type": "number" } }));
    }
    let mut schema = schemars::json_schema!({ "definitions": definitions });
    crate::schema::simplify(&mut schema);
    format!("{:#}\n", schema.as_value())
}
