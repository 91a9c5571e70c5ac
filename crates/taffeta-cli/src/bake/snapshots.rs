//! The snapshots that a bake starts from and ends with.

use std::fs::{self, File};
use std::io::Write;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use taffeta::{Settings, Snapshot, World};
use tempfile::NamedTempFile;

use super::output::Output;
use crate::options::Overrides;

pub fn read(path: &Path) -> Result<Snapshot> {
    ensure!(fs::metadata(path)?.is_file(), "this is a folder or a device, not a file");
    Ok(Snapshot::from_bytes(&fs::read(path)?)?)
}

/// A snapshot brings its own wind and gravity, but what the command sets is meant to change them.
pub fn apply_overrides(world: &mut World, scene: &Settings, overrides: &Overrides) -> Result<()> {
    let Settings { mut wind, mut gravity, .. } = *world.settings();
    for assignment in &overrides.set {
        match assignment.split(['=', '.']).next().unwrap_or_default().trim() {
            "wind" => wind.velocity = scene.wind.velocity,
            "gust" => wind.gust = scene.wind.gust,
            "breeze" => wind.breeze = scene.wind.breeze,
            "gravity" => gravity = scene.gravity,
            _ => {}
        }
    }
    world.set_wind(wind)?;
    Ok(world.set_gravity(gravity)?)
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
            .prefix(".taffeta-")
            .suffix(".part")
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
