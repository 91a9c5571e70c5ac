//! Brings a model to metres, with +y up.

use std::fmt;

use glam::{DMat3, DQuat, DVec3};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::{self, Deserializer};
use taffeta::Transform;

use super::Model;
use crate::error::excerpt;

/// The length that a file counts as 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, JsonSchema)]
#[non_exhaustive]
pub enum Unit {
    /// Metres.
    #[default]
    #[schemars(rename = "m")]
    Metres,
    /// Decimetres.
    #[schemars(rename = "dm")]
    Decimetres,
    /// Centimetres.
    #[schemars(rename = "cm")]
    Centimetres,
    /// Millimetres.
    #[schemars(rename = "mm")]
    Millimetres,
    /// Inches.
    #[schemars(rename = "in")]
    Inches,
    /// Feet.
    #[schemars(rename = "ft")]
    Feet,
}

/// The axis that points up in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, JsonSchema)]
#[schemars(rename_all = "lowercase")]
#[non_exhaustive]
pub enum UpAxis {
    /// +y, as in glTF and in Taffeta.
    #[default]
    Y,
    /// +z. The file's −y comes to face +z.
    Z,
    /// +x. The file's z stays.
    X,
}

impl Unit {
    /// Its length, in m.
    pub fn metres(self) -> f64 {
        match self {
            Self::Metres => 1.0,
            Self::Decimetres => 0.1,
            Self::Centimetres => 0.01,
            Self::Millimetres => 0.001,
            Self::Inches => 0.0254,
            Self::Feet => 0.3048,
        }
    }
}

impl UpAxis {
    /// Written out, since a quarter turn from sines would not be exact.
    fn turn(self) -> DMat3 {
        match self {
            Self::Y => DMat3::IDENTITY,
            Self::Z => DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y),
            Self::X => DMat3::from_cols(DVec3::Y, DVec3::NEG_X, DVec3::Z),
        }
    }
}

impl Model {
    /// The model in metres and with +y up, given the unit and the up axis that it has now. Its
    /// joints and clips follow.
    pub fn converted(mut self, unit: Unit, up: UpAxis) -> Self {
        if (unit, up) == Default::default() {
            return self;
        }
        self.transform(up.turn(), unit.metres());
        self
    }

    /// Turns and scales it about the origin, with its joints and clips.
    pub(super) fn transform(&mut self, turn: DMat3, scale: f64) {
        let change = turn * scale;
        let bind_pose = self.rig.iter_mut().flat_map(|rig| &mut rig.bind_pose).flatten();
        for position in self.mesh.positions.iter_mut().chain(bind_pose) {
            *position = (change * DVec3::from(position.map(f64::from))).as_vec3().into();
        }
        if let Some(rig) = &mut self.rig {
            let turn = DQuat::from_mat3(&turn).as_quat();
            rig.add_root(Transform::new([0.0; 3], turn.into(), [scale as f32; 3]));
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Metres => "m",
            Self::Decimetres => "dm",
            Self::Centimetres => "cm",
            Self::Millimetres => "mm",
            Self::Inches => "in",
            Self::Feet => "ft",
        })
    }
}

impl fmt::Display for UpAxis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Y => "y",
            Self::Z => "z",
            Self::X => "x",
        })
    }
}

impl<'de> Deserialize<'de> for Unit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let given = String::deserialize(deserializer)?;
        match given.trim().to_lowercase().replace("meter", "metre").as_str() {
            "m" | "metre" | "metres" => Ok(Self::Metres),
            "dm" | "decimetre" | "decimetres" => Ok(Self::Decimetres),
            "cm" | "centimetre" | "centimetres" => Ok(Self::Centimetres),
            "mm" | "millimetre" | "millimetres" => Ok(Self::Millimetres),
            "in" | "inch" | "inches" => Ok(Self::Inches),
            "ft" | "foot" | "feet" => Ok(Self::Feet),
            _ => Err(unknown("unit", &given, "m, dm, cm, mm, in, ft")),
        }
    }
}

impl<'de> Deserialize<'de> for UpAxis {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let given = String::deserialize(deserializer)?;
        match given.trim().to_lowercase().as_str() {
            "y" | "+y" => Ok(Self::Y),
            "z" | "+z" => Ok(Self::Z),
            "x" | "+x" => Ok(Self::X),
            _ => Err(unknown("up axis", &given, "y, z, x")),
        }
    }
}

fn unknown<E: de::Error>(what: &str, given: &str, choices: &str) -> E {
    E::custom(format!("there is no {what} `{}`; choose from {choices}", excerpt(given)))
}
