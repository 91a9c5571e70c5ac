//! Writes a layer as `.usdc`: version 0.8 of Pixar's "crate" format. Values go out
//! as they come, where the `openusd` crate holds them all in memory.
//!
//! After the values come tables. A spec is a path and a set of fields; a field is a token and a
//! value's 8-byte reference, which has the value's type, and its offset or the value itself.

use std::collections::HashMap;
use std::io::{Seek, SeekFrom, Write};

use anyhow::Result;
use bytemuck::{Pod, cast_slice};

use super::layer::{Content, Form, Layer, Prim, Property, Value};
use crate::recording::{Channel, Recording};

const HEADER_BYTES: usize = 88;
const ARRAY: u64 = 1 << 63;
const INLINE: u64 = 1 << 62;
/// The flags of a list edit.
const EXPLICIT_ITEMS: u8 = 0b11;
const PREPENDED_ITEMS: u8 = 1 << 5;

#[derive(Clone, Copy)]
enum Type {
    Bool = 1,
    Int = 3,
    Float = 8,
    Double = 9,
    String = 10,
    Token = 11,
    Asset = 12,
    Quatf = 17,
    Vec2f = 20,
    Vec3f = 24,
    Vec4f = 28,
    TokenListOp = 32,
    PathListOp = 34,
    TokenVector = 41,
    Specifier = 42,
    Variability = 44,
    TimeSamples = 46,
    DoubleVector = 48,
}

impl Type {
    fn at(self, offset: u64) -> u64 {
        (self as u64) << 48 | offset
    }

    fn inline(self, value: u32) -> u64 {
        INLINE | self.at(value.into())
    }

    fn floats(width: usize) -> Self {
        [Self::Float, Self::Vec2f, Self::Vec3f, Self::Vec4f][width - 1]
    }
}

#[derive(Clone, Copy)]
enum Spec {
    Attribute = 1,
    Prim = 6,
    Root = 7,
    Relationship = 8,
}

type Fields = Vec<(&'static str, u64)>;

struct Writer<'a, W> {
    file: &'a mut W,
    offset: u64,
    recording: &'a mut Recording,
    /// The reference to the frames' numbers, which all samples share.
    times: u64,
    tokens: HashMap<String, u32>,
    /// The token of each string.
    strings: Vec<u32>,
    /// Paths are numbered depth first, and each has the spec of the same number.
    paths: HashMap<String, u32>,
    /// For each path: its last token, negated for a property, and the way to its next sibling.
    path_tokens: Vec<i32>,
    path_jumps: Vec<i32>,
    field_tokens: Vec<i32>,
    field_values: Vec<u64>,
    /// Runs of fields that end with -1.
    field_sets: Vec<i32>,
    spec_field_sets: Vec<i32>,
    spec_kinds: Vec<i32>,
}

pub fn write(
    layer: &Layer,
    recording: &mut Recording,
    file: &mut (impl Write + Seek),
) -> Result<()> {
    let mut writer = Writer {
        file,
        offset: 0,
        recording,
        times: 0,
        // No property can have token 0, which has no negative.
        tokens: HashMap::from([(String::new(), 0)]),
        strings: Vec::new(),
        paths: HashMap::from([("/".into(), 0)]),
        path_tokens: vec![0],
        path_jumps: vec![-1],
        field_tokens: Vec::new(),
        field_values: Vec::new(),
        field_sets: Vec::new(),
        spec_field_sets: Vec::new(),
        spec_kinds: Vec::new(),
    };
    writer.put(&[0u8; HEADER_BYTES])?;
    writer.times = Type::DoubleVector.at(writer.put(&[writer.recording.frames])?);
    (0..writer.recording.frames).try_for_each(|frame| writer.put(&[frame as f64]).map(drop))?;
    writer.number_paths(&layer.root, "", false);

    let mut fields = vec![("primChildren", writer.names([&*layer.root.name])?)];
    for (key, value) in &layer.metadata {
        fields.push((key, writer.value(value)?));
    }
    writer.spec(Spec::Root, fields);
    writer.prim(&layer.root)?;
    writer.finish()
}

