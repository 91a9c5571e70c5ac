//! Values that can be written in several ways.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use bytemuck::Pod;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{
    Deserialize, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor,
};

use crate::error::excerpt;

pub type Vector = [f32; 3];

/// Replaces a default with the key's value, if it is given.
pub fn assign<T>(default: &mut T, given: Option<T>) {
    if let Some(given) = given {
        *default = given;
    }
}

/// One number or word, or else a list or table.
///
/// Serde's untagged enums would hide the cause of an error behind "matched no variant".
pub enum OneOr<One, Many> {
    One(One),
    Many(Many),
}

/// Displayed sRGB values, written `[red, green, blue]` from 0 to 1, or `"#rrggbb"`.
#[derive(Clone, Copy)]
pub struct Color(pub [f32; 3]);

/// A list that may be long, which a program gives as one flat array of numbers.
pub struct Packed<T>(pub Vec<T>);

impl<const N: usize> OneOr<f32, [f32; N]> {
    /// One number stands for all of them.
    pub fn each(&self) -> [f32; N] {
        match *self {
            Self::One(all) => [all; N],
            Self::Many(each) => each,
        }
    }
}

impl<T> OneOr<T, Vec<T>> {
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}

impl<'de, One: Deserialize<'de>, Many: Deserialize<'de>> Deserialize<'de> for OneOr<One, Many> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrVisitor(PhantomData))
    }
}

struct OneOrVisitor<One, Many>(PhantomData<(One, Many)>);

impl<'de, One: Deserialize<'de>, Many: Deserialize<'de>> Visitor<'de> for OneOrVisitor<One, Many> {
    type Value = OneOr<One, Many>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, a name, a list or a table")
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
        One::deserialize(number.into_deserializer()).map(OneOr::One)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
        One::deserialize(number.into_deserializer()).map(OneOr::One)
    }

    fn visit_str<E: Error>(self, word: &str) -> Result<Self::Value, E> {
        One::deserialize(word.into_deserializer()).map(OneOr::One)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Many::deserialize(SeqAccessDeserializer::new(list)).map(OneOr::Many)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        Many::deserialize(MapAccessDeserializer::new(table)).map(OneOr::Many)
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (channels, found) = match OneOr::<String, Vec<f32>>::deserialize(deserializer)? {
            OneOr::One(text) => (from_hex(&text), format!("{text:?}")),
            OneOr::Many(list) => (list.as_slice().try_into().ok(), format!("{list:?}")),
        };
        channels
            .filter(|channels| channels.iter().all(|value| (0.0..=1.0).contains(value)))
            .map(Color)
            .ok_or_else(|| {
                D::Error::custom(format!(
                    "expected [red, green, blue] from 0 to 1, or \"#rrggbb\", found {}",
                    excerpt(&found)
                ))
            })
    }
}

fn from_hex(text: &str) -> Option<[f32; 3]> {
    let digits = text
        .strip_prefix('#')
        .filter(|digits| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit()))?;
    let [_, channels @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(channels.map(|channel| f32::from(channel) / 255.0))
}

impl<'de, T: Deserialize<'de> + Pod> Deserialize<'de> for Packed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(PackedVisitor(PhantomData))
    }
}

struct PackedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + Pod> Visitor<'de> for PackedVisitor<T> {
    type Value = Packed<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Packed)
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(Packed(bytemuck::pod_collect_to_vec(bytes)))
    }
}

impl<One: JsonSchema, Many: JsonSchema> JsonSchema for OneOr<One, Many> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("{}_or_{}", One::schema_name(), Many::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [generator.subschema_for::<One>(), generator.subschema_for::<Many>()] })
    }
}

impl JsonSchema for Color {
    fn schema_name() -> Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": ["string", "array"],
            "pattern": "^#[0-9A-Fa-f]{6}$",
            "items": { "type": "number", "minimum": 0, "maximum": 1 },
            "minItems": 3,
            "maxItems": 3,
        })
    }
}

impl<T: JsonSchema> JsonSchema for Packed<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        Vec::<T>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<T>::json_schema(generator)
    }
}
