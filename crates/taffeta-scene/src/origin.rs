//! What a scene was made from, so that the viewer can edit it and save it.

use std::path::PathBuf;
use std::sync::Arc;

/// The scene file behind a scene.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Origin {
    /// What `path` names.
    pub kind: OriginKind,
    /// As it was given. The paths in `text` are relative to its folder.
    pub path: PathBuf,
    /// A scene file. Around a bare model, an empty `mesh` stands for that model.
    pub text: Arc<str>,
    /// Each `KEY=VALUE` that was applied to the text.
    pub overrides: Vec<String>,
}

/// What was opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OriginKind {
    /// A scene that comes with Taffeta.
    Builtin,
    /// A scene file.
    #[default]
    File,
    /// A bare model or pattern.
    Model,
}

impl Origin {
    pub(crate) fn new(
        kind: OriginKind,
        path: impl Into<PathBuf>,
        text: &str,
        overrides: &[String],
    ) -> Self {
        Self { kind, path: path.into(), text: text.into(), overrides: overrides.into() }
    }
}
