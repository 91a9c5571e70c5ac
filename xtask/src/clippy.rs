//! Runs clippy without its own pass over the dependencies.
//!
//! `cargo clippy` checks every dependency anew, though the tests or the package must build them
//! anyway, and that takes minutes. So clippy stands in for the compiler in those same builds.
//! Cargo keeps what it makes of the workspace's crates apart, and shares all the rest.

use std::process::Command;

/// Makes a build lint what it compiles of the workspace, and fail on a warning.
pub fn during(build: &mut Command) -> &mut Command {
    build.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver").env("CLIPPY_ARGS", "-Dwarnings")
}
