//! Options that several commands share.

use std::ops::RangeInclusive;
use std::path::Path;

use taffeta_scene::Scene;

use crate::console;

#[derive(clap::Args)]
pub struct Overrides {
    /// Override a key of the scene, such as cloth.0.fabric=silk. May be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
}

impl Overrides {
    pub fn open(&self, scene: &Path) -> Result<Scene, taffeta_scene::Error> {
        let scene = Scene::open(scene, &self.set)?;
        for warning in scene.warnings() {
            console::note(format_args!("warning: {warning}"));
        }
        Ok(scene)
    }
}

/// A length of simulated time, of at most a day.
pub fn seconds(text: &str) -> Result<f64, String> {
    number_within(text, taffeta_bake::SECONDS)
}

pub fn number_within(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
}
