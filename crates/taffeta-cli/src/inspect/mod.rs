//! `taffeta inspect`: what a mesh or a scene holds. It needs no GPU.

mod hints;
mod layout;
mod mesh;
mod model;
mod pattern;
mod rig;
mod rope;
mod scene;

use std::path::PathBuf;

use anyhow::{Context, Result};
use taffeta_scene::{Animation, ErrorKind, Model};

use crate::console;
use crate::options::Overrides;
use model::ModelFacts;
use pattern::PatternFacts;
use rig::AnimationFacts;
use scene::SceneFacts;

#[derive(clap::Args)]
pub struct Options {
    /// A model, an animation, a sewing pattern, a scene file, or a built-in scene's name
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(options: &Options) -> Result<()> {
    let name = || options.file.display().to_string();
    if taffeta_scene::is_mesh_file(&options.file) && options.overrides.set.is_empty() {
        let model = match Model::open(&options.file) {
            Err(error) if matches!(error.kind(), ErrorKind::OnlyAnimation) => {
                let facts = AnimationFacts::of(&Animation::open(&options.file)?);
                return console::print_report(&facts, options.json);
            }
            model => model?,
        };
        return console::print_report(&ModelFacts::of(&model).with_context(name)?, options.json);
    }
    if taffeta_scene::is_pattern_file(&options.file) && options.overrides.set.is_empty() {
        let facts = PatternFacts::of(&taffeta_scene::open_pattern(&options.file)?);
        return console::print_report(&facts, options.json);
    }
    let scene = options.overrides.open(&options.file)?;
    let facts = SceneFacts::of(&scene).with_context(name)?;
    for warning in facts.unlikely_sizes(&scene) {
        console::note(format_args!("warning: {}: {warning}", scene.name));
    }
    console::print_report(&facts, options.json)
}
