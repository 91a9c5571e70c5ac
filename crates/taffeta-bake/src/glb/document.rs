//! The lists of a glTF file and its binary chunk, which waits on disk until the lists are complete.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use anyhow::{Context, Result};
use bytemuck::{Pod, cast_slice};
use serde::Serialize;
use serde_json::{Value, json};

use crate::subjects::bounds;

const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_DATA: u32 = 34962;
const INDEX_DATA: u32 = 34963;
const VECTOR_BYTES: u64 = 12;

/// What there is of every frame has a type of its own, as a `Value` takes many times the memory.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Lists {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    accessors: Vec<Accessor>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    buffer_views: Vec<View>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub meshes: Vec<Mesh>,
    #[serde(flatten)]
    others: serde_json::Map<String, Value>,
}

#[derive(Serialize)]
pub struct Mesh {
    pub name: String,
    pub primitives: Vec<Primitive>,
}

#[derive(Clone, Serialize)]
pub struct Primitive {
    pub attributes: Value,
    pub mode: u32,
    pub material: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indices: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<Target>,
}

/// The accessors of one shape of a mesh.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub struct Target {
    pub position: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normal: Option<usize>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Accessor {
    component_type: u32,
    count: usize,
    r#type: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    buffer_view: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    byte_offset: Option<u64>,
    /// As f64, whose digits are exactly those of the f32 that a reader compares them with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    min: Vec<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    max: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sparse: Option<Value>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct View {
    buffer: u32,
    byte_offset: u64,
    byte_length: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    byte_stride: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<u32>,
}

pub struct Document {
    pub lists: Lists,
    binary: BufWriter<File>,
    /// Of the binary chunk so far.
    pub bytes: u64,
}

impl Document {
    pub fn new(scratch: BufWriter<File>) -> Self {
        Self { lists: Lists::default(), binary: scratch, bytes: 0 }
    }

