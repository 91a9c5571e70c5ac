//! Builds, lints and tests the viewer's web page.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{setup, shell};

const TARGET: &str = "wasm32-unknown-unknown";
const VIEWER: [&str; 6] = ["--package", "taffeta-viewer", "--profile", "web", "--target", TARGET];

/// Makes `dist/`, a folder of static files that any host can serve, and returns its path.
pub fn build() -> Result<PathBuf> {
    need_wasm_target()?;
    let target_dir = shell::target();
    shell::run(shell::cargo().arg("build").args(VIEWER).arg("--target-dir").arg(&target_dir))?;

    let dist = shell::root().join("dist");
    if dist.exists() {
        fs::remove_dir_all(&dist).with_context(|| format!("cannot empty {}", dist.display()))?;
    }
    let module = target_dir.join(TARGET).join("web/taffeta_viewer.wasm");
    shell::run(
        shell::cargo().args(["run", "--package", "xtask-bindgen", "--"]).args([&module, &dist]),
    )?;
    copy_files(&viewer_folder().join("page"), &dist).context("cannot copy the page")?;
    Ok(dist)
}

/// Builds the page and drives it in headless Chromium.
pub fn test() -> Result<()> {
    if env::var_os("CHROMIUM").is_none() {
        setup::need_program("chromium", "chromium").context(
            "the browser tests need Chromium; to use another Chrome, set CHROMIUM to its path",
        )?;
    }
    setup::need_node_packages(&viewer_folder())?;
    build()?;
    // Chromium brings its own software driver, which the tests are timed for.
    shell::run(shell::npm(&viewer_folder()).arg("test").env_remove("VK_DRIVER_FILES"))
}

/// Runs clippy for wasm, eslint and tsc.
pub fn lint() -> Result<()> {
    need_wasm_target()?;
    setup::need_node_packages(&viewer_folder())?;
    shell::run(shell::cargo().arg("clippy").args(VIEWER).args(["--", "-D", "warnings"]))?;
    // tsc checks the page against the types that the build writes.
    build()?;
    shell::run(shell::npm(&viewer_folder()).args(["run", "lint"]))
}

pub fn viewer_folder() -> PathBuf {
    shell::root().join("crates/taffeta-viewer")
}

fn need_wasm_target() -> Result<()> {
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

fn copy_files(from: &Path, to: &Path) -> std::io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        fs::copy(entry.path(), to.join(entry.file_name()))?;
    }
    Ok(())
}
