//! The extension module `taffeta._native`, for the Python package alone.
//!
//! Things are named by their places in the world, and arrays come back as bytes.

mod arrays;
mod bake;
mod device;
mod environments;
mod error;
mod options;
mod session;
mod world;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(device::choose_gpu, module)?)?;
    module.add_class::<world::World>()
}
