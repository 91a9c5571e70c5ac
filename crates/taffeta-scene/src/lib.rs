//! Scene files, models, animations, and the built-in scenes of Taffeta.
//!
//! A [`Scene`] is read and checked without a GPU, and then built into a [`taffeta::World`].
//! `docs/scenes.md` in the repository lists the keys of a scene file.
//!
//! ```
//! use taffeta::Gpu;
//! use taffeta_scene::Scene;
//!
//! let scene = Scene::open("sheet", &["cloth.0.grid.vertices=[8,8]".into()])?;
//! let world = scene.build(&Gpu::new()?)?;
//! assert_eq!(world.stats().vertices, 64);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assemble;
mod bare;
mod builtins;
mod cloth;
mod copies;
mod dancer;
mod error;
mod file;
mod limits;
mod model;
mod names;
mod numbering;
mod open;
mod origin;
mod pattern;
mod scene;
mod source;
mod stitch;
mod store;

pub use builtins::{Builtin, builtins};
pub use error::Error;
pub use model::{Animation, Model, Part, Unit, UpAxis};
pub use scene::Scene;

// For Taffeta's own crates; no part of the public interface.
#[doc(hidden)]
pub use {
    cloth::{ClothModel, SceneCloth},
    error::ErrorKind,
    file::schema,
    model::{JointMatch, JointPlace},
    numbering::Numbering,
    origin::{Origin, OriginKind},
    pattern::{is_pattern_file, open_pattern},
    scene::SceneCharacter,
    source::{is_animation_file, is_mesh_file},
    store::Store,
};
