//! Builds, lints and tests the Python package.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::{clippy, crates, setup, shell};

const TOOLS: [&str; 8] = [
    "gymnasium==1.4.0",
    "maturin==1.17.1",
    "mypy==2.5.0",
    "numpy==2.2.6",
    "pytest==9.2.0",
    "ray==2.61.0",
    "tqdm==4.70.2",
    "types-tqdm==4.70.0.20261227",
];

/// With these, maturin reuses what the native tests have built.
const SHARED_BUILD: [&str; 4] = ["--profile", "testing", "--features", "shared-build"];

/// Returns the Python that has the tools.
pub fn install() -> Result<PathBuf> {
    setup::need_python_packages(&work().join("tools"), &TOOLS)
}

/// Its Rust with clippy, and its types with mypy. ruff sees it with all other Python.
pub fn lint() -> Result<()> {
    let python = install()?;
    setup::need_cargo_component("clippy", "clippy")?;
    build_wheel(&python, true)?;
    let mut mypy = module(&python, "mypy");
    mypy.current_dir(folder()).args([
        "--strict",
        "taffeta",
        "benchmarks",
        "examples",
        "tools",
        "--cache-dir",
    ]);
    shell::run(mypy.arg(work().join("mypy")))
}

/// pytest on the wheel, and then the README's example as a new user would run it.
pub fn test() -> Result<()> {
    setup::need_gpu_driver()?;
    let python = install()?;
    shell::run(shell::cargo_test().arg("--no-run"))?;
    let wheel = build_wheel(&python, env::var_os("TAFFETA_LINTED").is_some())?;
    shell::run(pip_install(&python).args(["--no-deps", "--force-reinstall"]).arg(&wheel))?;
    let command = shell::target().join(format!("testing/taffeta{}", env::consts::EXE_SUFFIX));
    // Python would import the source in its working folder, in place of the wheel.
    shell::run(module(&python, "pytest").arg(folder()).env("TAFFETA_COMMAND", command))?;

    let outside = tempfile::tempdir()?;
    run_example(&outside.path().join("wheel"), wheel.as_os_str())?;
    let url = crates::commit_to(&outside.path().join("taffeta.git"))?;
    run_example(&outside.path().join("git"), format!("git+{url}#subdirectory=python").as_ref())
}

fn folder() -> PathBuf {
    shell::root().join("python")
}

fn work() -> PathBuf {
    shell::target().join("python-package")
}

fn module(python: &Path, name: &str) -> Command {
    let mut command = Command::new(python);
    command.current_dir(shell::root()).args(["-m", name]);
    command
}

fn pip_install(python: &Path) -> Command {
    let mut command = module(python, "pip");
    command.args(["install", "--quiet", "--disable-pip-version-check", "--no-compile"]);
    command
}

fn build_wheel(python: &Path, with_clippy: bool) -> Result<PathBuf> {
    warn_of_other_features()?;
    let wheels = work().join("wheels");
    _ = fs::remove_dir_all(&wheels);
    let mut build = module(python, "maturin");
    build.current_dir(folder()).arg("build").args(SHARED_BUILD).arg("--out").arg(&wheels);
    build.env("CARGO_TARGET_DIR", shell::target());
    shell::run(if with_clippy { clippy::during(&mut build) } else { &mut build })?;
    Ok(fs::read_dir(&wheels)?.next().context("maturin made no wheel")??.path())
}

/// One feature that differs costs minutes, as all that depends on its crate compiles again.
fn warn_of_other_features() -> Result<()> {
    let tree = |arguments: &[&str]| {
        let format = ["tree", "--prefix", "none", "--format", "{p} {f}"];
        shell::output(shell::cargo().args(format).args(arguments)).map(|it| it.replace(" (*)", ""))
    };
    let tests = tree(&[])?;
    let wheel = tree(&["--package", "taffeta-python", "--features", "shared-build"])?;
    let release = |line: &str| line.split(' ').take(2).collect::<Vec<_>>().join(" ");
    let (built, releases): (HashSet<_>, HashSet<_>) =
        tests.lines().map(|it| (it, release(it))).unzip();
    for line in HashSet::<_>::from_iter(wheel.lines()).difference(&built) {
        if releases.contains(&release(line)) {
            eprintln!("warning: the tests have other features than {line}; see python/Cargo.toml");
        }
    }
    Ok(())
}

/// Installs the package in a new environment, and runs the README's example there.
fn run_example(folder: &Path, source: &OsStr) -> Result<()> {
    shell::run(Command::new(shell::PYTHON).args(["-m", "venv"]).arg(folder))?;
    let python = setup::python_in(folder);
    // Unoptimised, a clone's engine is quick to build, and does not replace the checkout's.
    let build = SHARED_BUILD.join(" ") + " --config profile.testing.package.taffeta.opt-level=0";
    let mut install = pip_install(&python);
    install.env("MATURIN_PEP517_ARGS", build).env("CARGO_TARGET_DIR", shell::target());
    shell::run(install.arg(source))?;

    fs::write(folder.join("example.py"), crates::readme_example("python")?)?;
    let printed = shell::output(Command::new(python).current_dir(folder).arg("example.py"))?;
    // The sheet starts level, and has swung down by the time that the example prints.
    let height = printed.split_whitespace().last().and_then(|y| y.parse::<f32>().ok());
    ensure!(height.is_some_and(|y| (-1.1..-0.3).contains(&y)), "it printed {printed:?}");
    ensure!(folder.join("sheet.glb").is_file(), "the README's example baked nothing");
    Ok(())
}
