//! Runs clippy without its own pass over the dependencies.
//!
//! `cargo clippy` checks every dependency anew, though the tests or the package must build them
//! anyway, and that takes minutes. So clippy stands in for the compiler in those same builds.
//! Cargo keeps what it makes of the workspace's crates apart, and shares all the rest.

use std::process::Command;

use anyhow::Result;

use crate::shell;

/// Lints what `build` compiles of the workspace. `optimised` names the crates that `profile` would
/// spend time on.
pub fn during(build: &mut Command, profile: &str, optimised: &[&str]) -> Result<()> {
    for name in optimised {
        build.arg("--config").arg(format!("profile.{profile}.package.{name}.opt-level=0"));
    }
    shell::run(
        build.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver").env("CLIPPY_ARGS", "-Dwarnings"),
    )
}
