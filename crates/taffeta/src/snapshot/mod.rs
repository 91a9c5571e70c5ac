//! Snapshots: the state of a world, to resume in one that was built the same way.
//!
//! A snapshot is a zip of plain arrays; `docs/snapshots.md` lists them. Those at its top are in the
//! user's terms, and every later release must read them. Those in `solver/` are buffers as they
//! are, which only the same solver can use.

mod tape;

pub(crate) use tape::Tape;

use crate::{Error, Gpu, Readback, Result};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read, Write};
use std::ops::Range;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const VERSION: u32 = 1;
const VERSION_ENTRY: &str = "taffeta-snapshot";

pub(crate) fn unusable(reason: impl Display) -> Error {
    Error::Snapshot { reason: reason.to_string() }
}

/// All that has changed in a world since it was built, from
/// [`World::snapshot`](crate::World::snapshot) and for [`World::resume`](crate::World::resume).
#[derive(Clone, PartialEq)]
pub struct Snapshot {
    entries: BTreeMap<String, Vec<u8>>,
}

impl Snapshot {
    /// From the entries that the host has, and those that are still in buffers.
    pub(crate) fn start(
        gpu: &Gpu,
        known: Vec<(&str, Vec<u8>)>,
        buffers: Vec<(Kept, &wgpu::Buffer)>,
    ) -> Readback<Self> {
        let known = known.into_iter().chain([(VERSION_ENTRY, format!("{VERSION}\n").into())]);
        let entries = known.map(|(name, bytes)| (name.into(), bytes)).collect();
        let (mut readback, mut encoder) = (Readback::new(gpu, Self { entries }), gpu.encoder());
        for (kept, buffer) in buffers {
            readback.copy(&mut encoder, buffer, buffer.size(), |it, words| kept.fill(it, words));
        }
        encoder.submit();
        readback
    }

    /// As a file, which later releases can read too.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let write = || -> io::Result<_> {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            let options =
                SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
            for (name, bytes) in &self.entries {
                zip.start_file(name, options.large_file(u32::try_from(bytes.len()).is_err()))?;
                zip.write_all(bytes)?;
            }
            Ok(zip.finish()?.into_inner())
        };
        write().map_err(unusable)
    }

    /// Reads such a file, and checks that it is whole.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let entries = unzip(bytes)
            .map_err(|cause| unusable(format!("it is damaged, or is no snapshot ({cause})")))?;
        let snapshot = Self { entries };
        let version = String::from_utf8_lossy(snapshot.entry(VERSION_ENTRY)?);
        match version.trim().parse() {
            Ok(VERSION) => Ok(snapshot),
            Ok(other) => Err(unusable(format!(
                "it has version {other}, and this release of Taffeta reads version {VERSION}"
            ))),
            Err(_) => Err(unusable("its version is not a number")),
        }
    }

    pub(crate) fn entry(&self, name: &str) -> Result<&[u8]> {
        let entry = self.entries.get(name).map(Vec::as_slice);
        entry.ok_or_else(|| unusable(format!("it has no entry {name}")))
    }

    /// An entry of exactly this many finite floats.
    pub(crate) fn floats(&self, name: &str, count: usize) -> Result<Vec<f32>> {
        let bytes = self.entry(name)?;
        let floats: Vec<f32> = bytemuck::pod_collect_to_vec(bytes);
        if bytes.len() != 4 * count || !floats.iter().all(|float| float.is_finite()) {
            return Err(unusable(format!("its entry {name} is not {count} finite numbers")));
        }
        Ok(floats)
    }
}

/// Entries are not compressed, so together they cannot be larger than the file.
fn unzip(bytes: &[u8]) -> io::Result<BTreeMap<String, Vec<u8>>> {
    let mut zip = ZipArchive::new(Cursor::new(bytes))?;
    let names =
        zip.file_names().map(|name| Ok(name?.into_owned())).collect::<io::Result<Vec<_>>>()?;
    let (mut entries, mut room) = (BTreeMap::new(), bytes.len());
    for (index, name) in names.into_iter().enumerate() {
        let mut entry = Vec::new();
        zip.by_index(index)?.take(room as u64 + 1).read_to_end(&mut entry)?;
        room = room.checked_sub(entry.len()).ok_or(io::Error::other("its entries overlap"))?;
        entries.insert(name, entry);
    }
    Ok(entries)
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Snapshot").finish_non_exhaustive()
    }
}

/// What a snapshot keeps of a buffer.
pub(crate) enum Kept {
    /// These bytes of it, as each of these entries.
    Parts(Vec<(String, Range<usize>)>),
    /// All of it up to the zeros at its end.
    Used(String),
}

impl Kept {
    fn fill(self, snapshot: &mut Snapshot, words: &[u32]) {
        let bytes: &[u8] = bytemuck::cast_slice(words);
        match self {
            Self::Parts(parts) => {
                let parts = parts.into_iter().map(|(name, part)| (name, bytes[part].to_vec()));
                snapshot.entries.extend(parts);
            }
            Self::Used(name) => {
                let used = words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
                snapshot.entries.insert(name, bytes[..4 * used].to_vec());
            }
        }
    }
}
