//! Buffer views that meshoptimizer compressed.

use gltf::json::buffer::View;
use gltf::json::{Buffer, Index};
use meshoptimizer_rs::{Workspace, codec};
use serde::Deserialize;

use super::document::extension;
use crate::error::{Error, Result};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Stream {
    pub buffer: Index<Buffer>,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Stream {
    pub fn of(view: &View) -> Result<Option<Self>> {
        let all = view.extensions.as_ref().map(|extensions| &extensions.others);
        Ok(extension(all, "KHR_meshopt_compression")?
            .or(extension(all, "EXT_meshopt_compression")?))
    }

    pub fn unpacked_length(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    /// The codec checks that the stream is long enough for its count before it takes memory.
    pub fn unpack(&self, packed: &[u8]) -> Result<Vec<u8>> {
        let (count, stride, room) = (self.count, self.byte_stride, &mut Workspace::default());
        let bytes = match self.mode {
            Mode::Attributes => codec::decode_vertex_buffer(count, stride, packed, room),
            Mode::Triangles => codec::decode_index_buffer(count, stride, packed, room),
            Mode::Indices => codec::decode_index_sequence(count, stride, packed, room),
        };
        let filtered = bytes.and_then(|mut bytes| {
            match self.filter {
                Filter::None => {}
                Filter::Octahedral => codec::decode_filter_oct(&mut bytes, count, stride, room)?,
                Filter::Quaternion => codec::decode_filter_quat(&mut bytes, count, stride, room)?,
                Filter::Exponential => codec::decode_filter_exp(&mut bytes, count, stride, room)?,
                Filter::Color => codec::decode_filter_color(&mut bytes, count, stride, room)?,
            }
            Ok(bytes)
        });
        filtered.map_err(|cause| Error::invalid(format!("the meshopt stream is damaged: {cause}")))
    }
}
