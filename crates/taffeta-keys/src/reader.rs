//! Hands any language's values to serde, by one set of rules: `64.0` is as good as `64`, names have
//! no case, and an error has the path of its key.
//!
//! A field whose name begins with `+` is a *group*: a struct whose keys stand in its owner's table.
//! Write `#[serde(rename = "+name")] #[schemars(flatten)]`. Serde's own `flatten` would read the
//! group's values without these rules, and could not tell an unknown key.

use std::cell::RefCell;
use std::vec;

use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, MapAccess,
    SeqAccess, Unexpected, Visitor,
};

use crate::error::{Cause, Error, Result, Under};

/// A value of TOML, of JavaScript, or of another language.
pub trait Value: Clone {
    fn view(&self) -> Result<View<Self>>;

    /// As its language writes it, for errors.
    fn written(&self) -> String;
}

pub enum View<V> {
    Flag(bool),
    Integer(i64),
    Number(f64),
    Text(String),
    List(Vec<V>),
    Table(Vec<(String, V)>),
    /// The bytes of a [`Packed`](crate::Packed).
    Packed(Vec<u8>),
    /// What no key takes, such as "a date".
    Other(&'static str),
}

pub fn read<T: DeserializeOwned>(value: impl Value) -> Result<T> {
    T::deserialize(Reader(value))
}

struct Reader<V>(V);

impl<V: Value> Reader<V> {
    fn unsigned(self, most: u64) -> Result<u64> {
        let whole = match self.0.view()? {
            View::Integer(number) => Some(number),
            View::Number(it) if it.fract() == 0.0 && it.abs() < 1e18 => Some(it as i64),
            _ => None,
        };
        whole
            .and_then(|number| u64::try_from(number).ok())
            .filter(|&number| number <= most)
            .ok_or_else(|| self.mismatch(&format!("a whole number from 0 to {most}")))
    }

    fn mismatch(&self, expected: &str) -> Error {
        Error::mismatch(expected, self.0.written())
    }
}

fn visit<'de, V: Value, T: Visitor<'de>>(view: View<V>, visitor: T) -> Result<T::Value> {
    match view {
        View::Flag(flag) => visitor.visit_bool(flag),
        View::Integer(number) => visitor.visit_i64(number),
        View::Number(number) => visitor.visit_f64(number),
        View::Text(text) => visitor.visit_string(text),
        View::Packed(bytes) => visitor.visit_byte_buf(bytes),
        View::Other(what) => Err(Error::invalid_type(Unexpected::Other(what), &visitor)),
        View::List(items) => {
            let mut items = Items { rest: items.into_iter(), taken: 0 };
            let value = visitor.visit_seq(&mut items)?;
            match items.rest.len() {
                0 => Ok(value),
                more => {
                    Err(Error::mismatch(format!("a list of {}", items.taken), items.taken + more))
                }
            }
        }
        View::Table(entries) => {
            let table = Table { entries, known: RefCell::default() };
            let slots = (0..table.entries.len()).map(Slot::Entry);
            visitor.visit_map(Entries::new(&table, slots.collect()))
        }
    }
}

impl<'de, V: Value> Deserializer<'de> for Reader<V> {
    type Error = Error;

    fn deserialize_any<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        visit(self.0.view()?, visitor)
    }

    fn deserialize_f32<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        match self.0.view()? {
            View::Integer(number) => visitor.visit_i64(number),
            View::Number(number) => visitor.visit_f64(number),
            _ => Err(self.mismatch("a number")),
        }
    }

    fn deserialize_u32<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        visitor.visit_u64(self.unsigned(u32::MAX.into())?)
    }

    fn deserialize_u64<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        visitor.visit_u64(self.unsigned(i64::MAX.unsigned_abs())?)
    }

    fn deserialize_option<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        match self.0.view()? {
            list @ (View::List(_) | View::Packed(_)) => visit(list, visitor),
            View::Table(_) => Err(Error::invalid(
                "expected a list, found one table; write [[double brackets]] or [{ … }]",
            )),
            _ => Err(self.mismatch("a list")),
        }
    }

    fn deserialize_tuple<T: Visitor<'de>>(self, length: usize, visitor: T) -> Result<T::Value> {
        match self.0.view()? {
            View::List(items) if items.len() == length => {
                visitor.visit_seq(&mut Items { rest: items.into_iter(), taken: 0 })
            }
            _ => Err(self.mismatch(&format!("a list of {length} numbers"))),
        }
    }

    fn deserialize_struct<T: Visitor<'de>>(
        self,
        _name: &'static str,
        keys: &'static [&'static str],
        visitor: T,
    ) -> Result<T::Value> {
        let View::Table(entries) = self.0.view()? else {
            // The keys of its groups are known only by reading those.
            let empty = Table::<V> { entries: Vec::new(), known: RefCell::default() };
            drop(visitor.visit_map(Entries::new(&empty, empty.slots_of(keys))));
            let keys = empty.known.take().join(", ");
            return Err(self.mismatch(&format!("a table with keys from {keys}")));
        };
        let table = Table { entries, known: RefCell::default() };
        let mut slots = table.slots_of(keys);
        slots.push(Slot::Strays);
        visitor.visit_map(Entries::new(&table, slots))
    }

    fn deserialize_enum<T: Visitor<'de>>(
        self,
        _name: &'static str,
        words: &'static [&'static str],
        visitor: T,
    ) -> Result<T::Value> {
        let given = if let View::Text(text) = self.0.view()? { text } else { String::new() };
        match words.iter().find(|word| word.eq_ignore_ascii_case(&given)) {
            Some(word) => visitor.visit_enum(word.into_deserializer()),
            None => Err(self.mismatch(&format!("one of {}", words.join(", ")))),
        }
    }

    serde::forward_to_deserialize_any! {
        <T: Visitor<'de>>
        bool i8 i16 i32 i64 i128 u8 u16 u128 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct tuple_struct map identifier ignored_any
    }
}

