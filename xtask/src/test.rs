//! The tests, in the parts that can be run alone.

use anyhow::Result;

use crate::{crates, python, readers, setup, shell, web};

pub fn everything() -> Result<()> {
    native()?;
    web::test()?;
    python::test()?;
    crates::test()
}

pub fn native() -> Result<()> {
    install()?;
    shell::run(shell::cargo_test().arg("--no-fail-fast"))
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
