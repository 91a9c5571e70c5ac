//! From a name or a file to a scene.

use std::io;
use std::path::Path;

use crate::assemble::{self, Library};
use crate::error::{Error, ErrorKind, nearest};
use crate::store::{self, Disk, InMemory, Store};
use crate::{Model, Origin, OriginKind, Scene, bare, builtins, file, limits, pattern, source};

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
