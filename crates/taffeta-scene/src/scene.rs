//! A scene: from a name or a file to a world.

use std::io;
use std::iter::repeat;
use std::ops::Range;
use std::path::{Path, PathBuf};

use taffeta::{Collider, Gpu, Particles, Settings, Shape, World};
use taffeta_render::Look;

use crate::assemble::{self, Library};
use crate::error::{Error, ErrorKind, Under, nearest};
use crate::stitch::SceneStitch;
use crate::store::{self, Disk, InMemory, Store};
use crate::{
    JointMatch, Model, Origin, OriginKind, SceneCloth, bare, builtins, file, limits, pattern,
    source,
};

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
    pub(crate) ropes: Vec<SceneCloth>,
    pub(crate) stitches: Vec<SceneStitch>,
    pub(crate) particles: Vec<Particles>,
    pub(crate) colliders: Vec<Collider>,
    pub(crate) characters: Vec<SceneCharacter>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
    pub(crate) origin: Origin,
}

/// One `[[character]]` of a scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneCharacter {
    /// What `worn_by` knows it by.
    pub name: String,
    /// Its place among the scene's [colliders](Scene::colliders), and among those of its world.
    pub collider: usize,
    /// How many it makes in the world, one after another from there.
    pub copies: usize,
    /// Each file of its `animation`, and how its joints were matched to that.
    pub animations: Vec<(String, Vec<JointMatch>)>,
}

impl SceneCharacter {
    fn colliders(&self) -> Range<usize> {
        self.collider..self.collider + self.copies
    }
}

