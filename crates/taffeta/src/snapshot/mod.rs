//! Snapshots: the state of a world, to resume in one that was built the same way.
//!
//! A snapshot is a zip of plain arrays; `docs/snapshots.md` lists them. Those at its top are in the
//! user's terms, and every later release must read them. Those in `solver/` are buffers as they
//! are, which only the same solver can use.

mod tape;

pub(crate) use tape::Tape;

use crate::error::{self, Error, Result};
use crate::gpu::{Gpu, Mapping};
use std::collections::{BTreeMap, VecDeque};
use std::fmt::Display;
use std::io::{self, Cursor, Read, Write};
use std::ops::Range;
use std::pin::Pin;
use std::task::{Context, Poll, Waker, ready};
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
    fn new() -> Self {
        Self { entries: [(VERSION_ENTRY.into(), format!("{VERSION}\n").into())].into() }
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

/// A [`Snapshot`] on its way from the GPU. The world can run on meanwhile.
///
/// Ask each frame with [`try_take`](Self::try_take), await it, or outside a browser block with
/// `wait`.
#[must_use]
pub struct PendingSnapshot {
    gpu: Gpu,
    /// `None` once it has been taken.
    snapshot: Option<Snapshot>,
    copies: VecDeque<(Kept, Mapping)>,
}

impl PendingSnapshot {
    pub(crate) fn start(
        gpu: &Gpu,
        known: Vec<(&str, Vec<u8>)>,
        buffers: Vec<(Kept, &wgpu::Buffer)>,
    ) -> Self {
        let mut snapshot = Snapshot::new();
        snapshot.entries.extend(known.into_iter().map(|(name, bytes)| (name.into(), bytes)));
        let mut encoder = gpu.encoder();
        let copy = |(kept, buffer): (Kept, &wgpu::Buffer)| {
            (kept, Mapping::start(gpu, &mut encoder, buffer, Mapping::staging(gpu, buffer.size())))
        };
        let copies = buffers.into_iter().map(copy).collect();
        gpu.queue.submit([encoder.finish()]);
        Self { gpu: gpu.clone(), snapshot: Some(snapshot), copies }
    }

    /// The snapshot, once, if it has arrived. It never blocks.
    pub fn try_take(&mut self) -> Result<Option<Snapshot>> {
        match self.progress(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => result.map(Some),
            Poll::Pending => Ok(None),
        }
    }

    /// Blocks until the snapshot has arrived.
    #[cfg(not(target_family = "wasm"))]
    pub fn wait(self) -> Result<Snapshot> {
        self.gpu.wait(None)?;
        pollster::block_on(self)
    }

    fn progress(&mut self, context: &mut Context) -> Poll<Result<Snapshot>> {
        self.gpu.poll()?;
        while let Some((snapshot, (kept, mapping))) =
            self.snapshot.as_mut().zip(self.copies.front_mut())
        {
            let mut bytes: Vec<u8> = ready!(mapping.poll(&self.gpu, context))?;
            match kept {
                Kept::Parts(parts) => {
                    let parts = parts.drain(..).map(|(name, part)| (name, bytes[part].to_vec()));
                    snapshot.entries.extend(parts);
                }
                Kept::Used(name) => {
                    let used = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
                    bytes.truncate(used.next_multiple_of(4));
                    bytes.shrink_to_fit();
                    snapshot.entries.insert(name.clone(), bytes);
                }
            }
            self.copies.pop_front();
        }
        let taken = || error::invalid("the snapshot", "taken", "taken only once");
        Poll::Ready(self.snapshot.take().ok_or_else(taken))
    }
}

impl Future for PendingSnapshot {
    type Output = Result<Snapshot>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Self::Output> {
        let progress = self.progress(context);
        // As for a `Readback`.
        if progress.is_pending() && cfg!(not(target_family = "wasm")) {
            context.waker().wake_by_ref();
        }
        progress
    }
}
