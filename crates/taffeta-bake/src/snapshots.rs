//! The snapshots that a bake starts from and ends with.

use std::fs::{self, File};
use std::io::Write;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use taffeta::{Snapshot, World};
use tempfile::NamedTempFile;

use crate::output::Output;
use crate::staging::{PREFIX, SUFFIX};

pub fn read(path: &Path) -> Result<Snapshot> {
    ensure!(fs::metadata(path)?.is_file(), "this is a folder or a device, not a file");
    Ok(Snapshot::from_bytes(&fs::read(path)?)?)
}

/// Where a snapshot will go. That may be on another disk than the bake.
pub struct Destination {
    path: PathBuf,
    folder: PathBuf,
}

impl Destination {
    /// Finds what would keep it from being written, before any time goes into the bake.
    pub fn check(path: &Path, output: &Output) -> Result<Self> {
        let path = output.destination(path::absolute(path)?.as_os_str())?;
        ensure!(path != output.destination(&output.name)?, "this is also the bake's file");
        let folder = path.parent().context("this is not a file's name")?.to_path_buf();
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        let destination = Self { path, folder };
        destination.hidden()?;
        Ok(destination)
    }

    /// Unlike tempfile's own, this file gets the permissions that any new file would.
    fn hidden(&self) -> Result<NamedTempFile> {
        let mut builder = tempfile::Builder::new();
        let made = builder
            .prefix(PREFIX)
            .suffix(SUFFIX)
            .make_in(&self.folder, |path| File::create_new(path));
        made.with_context(|| format!("cannot write in {}", self.folder.display()))
    }

    /// Puts the snapshot in its place once it is written, and `finish` has succeeded too.
    pub fn write(&self, world: &mut World, finish: impl FnOnce() -> Result<()>) -> Result<()> {
        let bytes = world.snapshot()?.wait()?.to_bytes()?;
        let mut hidden = self.hidden()?;
        let written = hidden.write_all(&bytes).and_then(|()| hidden.as_file().sync_all());
        written.with_context(|| format!("cannot write {}", self.path.display()))?;
        finish()?;
        hidden.persist(&self.path).map_err(|failure| failure.error)?;
        Ok(())
    }
}
