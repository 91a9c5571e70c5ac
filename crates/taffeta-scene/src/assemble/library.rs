//! The model files that a scene names, and the keys that choose what to take of one.

use std::path::{Path, PathBuf};

use super::refuse_given;
use crate::error::{Error, ErrorKind, Result, Under};
use crate::file::keys::Names;
use crate::store::Store;
use crate::{Model, Unit, UpAxis};

/// Opens a scene's models, and remembers what that read and what it warned of.
pub(crate) struct Library<'a> {
    store: &'a dyn Store,
    /// What their paths are relative to.
    folder: &'a Path,
    /// The model that was opened in place of a scene file.
    bare: Option<Model>,
    pub(super) files: Vec<PathBuf>,
    pub(super) warnings: Vec<String>,
}

impl<'a> Library<'a> {
    pub fn new(store: &'a dyn Store, folder: &'a Path, bare: Option<Model>) -> Self {
        Self { store, folder, bare, files: Vec::new(), warnings: Vec::new() }
    }

    /// The file that a `mesh` key names. An empty one stands for the bare model.
    pub(super) fn file(&self, path: &str) -> Option<PathBuf> {
        (!path.is_empty()).then(|| self.folder.join(path))
    }

    /// The whole model, in m and with y up.
    pub(super) fn open(&mut self, path: &str, reading: &Reading) -> Result<Model> {
        let model = match self.file(path) {
            Some(file) => {
                Model::open_from(self.store, &file).map_err(|error| ErrorKind::Mesh(error).into())
            }
            None => self.bare.take().ok_or_else(|| Error::invalid("the path is empty")),
        }
        .under("mesh")?;
        add_new(&mut self.files, model.files());
        add_new(&mut self.warnings, model.warnings());
        Ok(reading.convert(model))
    }
}

fn add_new<T: Clone + PartialEq>(list: &mut Vec<T>, items: &[T]) {
    for item in items {
        if !list.contains(item) {
            list.push(item.clone());
        }
    }
}

/// The keys `parts`, `without`, `unit` and `up`, which cloths, colliders and characters share.
pub(super) struct Reading<'a> {
    parts: Option<&'a [String]>,
    without: Option<&'a [String]>,
    unit: Option<Unit>,
    up: Option<UpAxis>,
}

impl<'a> Reading<'a> {
    pub fn new(
        parts: &'a Option<Names>,
        without: &'a Option<Names>,
        unit: Option<Unit>,
        up: Option<UpAxis>,
    ) -> Self {
        let [parts, without] = [parts, without].map(|names| names.as_ref().map(Names::as_slice));
        Self { parts, without, unit, up }
    }

    pub fn convert(&self, model: Model) -> Model {
        if self.unit.is_none() && self.up.is_none() {
            return model;
        }
        model.converted(self.unit.unwrap_or_default(), self.up.unwrap_or_default())
    }

    /// The chosen parts, less any that are `taken`.
    pub fn select(&self, model: &Model, taken: &[String]) -> Result<Model> {
        if self.parts.is_some_and(<[_]>::is_empty) {
            return Err(Error::invalid("the list is empty; leave it out for all")).under("parts");
        }
        let (parts, without) = (self.parts.unwrap_or_default(), self.without.unwrap_or_default());
        model.select(parts, &[without, taken].concat()).or_else(|error| {
            model.select(parts, &[]).under("parts")?;
            model.select(parts, without).under("without")?;
            Err(Error::invalid(format!("all of it is worn as cloth, so {}", error.kind())))
        })
    }

    pub fn refuse_conversion(&self, reason: &str) -> Result<()> {
        refuse_given(&[("unit", self.unit.is_some()), ("up", self.up.is_some())], reason)
    }

    /// For a shape that comes from no file.
    pub fn refuse_all(&self) -> Result<()> {
        let reason = "this key is for a `mesh`";
        let names = [("parts", self.parts.is_some()), ("without", self.without.is_some())];
        refuse_given(&names, reason).and_then(|()| self.refuse_conversion(reason))
    }
}
