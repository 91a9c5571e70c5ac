//! A scene: from a name or a file to a world.

use std::io;
use std::path::Path;

use taffeta::{Collider, Gpu, Mesh, Particles, Settings, World};
use taffeta_render::Look;

use crate::assemble::{self, Meshes};
use crate::error::{Error, ErrorKind, Under, nearest};
use crate::{SceneCloth, builtins, file, limits, source};

/// The scene file around a bare mesh. Its `mesh` stands for the mesh that was opened.
const BARE_MESH_SCENE: &str = "version = 1\ncloth = [{ mesh = '' }]";

/// A checked description of a world and of how to show it. It needs no GPU until it is built.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The built-in's name, or the file's without its folder.
    pub name: String,
    /// Gravity, air, wind and the tick rate.
    pub settings: Settings,
    /// Colours, mode and camera.
    pub look: Look,
    pub(crate) cloths: Vec<SceneCloth>,
    pub(crate) particles: Vec<Particles>,
    pub(crate) colliders: Vec<Collider>,
}

impl Scene {
    /// Opens a built-in scene by name, a scene file, or a mesh, which is hung up as cotton.
    ///
    /// Each override is `KEY=VALUE`, such as `cloth.0.fabric=silk`, and sets that key as if the
    /// scene's file did.
    pub fn open(source: impl AsRef<Path>, overrides: &[String]) -> Result<Self, Error> {
        let path = source.as_ref();
        let builtin =
            builtins().iter().find(|builtin| path.as_os_str().eq_ignore_ascii_case(builtin.name));
        if let Some(builtin) = builtin {
            return Self::from_text(Path::new(builtin.name), builtin.text, overrides)
                .map_err(|error| error.in_file(builtin.name));
        }
        let limit = if source::is_mesh_file(path) { limits::MESH_FILE } else { limits::SCENE_FILE };
        source::read(path, &limit)
            .map_err(|error| suggest_builtin(path, error))
            .and_then(|bytes| Self::from_contents(path, &bytes, overrides))
            .map_err(|error| error.in_file(path.display()))
    }

    /// Opens a scene file or a mesh that is already in memory. `file_name` tells which it is.
    ///
    /// Meshes that a scene file names are still read from disk, which a browser cannot do.
    pub fn from_bytes(file_name: &str, bytes: &[u8]) -> Result<Self, Error> {
        Self::from_contents(Path::new(file_name), bytes, &[])
            .map_err(|error| error.in_file(file_name))
    }

    /// Its cloths, in the file's order.
    pub fn cloths(&self) -> &[SceneCloth] {
        &self.cloths
    }

    /// Its particle sets, in the file's order.
    pub fn particles(&self) -> &[Particles] {
        &self.particles
    }

    /// Its colliders, in the file's order.
    pub fn colliders(&self) -> &[Collider] {
        &self.colliders
    }

    /// Makes a new world at the scene's start, with its cloths, particle sets and colliders in order.
    pub fn build(&self, gpu: &Gpu) -> Result<World, Error> {
        self.populate(gpu).map_err(|error| error.in_file(&self.name))
    }

    fn populate(&self, gpu: &Gpu) -> Result<World, Error> {
        let mut world = World::new(gpu, self.settings.clone())?;
        for (index, cloth) in self.cloths.iter().enumerate() {
            cloth.add_to(&mut world).under(index).under("cloth")?;
        }
        for (index, set) in self.particles.iter().enumerate() {
            world.add_particles(set).under(index).under("particles")?;
        }
        for (index, collider) in self.colliders.iter().enumerate() {
            world.add_collider(collider).under(index).under("collider")?;
        }
        Ok(world)
    }

    fn from_contents(path: &Path, bytes: &[u8], overrides: &[String]) -> Result<Self, Error> {
        if source::is_mesh_file(path) {
            return Self::around_mesh(path, source::parse_mesh(path, bytes)?, overrides);
        }
        let text = source::decode(bytes, &limits::SCENE_FILE)?;
        Self::from_text(path, &text, overrides)
    }

    fn from_text(path: &Path, text: &str, overrides: &[String]) -> Result<Self, Error> {
        let meshes = Meshes { folder: path.parent().unwrap_or(Path::new("")), bare: None };
        file::parse(text, overrides)
            .and_then(|keys| assemble::scene(name_of(path), keys, meshes))
            .map_err(|error| file::locate(error, text, overrides))
    }

    fn around_mesh(path: &Path, mesh: Mesh, overrides: &[String]) -> Result<Self, Error> {
        let meshes = Meshes { folder: Path::new(""), bare: Some(mesh) };
        let keys = file::parse(BARE_MESH_SCENE, overrides)?;
        assemble::scene(name_of(path), keys, meshes)
    }
}

fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str());
    name.to_string_lossy().into_owned()
}

/// A missing file whose name is one plain word was more likely meant as a built-in scene.
fn suggest_builtin(path: &Path, error: Error) -> Error {
    let is_missing =
        matches!(error.kind(), ErrorKind::Read(cause) if cause.kind() == io::ErrorKind::NotFound);
    let name = path.to_string_lossy();
    if !is_missing || name.contains(['.', '/', '\\']) {
        return error;
    }
    let nearest = nearest(&name, builtins().iter().map(|builtin| builtin.name));
    ErrorKind::UnknownScene { nearest }.into()
}
