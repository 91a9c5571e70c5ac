//! Finds what the machine lacks. Installs it with apt on Debian and Ubuntu, and names it elsewhere.

use std::env;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail};

use crate::shell;

/// What a window loads at run time under X11, each with its Debian package.
const WINDOW_LIBRARIES: &[(&str, &str)] = &[
    ("libX11.so.6", "libx11-6"),
    ("libX11-xcb.so.1", "libx11-xcb1"),
    ("libXcursor.so.1", "libxcursor1"),
    ("libXi.so.6", "libxi6"),
    ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
];

const VULKAN_DRIVER_FOLDERS: &[&str] = &[
    "/etc/vulkan/icd.d",
    "/usr/share/vulkan/icd.d",
    "/usr/local/share/vulkan/icd.d",
    "/run/opengl-driver/share/vulkan/icd.d",
];

/// Makes sure that `program` is on the path.
pub fn need_program(program: &str, debian_package: &str) -> Result<()> {
    if has_program(program) {
        return Ok(());
    }
    install(&format!("the program `{program}`"), &[debian_package])
}

/// Makes sure that Linux has a Vulkan driver. Windows and macOS come with an interface that works.
pub fn need_gpu_driver() -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    need_libraries(&[("libvulkan.so.1", "libvulkan1")])?;
    let chosen_by_user = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"]
        .iter()
        .any(|variable| env::var_os(variable).is_some());
    let installed = VULKAN_DRIVER_FOLDERS
        .iter()
        .any(|folder| fs::read_dir(folder).is_ok_and(|mut files| files.next().is_some()));
    if chosen_by_user || installed {
        return Ok(());
    }
    install(
        "a Vulkan driver (your GPU's own, or Mesa's, which also runs without a GPU)",
        &["mesa-vulkan-drivers"],
    )
}

/// Makes sure that Linux can open a window.
pub fn need_window_libraries() -> Result<()> {
    need_libraries(WINDOW_LIBRARIES)
}

/// Makes sure that one of the Pythons which the tests try has NumPy.
pub fn need_numpy() -> Result<()> {
    let has_numpy = |python| shell::succeeds(Command::new(python).args(["-c", "import numpy"]));
    if ["python3", "/usr/bin/python3", "python"].into_iter().any(has_numpy) {
        return Ok(());
    }
    install("Python 3 with NumPy (`python3 -m pip install numpy`)", &["python3-numpy"])
}

/// Makes sure that a virtual environment in `folder` has these packages, and returns its Python.
pub fn need_python_packages(folder: &Path, packages: &[&str]) -> Result<PathBuf> {
    let python = python_in(folder);
    let pip_install = || {
        let mut command = Command::new(&python);
        command.args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]);
        command
    };
    if shell::succeeds(pip_install().arg("--no-index").args(packages)) {
        return Ok(python);
    }
    if !shell::succeeds(Command::new(shell::PYTHON).args(["-c", "import ensurepip"])) {
        install("Python 3 with its venv module", &["python3-venv"])?;
    }
    eprintln!("Missing: {}. Installing with pip, in {}.", packages.join(", "), folder.display());
    shell::run(Command::new(shell::PYTHON).args(["-m", "venv", "--clear"]).arg(folder))?;
    shell::run(pip_install().args(packages))?;
    Ok(python)
}

/// The Python of a virtual environment.
pub fn python_in(folder: &Path) -> PathBuf {
    folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" })
}

/// Makes sure that the npm package in `folder` has what its lock file lists.
pub fn need_node_packages(folder: &Path) -> Result<()> {
    need_program("node", "nodejs")?;
    if !shell::succeeds(shell::npm(folder).arg("--version")) {
        need_program("npm", "npm")?;
    }
    if shell::succeeds(shell::npm(folder).arg("ls")) {
        return Ok(());
    }
    eprintln!("Missing: npm packages. Installing them in {}.", folder.display());
    shell::run(shell::npm(folder).arg("ci").stdout(io::stderr()))
}

/// Makes sure that `cargo SUBCOMMAND` works, from the toolchain's `component`.
pub fn need_cargo_component(subcommand: &str, component: &str) -> Result<()> {
    if shell::succeeds(shell::cargo().args([subcommand, "--version"])) {
        return Ok(());
    }
    eprintln!("Missing: {component}. Installing it with rustup.");
    shell::run(Command::new("rustup").args(["component", "add", component]))
        .with_context(|| format!("install {component} for your Rust toolchain, then try again"))
}

/// Makes sure that Rust can compile for `target`.
pub fn need_rust_target(target: &str) -> Result<()> {
    let output = Command::new("rustc")
        .current_dir(shell::root())
        .args(["--print", "target-libdir", "--target", target])
        .output()
        .context("cannot start rustc")?;
    if Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir() {
        return Ok(());
    }
    eprintln!("Missing: Rust's {target} target. Installing it with rustup.");
    shell::run(Command::new("rustup").current_dir(shell::root()).args(["target", "add", target]))
        .with_context(|| {
            format!("install the {target} target for your Rust toolchain, then try again")
        })
}

/// Makes sure that Linux has these shared libraries, each given with its Debian package.
pub fn need_libraries(libraries: &[(&str, &str)]) -> Result<()> {
    // Without the loader's cache there is no telling; the program will name what it cannot load.
    let Some(cache) = library_cache() else {
        return Ok(());
    };
    let (files, packages): (Vec<_>, Vec<_>) =
        libraries.iter().filter(|(file, _)| !cache.contains(file)).copied().unzip();
    if files.is_empty() {
        return Ok(());
    }
    install(&files.join(", "), &packages)
}

fn library_cache() -> Option<String> {
    let output = Command::new("/sbin/ldconfig").arg("-p").output().ok()?;
    (cfg!(target_os = "linux") && output.status.success())
        .then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

fn has_program(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::var_os("PATH")
        .is_some_and(|path| env::split_paths(&path).any(|folder| folder.join(&file).is_file()))
}

fn install(what: &str, debian_packages: &[&str]) -> Result<()> {
    static LISTS_ARE_FRESH: AtomicBool = AtomicBool::new(false);

    let packages = debian_packages.join(" ");
    if !Path::new("/etc/debian_version").exists() || !has_program("apt-get") {
        bail!("please install {what}, then try again. Debian calls it: {packages}");
    }
    eprintln!("Missing: {what}. Installing {packages} with apt.");
    if !LISTS_ARE_FRESH.swap(true, Ordering::Relaxed) {
        // One unreachable source fails the update, though the others may well hold the packages.
        if let Err(error) = shell::run(apt_get().arg("update")) {
            eprintln!("warning: {error:#}");
        }
    }
    let options = ["install", "--yes", "--no-install-recommends"];
    shell::run(apt_get().args(options).args(debian_packages))
        .with_context(|| format!("run `apt-get install {packages}` as root, then try again"))
}

fn apt_get() -> Command {
    let user = Command::new("id").arg("-u").output();
    let is_root = user.is_ok_and(|output| output.stdout.trim_ascii() == b"0");
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]);
    command
}
