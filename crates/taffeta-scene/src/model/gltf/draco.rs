//! Primitives that Draco compressed.

use std::collections::BTreeMap;

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use gltf::json::buffer::View;
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};
use serde::Deserialize;

use super::accessors::{Layout, require_finite};
use super::buffers::Buffers;
use super::document::extension;
use crate::error::{Error, Result, excerpt};

/// Above what exporters put on a vertex: eight joints, and several sets of UVs and colours.
const BYTES_OF_A_VERTEX: usize = 256;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Stream {
    buffer_view: Index<View>,
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

pub(super) struct Unpacked<'a> {
    mesh: draco_core::Mesh,
    attributes: &'a BTreeMap<Checked<Semantic>, u32>,
}

impl Stream {
    pub fn of(primitive: &Primitive) -> Result<Option<Self>> {
        let all = primitive.extensions.as_ref().map(|extensions| &extensions.others);
        extension(all, "KHR_draco_mesh_compression")
    }

    /// `triangles` is the count that the JSON claims. The stream may hold no more.
    pub fn unpack(
        &self,
        buffers: &mut Buffers,
        vertices: usize,
        triangles: usize,
    ) -> Result<Unpacked<'_>> {
        // Draco splits vertices at seams, which not every exporter counts.
        let bytes = vertices.max(triangles) * BYTES_OF_A_VERTEX;
        let limits = DecodeLimits::default()
            .with_max_faces(triangles as u64)
            .with_max_points(3 * triangles as u64)
            .with_max_decoded_bytes(bytes as u64);
        let packed = buffers.view(self.buffer_view)?;
        buffers.spend(packed.get().len())?;
        let mut mesh = draco_core::Mesh::new();
        let mut stream = DecoderBuffer::new(packed.get()).with_limits(limits);
        MeshDecoder::new().decode(&mut stream, &mut mesh).map_err(|cause| {
            Error::invalid(format!("the Draco stream is damaged: {}", excerpt(cause.message())))
        })?;
        if mesh.num_points() > vertices.max(3 * mesh.num_faces()) {
            return Err(Error::invalid(
                "the Draco stream claims more vertices than its faces have",
            ));
        }
        Ok(Unpacked { mesh, attributes: &self.attributes })
    }
}

impl Unpacked<'_> {
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.mesh.faces().iter().map(|face| face.map(|point| point.0)).collect()
    }

    /// `None` for an attribute that lies outside the stream.
    pub fn attribute(
        &self,
        semantic: &Checked<Semantic>,
        accessor: &Accessor,
    ) -> Result<Option<Vec<f32>>> {
        let Some(&id) = self.attributes.get(semantic) else { return Ok(None) };
        let missing = || Error::invalid(format!("the Draco stream has no attribute {id}"));
        let attribute = self.mesh.attribute_by_unique_id(id).ok_or_else(missing)?;
        let layout = Layout::of(accessor)?;
        let mut numbers = attribute.read_f32s(self.mesh.num_points(), layout.width);
        if attribute.data_type().is_integral() {
            layout.normalize(&mut numbers);
        }
        require_finite(&numbers)?;
        Ok(Some(numbers))
    }
}
