//! A fabric: a preset, with any of its values changed.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use taffeta::Fabric;

use crate::error::{Error, Result, Under, excerpt};
use crate::{OneOr, assign};

pub type FabricChoice = OneOr<PresetName, FabricKeys>;

#[derive(Deserialize)]
#[serde(transparent)]
pub struct PresetName(String);

/// A preset with any of its values changed.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a fabric's name or a table")]
pub struct FabricKeys {
    /// Where the other values come from; "cotton" by default.
    pub preset: Option<PresetName>,
    /// In kg/m².
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub density: Option<f32>,
    /// The stiffness along [warp, weft], or one number for both, in N/m.
    #[schemars(extend("exclusiveMinimum" = 0, "items" = { "exclusiveMinimum": 0 }))]
    pub stretch: Option<OneOr<f32, [f32; 2]>>,
    /// The stiffness in shear, in N/m.
    #[schemars(range(min = 0))]
    pub shear: Option<f32>,
    /// The stiffness in bending, in N·m.
    #[schemars(range(min = 0))]
    pub bend: Option<f32>,
    /// In s. It damps deformation, and does not slow a fall.
    #[schemars(range(min = 0))]
    pub internal_damping: Option<f32>,
    /// The drag coefficient, without a unit.
    #[schemars(range(min = 0, max = 10))]
    pub drag: Option<f32>,
    /// The lift coefficient, without a unit.
    #[schemars(range(min = 0, max = 10))]
    pub lift: Option<f32>,
}

pub fn fabric(choice: &FabricChoice) -> Result<Fabric> {
    let keys = match choice {
        OneOr::One(name) => return preset(name),
        OneOr::Many(keys) => keys,
    };
    let mut fabric = match &keys.preset {
        Some(name) => preset(name).under("preset")?,
        None => Fabric::default(),
    };
    assign(&mut fabric.density, keys.density);
    assign(&mut fabric.stretch, keys.stretch.as_ref().map(OneOr::each));
    assign(&mut fabric.shear, keys.shear);
    assign(&mut fabric.bend, keys.bend);
    assign(&mut fabric.internal_damping, keys.internal_damping);
    assign(&mut fabric.drag, keys.drag);
    assign(&mut fabric.lift, keys.lift);
    Ok(fabric)
}

fn preset(PresetName(name): &PresetName) -> Result<Fabric> {
    Fabric::preset(name.trim()).ok_or_else(|| {
        let names: Vec<_> = Fabric::PRESETS.iter().map(|(name, _)| *name).collect();
        Error::invalid(format!(
            "there is no fabric `{}`; choose from {}",
            excerpt(name),
            names.join(", ")
        ))
    })
}

impl JsonSchema for PresetName {
    fn schema_name() -> Cow<'static, str> {
        "PresetName".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let names: Vec<_> = Fabric::PRESETS.iter().map(|preset| preset.0).collect();
        let description = "The name of a fabric that comes with Taffeta.";
        json_schema!({ "description": description, "type": "string", "enum": names })
    }
}
