//! Checks every language in the tree with its usual linter.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{setup, shell, web};

/// Fails on the first linter that has something to say.
pub fn everything() -> Result<()> {
    rust()?;
    web::lint()?;
    scripts("shellcheck", "shellcheck", &["*.sh", ".ci/run"])?;
    scripts("pyflakes3", "pyflakes3", &["*.py"])
}

fn rust() -> Result<()> {
    setup::need_cargo_component("fmt", "rustfmt")?;
    setup::need_cargo_component("clippy", "clippy")?;
    shell::run(shell::cargo().args(["fmt", "--all", "--check"]))?;
    shell::run(
        shell::cargo()
            .args(["clippy", "--release", "--workspace", "--all-targets"])
            .args(["--", "-D", "warnings"]),
    )
}

fn scripts(linter: &str, debian_package: &str, patterns: &[&str]) -> Result<()> {
    let files = tracked_files(patterns)?;
    if files.is_empty() {
        return Ok(());
    }
    setup::need_program(linter, debian_package)?;
    shell::run(Command::new(linter).current_dir(shell::root()).args(files))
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
