//! Checks every language in the tree with its usual linter.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{readers, setup, shell, web};

/// And NumPy, for its types.
const PYTHON_LINTERS: [&str; 3] = ["ruff==0.17.8", "mypy==2.5.0", "numpy==2.2.6"];

/// Fails on the first linter that has something to say.
pub fn everything() -> Result<()> {
    rust()?;
    web::lint()?;
    readers::lint()?;
    shell_scripts()?;
    python()
}

fn rust() -> Result<()> {
    setup::need_cargo_component("fmt", "rustfmt")?;
    setup::need_cargo_component("clippy", "clippy")?;
    shell::run(shell::cargo().args(["fmt", "--all", "--check"]))?;
    // Clippy would have to build Rapier, so that package gets only its layout checked here.
    let rapier = ["--manifest-path", "benchmarks/rapier/Cargo.toml"];
    shell::run(shell::cargo().args(["fmt", "--check"]).args(rapier))?;
    shell::run(
        shell::cargo()
            .args(["clippy", "--profile", "testing", "--workspace", "--all-targets"])
            .args(["--", "-D", "warnings"]),
    )
}

fn shell_scripts() -> Result<()> {
    setup::need_program("shellcheck", "shellcheck")?;
    let files = tracked_files(&["*.sh", ".ci/run"])?;
    shell::run(Command::new("shellcheck").current_dir(shell::root()).args(files))
}

fn python() -> Result<()> {
    let folder = shell::target().join("python-linters");
    let python = setup::need_python_packages(&folder, &PYTHON_LINTERS)?;
    let files = tracked_files(&["*.py"])?;
    for linter in [&["ruff", "format", "--check"][..], &["ruff", "check"], &["mypy", "--strict"]] {
        let mut command = Command::new(&python);
        command.current_dir(shell::root()).arg("-m").args(linter);
        shell::run(command.arg("--cache-dir").arg(folder.join(linter[0])).args(&files))?;
    }
    Ok(())
}

fn tracked_files(patterns: &[&str]) -> Result<Vec<PathBuf>> {
    setup::need_program("git", "git")?;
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
