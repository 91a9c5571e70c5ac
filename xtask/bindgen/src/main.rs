//! Writes the JavaScript bindings of a wasm module: `xtask-bindgen MODULE FOLDER NAME`.
//!
//! The generator must have exactly the version of the `wasm-bindgen` crate in the module. Sharing
//! one `Cargo.lock` guarantees that. It is a package of its own so that `xtask` builds quickly.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [module, folder, name] = arguments.as_slice() else {
        bail!("usage: xtask-bindgen MODULE FOLDER NAME");
    };
    Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .remove_name_section(true)
        .generate(folder)
}