    /// Adds to a list, such as `nodes`, and returns the item's index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.lists.others.entry(list).or_insert(json!([]));
        let list = list.as_array_mut().expect("only lists are pushed to");
        list.push(item);
        list.len() - 1
    }

    pub fn count(&self, list: &str) -> usize {
        self.lists.others.get(list).and_then(Value::as_array).map_or(0, Vec::len)
    }

    /// Returns the index of a new buffer view of these bytes.
    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> Result<usize> {
        let (byte_offset, byte_length) = (self.bytes, bytes.len() as u64);
        self.lists.buffer_views.push(View {
            buffer: 0,
            byte_offset,
            byte_length,
            byte_stride: None,
            target,
        });
        self.append(bytes)?;
        Ok(self.lists.buffer_views.len() - 1)
    }

    /// The functions from here on return the index of a new accessor.
    pub fn indices<const N: usize>(&mut self, corners: &[[u32; N]]) -> Result<usize> {
        self.items(corners.as_flattened(), UNSIGNED_INT, Some(INDEX_DATA))
    }

    pub fn attribute<const N: usize>(&mut self, values: &[[f32; N]]) -> Result<usize> {
        self.items(values, FLOAT, Some(VERTEX_DATA))
    }

    pub fn joints(&mut self, joints: &[[u16; 4]]) -> Result<usize> {
        self.items(joints, UNSIGNED_SHORT, Some(VERTEX_DATA))
    }

    /// Positions or normals. Those that follow one another share a view, however many they are.
    pub fn vectors(&mut self, vectors: &[[f32; 3]], with_bounds: bool) -> Result<usize> {
        let views = &mut self.lists.buffer_views;
        if views.last().is_none_or(|view| view.byte_stride.is_none()) {
            self.view(&[], Some(VERTEX_DATA))?;
        }
        let index = self.lists.buffer_views.len() - 1;
        let view = &mut self.lists.buffer_views[index];
        let mut accessor = Accessor {
            component_type: FLOAT,
            count: vectors.len(),
            r#type: "VEC3",
            buffer_view: Some(index),
            byte_offset: Some(view.byte_length),
            ..Accessor::default()
        };
        if with_bounds {
            [accessor.min, accessor.max] =
                bounds(vectors).map(|corner| corner.as_dvec3().to_array().into());
        }
        view.byte_stride = Some(VECTOR_BYTES);
        view.byte_length += size_of_val(vectors) as u64;
        self.append(cast_slice(vectors))?;
        Ok(self.add(accessor))
    }

    /// An animation's values, or a skin's matrices.
    pub fn keys<const N: usize>(&mut self, values: &[[f32; N]]) -> Result<usize> {
        self.items(values, FLOAT, None)
    }

    /// An animation's rising times.
    pub fn times(&mut self, times: &[f32]) -> Result<usize> {
        let index = self.items(times, FLOAT, None)?;
        let accessor = &mut self.lists.accessors[index];
        accessor.min.extend(times.first().map(|&time| f64::from(time)));
        accessor.max.extend(times.last().map(|&time| f64::from(time)));
        Ok(index)
    }

    /// The weights that show each of so many targets in turn. Only the ones are stored.
    pub fn weights_in_turn(&mut self, targets: usize) -> Result<usize> {
        let places: Vec<u32> = (0..targets).map(|key| (key * targets + key) as u32).collect();
        let sparse = json!({
            "count": targets,
            "indices": { "bufferView": self.view(cast_slice(&places), None)?, "componentType": UNSIGNED_INT },
            "values": { "bufferView": self.view(cast_slice(&vec![1f32; targets]), None)? },
        });
        Ok(self.add(Accessor {
            component_type: FLOAT,
            count: targets * targets,
            r#type: "SCALAR",
            sparse: Some(sparse),
            ..Accessor::default()
        }))
    }

    fn items<T: Pod>(&mut self, items: &[T], component: u32, target: Option<u32>) -> Result<usize> {
        let buffer_view = Some(self.view(cast_slice(items), target)?);
        let r#type = match size_of::<T>() / if component == UNSIGNED_SHORT { 2 } else { 4 } {
            16 => "MAT4",
            numbers => ["SCALAR", "VEC2", "VEC3", "VEC4"][numbers - 1],
        };
        let (component_type, count) = (component, items.len());
        Ok(self.add(Accessor { component_type, count, r#type, buffer_view, ..Accessor::default() }))
    }

    fn add(&mut self, accessor: Accessor) -> usize {
        self.lists.accessors.push(accessor);
        self.lists.accessors.len() - 1
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        let padded = bytes.len().next_multiple_of(4);
        self.binary.write_all(bytes)?;
        self.binary.write_all(&[0; 3][..padded - bytes.len()])?;
        self.bytes += padded as u64;
        Ok(())
    }

    pub fn finish(mut self, mut file: impl Write) -> Result<()> {
        self.push("buffers", json!({ "byteLength": self.bytes }));
        let generator = concat!("Taffeta ", env!("CARGO_PKG_VERSION"));
        let asset = json!({ "version": "2.0", "generator": generator });
        self.lists.others.extend([("asset".into(), asset), ("scene".into(), json!(0))]);
        let mut text = serde_json::to_vec(&self.lists)?;
        text.resize(text.len().next_multiple_of(4), b' ');

        let word = |number: u64| u32::try_from(number).map(u32::to_le_bytes);
        let total = word(28 + text.len() as u64 + self.bytes).context("a .glb ends at 4 GiB")?;
        let header = [*b"glTF", word(2)?, total, word(text.len() as u64)?, *b"JSON"];
        file.write_all(header.as_flattened())?;
        file.write_all(&text)?;
        file.write_all([word(self.bytes)?, *b"BIN\0"].as_flattened())?;
        self.binary.rewind()?;
        io::copy(self.binary.get_mut(), &mut file)?;
        Ok(())
    }
}
