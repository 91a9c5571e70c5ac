//! Builds, lints and tests what is in `web/`: the npm package and the viewer's page.

use std::env;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::wasm::Finish;
use crate::{setup, shell, wasm};

pub fn folder() -> PathBuf {
    shell::root().join("web")
}

/// Makes `dist/`, a folder of static files that any host can serve, and returns its path.
pub fn build_page() -> Result<PathBuf> {
    wasm::build(&[wasm::VIEWER], Finish::Release)?;
    gather_page()
}

fn gather_page() -> Result<PathBuf> {
    let dist = shell::root().join("dist");
    empty(&dist)?;
    let own = ["address.js", "icon.svg", "index.html", "loading.js", "main.js", "style.css"];
    copy(&folder().join("viewer"), &own, &dist)?;
    copy(&folder().join("src"), &["kernels.js"], &dist)?;
    copy(&folder().join("src/element"), &["files.js", "mirror.js", "support.js"], &dist)?;
    copy(&wasm::folder(), &["taffeta_viewer.js", "taffeta_viewer_bg.wasm"], &dist)?;
    Ok(dist)
}

/// Makes all that `npm pack` packs. Standard output stays empty, for npm's own.
pub fn build_package(finish: Finish) -> Result<()> {
    setup::need_node_packages(&folder())?;
    wasm::build(&wasm::BOTH, finish)?;
    empty(&folder().join("dist"))?;
    shell::run(shell::npm(&folder()).args(["run", "build"]).stdout(io::stderr()))?;
    copy(&shell::root(), &["LICENSE-APACHE", "LICENSE-MIT"], &folder())
}

/// Builds the package and the page, and drives them in headless Chromium.
pub fn test() -> Result<()> {
    install()?;
    build_package(Finish::Draft)?;
    gather_page()?;
    // They compare the browser with the native command, which the native tests build.
    setup::need_gpu_driver()?;
    shell::run(shell::cargo_test().arg("--no-run"))?;
    shell::run(shell::npm(&folder()).arg("test"))
}

/// What the browser tests need.
pub fn install() -> Result<()> {
    setup::need_node_packages(&folder())?;
    if env::var_os("CHROMIUM").is_some() {
        return Ok(());
    }
    setup::need_program("chromium", "chromium")
        .context("the browser tests need Chromium; to use another Chrome, set CHROMIUM to its path")
}

/// Runs eslint and tsc.
pub fn lint() -> Result<()> {
    // tsc checks against the types that the build writes.
    build_package(Finish::Draft)?;
    shell::run(shell::npm(&folder()).args(["run", "lint"]))
}

fn empty(folder: &Path) -> Result<()> {
    let removed = if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) };
    removed
        .and_then(|()| fs::create_dir(folder))
        .with_context(|| format!("cannot empty {}", folder.display()))
}

fn copy(from: &Path, names: &[&str], to: &Path) -> Result<()> {
    for name in names {
        fs::copy(from.join(name), to.join(name)).with_context(|| format!("cannot copy {name}"))?;
    }
    Ok(())
}
