//! The `taffeta` binary, run as a user runs it, in an empty folder.

mod bake;
mod bench;
mod characters;
mod contact;
mod failures;
mod flags;
mod formats;
mod inspect;
mod physics;
mod ropes_and_tears;
mod schema;
mod sewing;
mod snapshots;
mod stitches;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

/// Makes a built-in cloth small enough for a software GPU.
const SMALL: &str = "--set cloth.0.grid.vertices=[8,8]";

/// An upright square with UVs, after a vertex that no face uses.
const PANEL: &str = "v 5 5 5\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n\
    vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 2/1 3/2 4/3 5/4\n";

/// A character with several clips.
const PUPPET: &str = include_str!("../../../taffeta-scene/tests/fixtures/puppet.gltf");

/// The folder of other people's meshes.
fn corpus() -> Option<PathBuf> {
    let folder = env::var_os("TAFFETA_CORPUS").map(PathBuf::from);
    if folder.is_none() {
        // The test harness would swallow `eprintln!`.
        let _ = writeln!(io::stderr(), "skipped: TAFFETA_CORPUS is not set");
    }
    folder
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::with_prefix("taffeta é ").unwrap())
    }

    fn with(self, name: &str, text: &str) -> Self {
        fs::write(self.path(name), text).unwrap();
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_taffeta"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    /// Runs a command that must succeed, and returns its standard output.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        stdout_of_success(self.command(arguments).output().unwrap())
    }

    /// Runs a command that must succeed, and returns its notes and warnings.
    #[track_caller]
    fn notes(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        let notes = String::from_utf8_lossy(&output.stderr).into_owned();
        stdout_of_success(output);
        notes
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// A Python with USD, NumPy and jsonschema, set to run here. `cargo xtask test` makes it.
    fn python(&self) -> Command {
        let program = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };
        let made = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("python-readers");
        let python = env::var_os("TAFFETA_PYTHON").unwrap_or_else(|| made.join(program).into());
        let mut command = Command::new(python);
        command.current_dir(self.0.path());
        command
    }

    /// Runs Python assertions here, with NumPy as `np`: the reader that users of `.npz` have.
    #[track_caller]
    fn check_with_numpy(&self, script: &str) {
        let python = ["python3", "/usr/bin/python3", "python"]
            .into_iter()
            .find(|python| {
                let probe = Command::new(python).args(["-c", "import numpy"]).output();
                probe.is_ok_and(|output| output.status.success())
            })
            .expect("this test needs Python with NumPy; `cargo xtask test` installs it");
        let mut command = Command::new(python);
        command
            .current_dir(self.0.path())
            .args(["-c", &format!("import numpy as np\nif True:\n{script}")]);
        stdout_of_success(command.output().unwrap());
    }
}

#[track_caller]
fn stdout_of_success(output: Output) -> String {
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}: {errors}", output.status);
    String::from_utf8(output.stdout).unwrap()
}
