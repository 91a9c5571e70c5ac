//! `taffeta scenes`.

use anyhow::{Context, Result};
use taffeta_scene::builtins;

use crate::console;

#[derive(clap::Args)]
pub struct Options {
    /// The built-in scene to print
    name: Option<String>,
    /// Print the JSON Schema of scene files, for an editor
    #[arg(long, conflicts_with = "name")]
    schema: bool,
}

pub fn run(options: &Options) -> Result<()> {
    if options.schema {
        return console::print(taffeta_scene::schema());
    }
    let Some(name) = &options.name else {
        return builtins().iter().try_for_each(|scene| {
            console::print(format_args!("{:<11} {}\n", scene.name, scene.summary))
        });
    };
    let scene = builtins()
        .iter()
        .find(|scene| scene.name.eq_ignore_ascii_case(name))
        .with_context(|| {
            let names: Vec<_> = builtins().iter().map(|scene| scene.name).collect();
            let names = names.join(", ");
            format!("there is no built-in scene `{name}`; choose from {names}")
        })?;
    console::print(scene.text)
}
