//! The files of sewing patterns.

use std::path::Path;

use taffeta_pattern::Pattern;
use toml::Value;

use crate::error::{Error, Result};
use crate::store::{self, Disk, Store};
use crate::{limits, source};

/// Whether the path's extension is that of a sewing pattern.
pub fn is_pattern_file(path: impl AsRef<Path>) -> bool {
    source::has_extension(path.as_ref(), &["json"])
}

/// Reads one, and does not sew it.
pub fn open_pattern(path: &Path) -> Result<Pattern> {
    open_from(&Disk, path)
}

pub(crate) fn open_from(store: &dyn Store, path: &Path) -> Result<Pattern> {
    let read = || {
        let bytes = store::read(store, path, &limits::PATTERN_FILE)?;
        source::refuse_pointer(&bytes)?;
        let text = source::decode(&bytes, &limits::PATTERN_FILE)?;
        Pattern::from_json(&text).map_err(|error| Error::from(taffeta_keys::Error::from(error)))
    };
    read().map_err(|error| error.in_file(path.display()))
}

/// The scene file around a pattern that was opened without one. Without a body it hangs by its top.
pub(crate) fn scene_file(path: &Path, overrides: &[String]) -> Result<String> {
    let path = path.to_str().ok_or_else(|| Error::invalid("a pattern's path must be UTF-8"))?;
    let is_body =
        |key: &String| ["collider", "character"].iter().any(|it| key.trim_start().starts_with(it));
    let pin = if overrides.iter().any(is_body) { "" } else { "pin = [{ top = 0.03 }]\n" };
    Ok(format!("version = 1\n\n[[cloth]]\npattern = {}\n{pin}", Value::from(path)))
}
