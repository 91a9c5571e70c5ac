//! Writes a layer as `.usda`.

use std::fmt::{self, Display, Formatter};
use std::io::Write;

use anyhow::Result;

use super::layer::{Content, Form, Layer, Prim, Property, Value};
use crate::recording::Recording;

pub fn write(layer: &Layer, recording: &mut Recording, file: &mut impl Write) -> Result<()> {
    writeln!(file, "#usda 1.0\n(")?;
    for (key, value) in &layer.metadata {
        writeln!(file, "    {key} = {value}")?;
    }
    writeln!(file, ")")?;
    write_prim(&layer.root, "", recording, file)
}

fn write_prim(
    prim: &Prim,
    indent: &str,
    recording: &mut Recording,
    file: &mut impl Write,
) -> Result<()> {
    write!(file, "\n{indent}def {} \"{}\"", prim.kind, prim.name)?;
    if let Some(schema) = prim.api_schema() {
        write!(file, " (prepend apiSchemas = [\"{schema}\"])")?;
    }
    writeln!(file, "\n{indent}{{")?;
    let inner = format!("{indent}    ");
    for property in &prim.properties {
        write_property(property, &inner, recording, file)?;
    }
    for child in &prim.children {
        write_prim(child, &inner, recording, file)?;
    }
    Ok(writeln!(file, "{indent}}}")?)
}

fn write_property(
    property: &Property,
    indent: &str,
    recording: &mut Recording,
    file: &mut impl Write,
) -> Result<()> {
    let Property { type_name, name, .. } = property;
    let uniform = if property.is_uniform { "uniform " } else { "" };
    let head = format!("{indent}{uniform}{type_name} {name}");
    let metadata = property.interpolation.map(|how| format!(" (interpolation = \"{how}\")"));
    let metadata = metadata.unwrap_or_default();
    match &property.content {
        Content::Nothing => writeln!(file, "{head}")?,
        Content::Value(value) => writeln!(file, "{head} = {value}{metadata}")?,
        Content::Connection(path) => writeln!(file, "{head}.connect = <{path}>")?,
        Content::Relationship(path) => writeln!(file, "{head} = <{path}>")?,
        &Content::Samples(form, channel) => {
            if !metadata.is_empty() {
                writeln!(file, "{head}{metadata}")?;
            }
            writeln!(file, "{head}.timeSamples = {{")?;
            for frame in 0..recording.frames {
                let value = Value::Floats(form, recording.read(channel, frame)?);
                writeln!(file, "{indent}    {frame}: {value},")?;
            }
            writeln!(file, "{indent}}}")?;
        }
    }
    Ok(())
}

impl Display for Value {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::True => write!(out, "1"),
            Self::Double(number) => write!(out, "{number}"),
            Self::Token(text) => write!(out, "\"{text}\""),
            Self::String(text) => write!(out, "\"{text}\""),
            Self::Asset(path) => write!(out, "@{path}@"),
            Self::Tokens(tokens) => write!(out, "{tokens:?}"),
            Self::Ints(numbers) => write!(out, "{numbers:?}"),
            Self::Floats(Form::Single, numbers) => write!(out, "{:?}", Item(numbers)),
            Self::Floats(Form::Quaternion, q) => write!(out, "{:?}", (q[3], q[0], q[1], q[2])),
            Self::Floats(Form::Array(width), numbers) => {
                out.debug_list().entries(numbers.chunks(*width).map(Item)).finish()
            }
        }
    }
}

/// A number, or a vector in parentheses.
struct Item<'a>(&'a [f32]);

impl fmt::Debug for Item<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        if let [number] = self.0 {
            return write!(out, "{number:?}");
        }
        let mut tuple = out.debug_tuple("");
        self.0.iter().for_each(|number| _ = tuple.field(number));
        tuple.finish()
    }
}
