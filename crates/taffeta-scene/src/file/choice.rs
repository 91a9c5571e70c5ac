//! One of a list, such as a clip or a character.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{Deserialize, Deserializer, Error, Unexpected, Visitor};

/// One of a list, by its name or by its place from 0. With `false`, none of them.
pub(crate) enum Choice {
    Name(String),
    Place(usize),
    None,
}

impl<'de> Deserialize<'de> for Choice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ChoiceVisitor)
    }
}

struct ChoiceVisitor;

impl Visitor<'_> for ChoiceVisitor {
    type Value = Choice;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name, a place counted from 0, or false")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Choice, E> {
        Ok(Choice::Name(name.into()))
    }

    fn visit_i64<E: Error>(self, place: i64) -> Result<Choice, E> {
        let negative = |_| E::invalid_type(Unexpected::Signed(place), &self);
        place.try_into().map(Choice::Place).map_err(negative)
    }

    fn visit_f64<E: Error>(self, place: f64) -> Result<Choice, E> {
        if place.fract() != 0.0 {
            return Err(E::invalid_type(Unexpected::Float(place), &self));
        }
        self.visit_i64(place as i64)
    }

    fn visit_bool<E: Error>(self, any: bool) -> Result<Choice, E> {
        if any { Err(E::invalid_type(Unexpected::Bool(any), &self)) } else { Ok(Choice::None) }
    }
}

impl JsonSchema for Choice {
    fn schema_name() -> Cow<'static, str> {
        "Choice".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "anyOf": [{ "type": "string" }, { "type": "integer", "minimum": 0 }, { "const": false }],
        })
    }
}
