//! Hands TOML values to serde with the format's own rules: every number is finite, `64.0` is as
//! good as `64`, names have no case, and an unknown key is a typed error with a suggestion.

use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserializer, Error as _, IntoDeserializer, Unexpected, Visitor};
use toml::Value;

use crate::error::{ErrorKind, excerpt, nearest};

#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub &'a Value);

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Refusal(pub ErrorKind);

pub(super) fn whole_number(value: &Value) -> Option<i64> {
    match *value {
        Value::Integer(number) => Some(number),
        Value::Float(number) if number.fract() == 0.0 && number.abs() < 1e18 => Some(number as i64),
        _ => None,
    }
}

impl Reader<'_> {
    fn unsigned(self, most: u64) -> Result<u64, Refusal> {
        whole_number(self.0)
            .and_then(|number| u64::try_from(number).ok())
            .filter(|&number| number <= most)
            .ok_or_else(|| self.mismatch(&format!("a whole number from 0 to {most}")))
    }

    fn mismatch(self, expected: &str) -> Refusal {
        let found = excerpt(&self.0.to_string());
        Refusal::custom(format!("expected {expected}, found {found}"))
    }
}

impl<'de> Deserializer<'de> for Reader<'de> {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match self.0 {
            Value::Boolean(flag) => visitor.visit_bool(*flag),
            Value::Integer(number) => visitor.visit_i64(*number),
            Value::Float(number) if (*number as f32).is_finite() => visitor.visit_f64(*number),
            Value::Float(number) => Err(Refusal::custom(format!(
                "expected a finite number within ±3.4e38, found {number:e}"
            ))),
            Value::String(text) => visitor.visit_str(text),
            Value::Datetime(_) => Err(Refusal::invalid_type(Unexpected::Other("a date"), &visitor)),
            Value::Array(items) => {
                SeqDeserializer::new(items.iter().map(Reader)).deserialize_any(visitor)
            }
            Value::Table(table) => {
                let entries = table.iter().map(|(key, value)| (&**key, Reader(value)));
                MapDeserializer::new(entries).deserialize_any(visitor)
            }
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match self.0 {
            Value::Integer(_) | Value::Float(_) => self.deserialize_any(visitor),
            _ => Err(self.mismatch("a number")),
        }
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_u64(self.unsigned(u32::MAX.into())?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_u64(self.unsigned(i64::MAX.unsigned_abs())?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match self.0 {
            Value::Array(_) => self.deserialize_any(visitor),
            Value::Table(_) => Err(Refusal::custom(
                "expected a list, found one table; write [[double brackets]] or [{ … }]",
            )),
            _ => Err(self.mismatch("a list")),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        match self.0 {
            Value::Array(items) if items.len() == length => self.deserialize_any(visitor),
            _ => Err(self.mismatch(&format!("a list of {length} numbers"))),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        match self.0 {
            Value::Table(_) => self.deserialize_any(visitor),
            _ => Err(self.mismatch(&format!("a table with keys from {}", keys.join(", ")))),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        let given = self.0.as_str().unwrap_or_default();
        match words.iter().find(|word| word.eq_ignore_ascii_case(given)) {
            Some(word) => visitor.visit_enum(word.into_deserializer()),
            None => Err(self.mismatch(&format!("one of {}", words.join(", ")))),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u128 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct tuple_struct map identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Refusal> for Reader<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl de::Error for Refusal {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self(ErrorKind::InvalidValue(cause.to_string()))
    }

    fn invalid_type(found: Unexpected, expected: &dyn de::Expected) -> Self {
        let found = match found {
            Unexpected::Seq => "a list".into(),
            Unexpected::Map => "a table".into(),
            other => excerpt(&other.to_string()),
        };
        Self::custom(format!("expected {expected}, found {found}"))
    }

    fn missing_field(key: &'static str) -> Self {
        Self::custom(format!("the key `{key}` is missing"))
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self(ErrorKind::UnknownKey { nearest: nearest(key, known.iter().copied()) })
    }
}
