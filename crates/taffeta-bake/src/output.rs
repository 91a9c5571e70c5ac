//! A bake's files, which appear whole and together, or not at all.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, BufWriter, IntoInnerError, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::staging::{EARLIER, Staging};

/// Files wait in a hidden folder beside their places.
pub struct Output {
    /// The file that the user named.
    pub name: OsString,
    folder: PathBuf,
    staging: Staging,
    inputs: HashSet<PathBuf>,
    /// Where each waiting file will go. It waits under its index.
    destinations: Vec<PathBuf>,
}

impl Output {
    /// `note` hears of what earlier bakes have left there.
    pub fn create(
        path: &Path,
        inputs: &[PathBuf],
        mut staging: Staging,
        note: impl FnMut(&str),
    ) -> Result<Self> {
        let path = resolved(path)?;
        let (folder, name) =
            path.parent().zip(path.file_name()).context("this is not a file's name")?;
        let missing = format!("there is no folder {}", folder.display());
        ensure!(folder.is_dir(), io::Error::new(io::ErrorKind::NotFound, missing));
        staging.open(folder, note)?;
        let output = Self {
            name: name.into(),
            folder: folder.into(),
            staging,
            inputs: inputs.iter().filter_map(|input| fs::canonicalize(input).ok()).collect(),
            destinations: Vec::new(),
        };
        output.destination(name)?;
        Ok(output)
    }

    /// Where a file of this name would go, unless something there must not be replaced.
    pub fn destination(&self, name: &OsStr) -> Result<PathBuf> {
        let path = resolved(&self.folder.join(name))?;
        let name = name.display();
        ensure!(!self.inputs.contains(&path), "{name} is an input; give the output another name");
        let is_other = fs::metadata(&path).is_ok_and(|existing| !existing.is_file());
        ensure!(!is_other, "{name} is a folder or a device, not a file");
        Ok(path)
    }

    /// Writes a file that the user did not name, such as a texture, and returns its name. If a file
    /// of the `wanted` name has other contents, and `is_ours` does not know it, this gets a number.
    pub fn write_companion(
        &mut self,
        wanted: &str,
        contents: &[u8],
        is_ours: impl Fn(&[u8]) -> bool,
    ) -> Result<String> {
        let (stem, extension) = wanted.rsplit_once('.').unwrap_or((wanted, ""));
        let is_free = |name: &String| {
            let is_replaceable = |path: PathBuf| {
                fs::read(path).is_ok_and(|found| found == contents || is_ours(&found))
            };
            fs::symlink_metadata(self.folder.join(name)).is_err()
                || self.destination(name.as_ref()).is_ok_and(is_replaceable)
        };
        let numbered = (2..u32::MAX).map(|number| format!("{stem}-{number}.{extension}"));
        let name = [wanted.into()].into_iter().chain(numbered).find(is_free);
        let name = name.with_context(|| format!("there is no free name for {wanted}"))?;
        self.write(&name, |file| Ok(file.write_all(contents)?))?;
        Ok(name)
    }

    /// Writes the file that the user named.
    pub fn write_main(
        &mut self,
        fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<()> {
        self.write(self.name.clone(), fill)
    }

    /// Writes a file beside it, with the permissions of the one that it will replace.
    pub fn write(
        &mut self,
        name: impl AsRef<OsStr>,
        fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<()> {
        let destination = self.destination(name.as_ref())?;
        let file = File::create_new(self.staging.path().join(self.destinations.len().to_string()))?;
        let mut file = BufWriter::new(file);
        fill(&mut file)?;
        let file = file.into_inner().map_err(IntoInnerError::into_error)?;
        if let Ok(earlier) = fs::metadata(&destination) {
            file.set_permissions(earlier.permissions())?;
        }
        file.sync_all()?;
        self.destinations.push(destination);
        Ok(())
    }

    /// A nameless file on the output's disk, for what would not fit in memory.
    pub fn scratch(&self) -> Result<BufWriter<File>> {
        Ok(BufWriter::new(tempfile::tempfile_in(&*self.staging.path())?))
    }

    /// Puts every file in its place. If one cannot be, all the earlier files are put back.
    pub fn finish(self) -> Result<()> {
        let hidden = self.staging.path();
        let mut moves = Vec::new();
        for (index, destination) in self.destinations.iter().enumerate() {
            // Nothing can fail after the last, so it replaces its earlier file in one step.
            if index + 1 < self.destinations.len() && destination.exists() {
                moves.push((destination.clone(), hidden.join(format!("{EARLIER}{index}"))));
            }
            moves.push((hidden.join(index.to_string()), destination.clone()));
        }
        for (done, (from, to)) in moves.iter().enumerate() {
            if let Err(error) = fs::rename(from, to) {
                moves[..done].iter().rev().for_each(|(from, to)| _ = fs::rename(to, from));
                let place = if to.starts_with(&*hidden) { from } else { to };
                return Err(error).with_context(|| format!("cannot replace {}", place.display()));
            }
        }
        Ok(())
    }
}

/// A rename would replace a link, where the user means the file behind it.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| path::absolute(path))
}
