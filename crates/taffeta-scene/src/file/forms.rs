//! Values that can be written in several ways.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{
    Deserialize, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess, Unexpected, Visitor,
};

use crate::error::excerpt;

/// One number or word, or else a list or table.
///
/// Serde's untagged enums would hide the cause of an error behind "matched no variant".
pub(crate) enum OneOr<One, Many> {
    One(One),
    Many(Many),
}

/// Displayed sRGB values, written `[red, green, blue]` from 0 to 1, or `"#rrggbb"`.
#[derive(Clone, Copy)]
pub(crate) struct Color(pub [f32; 3]);

/// One of a list, by its name or by its place from 0. With `false`, none of them.
pub(crate) enum Choice {
    Name(String),
    Place(usize),
    None,
}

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
