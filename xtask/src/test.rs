//! The tests, in the parts that can be run alone.

use std::env;
use std::process::Command;

use anyhow::Result;

use crate::{clippy, crates, readers, setup, shell, web};

pub fn everything() -> Result<()> {
    native()?;
    web::test()?;
    crates::test()
}

pub fn native() -> Result<()> {
    install()?;
    shell::run(cargo().arg("--no-fail-fast"))
}

/// `cargo test`, as every task calls it, so that they share one build. With `TAFFETA_LINTED`, that is
/// the one that linting made.
pub fn cargo() -> Command {
    let mut command = shell::cargo();
    command.args(["test", "--profile", "testing"]);
    if env::var_os("TAFFETA_LINTED").is_some() {
        clippy::during(&mut command);
    }
    command
}

/// What the native tests need.
pub fn install() -> Result<()> {
    setup::need_gpu_driver()?;
    readers::install()?;
    if cfg!(target_os = "linux") {
        setup::need_window_libraries()?;
        setup::need_program("Xvfb", "xvfb")?;
        setup::need_program("xdotool", "xdotool")?;
        setup::need_program("import", "imagemagick")?;
    }
    Ok(())
}
