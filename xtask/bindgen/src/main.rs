//! Writes the JavaScript bindings of a wasm module: `xtask-bindgen MODULE FOLDER`.
//!
//! The generator must have exactly the version of the `wasm-bindgen` crate in the module. Sharing
//! one `Cargo.lock` guarantees that. It is a package of its own so that `xtask` builds quickly.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = arguments.as_slice() else {
        bail!("usage: xtask-bindgen MODULE FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .remove_name_section(true)
        .generate(folder)
}
