//! Runs other programs from the workspace's root.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use anyhow::{Context, Result, ensure};

use crate::clippy;

/// The name of Python 3's command.
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// The workspace's root folder.
pub fn root() -> PathBuf {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask).to_path_buf()
}

/// The folder that cargo builds in.
pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// The cargo that started this program, set to run in the workspace's root.
pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root());
    command
}

/// `cargo test`, as every task calls it, so that they share one build. With `TAFFETA_LINTED`, that is
/// the one that linting made.
pub fn cargo_test() -> Command {
    let mut command = cargo();
    command.args(["test", "--profile", "testing"]);
    if env::var_os("TAFFETA_LINTED").is_some() {
        clippy::during(&mut command);
    }
    command
}

/// npm, set to run in a package's folder.
pub fn npm(folder: &Path) -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command.current_dir(folder);
    command
}

/// Shows the command, runs it, and fails unless it succeeds.
pub fn run(command: &mut Command) -> Result<()> {
    finish(command).map(drop)
}

/// Like [`run`], and returns the standard output.
pub fn output(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8(finish(command.stdout(Stdio::piped()))?)?)
}

fn finish(command: &mut Command) -> Result<Vec<u8>> {
    let words: Vec<_> = std::iter::once(command.get_program())
        .chain(command.get_args())
        .map(|word| word.to_string_lossy())
        .collect();
    let line = words.join(" ");
    eprintln!("$ {line}");
    let output = command.spawn().and_then(Child::wait_with_output);
    let Output { status, stdout, .. } = output.with_context(|| format!("cannot start `{line}`"))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(stdout)
}

/// Whether the command starts and succeeds. Its output is dropped.
pub fn succeeds(command: &mut Command) -> bool {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .is_ok_and(|status| status.success())
}
