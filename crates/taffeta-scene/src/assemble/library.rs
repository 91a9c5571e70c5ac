//! The model files that a scene names, and the keys that choose what to take of one.

use std::path::{Path, PathBuf};

use taffeta_keys::{OneOr, refuse_given};
use taffeta_pattern::Pattern;

use crate::error::{Error, ErrorKind, Result, Under, excerpt};
use crate::file::BACKSLASH_ADVICE;
use crate::file::keys::ModelKeys;
use crate::model::Recording;
use crate::store::Store;
use crate::{Animation, Model, builtins, limits, pattern};

/// Opens a scene's models, and remembers what that read and what it warned of.
pub(crate) struct Library<'a> {
    store: &'a dyn Store,
    /// What their paths are relative to.
    folder: &'a Path,
    /// The model that was opened in place of a scene file.
    bare: Option<Model>,
    cached_vertices: usize,
    pub(super) files: Vec<PathBuf>,
    pub(super) warnings: Vec<String>,
}

impl<'a> Library<'a> {
    pub fn new(store: &'a dyn Store, folder: &'a Path, bare: Option<Model>) -> Self {
        Self { store, folder, bare, cached_vertices: 0, files: Vec::new(), warnings: Vec::new() }
    }

    /// The file that a `mesh` key names. An empty one stands for the bare model.
    pub(super) fn file(&self, path: &str) -> Option<PathBuf> {
        (!path.is_empty()).then(|| self.folder.join(path))
    }

    /// For a key that no bare model can stand in for.
    fn needed_file(&self, path: &str) -> Result<PathBuf> {
        self.file(path).ok_or_else(|| Error::invalid("the path is empty"))
    }

    /// The whole model, in its own unit and axes.
    pub(super) fn model(&mut self, path: &str) -> Result<Model> {
        let model = self.any_model(path);
        let hint = |error| match pattern::is_pattern_file(path) && self.pattern(path).is_ok() {
            true => Error::invalid("this is a sewing pattern; give it as a cloth's `pattern`"),
            false => error,
        };
        model.map_err(hint).under("mesh")
    }

    /// The vertices of a `rest_mesh`, in m.
    pub(super) fn rest_mesh(&mut self, path: &str, keys: &ModelKeys) -> Result<Vec<[f32; 3]>> {
        let model = keys.select(&keys.convert(self.any_model(path)?), &[])?;
        Ok(model.into_mesh().positions)
    }

    /// With the lines of its chosen parts, in m and with y up.
    pub(super) fn strands(&mut self, path: &str, keys: &ModelKeys) -> Result<Model> {
        let file = self.needed_file(path).under("mesh")?;
        let mut model =
            Model::open_lines(self.store, &file).map_err(|it| of_file(path, it)).under("mesh")?;
        add_new(&mut self.files, model.files());
        for (key, names, is_wanted) in
            [("parts", &keys.parts, true), ("without", &keys.without, false)]
        {
            names
                .iter()
                .try_for_each(|it| model.retain_lines(it.as_slice(), is_wanted))
                .under(key)?;
        }
        Ok(keys.convert(model))
    }

    pub(super) fn pattern(&mut self, path: &str) -> Result<Pattern> {
        if path == builtins::PATTERN.0 {
            return Ok(Pattern::from_json(builtins::PATTERN.1).map_err(taffeta_keys::Error::from)?);
        }
        let file = self.needed_file(path)?;
        let pattern = pattern::open_from(self.store, &file).map_err(|it| of_file(path, it))?;
        add_new(&mut self.files, &[file]);
        Ok(pattern)
    }

    fn any_model(&mut self, path: &str) -> Result<Model> {
        let model = match self.file(path) {
            Some(file) => Model::open_from(self.store, &file).map_err(|error| of_file(path, error)),
            None => self.bare.take().ok_or_else(|| Error::invalid("the path is empty")),
        }?;
        add_new(&mut self.files, model.files());
        add_new(&mut self.warnings, model.warnings());
        Ok(model)
    }

    /// The whole model, in m and with y up.
    pub(super) fn open(&mut self, path: &str, keys: &ModelKeys) -> Result<Model> {
        Ok(keys.convert(self.model(path)?))
    }

    /// For a mesh with this many vertices, in its file's own unit and axes.
    pub(super) fn recording(&mut self, path: &str, vertices: usize) -> Result<Recording> {
        let file = self.needed_file(path)?;
        let mut recording =
            Recording::open(self.store, &file, vertices).map_err(|it| of_file(path, it))?;
        self.cached_vertices += recording.positions.len();
        limits::CACHED_VERTICES.check(self.cached_vertices)?;
        self.files.append(&mut recording.files);
        Ok(recording)
    }

    pub(super) fn animation(&mut self, path: &str) -> Result<Animation> {
        let file = self.needed_file(path)?;
        let animation = Animation::open_from(self.store, &file).map_err(|it| of_file(path, it))?;
        add_new(&mut self.files, animation.files());
        add_new(&mut self.warnings, animation.warnings());
        Ok(animation)
    }
}

fn of_file(path: &str, error: Error) -> Error {
    // As in "models\new\table.obj".
    if matches!(error.kind(), ErrorKind::Read(_)) && path.contains(char::is_control) {
        return Error::invalid(format!("there is no file `{}`; {BACKSLASH_ADVICE}", excerpt(path)));
    }
    ErrorKind::Mesh(error).into()
}

fn add_new<T: Clone + PartialEq>(list: &mut Vec<T>, items: &[T]) {
    for item in items {
        if !list.contains(item) {
            list.push(item.clone());
        }
    }
}

impl ModelKeys {
    pub fn convert(&self, model: Model) -> Model {
        if self.unit.is_none() && self.up.is_none() {
            return model;
        }
        model.converted(self.unit.unwrap_or_default(), self.up.unwrap_or_default())
    }

    /// The chosen parts, less any that are `taken`.
    pub fn select(&self, model: &Model, taken: &[String]) -> Result<Model> {
        let [parts, without] =
            [&self.parts, &self.without].map(|names| names.as_ref().map(OneOr::as_slice));
        if parts.is_some_and(<[_]>::is_empty) {
            return Err(Error::invalid("the list is empty; leave it out for all")).under("parts");
        }
        let (parts, without) = (parts.unwrap_or_default(), without.unwrap_or_default());
        model.select(parts, &[without, taken].concat()).or_else(|error| {
            model.select(parts, &[]).under("parts")?;
            model.select(parts, without).under("without")?;
            Err(Error::invalid(format!("all of it is worn as cloth, so {}", error.kind())))
        })
    }

    pub fn refuse_conversion(&self, reason: &str) -> Result<()> {
        Ok(refuse_given(&[("unit", self.unit.is_some()), ("up", self.up.is_some())], reason)?)
    }

    /// For a shape that comes from no file.
    pub fn refuse_all(&self) -> Result<()> {
        let reason = "this key is for a `mesh`";
        let names = [("parts", self.parts.is_some()), ("without", self.without.is_some())];
        refuse_given(&names, reason)?;
        self.refuse_conversion(reason)
    }
}
