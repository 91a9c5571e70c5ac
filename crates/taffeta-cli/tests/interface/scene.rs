//! The crate `taffeta-scene`.

use std::error::Error as StdError;
use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};

use taffeta::{Character, Clip, Gpu, Mesh, Settings, World};
use taffeta_render::Look;
use taffeta_scene::{Animation, Builtin, Error, Model, Part, Scene, Unit, UpAxis, builtins};

record! { Animation: Clone + Debug + Send + Sync;
    fn open(path: impl AsRef<Path>) -> Result<Animation, Error>;
    fn from_bytes(file_name: &str, bytes: &[u8]) -> Result<Animation, Error>;
    fn clips(it: &Animation) -> &[Clip];
    fn files(it: &Animation) -> &[PathBuf];
    fn warnings(it: &Animation) -> &[String];
}

record! { Builtin: Copy + Debug + Send + Sync;
    field name: &'static str;
    field summary: &'static str;
    field text: &'static str;
}

const _: fn() -> &'static [Builtin] = builtins;

record! { Error: Debug + Display + Send + Sync + StdError;
    fn file(it: &Error) -> &str;
    fn line(it: &Error) -> Option<usize>;
    fn key(it: &Error) -> Option<&str>;
}

record! { Model: Clone + Debug + Send + Sync;
    fn vertices_of(it: &Model, part: &str) -> Result<Vec<u32>, Error>;
    fn vertices_of_material(it: &Model, material: &str) -> Result<Vec<u32>, Error>;
    fn character(it: &Model) -> Result<Character, Error>;
    fn animated(it: Model, animation: &Animation, joint_map: &[(&str, Option<&str>)]) -> Result<Model, Error>;
    fn at_rest(it: Model) -> Model;
    fn joints(it: &Model) -> impl Iterator<Item = &str>;
    fn clips(it: &Model) -> &[Clip];
    fn converted(it: Model, unit: Unit, up: UpAxis) -> Model;
    fn open(path: impl AsRef<Path>) -> Result<Model, Error>;
    fn from_bytes(file_name: &str, bytes: &[u8]) -> Result<Model, Error>;
    fn mesh(it: &Model) -> &Mesh;
    fn into_mesh(it: Model) -> Mesh;
    fn parts(it: &Model) -> &[Part];
    fn colors(it: &Model) -> Option<&[[f32; 4]]>;
    fn files(it: &Model) -> &[PathBuf];
    fn warnings(it: &Model) -> &[String];
}

record! { Part: Clone + Debug + Send + Sync;
    fn name(it: &Part) -> &str;
    fn triangles(it: &Part) -> impl Iterator<Item = usize>;
    fn triangle_count(it: &Part) -> usize;
}

record! { Unit: Copy + Debug + Default + Display + Eq + Send + Sync;
    variant Metres;
    variant Decimetres;
    variant Centimetres;
    variant Millimetres;
    variant Inches;
    variant Feet;
    fn metres(it: Unit) -> f64;
}

record! { UpAxis: Copy + Debug + Default + Display + Eq + Send + Sync;
    variant Y;
    variant Z;
    variant X;
}

record! { Scene: Clone + Debug + Send + Sync;
    field name: String;
    field settings: Settings;
    field look: Look;
    fn open(source: impl AsRef<Path>, overrides: &[String]) -> Result<Scene, Error>;
    fn from_bytes(file_name: &str, bytes: &[u8]) -> Result<Scene, Error>;
    fn files(it: &Scene) -> &[PathBuf];
    fn warnings(it: &Scene) -> &[String];
    fn build(it: &Scene, gpu: &Gpu) -> Result<World, Error>;
}

fn select<S: AsRef<str>>(it: &Model, parts: &[S], without: &[S]) -> Result<Model, Error> {
    it.select(parts, without)
}

record! { Scene: Send;
    fn add_to(it: &Scene, world: &mut taffeta::World) -> Result<(), taffeta_scene::Error>;
}
