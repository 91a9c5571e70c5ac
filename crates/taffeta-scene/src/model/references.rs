//! Gets what a model refers to, from local files and data URIs only.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use data_url::DataUrl;
use percent_encoding::percent_decode_str;
use taffeta_render::Texture;

use crate::error::{Error, ErrorKind, Result, excerpt};
use crate::limits::{self, Limit};
use crate::store::Store;

const MOST_WARNINGS: usize = 20;

type Contents = Arc<[u8]>;

/// Reads each file once, and remembers what was read and what was left out.
pub(super) struct References<'s> {
    store: &'s dyn Store,
    /// `None` for a model that came without its folder.
    folder: Option<PathBuf>,
    contents: HashMap<PathBuf, Contents>,
    /// By the address of their bytes, which are held so that it stays theirs.
    textures: HashMap<*const u8, (Contents, Option<Texture>)>,
    bytes_read: u64,
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl<'s> References<'s> {
    pub fn new(store: &'s dyn Store, folder: Option<&Path>) -> Self {
        let (contents, textures, files, warnings) = Default::default();
        Self {
            store,
            folder: folder.map(Into::into),
            contents,
            textures,
            bytes_read: 0,
            files,
            warnings,
        }
    }

    /// The files that were read, and the warnings, each under the name of the model's `file`.
    pub fn finish(self, file: &str) -> (Vec<PathBuf>, Vec<String>) {
        (self.files, self.warnings.iter().map(|warning| format!("{file}: {warning}")).collect())
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// A texture is only decoration, so one that cannot be had is a warning.
    pub fn texture(&mut self, name: &str, bytes: Result<Contents>) -> Option<Texture> {
        let texture = bytes.and_then(|bytes| match self.textures.entry(bytes.as_ptr()) {
            Entry::Occupied(known) => Ok(known.get().1.clone()),
            Entry::Vacant(room) => {
                let (_, slot) = room.insert((bytes.clone(), None));
                *slot = Some(Texture::new(bytes).map_err(|error| of_file(name, error))?);
                Ok(slot.clone())
            }
        });
        texture.map_err(|error| self.warn(format!("a texture is left out: {error}"))).ok()?
    }

    /// The bytes behind a data URI or a path, which may be percent-encoded.
    pub fn read(&mut self, reference: &str, limit: &Limit) -> Result<Contents> {
        if scheme(reference).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data")) {
            let decoded = DataUrl::process(reference).ok().and_then(|uri| uri.decode_to_vec().ok());
            let (bytes, _) = decoded.ok_or_else(|| Error::syntax("the data URI is damaged"))?;
            return Ok(bytes.into());
        }
        let path = self.locate(reference)?;
        if let Some(bytes) = self.contents.get(&path) {
            return Ok(bytes.clone());
        }
        let bytes = self.read_file(&path, limit).map_err(|error| of_file(reference, error))?;
        self.files.push(path.clone());
        self.contents.insert(path, bytes.clone());
        Ok(bytes)
    }

    fn locate(&self, reference: &str) -> Result<PathBuf> {
        let decoded = percent_decode_str(reference).decode_utf8_lossy().replace('\\', "/");
        // Windows takes two slashes for another machine, and `/??/` can lead there too.
        if scheme(reference.trim()).is_some()
            || ["//", "/??/"].iter().any(|s| decoded.starts_with(s))
        {
            return Err(ErrorKind::RemoteReference { uri: excerpt(reference) }.into());
        }
        let Some(folder) = &self.folder else {
            let cause =
                "the model came alone, without its folder; a GLB holds everything in one file";
            return Err(of_file(
                reference,
                ErrorKind::Read(io::Error::new(io::ErrorKind::NotFound, cause)),
            ));
        };
        let as_written = reference.replace('\\', "/");
        // Exporters write paths of their own machine, and the file then travels beside the model.
        let beside = decoded.rsplit('/').next().unwrap_or_default();
        let [first, second, third] = [&decoded, &as_written, beside].map(|path| folder.join(path));
        Ok([&first, &second, &third]
            .into_iter()
            .find(|path| self.store.has(path))
            .unwrap_or(&first)
            .clone())
    }

    fn read_file(&mut self, path: &Path, limit: &Limit) -> Result<Contents> {
        // Even opening a pipe or a device can block.
        let length = self.store.length(path).map_err(ErrorKind::Read)?;
        limit.check(length)?;
        limits::REFERENCED_BYTES.check(self.bytes_read + length)?;
        self.bytes_read += length;
        Ok(self.store.bytes(path, length).map_err(ErrorKind::Read)?.into())
    }
}

fn of_file(reference: &str, error: impl Into<Error>) -> Error {
    ErrorKind::Mesh(error.into().in_file(excerpt(reference))).into()
}

/// A single letter is a Windows drive.
fn scheme(reference: &str) -> Option<&str> {
    let (scheme, _) = reference.split_once(':')?;
    let is_word = scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    (is_word && scheme.len() > 1).then_some(scheme)
}
