//! Other people's programs, with which the tests read what Taffeta writes.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{setup, shell, web};

const PYTHON_READERS: [&str; 3] = ["usd-core==26.11", "jsonschema==4.26.0", "numpy==2.2.6"];
const BLENDER: &str = "bpy==5.0.1";
/// What it loads even without a window, each with its Debian package.
const BLENDER_LIBRARIES: &[(&str, &str)] = &[
    ("libGL.so.1", "libgl1"),
    ("libSM.so.6", "libsm6"),
    ("libXfixes.so.3", "libxfixes3"),
    ("libXrender.so.1", "libxrender1"),
];

/// NumPy, USD, three.js and Khronos's validator, where the tests look for them.
pub fn install() -> Result<()> {
    setup::need_numpy()?;
    setup::need_python_packages(&shell::target().join("python-readers"), &PYTHON_READERS)?;
    setup::need_node_packages(&folder())
}

/// Runs the tests that need Blender.
pub fn test_with_blender() -> Result<()> {
    setup::need_gpu_driver()?;
    setup::need_numpy()?;
    setup::need_window_libraries()?;
    setup::need_libraries(BLENDER_LIBRARIES)?;
    let python = setup::need_python_packages(&shell::target().join("python-blender"), &[BLENDER])?;
    shell::run(
        shell::cargo_test().args(["--test", "command", "blender"]).env("TAFFETA_BLENDER", python),
    )
}

/// Checks their JavaScript with the npm package's eslint.
pub fn lint() -> Result<()> {
    let web = web::folder();
    setup::need_node_packages(&web)?;
    let mut eslint = Command::new("node");
    eslint.current_dir(folder()).arg(web.join("node_modules/eslint/bin/eslint.js"));
    shell::run(eslint.args(["--max-warnings", "0", "--config"]).arg(web.join("eslint.config.js")))
}

fn folder() -> PathBuf {
    shell::root().join("crates/taffeta-cli/tests/readers")
}
