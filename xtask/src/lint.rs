//! Checks every language in the tree with its usual linter.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{bevy, clippy, python, rapier, readers, setup, shell, wasm, web};

/// And NumPy, for its types.
const PYTHON_LINTERS: [&str; 3] = ["ruff==0.17.8", "mypy==2.5.0", "numpy==2.2.6"];
const OTHER_PLATFORMS: [&str; 2] = ["x86_64-pc-windows-gnu", "aarch64-apple-darwin"];

/// Fails on the first linter that has something to say.
pub fn everything() -> Result<()> {
    rust()?;
    platforms()?;
    scripts()?;
    python::lint()
}

/// TypeScript, JavaScript, shell and Python.
pub fn scripts() -> Result<()> {
    install()?;
    web::lint()?;
    readers::lint()?;
    shell_scripts()?;
    python_scripts()
}

/// What the linters of scripts need.
pub fn install() -> Result<()> {
    setup::need_program("git", "git")?;
    setup::need_program("shellcheck", "shellcheck")?;
    python_linters().map(drop)
}

pub fn rust() -> Result<()> {
    setup::need_cargo_component("fmt", "rustfmt")?;
    setup::need_cargo_component("clippy", "clippy")?;
    shell::run(shell::cargo().args(["fmt", "--all", "--check"]))?;
    // Clippy would have to build Rapier and Bevy, so these get only their layout checked here.
    for manifest in ["benchmarks/rapier/Cargo.toml", rapier::MANIFEST, bevy::MANIFEST] {
        shell::run(shell::cargo().args(["fmt", "--check", "--manifest-path", manifest]))?;
    }
    shell::run(clippy::during(shell::cargo_test().arg("--no-run")))?;
    wasm::lint()?;
    shell::run(clippy::during(shell::cargo().args(["build", "--package", "xtask-bindgen"])))?;
    // A build would replace this program while it runs.
    shell::run(shell::cargo().args(["clippy", "--package", "xtask", "--", "-D", "warnings"]))
}

/// The engine and the renderer must compile where the tests do not run.
pub fn platforms() -> Result<()> {
    let mut check = shell::cargo();
    check.args(["check", "--package", "taffeta", "--package", "taffeta-render"]);
    for target in OTHER_PLATFORMS {
        setup::need_rust_target(target)?;
        check.args(["--target", target]);
    }
    shell::run(clippy::during(&mut check))
}

fn shell_scripts() -> Result<()> {
    let files = tracked_files(&["*.sh", ".ci/run"])?;
    shell::run(Command::new("shellcheck").current_dir(shell::root()).args(files))
}

/// Their folder, and its Python.
fn python_linters() -> Result<(PathBuf, PathBuf)> {
    let folder = shell::target().join("python-linters");
    let python = setup::need_python_packages(&folder, &PYTHON_LINTERS)?;
    Ok((folder, python))
}

fn python_scripts() -> Result<()> {
    let (folder, python) = python_linters()?;
    let all = tracked_files(&["*.py", "*.pyi"])?;
    // The package's types need its dependencies, so its own task checks those.
    let scripts = tracked_files(&["*.py", ":!python"])?;
    let ruff = [(&["ruff", "format", "--check"][..], &all), (&["ruff", "check"], &all)];
    for (linter, files) in ruff.into_iter().chain([(&["mypy", "--strict"][..], &scripts)]) {
        let mut command = Command::new(&python);
        command.current_dir(shell::root()).arg("-m").args(linter);
        shell::run(command.arg("--cache-dir").arg(folder.join(linter[0])).args(files))?;
    }
    Ok(())
}

fn tracked_files(patterns: &[&str]) -> Result<Vec<PathBuf>> {
    let output = Command::new("git")
        .current_dir(shell::root())
        .args(["ls-files", "-z", "--"])
        .args(patterns)
        .output()
        .context("cannot start git")?;
    ensure!(output.status.success(), "linting needs a git checkout");
    let names = String::from_utf8(output.stdout)?;
    Ok(names.split_terminator('\0').map(PathBuf::from).collect())
}
