//! Draws a Taffeta world from its GPU buffers.

mod camera;
mod look;

pub use camera::Camera;
pub use look::{Look, Mode};
