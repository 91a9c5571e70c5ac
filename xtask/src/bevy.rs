//! The Bevy plugin, which is a workspace of its own, since Bevy takes long to build.

use anyhow::Result;

use crate::{clippy, setup, shell};

pub const MANIFEST: &str = "bevy/Cargo.toml";

/// Lints it as it is built, and runs its tests.
pub fn test() -> Result<()> {
    setup::need_gpu_driver()?;
    setup::need_cargo_component("clippy", "clippy")?;
    let mut test = shell::cargo();
    // Bevy asks for a later Rust than it needs.
    test.args(["test", "--locked", "--ignore-rust-version", "--manifest-path", MANIFEST]);
    let target = shell::target().join("bevy");
    shell::run(clippy::during(test.arg("--target-dir").arg(&target)))?;
    println!("The screenshots are in {}", target.join("tmp").display());
    Ok(())
}
