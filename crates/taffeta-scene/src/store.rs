//! Where the files of a scene come from.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::error::{ErrorKind, Result};
use crate::limits::Limit;

/// The disk, or the files that a web page has fetched. It is for Taffeta's own crates.
#[doc(hidden)]
pub trait Store {
    /// The length of a regular file, in bytes.
    fn length(&self, path: &Path) -> io::Result<u64>;

    /// A file's bytes, up to `most` of them.
    fn bytes(&self, path: &Path, most: u64) -> io::Result<Vec<u8>>;

    /// Whether there may be something at this path.
    fn has(&self, path: &Path) -> bool;
}

pub(crate) struct Disk;

impl Store for Disk {
    fn length(&self, path: &Path) -> io::Result<u64> {
        let facts = fs::metadata(path)?;
        if facts.is_file() {
            Ok(facts.len())
        } else {
            Err(io::Error::other("it is not a regular file"))
        }
    }

    fn bytes(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn has(&self, path: &Path) -> bool {
        path.exists()
    }
}

/// One file in memory, and the disk for all others.
pub(crate) struct InMemory<'a>(pub &'a Path, pub &'a [u8]);

impl Store for InMemory<'_> {
    fn length(&self, path: &Path) -> io::Result<u64> {
        if path == self.0 { Ok(self.1.len() as u64) } else { Disk.length(path) }
    }

    fn bytes(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        if path == self.0 { Ok(self.1.into()) } else { Disk.bytes(path, most) }
    }

    fn has(&self, path: &Path) -> bool {
        path == self.0 || Disk.has(path)
    }
}

/// Reads a file that the user has named, which may be a pipe.
pub(crate) fn read(store: &dyn Store, path: &Path, limit: &Limit) -> Result<Vec<u8>> {
    // A pipe states no length, so the reading is bounded too.
    limit.check(store.length(path).unwrap_or(0))?;
    Ok(store.bytes(path, limit.most + 1).map_err(ErrorKind::Read)?)
}
