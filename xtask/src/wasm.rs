//! Builds the two wasm modules, with their JavaScript bindings, into `web/wasm`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{clippy, shell};

const TARGET: &str = "wasm32-unknown-unknown";

#[derive(Clone, Copy)]
pub struct Module {
    package: &'static str,
    /// What its files' names begin with.
    name: &'static str,
}

pub const ENGINE: Module = Module { package: "taffeta-web", name: "taffeta" };
pub const VIEWER: Module = Module { package: "taffeta-viewer", name: "taffeta_viewer" };
pub const BOTH: [Module; 2] = [ENGINE, VIEWER];

pub fn folder() -> PathBuf {
    shell::root().join("web/wasm")
}

pub fn build(modules: &[Module]) -> Result<()> {
    shell::run(&mut cargo_build(modules)?)?;
    modules.iter().try_for_each(|&module| bind(module))
}

pub fn lint() -> Result<()> {
    let crates = ["taffeta", "taffeta-render", "taffeta-scene", VIEWER.package, ENGINE.package];
    clippy::during(&mut cargo_build(&BOTH)?, "web", &crates)
}

/// One call for all modules, so that what they share is compiled once.
fn cargo_build(modules: &[Module]) -> Result<Command> {
    need_target()?;
    let mut command = shell::cargo();
    command.args(["build", "--profile", "web", "--target", TARGET]);
    command.arg("--target-dir").arg(shell::target());
    command.args(modules.iter().flat_map(|module| ["--package", module.package]));
    Ok(command)
}

fn bind(module: Module) -> Result<()> {
    let file = format!("{}.wasm", module.package.replace('-', "_"));
    let built = shell::target().join(TARGET).join("web").join(file);
    let bound = folder().join(format!("{}_bg.wasm", module.name));
    let written = |file: &Path| fs::metadata(file).and_then(|facts| facts.modified()).ok();
    if written(&bound) > written(&built) {
        return Ok(());
    }
    let bindgen = ["run", "--package", "xtask-bindgen", "--"];
    shell::run(shell::cargo().args(bindgen).arg(built).arg(folder()).arg(module.name))
}

fn need_target() -> Result<()> {
    let output = Command::new("rustc")
        .current_dir(shell::root())
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()
        .context("cannot start rustc")?;
    if Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir() {
        return Ok(());
    }
    eprintln!("Missing: Rust's {TARGET} target. Installing it with rustup.");
    shell::run(Command::new("rustup").current_dir(shell::root()).args(["target", "add", TARGET]))
        .with_context(|| {
            format!("install the {TARGET} target for your Rust toolchain, then try again")
        })
}
