//! A runner in a cape.

mod figure;
mod scene;

use bevy::prelude::*;
use taffeta_bevy::TaffetaPlugin;

fn main() -> AppExit {
    App::new().add_plugins((DefaultPlugins, TaffetaPlugin, scene::plugin)).run()
}
