//! Writes small glTF files.

use serde_json::{Value, json};
use taffeta_scene::{Error, Model};

pub const SQUARE: [[f32; 3]; 4] =
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
pub const QUARTER_TURN_ABOUT_Z: [f32; 4] =
    [0.0, 0.0, std::f32::consts::FRAC_1_SQRT_2, std::f32::consts::FRAC_1_SQRT_2];

pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const F32: u32 = 5126;

#[derive(Clone, Debug)]
pub struct File {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl File {
    /// One node with one mesh: [`SQUARE`] in accessor 0, facing +z by the indices in accessor 1.
    pub fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{}],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.floats(&SQUARE);
        file.accessor(&[0, 1, 2, 0, 2, 3], U8, 1, 6);
        file
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.binary.len().into();
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, width: usize, count: usize) -> usize {
        let kind = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "type": kind, "count": count}),
        )
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        self.accessor(&float_bytes(elements.as_flattened()), F32, N, elements.len())
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let items = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        let items = items.as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    /// Gives the file these nodes, and no scene, so that all are shown.
    pub fn with_nodes(mut self, nodes: Value) -> Self {
        (self.json["nodes"], self.json["scenes"]) = (nodes, json!([]));
        self
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let [whole, text, data] =
            [28 + json.len() + self.binary.len(), json.len(), self.binary.len()]
                .map(|size| (size as u32).to_le_bytes());
        [&b"glTF\x02\0\0\0"[..], &whole, &text, b"JSON", &json, &data, b"BIN\0", &self.binary]
            .concat()
    }

    pub fn from_glb(bytes: &[u8]) -> Self {
        let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        let (json, rest) = bytes[20..].split_at(length);
        Self { json: serde_json::from_slice(json).unwrap(), binary: rest[8..].to_vec() }
    }

    pub fn read(&self) -> Result<Model, Error> {
        Model::from_bytes("shape.glb", &self.glb())
    }
}

pub fn float_bytes(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}
