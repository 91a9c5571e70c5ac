//! Scene files, OBJ and glTF models, and the built-in scenes of Taffeta.
//!
//! A [`Scene`] is read and checked without a GPU, and then built into a [`taffeta::World`].
//! `docs/scenes.md` in the repository lists the keys of a scene file.
//!
//! ```
//! use taffeta_scene::Scene;
//!
//! let scene = Scene::open("sheet", &["cloth.0.grid.vertices=[8,8]".into()])?;
//! assert_eq!(scene.cloths()[0].positions().len(), 64);
//! # Ok::<(), taffeta_scene::Error>(())
//! ```

mod assemble;
mod bare;
mod builtins;
mod cloth;
mod dancer;
mod error;
mod file;
mod limits;
mod model;
mod scene;
mod source;
mod store;

pub use builtins::{Builtin, builtins};
pub use cloth::{ClothModel, SceneCloth};
pub use error::{Error, ErrorKind};
pub use file::schema;
pub use model::{Model, Part, Unit, UpAxis};
pub use scene::{Scene, SceneCharacter};
pub use source::{is_mesh_file, read_mesh};
#[doc(hidden)]
pub use store::Store;
