//! The example with Rapier, which is a workspace of its own, so that nobody builds Rapier without asking to.

use anyhow::Result;

use crate::{clippy, setup, shell};

pub const MANIFEST: &str = "examples/rapier/Cargo.toml";

/// Lints it as it is built, and runs it. It checks its own result.
pub fn test() -> Result<()> {
    setup::need_gpu_driver()?;
    setup::need_cargo_component("clippy", "clippy")?;
    let mut run = shell::cargo();
    run.args(["run", "--locked", "--manifest-path", MANIFEST, "--target-dir"]);
    shell::run(clippy::during(run.arg(shell::target().join("rapier"))))
}
