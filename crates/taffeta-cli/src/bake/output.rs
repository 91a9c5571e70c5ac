//! A bake's files, which appear whole and together, or not at all.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, BufWriter, IntoInnerError};
use std::path::{self, Path, PathBuf};
use std::process;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// Files wait in a hidden folder beside their places. It is removed when dropped, and on Ctrl-C.
pub struct Output {
    /// The file that the user named.
    pub name: OsString,
    folder: PathBuf,
    /// Locked while the folder's entries change, so that Ctrl-C never finds that half done.
    hidden: Arc<Mutex<PathBuf>>,
    inputs: HashSet<PathBuf>,
    /// Where each waiting file will go. It waits under its index.
    destinations: Vec<PathBuf>,
}

impl Output {
    /// Takes over the process's Ctrl-C handler, so there can be only one.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let path = resolved(path)?;
        let (folder, name) =
            path.parent().zip(path.file_name()).context("this is not a file's name")?;
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        let output = Self {
            name: name.into(),
            folder: folder.into(),
            hidden: Arc::default(),
            inputs: inputs.iter().filter_map(|input| fs::canonicalize(input).ok()).collect(),
            destinations: Vec::new(),
        };
        output.destination(name)?;

        let hidden = Arc::clone(&output.hidden);
        ctrlc::set_handler(move || {
            let hidden = lock(&hidden);
            let _ = fs::remove_dir_all(&*hidden);
            process::exit(INTERRUPTED);
        })?;
        let mut hidden = lock(&output.hidden);
        *hidden = tempfile::Builder::new()
            .prefix(".taffeta-")
            .suffix(".part")
            .tempdir_in(folder)
            .with_context(|| format!("cannot write in {}", folder.display()))?
            .keep();
        drop(hidden);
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
        let file = File::create_new(lock(&self.hidden).join(self.destinations.len().to_string()))?;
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
        Ok(BufWriter::new(tempfile::tempfile_in(&*lock(&self.hidden))?))
    }

    /// Puts every file in its place. If one cannot be, all the earlier files are put back.
    pub fn finish(self) -> Result<()> {
        let hidden = lock(&self.hidden);
        let mut moves = Vec::new();
        for (index, destination) in self.destinations.iter().enumerate() {
            // Nothing can fail after the last, so it replaces its earlier file in one step.
            if index + 1 < self.destinations.len() && destination.exists() {
                moves.push((destination.clone(), hidden.join(format!("earlier-{index}"))));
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

impl Drop for Output {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&*lock(&self.hidden));
    }
}

/// A rename would replace a link, where the user means the file behind it.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| path::absolute(path))
}

fn lock(hidden: &Mutex<PathBuf>) -> MutexGuard<'_, PathBuf> {
    hidden.lock().unwrap_or_else(PoisonError::into_inner)
}
