//! As much of USD's data model as a bake needs. `text` and `binary` write it.

use crate::recording::Channel;

pub struct Layer {
    pub metadata: Vec<(&'static str, Value)>,
    pub root: Prim,
}

pub struct Prim {
    pub kind: &'static str,
    pub name: String,
    pub properties: Vec<Property>,
    pub children: Vec<Prim>,
}

impl Prim {
    pub fn new(kind: &'static str, name: impl Into<String>, properties: Vec<Property>) -> Self {
        Self { kind, name: name.into(), properties, children: Vec::new() }
    }

    /// The schema that its properties call for.
    pub fn api_schema(&self) -> Option<&'static str> {
        let binds = |property: &Property| matches!(property.content, Content::Relationship(_));
        self.properties.iter().any(binds).then_some("MaterialBindingAPI")
    }
}

pub struct Property {
    pub type_name: &'static str,
    pub name: &'static str,
    pub is_uniform: bool,
    pub interpolation: Option<&'static str>,
    pub content: Content,
}

impl Property {
    pub fn new(type_name: &'static str, name: &'static str, content: impl Into<Content>) -> Self {
        Self { type_name, name, is_uniform: false, interpolation: None, content: content.into() }
    }

    pub fn token(name: &'static str, token: &str) -> Self {
        Self::new("token", name, Value::Token(token.into()))
    }

    pub fn uniform(self) -> Self {
        Self { is_uniform: true, ..self }
    }

    pub fn interpolated(self, interpolation: &'static str) -> Self {
        Self { interpolation: Some(interpolation), ..self }
    }
}

pub enum Content {
    /// Declared, as a shader's output is.
    Nothing,
    Value(Value),
    /// A value for each frame.
    Samples(Form, Channel),
    /// The path of the property that it takes its value from.
    Connection(String),
    /// The path of a material.
    Relationship(String),
}

impl From<Value> for Content {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

/// Text is made by the bake, and needs no escaping.
pub enum Value {
    True,
    Double(f64),
    Token(String),
    String(&'static str),
    Asset(String),
    Tokens(&'static [&'static str]),
    Ints(Vec<u32>),
    Floats(Form, Vec<f32>),
}

#[derive(Clone, Copy)]
pub enum Form {
    /// One number, or a vector.
    Single,
    /// x, y, z, w.
    Quaternion,
    /// Of items with this many numbers.
    Array(usize),
}

impl Value {
    pub fn single(numbers: &[f32]) -> Self {
        Self::Floats(Form::Single, numbers.into())
    }

    pub fn array<const N: usize>(items: &[[f32; N]]) -> Self {
        Self::Floats(Form::Array(N), items.as_flattened().into())
    }
}
