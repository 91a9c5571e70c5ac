//! Builds the two wasm modules, with their JavaScript bindings, into `web/wasm`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{clippy, setup, shell};

const TARGET: &str = "wasm32-unknown-unknown";

#[derive(Clone, Copy)]
pub struct Module {
    package: &'static str,
    /// What its files' names begin with.
    name: &'static str,
    profile: &'static str,
}

pub const ENGINE: Module = Module { package: "taffeta-web", name: "taffeta", profile: "engine" };
pub const VIEWER: Module =
    Module { package: "taffeta-viewer", name: "taffeta_viewer", profile: "web" };
pub const BOTH: [Module; 2] = [ENGINE, VIEWER];

pub fn folder() -> PathBuf {
    shell::root().join("web/wasm")
}

#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    Release,
    /// For tests and lints. The engine is as it is released, and the viewer is larger and slower.
    Draft,
}

/// What only the viewer uses, and takes longest to optimise.
const ROUGH_IN_A_DRAFT: &[&str] = &[
    "draco-core",
    "eframe",
    "egui",
    "gltf-json",
    "harfrust",
    "image",
    "meshoptimizer-rs",
    "moxcms",
    "pxfm",
    "read-fonts",
    "skrifa",
    "taffeta-render",
    "taffeta-scene",
    "taffeta-viewer",
    "vello_common",
    "vello_cpu",
];

pub fn build(modules: &[Module], finish: Finish) -> Result<()> {
    modules.iter().try_for_each(|&module| {
        shell::run(&mut cargo_build(&[module], module.profile, finish)?)?;
        bind(module)
    })
}

pub fn lint() -> Result<()> {
    let mut build = cargo_build(&BOTH, VIEWER.profile, Finish::Draft)?;
    leave_unoptimised(&mut build, &["taffeta", ENGINE.package]);
    shell::run(clippy::during(&mut build))
}

fn cargo_build(modules: &[Module], profile: &str, finish: Finish) -> Result<Command> {
    setup::need_rust_target(TARGET)?;
    let mut command = shell::cargo();
    command.args(["build", "--profile", profile, "--target", TARGET]);
    command.arg("--target-dir").arg(shell::target());
    command.args(modules.iter().flat_map(|module| ["--package", module.package]));
    if finish == Finish::Draft && profile == VIEWER.profile {
        leave_unoptimised(&mut command, ROUGH_IN_A_DRAFT);
    }
    Ok(command)
}

fn leave_unoptimised(build: &mut Command, packages: &[&str]) {
    for name in packages {
        build.arg("--config").arg(format!("profile.web.package.{name}.opt-level=0"));
    }
}

/// A bound module gets the date of the built one, which is older again after a change of finish.
fn bind(module: Module) -> Result<()> {
    let file = format!("{}.wasm", module.package.replace('-', "_"));
    let built = shell::target().join(TARGET).join(module.profile).join(file);
    let bound = folder().join(format!("{}_bg.wasm", module.name));
    let date_of = |file: &Path| fs::metadata(file).and_then(|facts| facts.modified());
    let date = date_of(&built)?;
    if date_of(&bound).is_ok_and(|bound| bound == date) {
        return Ok(());
    }
    let bindgen = ["run", "--package", "xtask-bindgen", "--"];
    shell::run(shell::cargo().args(bindgen).arg(built).arg(folder()).arg(module.name))?;
    Ok(fs::File::options().write(true).open(bound)?.set_modified(date)?)
}
