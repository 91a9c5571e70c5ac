//! `cargo xtask`: runs, tests and lints Taffeta, first installing what the machine lacks.

mod bevy;
mod clippy;
mod crates;
mod lint;
mod python;
mod rapier;
mod readers;
mod setup;
mod shell;
mod test;
mod wasm;
mod web;

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Result, bail};

use wasm::Finish;

const USAGE: &str = "\
Usage: cargo xtask TASK

  run [SCENE]          Open the viewer, or, with no display, render the scene to a file
  test [PART]          Run all tests, or one part: `native`, `web` (in a browser),
                       `python`, or `crates` (the README's example, in a new crate)
  test bevy            Lint and test the Bevy plugin, which `test` leaves out
  test rapier          Likewise the example with Rapier
  setup                Install all that the tests and lints need
  blender              Check bakes in Blender too: a large download, for Python 3.11
  web                  Build the viewer's web page
  package              Build the npm package in web/, as `npm pack` does there
  wasm [MODULE]        Build only its wasm modules, or one: `engine` or `viewer`
  lint [PART]          Check formatting and lints, or one part: `rust`, `scripts`, `python`,
                       or `platforms` (the engine, for Windows and macOS)
  accuracy [TOPIC]...  Measure the solver against exact results, and redraw the docs' plots
  bench [NAME]...      Run the speed benchmarks, and print their tables";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match perform(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn perform(arguments: &[&str]) -> Result<()> {
    match arguments {
        ["run", scene, options @ ..] if !scene.starts_with('-') => run(scene, options),
        ["run", options @ ..] => run("curtain", options),
        ["test"] => test::everything(),
        ["test", "native"] => test::native(),
        ["test", "web"] => web::test(),
        ["test", "crates"] => crates::test(),
        ["test", "python"] => python::test(),
        ["test", "bevy"] => bevy::test(),
        ["test", "rapier"] => rapier::test(),
        ["setup"] => install_everything(),
        ["blender"] => readers::test_with_blender(),
        ["web"] => {
            println!("The page is in {}", web::build_page()?.display());
            Ok(())
        }
        ["wasm"] => wasm::build(&wasm::BOTH, Finish::Release),
        ["wasm", "engine"] => wasm::build(&[wasm::ENGINE], Finish::Release),
        ["wasm", "viewer"] => wasm::build(&[wasm::VIEWER], Finish::Release),
        ["package"] => web::build_package(Finish::Release),
        ["lint"] => lint::everything(),
        ["lint", "rust"] => lint::rust(),
        ["lint", "platforms"] => lint::platforms(),
        ["lint", "scripts"] => lint::scripts(),
        ["lint", "python"] => python::lint(),
        ["accuracy", options @ ..] => accuracy(options),
        ["bench", options @ ..] => bench(options),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("there is no task `{}`\n\n{USAGE}", arguments.join(" ")),
    }
}

fn run(scene: &str, options: &[&str]) -> Result<()> {
    setup::need_gpu_driver()?;
    if has_display() {
        setup::need_window_libraries()?;
        return shell::run(taffeta()?.args(["view", scene]).args(options));
    }
    let name = Path::new(scene).file_stem().unwrap_or_default();
    let folder = shell::root().join("target");
    std::fs::create_dir_all(&folder)?;
    let film = folder.join(name).with_added_extension("gif");
    eprintln!("There is no display, so {scene} goes to a file.");
    shell::run(
        taffeta()?
            .args(["bake", scene, "--seconds", "4", "--fps", "25", "-o"])
            .arg(&film)
            .args(options),
    )?;
    println!("Rendered {scene} to {}", film.display());
    Ok(())
}

fn has_display() -> bool {
    let is_set = |variable| env::var_os(variable).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// The `taffeta` command, run in the user's folder so that a scene's path means what they typed.
fn taffeta() -> Result<Command> {
    let mut command = shell::cargo();
    command
        .current_dir(env::current_dir()?)
        .args(["run", "--release", "--bin", "taffeta", "--manifest-path"])
        .arg(shell::root().join("Cargo.toml"))
        .arg("--");
    Ok(command)
}

/// Every other task installs what it needs as it goes.
fn install_everything() -> Result<()> {
    web::install()?;
    lint::install()?;
    python::install()?;
    test::install()
}

fn accuracy(options: &[&str]) -> Result<()> {
    setup::need_gpu_driver()?;
    let example = ["run", "--release", "--example", "accuracy", "--"];
    shell::run(shell::cargo().args(example).args(["--plots", "docs/images"]).args(options))
}

fn bench(options: &[&str]) -> Result<()> {
    setup::need_gpu_driver()?;
    setup::need_program(shell::PYTHON, "python3")?;
    shell::run(shell::cargo().args(["build", "--release", "--bin", "taffeta"]))?;
    let taffeta = shell::target().join(format!("release/taffeta{}", env::consts::EXE_SUFFIX));
    let script = shell::root().join("benchmarks/bench.py");
    shell::run(
        Command::new(shell::PYTHON).arg(script).arg("--taffeta").arg(taffeta).args(options),
    )?;
    if !options.is_empty() {
        return Ok(());
    }
    // Rapier's cheapest settings at two sides, as its own search found them.
    let rapier = ["run", "--release", "--manifest-path", "benchmarks/rapier/Cargo.toml", "--"];
    println!("\n### Rapier\n");
    shell::run(shell::cargo().args(rapier).args(["32,32,2", "64,58,3"]))
}
