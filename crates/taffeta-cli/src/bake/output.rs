//! A file that appears whole or not at all.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::process;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// A hidden file beside the destination. It is removed when dropped, and on Ctrl-C.
pub struct PendingFile {
    hidden: NamedTempFile,
    folder: PathBuf,
    destination: PathBuf,
}

impl PendingFile {
    /// Takes over the process's Ctrl-C handler, so there can be only one.
    pub fn create(destination: &Path) -> Result<Self> {
        // A rename would replace a link, where the user means the file behind it.
        let destination = fs::canonicalize(destination).or_else(|_| path::absolute(destination))?;
        let is_other = fs::metadata(&destination).is_ok_and(|existing| !existing.is_file());
        ensure!(!is_other, "this is a folder or a device, not a file");
        let folder = destination.parent().context("this is not a file's name")?;
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());

        // Unlike tempfile's own, this file gets the permissions that any new file would.
        let hidden = tempfile::Builder::new()
            .prefix(".taffeta-")
            .suffix(".part")
            .make_in(folder, |path| File::create_new(path))
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        let hidden_path = hidden.path().to_path_buf();
        ctrlc::set_handler(move || {
            let _ = fs::remove_file(&hidden_path);
            process::exit(INTERRUPTED);
        })?;
        Ok(Self { hidden, folder: folder.to_path_buf(), destination })
    }

    pub fn file(&self) -> &File {
        self.hidden.as_file()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Puts the file in its place, with the permissions of the one that it replaces.
    pub fn finish(self) -> Result<()> {
        if let Ok(earlier) = fs::metadata(&self.destination) {
            self.file().set_permissions(earlier.permissions())?;
        }
        self.file().sync_all()?;
        self.hidden.persist(&self.destination).map_err(|failure| failure.error)?;
        Ok(())
    }
}