impl<W: Write + Seek> Writer<'_, W> {
    /// Returns where the items start.
    fn put<T: Pod>(&mut self, items: &[T]) -> Result<u64> {
        self.file.write_all(cast_slice(items))?;
        self.offset += size_of_val(items) as u64;
        Ok(self.offset - size_of_val(items) as u64)
    }

    /// Items of `width` numbers, after their count. Readers map them in place if they are aligned.
    fn list<T: Pod>(&mut self, numbers: &[T], width: usize) -> Result<u64> {
        self.put(&[0u8; 7][..(self.offset.next_multiple_of(8) - self.offset) as usize])?;
        let start = self.put(&[(numbers.len() / width) as u64])?;
        self.put(numbers)?;
        Ok(start)
    }

    fn token(&mut self, text: &str) -> u32 {
        let next = self.tokens.len() as u32;
        *self.tokens.entry(text.into()).or_insert(next)
    }

    fn names<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) -> Result<u64> {
        let tokens: Vec<_> = names.into_iter().map(|name| self.token(name)).collect();
        Ok(Type::TokenVector.at(self.list(&tokens, 1)?))
    }

    fn list_edit(&mut self, kind: Type, flags: u8, only_item: u32) -> Result<u64> {
        let start = self.put(&[flags])?;
        self.put(&[1u64])?;
        self.put(&[only_item])?;
        Ok(kind.at(start))
    }

    fn value(&mut self, value: &Value) -> Result<u64> {
        Ok(match value {
            Value::True => Type::Bool.inline(1),
            Value::Double(number) => Type::Double.at(self.put(&[*number])?),
            Value::Token(text) => Type::Token.inline(self.token(text)),
            Value::Asset(path) => Type::Asset.inline(self.token(path)),
            Value::String(text) => {
                let token = self.token(text);
                self.strings.push(token);
                Type::String.inline(self.strings.len() as u32 - 1)
            }
            Value::Tokens(texts) => {
                let tokens: Vec<_> = texts.iter().map(|text| self.token(text)).collect();
                ARRAY | Type::Token.at(self.list(&tokens, 1)?)
            }
            Value::Ints(numbers) => ARRAY | Type::Int.at(self.list(numbers, 1)?),
            Value::Floats(form, numbers) => match (*form, numbers.len()) {
                (Form::Single, 1) => Type::Float.inline(numbers[0].to_bits()),
                (Form::Single, width) => Type::floats(width).at(self.put(numbers)?),
                (Form::Quaternion, _) => Type::Quatf.at(self.put(numbers)?),
                (Form::Array(width), _) => {
                    ARRAY | Type::floats(width).at(self.list(numbers, width)?)
                }
            },
        })
    }

    fn samples(&mut self, form: Form, channel: Channel) -> Result<u64> {
        let mut values = Vec::new();
        for frame in 0..self.recording.frames {
            let value = Value::Floats(form, self.recording.read(channel, frame)?);
            values.push(self.value(&value)?);
        }
        // The times and the values each follow the distance to them.
        let start = self.put(&[8, self.times, 8, values.len() as u64])?;
        self.put(&values)?;
        Ok(Type::TimeSamples.at(start))
    }

    fn number_paths(&mut self, prim: &Prim, parent: &str, has_sibling: bool) {
        let path = format!("{parent}/{}", prim.name);
        let number = self.add_path(path.clone(), &prim.name, 1);
        let mut left = prim.properties.len() + prim.children.len();
        for property in &prim.properties {
            left -= 1;
            let number = self.add_path(format!("{path}.{}", property.name), property.name, -1);
            self.end_path(number, left > 0);
        }
        for child in &prim.children {
            left -= 1;
            self.number_paths(child, &path, left > 0);
        }
        self.end_path(number, has_sibling);
    }

    fn add_path(&mut self, path: String, name: &str, sign: i32) -> usize {
        let (number, token) = (self.path_tokens.len(), self.token(name) as i32);
        self.paths.insert(path, number as u32);
        self.path_tokens.push(sign * token);
        self.path_jumps.push(0);
        number
    }

    /// Once all that is under it has its number.
    fn end_path(&mut self, number: usize, has_sibling: bool) {
        let size = (self.path_jumps.len() - number) as i32;
        self.path_jumps[number] = match (size > 1, has_sibling) {
            (true, true) => size,
            (false, true) => 0,
            (true, false) => -1,
            (false, false) => -2,
        };
    }

    fn spec(&mut self, kind: Spec, fields: Fields) {
        self.spec_kinds.push(kind as i32);
        self.spec_field_sets.push(self.field_sets.len() as i32);
        for (name, value) in fields {
            let token = self.token(name) as i32;
            self.field_sets.push(self.field_tokens.len() as i32);
            self.field_tokens.push(token);
            self.field_values.push(value);
        }
        self.field_sets.push(-1);
    }

    fn prim(&mut self, prim: &Prim) -> Result<()> {
        let kind = Type::Token.inline(self.token(prim.kind));
        let mut fields = vec![("specifier", Type::Specifier.inline(0)), ("typeName", kind)];
        if let Some(schema) = prim.api_schema().map(|schema| self.token(schema)) {
            let schemas = self.list_edit(Type::TokenListOp, PREPENDED_ITEMS, schema)?;
            fields.push(("apiSchemas", schemas));
        }
        if !prim.properties.is_empty() {
            fields.push(("properties", self.names(prim.properties.iter().map(|it| it.name))?));
        }
        if !prim.children.is_empty() {
            fields.push(("primChildren", self.names(prim.children.iter().map(|it| &*it.name))?));
        }
        self.spec(Spec::Prim, fields);
        prim.properties.iter().try_for_each(|property| self.property(property))?;
        prim.children.iter().try_for_each(|child| self.prim(child))
    }

    fn property(&mut self, property: &Property) -> Result<()> {
        let mut target = |path| self.list_edit(Type::PathListOp, EXPLICIT_ITEMS, self.paths[path]);
        let mut fields = match &property.content {
            Content::Nothing => Vec::new(),
            Content::Connection(path) => vec![("connectionPaths", target(path)?)],
            Content::Relationship(path) => {
                let targets = ("targetPaths", target(path)?);
                let uniform = ("variability", Type::Variability.inline(1));
                self.spec(Spec::Relationship, vec![uniform, targets]);
                return Ok(());
            }
            Content::Value(value) => vec![("default", self.value(value)?)],
            &Content::Samples(form, channel) => vec![("timeSamples", self.samples(form, channel)?)],
        };
        fields.push(("custom", Type::Bool.inline(0)));
        fields.push(("typeName", Type::Token.inline(self.token(property.type_name))));
        fields.push(("variability", Type::Variability.inline(property.is_uniform.into())));
        if let Some(interpolation) = property.interpolation {
            fields.push(("interpolation", Type::Token.inline(self.token(interpolation))));
        }
        self.spec(Spec::Attribute, fields);
        Ok(())
    }

    fn tables(&self) -> [(&'static str, Vec<u8>); 6] {
        let count = |length: usize| (length as u64).to_le_bytes().to_vec();
        let mut tokens: Vec<_> = self.tokens.iter().collect();
        tokens.sort_by_key(|&(_, number)| number);
        let text: Vec<u8> = tokens.iter().flat_map(|(text, _)| text.bytes().chain([0])).collect();
        let paths = count(self.path_tokens.len());
        let in_order = packed(&Vec::from_iter(0..self.path_tokens.len() as i32));
        let path_tree = [packed(&self.path_tokens), packed(&self.path_jumps)].concat();
        let specs = [packed(&self.spec_field_sets), packed(&self.spec_kinds)].concat();
        let fields = [packed(&self.field_tokens), compressed(cast_slice(&self.field_values))];
        [
            ("TOKENS", [count(tokens.len()), count(text.len()), compressed(&text)].concat()),
            ("STRINGS", [&count(self.strings.len()), cast_slice(&self.strings)].concat()),
            ("FIELDS", [count(self.field_tokens.len()), fields.concat()].concat()),
            ("FIELDSETS", [count(self.field_sets.len()), packed(&self.field_sets)].concat()),
            ("PATHS", [&paths[..], &paths, &in_order, &path_tree].concat()),
            ("SPECS", [paths, in_order, specs].concat()),
        ]
    }

    fn finish(mut self) -> Result<()> {
        let tables = self.tables();
        let mut contents = (tables.len() as u64).to_le_bytes().to_vec();
        for (name, table) in tables {
            contents.extend(format!("{name:\0<16}").bytes());
            contents.extend(cast_slice(&[self.put(&table)?, table.len() as u64]));
        }
        let contents = self.put(&contents)?;
        self.file.seek(SeekFrom::Start(0))?;
        let version = [0, 8, 0, 0, 0, 0, 0, 0];
        Ok(self.file.write_all([*b"PXR-USDC", version, contents.to_le_bytes()].as_flattened())?)
    }
}

/// Integers as differences: the commonest, two bits for the size of each, and then themselves.
/// The tables are small, so all take four bytes.
fn packed(integers: &[i32]) -> Vec<u8> {
    let mut bytes = vec![0; size_of::<i32>()];
    bytes.resize(bytes.len() + integers.len().div_ceil(4), 0xff);
    let pairs = integers.iter().zip([&0].into_iter().chain(integers));
    bytes.extend(pairs.flat_map(|(integer, before)| (integer - before).to_le_bytes()));
    compressed(&bytes)
}

/// Its length, a zero that says there is one block, and the block.
fn compressed(bytes: &[u8]) -> Vec<u8> {
    let block = lz4_flex::block::compress(bytes);
    [&(block.len() as u64 + 1).to_le_bytes()[..], &[0], &block].concat()
}
