//! The settings of a world.

use schemars::JsonSchema;
use serde::Deserialize;
use taffeta::Settings;

use crate::{Vector, assign};

/// The settings of a world.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SettingsKeys {
    /// In m/s²; [0, -9.81, 0] by default.
    pub gravity: Option<Vector>,
    /// The air's mean velocity, in m/s; calm by default.
    pub wind: Option<Vector>,
    /// How much the wind varies in time and space, as a share of its speed; 0 by default.
    #[schemars(range(min = 0, max = 1))]
    pub gust: Option<f32>,
    /// In kg/m³; 1.2 by default. 0 turns lift and drag off.
    #[schemars(range(min = 0))]
    pub air_density: Option<f32>,
    /// Ticks in a simulated second, from 10 to 1,000; 60 by default.
    #[schemars(range(min = 10, max = 1000))]
    pub tick_rate: Option<u32>,
    /// How long cloth settles before the first frame, in s; 0 by default.
    #[schemars(range(min = 0))]
    pub settle: Option<f32>,
    /// Whether ticks sum the forces on pins and colliders, for a program to read. It takes some time, and
    /// changes no result. False by default, but true for a `World` in Python.
    pub measure_forces: Option<bool>,
}

impl SettingsKeys {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        assign(&mut settings.gravity, self.gravity);
        assign(&mut settings.air_density, self.air_density);
        assign(&mut settings.wind.velocity, self.wind);
        assign(&mut settings.wind.gust, self.gust);
        assign(&mut settings.tick_rate, self.tick_rate);
        assign(&mut settings.settle, self.settle);
        assign(&mut settings.measure_forces, self.measure_forces);
        settings
    }
}
