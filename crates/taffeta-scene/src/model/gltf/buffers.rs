//! The bytes of a glTF's buffer views. A buffer is read only when something needs it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use gltf::json::buffer::View;
use gltf::json::{Buffer, Index, Root};

use super::document::{item, size};
use super::meshopt::Stream;
use crate::error::{Error, Result};
use crate::limits;
use crate::model::references::References;

/// A stretch of shared bytes.
#[derive(Clone)]
pub(super) struct Bytes {
    whole: Arc<[u8]>,
    range: Range<usize>,
}

impl Bytes {
    pub fn get(&self) -> &[u8] {
        &self.whole[self.range.clone()]
    }

    fn new(whole: Arc<[u8]>) -> Self {
        Self { range: 0..whole.len(), whole }
    }

    fn part(self, offset: usize, length: usize) -> Result<Self> {
        let (end, held) = (offset.saturating_add(length), self.range.len());
        if end > held {
            return Err(Error::invalid(format!("it claims {end} bytes, where there are {held}")));
        }
        Ok(Self { range: self.range.start + offset..self.range.start + end, ..self })
    }
}

pub(super) struct Buffers<'a, 's> {
    pub root: &'a Root,
    pub references: &'a mut References<'s>,
    binary: Option<Arc<[u8]>>,
    buffers: HashMap<usize, Bytes>,
    unpacked: HashMap<usize, Bytes>,
    /// Many things may point at the same data, so the file's size is no bound on the work.
    bytes_made: usize,
}

impl<'a, 's> Buffers<'a, 's> {
    pub fn new(
        root: &'a Root,
        binary: Option<Arc<[u8]>>,
        references: &'a mut References<'s>,
    ) -> Self {
        let (buffers, unpacked) = Default::default();
        Self { root, references, binary, buffers, unpacked, bytes_made: 0 }
    }

    /// Counts bytes that are about to be decoded or copied.
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.bytes_made = self.bytes_made.saturating_add(bytes);
        limits::DECODED_BYTES.check(self.bytes_made)
    }

    pub fn view(&mut self, index: Index<View>) -> Result<Bytes> {
        if let Some(bytes) = self.unpacked.get(&index.value()) {
            return Ok(bytes.clone());
        }
        let view = item(self.root, index, "buffer view")?;
        let blame = |error: Error| error.about("bufferViews", index);
        let Some(stream) = Stream::of(view).map_err(blame)? else {
            let offset = view.byte_offset.map_or(0, size);
            return self.buffer(view.buffer)?.part(offset, size(view.byte_length)).map_err(blame);
        };
        let packed = self.buffer(stream.buffer)?.part(stream.byte_offset, stream.byte_length);
        let bytes = packed.and_then(|packed| {
            self.spend(stream.unpacked_length())?;
            stream.unpack(packed.get())
        });
        let bytes = Bytes::new(bytes.map_err(blame)?.into());
        self.unpacked.insert(index.value(), bytes.clone());
        Ok(bytes)
    }

    fn buffer(&mut self, index: Index<Buffer>) -> Result<Bytes> {
        if let Some(bytes) = self.buffers.get(&index.value()) {
            return Ok(bytes.clone());
        }
        let buffer = item(self.root, index, "buffer")?;
        let whole = match &buffer.uri {
            Some(uri) => self.references.read(uri, &limits::MESH_FILE),
            None => {
                self.binary.clone().ok_or_else(|| Error::invalid("it has no `uri`, and no data"))
            }
        };
        let bytes = whole.and_then(|whole| Bytes::new(whole).part(0, size(buffer.byte_length)));
        let bytes = bytes.map_err(|error| error.about("buffers", index))?;
        self.buffers.insert(index.value(), bytes.clone());
        Ok(bytes)
    }
}
