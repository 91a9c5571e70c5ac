//! A scene: from a name or a file to a world.

use std::io;
use std::path::{Path, PathBuf};

use taffeta::{Collider, Gpu, Particles, Settings, Shape, World};
use taffeta_render::Look;

use crate::assemble::{self, Library};
use crate::error::{Error, ErrorKind, Under, nearest};
use crate::store::{self, Disk, Store};
use crate::{Model, SceneCloth, bare, builtins, file, limits, source};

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
    pub(crate) characters: Vec<SceneCharacter>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
}

/// One `[[character]]` of a scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneCharacter {
    /// What `worn_by` knows it by.
    pub name: String,
    /// Its place among the scene's [colliders](Scene::colliders), and among those of its world.
    pub collider: usize,
}

impl Scene {
    /// Opens a built-in scene by name, a scene file, or a model. A skinned model with clips
    /// becomes a character, and any other is hung up as cotton.
    ///
    /// Each override is `KEY=VALUE`, such as `cloth.0.fabric=silk`, and sets that key as if the
    /// scene's file did.
    pub fn open(source: impl AsRef<Path>, overrides: &[String]) -> Result<Self, Error> {
        Self::open_from(&Disk, source.as_ref(), overrides)
    }

    /// Like [`open`](Self::open), with the files of a store.
    #[doc(hidden)]
    pub fn open_from(store: &dyn Store, path: &Path, overrides: &[String]) -> Result<Self, Error> {
        let builtin =
            builtins().iter().find(|builtin| path.as_os_str().eq_ignore_ascii_case(builtin.name));
        if let Some(builtin) = builtin {
            return Self::from_text(store, Path::new(builtin.name), builtin.text, overrides)
                .map_err(|error| error.in_file(builtin.name));
        }
        if source::is_mesh_file(path) {
            return Self::around_model(store, path, Model::open_from(store, path)?, overrides);
        }
        let mut scene = store::read(store, path, &limits::SCENE_FILE)
            .map_err(|error| suggest_builtin(path, error))
            .and_then(|bytes| Self::from_scene_file(store, path, &bytes, overrides))
            .map_err(|error| error.in_file(path.display()))?;
        scene.files.insert(0, path.into());
        Ok(scene)
    }

    /// Opens a scene file or a mesh that is already in memory. `file_name` tells which it is.
    ///
    /// Meshes that a scene file names are still read from disk, which a browser cannot do.
    pub fn from_bytes(file_name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let path = Path::new(file_name);
        if source::is_mesh_file(path) {
            return Self::around_model(&Disk, path, Model::from_bytes(file_name, bytes)?, &[]);
        }
        Self::from_scene_file(&Disk, path, bytes, &[]).map_err(|error| error.in_file(file_name))
    }

    /// Its cloths, in the file's order.
    #[doc(hidden)]
    pub fn cloths(&self) -> &[SceneCloth] {
        &self.cloths
    }

    /// Its particle sets, in the file's order.
    #[doc(hidden)]
    pub fn particles(&self) -> &[Particles] {
        &self.particles
    }

    /// Its colliders in the file's order, and then its characters, which are colliders too.
    #[doc(hidden)]
    pub fn colliders(&self) -> &[Collider] {
        &self.colliders
    }

    /// Its characters, in the file's order.
    #[doc(hidden)]
    pub fn characters(&self) -> &[SceneCharacter] {
        &self.characters
    }

    /// Every file that was read for it: its own, its models, and their buffers, materials and textures.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What its models lack or had left out, such as a texture; garments that are far too large for
    /// their wearers or far from them; and values that suggest a wrong unit. Each is a sentence that
    /// names the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Chooses the clip that a character plays in the worlds that are built from now on, or none.
    /// Both are given by their places, from 0.
    #[doc(hidden)]
    pub fn choose_clip(&mut self, character: usize, clip: Option<usize>) -> Result<(), Error> {
        let found = self.characters.get(character).map(|it| &mut self.colliders[it.collider].shape);
        match found {
            Some(Shape::Character(it)) if clip.is_none_or(|clip| clip < it.clips.len()) => {
                it.clip = clip;
                Ok(())
            }
            Some(_) => Err(Error::invalid("there is no such clip")),
            None => Err(Error::invalid("there is no such character")),
        }
        .map_err(|error| error.under(character).under("character").in_file(&self.name))
    }

    /// Makes a new world at the scene's start, with its cloths, particle sets and colliders in order.
    pub fn build(&self, gpu: &Gpu) -> Result<World, Error> {
        self.populate(gpu).map_err(|error| error.in_file(&self.name))
    }

    fn populate(&self, gpu: &Gpu) -> Result<World, Error> {
        let mut world = World::new(gpu, self.settings.clone())?;
        let (plain, characters) =
            self.colliders.split_at(self.colliders.len() - self.characters.len());
        for (index, collider) in plain.iter().enumerate() {
            world.add_collider(collider).under(index).under("collider")?;
        }
        let mut wearers = Vec::new();
        for (index, character) in characters.iter().enumerate() {
            wearers.push(world.add_collider(character).under(index).under("character")?);
        }
        for (index, cloth) in self.cloths.iter().enumerate() {
            cloth.add_to(&mut world, &wearers).under(index).under("cloth")?;
        }
        for (index, set) in self.particles.iter().enumerate() {
            world.add_particles(set).under(index).under("particles")?;
        }
        Ok(world)
    }

    fn from_scene_file(
        store: &dyn Store,
        path: &Path,
        bytes: &[u8],
        overrides: &[String],
    ) -> Result<Self, Error> {
        Self::from_text(store, path, &source::decode(bytes, &limits::SCENE_FILE)?, overrides)
    }

    fn from_text(
        store: &dyn Store,
        path: &Path,
        text: &str,
        overrides: &[String],
    ) -> Result<Self, Error> {
        let library = Library::new(store, path.parent().unwrap_or(Path::new("")), None);
        file::parse(text, overrides)
            .and_then(|keys| assemble::scene(name_of(path), keys, library))
            .map_err(|error| file::locate(error, text, overrides))
    }

    fn around_model(
        store: &dyn Store,
        path: &Path,
        model: Model,
        overrides: &[String],
    ) -> Result<Self, Error> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        bare::scene_file(&name, &model)
            .and_then(|text| file::parse(&text, overrides))
            .and_then(|keys| {
                assemble::scene(
                    name_of(path),
                    keys,
                    Library::new(store, Path::new(""), Some(model)),
                )
            })
            .map_err(|error| error.in_file(path.display()))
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