impl Scene {
    /// Opens a built-in scene by name, a scene file, a model or a sewing pattern. A skinned model
    /// with clips becomes a character. Any other, or a pattern, is hung up as cotton.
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
            let origin = Origin::new(OriginKind::Builtin, builtin.name, builtin.text, overrides);
            return Self::from_text(store, origin).map_err(|error| error.in_file(builtin.name));
        }
        if source::is_mesh_file(path) {
            return Self::around_model(store, path, Model::open_from(store, path)?, overrides);
        }
        if pattern::is_pattern_file(path) {
            return Self::around_pattern(store, path, overrides);
        }
        let mut scene = store::read(store, path, &limits::SCENE_FILE)
            .map_err(|error| suggest_builtin(path, error))
            .and_then(|bytes| Self::from_scene_file(store, path, &bytes, overrides))
            .map_err(|error| error.in_file(path.display()))?;
        scene.files.insert(0, path.into());
        Ok(scene)
    }

    /// Opens a scene file, a mesh or a pattern that is already in memory. `file_name` tells which it is.
    ///
    /// Meshes that a scene file names are still read from disk, which a browser cannot do.
    pub fn from_bytes(file_name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let path = Path::new(file_name);
        if source::is_mesh_file(path) {
            return Self::around_model(&Disk, path, Model::from_bytes(file_name, bytes)?, &[]);
        }
        if pattern::is_pattern_file(path) {
            return Self::around_pattern(&InMemory(path, bytes), path, &[]);
        }
        Self::from_scene_file(&Disk, path, bytes, &[]).map_err(|error| error.in_file(file_name))
    }

    /// The scene file that it was made from.
    #[doc(hidden)]
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Opens it again with another text, and with the files of a store or else of the disk.
    #[doc(hidden)]
    pub fn with_text(&self, store: Option<&dyn Store>, text: &str) -> Result<Self, Error> {
        let origin = Origin::new(self.origin.kind, &self.origin.path, text, &[]);
        let scene = limits::SCENE_FILE
            .check(text.len())
            .and_then(|()| Self::from_text(store.unwrap_or(&Disk), origin))
            .map_err(|error| error.in_file(&self.name))?;
        Ok(Self { name: self.name.clone(), ..scene })
    }

    /// Its cloths, in the file's order.
    #[doc(hidden)]
    pub fn cloths(&self) -> &[SceneCloth] {
        &self.cloths
    }

    /// Its ropes, in the file's order. In its world they come after the cloths.
    #[doc(hidden)]
    pub fn ropes(&self) -> &[SceneCloth] {
        &self.ropes
    }

    /// How many vertices of one of its cloths are named by stitches.
    #[doc(hidden)]
    pub fn stitched(&self, cloth: usize) -> usize {
        let sides = self.stitches.iter().flat_map(|it| it.cloths.iter().zip(&it.sides));
        let named = sides.filter(|side| *side.0 == cloth).flat_map(|side| &side.1.vertices);
        let own = self.cloths[cloth].own_stitches.as_flattened();
        std::collections::BTreeSet::from_iter(named.chain(own)).len()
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
        let choose = |collider: &mut Collider| match &mut collider.shape {
            Shape::Character(it) if clip.is_none_or(|clip| clip < it.clips.len()) => {
                it.clip = clip;
                Ok(())
            }
            _ => Err(Error::invalid("there is no such clip")),
        };
        match self.characters.get(character) {
            Some(found) => self.colliders[found.colliders()].iter_mut().try_for_each(choose),
            None => Err(Error::invalid("there is no such character")),
        }
        .map_err(|error| error.under(character).under("character").in_file(&self.name))
    }

    /// Makes a new world at the scene's start, with its cloths, ropes, particle sets and colliders in order.
    pub fn build(&self, gpu: &Gpu) -> Result<World, Error> {
        let mut world = World::new(gpu, self.settings.clone())
            .map_err(|error| Error::from(error).in_file(&self.name))?;
        self.add_to(&mut world)?;
        Ok(world)
    }

    /// Adds its things to a world, such as to each [environment](World::add_environment) of one. The
    /// world keeps its own settings. If one thing is refused, those before it stay.
    pub fn add_to(&self, world: &mut World) -> Result<(), Error> {
        self.populate(world).map_err(|error| error.in_file(&self.name))
    }

    fn populate(&self, world: &mut World) -> Result<(), Error> {
        let plain = self.characters.first().map_or(self.colliders.len(), |it| it.collider);
        let mut tables = Vec::new();
        for (index, collider) in self.colliders[..plain].iter().enumerate() {
            tables.push(vec![world.add_collider(collider).under(index).under("collider")?]);
        }
        for (index, character) in self.characters.iter().enumerate() {
            let copies = self.colliders[character.colliders()].iter();
            let added = copies.map(|copy| world.add_collider(copy));
            tables.push(added.collect::<Result<Vec<_>, _>>().under(index).under("character")?);
        }
        let mut cloths = Vec::new();
        let named = [("cloth", &self.cloths), ("rope", &self.ropes)].into_iter();
        for (kind, (index, cloth)) in
            named.flat_map(|(kind, all)| repeat(kind).zip(all.iter().enumerate()))
        {
            let wearer = cloth.worn_by.map(|it| plain + it);
            let added = cloth.add_to(world, &tables, wearer).under(index).under(kind)?;
            let ignoring = cloth.ignore_in(world, &added, &tables, wearer);
            ignoring.under("ignore").under(index).under(kind)?;
            cloths.push(added);
        }
        for (index, stitch) in self.stitches.iter().enumerate() {
            stitch.add_to(world, &cloths).under(index).under("stitch")?;
        }
        for (index, set) in self.particles.iter().enumerate() {
            world.add_particles(set).under(index).under("particles")?;
        }
        let sleepers = self.cloths.iter().zip(&cloths).filter(|(cloth, _)| cloth.is_asleep);
        Ok(sleepers.flat_map(|(_, copies)| copies).try_for_each(|&cloth| world.sleep(cloth))?)
    }

    fn from_scene_file(
        store: &dyn Store,
        path: &Path,
        bytes: &[u8],
        overrides: &[String],
    ) -> Result<Self, Error> {
        let text = source::decode(bytes, &limits::SCENE_FILE)?;
        Self::from_text(store, Origin::new(OriginKind::File, path, &text, overrides))
    }

    fn from_text(store: &dyn Store, origin: Origin) -> Result<Self, Error> {
        let Origin { path, text, overrides, .. } = &origin;
        let library = Library::new(store, path.parent().unwrap_or(Path::new("")), None);
        let scene = file::parse(text, overrides)
            .and_then(|keys| assemble::scene(name_of(path), keys, library))
            .map_err(|error| file::locate(error, text, overrides))?;
        Ok(Self { origin, ..scene })
    }

    fn around_model(
        store: &dyn Store,
        path: &Path,
        model: Model,
        overrides: &[String],
    ) -> Result<Self, Error> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        bare::scene_file(&name, &model, overrides)
            .and_then(|text| Self::around(store, (path, Some(model)), &text, overrides))
            .map_err(|error| error.in_file(path.display()))
    }

    fn around_pattern(store: &dyn Store, path: &Path, overrides: &[String]) -> Result<Self, Error> {
        // So that its own faults are not blamed on a key that the user never wrote.
        pattern::open_from(store, path)?;
        pattern::scene_file(path, overrides)
            .and_then(|text| Self::around(store, (path, None), &text, overrides))
            .map_err(|error| error.in_file(path.display()))
    }

    /// From the text that was made for a file that is no scene file.
    fn around(
        store: &dyn Store,
        (path, model): (&Path, Option<Model>),
        text: &str,
        overrides: &[String],
    ) -> Result<Self, Error> {
        let library = Library::new(store, Path::new(""), model);
        let scene = assemble::scene(name_of(path), file::parse(text, overrides)?, library)?;
        Ok(Self { origin: Origin::new(OriginKind::Model, path, text, overrides), ..scene })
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
