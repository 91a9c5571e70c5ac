//! `KEY=VALUE`: sets one key of a scene file before the file is interpreted.

use toml::{Table, Value};

use crate::error::{Error, Result, Under, excerpt};
use crate::limits;

pub(super) fn apply(root: &mut Value, assignment: &str) -> Result<()> {
    let (key, value) = split(assignment).ok_or_else(|| {
        Error::syntax(format!(
            "an override is KEY=VALUE, such as cloth.0.fabric=silk; found `{}`",
            excerpt(assignment)
        ))
    })?;
    let parts: Vec<&str> = key.split('.').collect();
    limits::KEY_DEPTH.check(parts.len())?;
    set(root, &parts, parse_value(value).under(key)?)
}

/// Whether the override sets `key`, something that holds it, or something inside it.
pub(super) fn touches(assignment: &str, key: &str) -> bool {
    split(assignment)
        .is_some_and(|(set, _)| set.split('.').zip(key.split('.')).all(|(a, b)| a == b))
}

fn split(assignment: &str) -> Option<(&str, &str)> {
    let (key, value) = assignment.split_once('=')?;
    let (key, value) = (key.trim(), value.trim());
    (!value.is_empty() && !key.split('.').any(str::is_empty)).then_some((key, value))
}

/// Shells strip quotes, so a word that is not a TOML value is taken as a string.
fn parse_value(text: &str) -> Result<Value> {
    match text.parse::<Value>() {
        Ok(value) => Ok(value),
        Err(error) if text.starts_with(['[', '{', '"', '\'']) => Err(Error::syntax(format!(
            "`{}` is not a TOML value: {}",
            excerpt(text),
            error.message()
        ))),
        Err(_) => Ok(Value::String(text.into())),
    }
}

fn set(slot: &mut Value, path: &[&str], value: Value) -> Result<()> {
    let [part, rest @ ..] = path else {
        *slot = value;
        return Ok(());
    };
    let child = child(slot, part, rest).under(part)?;
    if *part == "fabric" && child.is_str() && !rest.is_empty() {
        *child = Value::Table(Table::from_iter([("preset".into(), child.clone())]));
    }
    set(child, rest, value).under(part)
}

/// The value under `part`, made empty if it is absent.
fn child<'a>(parent: &'a mut Value, part: &str, rest: &[&str]) -> Result<&'a mut Value> {
    let empty = match rest.first().map(|next| next.parse::<usize>()) {
        Some(Ok(_)) => Value::Array(Vec::new()),
        _ => Value::Table(Table::new()),
    };
    match parent {
        Value::Table(table) => Ok(table.entry(part).or_insert(empty)),
        Value::Array(list) => {
            let count = list.len();
            let index = part.parse().ok().filter(|&index: &usize| index <= count);
            let index = index.ok_or_else(|| {
                Error::invalid(format!(
                    "expected a place in a list of {count}, counted from 0, as in cloth.0.fabric; {count} adds to it"
                ))
            })?;
            if index == count {
                list.push(empty);
            }
            Ok(&mut list[index])
        }
        single => Err(Error::invalid(format!(
            "there is no key inside the value {}",
            excerpt(&single.to_string())
        ))),
    }
}
