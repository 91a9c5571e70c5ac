//! Draws a Taffeta world from its GPU buffers, with depth, shadows and 4× anti-aliasing. No vertex is ever
//! read back to the CPU.
//!
//! A [`Look`] says how. [`Offscreen`] gives the picture as bytes, and [`interop::Renderer`] draws
//! it into a texture of your own.
//!
//! ```no_run
//! use taffeta::{Cloth, Gpu, Mesh, Pin, Settings, World};
//! use taffeta_render::{Look, Offscreen};
//!
//! # fn main() -> taffeta::Result<()> {
//! let gpu = Gpu::new()?;
//! let mut world = World::new(&gpu, Settings::default())?;
//! let mut cloth = Cloth::new(Mesh::grid([1.0, 1.0], [32, 32])?);
//! cloth.pins.push(Pin::vertices([0, 31]));
//! world.add_cloth(&cloth)?;
//! world.advance_to(1.0)?;
//!
//! let rgba = Offscreen::new(&gpu, [640, 480])?.picture(&mut world, &Look::default())?;
//! assert_eq!(rgba.len(), 640 * 480 * 4);
//! # Ok(())
//! # }
//! ```

mod appearance;
mod attachments;
mod camera;
mod cloth;
mod colliders;
mod flat;
mod framing;
mod look;
mod materials;
mod normals;
#[cfg(not(target_family = "wasm"))]
mod offscreen;
mod particles;
mod pipeline;
mod renderer;
#[cfg(not(target_family = "wasm"))]
mod segmentation;
#[cfg(test)]
mod translation;
mod view;

// For Taffeta's own crates; no part of the public interface.
#[doc(hidden)]
pub use appearance::{Appearance, Cut, Material, Texture, Wrap};
pub use camera::Camera;
pub use look::{Look, Mode};
#[cfg(not(target_family = "wasm"))]
pub use {offscreen::Offscreen, segmentation::Segmentation};

/// The part of this crate that names wgpu's types, and so follows wgpu's major version.
pub mod interop {
    pub use crate::renderer::Renderer;

    // For Taffeta's own crates; no part of the public interface.
    #[doc(hidden)]
    pub use crate::{appearance::to_linear, colliders::solid_mesh, normals::corner_normals};
}