struct Items<V> {
    rest: vec::IntoIter<V>,
    taken: usize,
}

impl<'de, V: Value> SeqAccess<'de> for Items<V> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(item) = self.rest.next() else { return Ok(None) };
        self.taken += 1;
        seed.deserialize(Reader(item)).map(Some).under(self.taken - 1)
    }
}

struct Table<V> {
    entries: Vec<(String, V)>,
    /// The keys of the struct and the groups that have been read from it so far.
    known: RefCell<Vec<&'static str>>,
}

fn is_group(key: &&str) -> bool {
    key.starts_with('+')
}

impl<V> Table<V> {
    fn slots_of(&self, keys: &'static [&'static str]) -> Vec<Slot> {
        let (groups, own): (Vec<&str>, Vec<&str>) = keys.iter().copied().partition(is_group);
        self.known.borrow_mut().extend(&own);
        let given = (0..self.entries.len()).filter(|&at| own.contains(&&*self.entries[at].0));
        given.map(Slot::Entry).chain(groups.into_iter().map(Slot::Group)).collect()
    }

    fn refuse_strays(&self) -> Result<()> {
        let known = self.known.take();
        match self.entries.iter().find(|(key, _)| !known.contains(&key.as_str())) {
            Some((key, _)) => Err(Cause::UnknownKey { known }).under(key),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Copy)]
enum Slot {
    Entry(usize),
    Group(&'static str),
    /// The end of a struct, where all its keys are known.
    Strays,
}

struct Entries<'a, V> {
    table: &'a Table<V>,
    slots: vec::IntoIter<Slot>,
    current: Option<Slot>,
}

impl<'a, V> Entries<'a, V> {
    fn new(table: &'a Table<V>, slots: Vec<Slot>) -> Self {
        Self { table, slots: slots.into_iter(), current: None }
    }
}

impl<'de, V: Value> MapAccess<'de> for Entries<'_, V> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.current = self.slots.next();
        let key = match self.current {
            None => return Ok(None),
            Some(Slot::Strays) => return self.table.refuse_strays().map(|()| None),
            Some(Slot::Group(name)) => name,
            Some(Slot::Entry(at)) => self.table.entries[at].0.as_str(),
        };
        seed.deserialize(IntoDeserializer::<Error>::into_deserializer(key)).map(Some).under(key)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        match self.current {
            Some(Slot::Entry(at)) => {
                let (key, value) = &self.table.entries[at];
                seed.deserialize(Reader(value.clone())).under(key)
            }
            _ => seed.deserialize(Group(self.table)),
        }
    }
}

struct Group<'a, V>(&'a Table<V>);

impl<'de, V: Value> Deserializer<'de> for Group<'_, V> {
    type Error = Error;

    fn deserialize_any<T: Visitor<'de>>(self, visitor: T) -> Result<T::Value> {
        Err(Error::invalid_type(Unexpected::Other("a group of keys"), &visitor))
    }

    fn deserialize_struct<T: Visitor<'de>>(
        self,
        _name: &'static str,
        keys: &'static [&'static str],
        visitor: T,
    ) -> Result<T::Value> {
        visitor.visit_map(Entries::new(self.0, self.0.slots_of(keys)))
    }

    serde::forward_to_deserialize_any! {
        <T: Visitor<'de>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
