//! The `taffeta` command.

mod bake;
mod bench;
mod console;
mod inspect;
mod interrupt;
mod options;
mod scenes;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use options::Overrides;

/// Cloth and particles on the GPU
#[derive(Parser)]
#[command(name = "taffeta", version)]
enum Command {
    /// Open a scene in the viewer
    View {
        /// A built-in scene's name, a scene file, a model or a pattern
        #[arg(default_value = "curtain")]
        scene: PathBuf,
        #[command(flatten)]
        overrides: Overrides,
    },
    /// Simulate a scene without a display, and write it to a file
    Bake(bake::Options),
    /// Time a scene's simulation, and measure how far its cloth stretches
    Bench(bench::Options),
    /// Say what a mesh or a scene holds, and what is wrong with it
    Inspect(inspect::Options),
    /// List the built-in scenes, or print one as a scene file to start from
    Scenes(scenes::Options),
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::View { scene, overrides } => Ok(taffeta_viewer::run(overrides.open(&scene)?)?),
        Command::Bake(options) => bake::run(&options),
        Command::Bench(options) => bench::run(&options),
        Command::Inspect(options) => inspect::run(&options),
        Command::Scenes(options) => scenes::run(&options),
    }
}
