//! The hidden folder in which a bake's files wait, and what becomes of it when a bake is stopped.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

pub const PREFIX: &str = ".taffeta-";
pub const SUFFIX: &str = ".part";
/// What the user's files are called in there, while they are being replaced.
pub const EARLIER: &str = "earlier-";
/// A file in there that its bake keeps locked. The system unlocks it, however the bake ends.
const LOCK: &str = "lock";

/// It is removed when dropped, and otherwise by the next bake beside it.
#[derive(Default)]
pub struct Staging {
    folder: HiddenFolder,
    lock: Option<File>,
}

/// For a signal's handler, which may come before the folder is made or after it is gone.
#[derive(Clone, Default)]
pub struct HiddenFolder(
    /// Locked while the folder's entries change, so that Ctrl-C never finds that half done.
    Arc<Mutex<PathBuf>>,
);

impl HiddenFolder {
    /// Removes it, and holds the bake still while `end` ends the process.
    pub fn remove_and(&self, end: impl FnOnce()) {
        let path = self.path();
        let _ = fs::remove_dir_all(&*path);
        end();
    }

    fn path(&self) -> MutexGuard<'_, PathBuf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Staging {
    pub fn folder(&self) -> HiddenFolder {
        self.folder.clone()
    }

    pub(crate) fn open(&mut self, folder: &Path, note: impl FnMut(&str)) -> Result<()> {
        clear_leftovers(folder, note);
        let mut path = self.path();
        let made = tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).tempdir_in(folder);
        *path = made.with_context(|| format!("cannot write in {}", folder.display()))?.keep();
        // It gets its name only once it is locked. Some network disks have no locks.
        let file = tempfile::NamedTempFile::new_in(&*path)?;
        let lock = file.as_file().try_lock().ok().and_then(|()| file.persist(path.join(LOCK)).ok());
        drop(path);
        self.lock = lock;
        Ok(())
    }

    pub(crate) fn path(&self) -> MutexGuard<'_, PathBuf> {
        self.folder.path()
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        self.lock = None;
        let _ = fs::remove_dir_all(&*self.path());
    }
}

fn clear_leftovers(folder: &Path, mut note: impl FnMut(&str)) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, name) = (entry.path(), entry.file_name());
        let name = name.to_string_lossy();
        if !(name.starts_with(PREFIX) && name.ends_with(SUFFIX)) {
            continue;
        }
        let mut inside = fs::read_dir(&path).into_iter().flatten().flatten();
        let has_earlier = inside.any(|it| it.file_name().to_string_lossy().starts_with(EARLIER));
        let advice = match File::open(path.join(LOCK)).map(|lock| lock.try_lock().is_ok()) {
            Ok(false) => continue,
            Ok(true) if has_earlier => {
                "a bake was killed while it replaced files; their earlier contents are in there"
            }
            Ok(true) if fs::remove_dir_all(&path).is_ok() => continue,
            _ => {
                "unless another bake is running here, a killed one left this, and it can be removed"
            }
        };
        note(&format!("note: {}: {advice}", path.display()));
    }
}
