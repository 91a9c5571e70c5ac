//! From the text of a scene file, and overrides, to its keys.

mod choice;
pub(crate) mod keys;
mod overrides;
mod schema;
mod strays;
mod values;

use taffeta_keys::Cause;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

pub(crate) use choice::Choice;
pub use schema::schema;

use crate::error::{Error, ErrorKind, Result, excerpt};
use values::Toml;

/// The newest version of the format. Every earlier one must keep opening.
const VERSION: u64 = 1;

pub(crate) const BACKSLASH_ADVICE: &str = "in double quotes a backslash starts an escape, so write \
    the path in 'single quotes', or with / for each backslash";

pub(crate) fn parse(text: &str, overrides: &[String]) -> Result<keys::SceneKeys> {
    let table: Table = text.parse().map_err(|error| not_toml(text, &error))?;
    let mut root = Value::Table(table);
    for assignment in overrides {
        overrides::apply(&mut root, assignment)?;
    }
    // First, since a newer file's keys would otherwise be reported as unknown.
    check_version(root.get("version"))?;
    taffeta_keys::read(Toml(&root)).map_err(|error| match error.cause {
        Cause::UnknownKey { .. } => with_advice(error),
        _ => with_unit(error).into(),
    })
}

fn with_advice(stray: taffeta_keys::Error) -> Error {
    let path = stray.path.clone();
    let error = Error::from(stray);
    let (ErrorKind::UnknownKey { nearest }, Some((key, table))) = (error.kind(), path.split_last())
    else {
        return error;
    };
    let table = table.iter().filter(|part| part.parse::<usize>().is_err());
    match strays::advice(&Vec::from_iter(table.chain([key]).map(String::as_str)), nearest) {
        Some(advice) => error.worded(advice),
        None => error,
    }
}

/// Other programs give stiffness in other units, or in none, so a refused one is told its own.
fn with_unit(mut error: taffeta_keys::Error) -> taffeta_keys::Error {
    let units = [
        (".fabric.stretch", "N/m"),
        (".fabric.shear", "N/m"),
        (".fabric.bend", "N·m"),
        (".springs.structural", "N/m"),
        (".springs.shear", "N/m"),
        (".springs.bend", "N/m"),
    ];
    let path = error.path.join(".");
    if let Some((_, unit)) = units.into_iter().find(|(key, _)| path.contains(key)) {
        error.cause = Cause::Invalid(format!("{}; this stiffness is in {unit}", error.cause));
    }
    error
}

/// Adds the line of the error's key, unless an override may be to blame and not the file.
pub(crate) fn locate(error: Error, text: &str, overrides: &[String]) -> Error {
    let key = refused_key(&error, text).or(error.key().map(String::from));
    let line = key
        .filter(|key| !overrides.iter().any(|set| overrides::touches(set, key)))
        .and_then(|key| Some(line_of_key(text, &key)?.0));
    match line {
        Some(line) => error.on_line(line),
        None => error,
    }
}

/// The engine names a field and not its table, so this looks for the field where it could stand.
fn refused_key(error: &Error, text: &str) -> Option<String> {
    let ErrorKind::Engine(taffeta::Error::InvalidValue { name, .. }) = error.kind() else {
        return None;
    };
    let table = error.key().map(|key| format!("{key}.")).unwrap_or_default();
    let places = ["", "fabric.", "springs."].map(|inner| format!("{table}{inner}{name}"));
    places.into_iter().find(|key| line_of_key(text, key).is_some_and(|(_, exists)| exists))
}

fn check_version(version: Option<&Value>) -> Result<()> {
    let cause = match version.map(|it| taffeta_keys::read::<u64>(Toml(it)).ok()) {
        Some(Some(VERSION)) => return Ok(()),
        Some(Some(newer)) if newer > VERSION => format!(
            "the file is version {newer} and needs a newer Taffeta; this one reads version {VERSION}"
        ),
        Some(_) => format!("must be the number {VERSION}"),
        None => format!("missing; a scene file starts with the line `version = {VERSION}`"),
    };
    Err(Error::from(ErrorKind::Version(cause)).under("version"))
}

fn not_toml(text: &str, error: &toml::de::Error) -> Error {
    let Some(span) = error.span() else {
        return Error::syntax(format!("not valid TOML: {}", error.message()));
    };
    let line = line_at(text, span.start);
    let quoted = excerpt(text.lines().nth(line - 1).unwrap_or_default().trim());
    let before = text[..text.floor_char_boundary(span.start + 1)].rsplit('\n').next();
    let in_quotes =
        before.filter(|it| it.matches('"').count() % 2 == 1).and_then(|it| it.rsplit('"').next());
    let cause = if in_quotes.is_some_and(|it| it.contains('\\')) {
        BACKSLASH_ADVICE
    } else {
        error.message()
    };
    Error::syntax(format!("not valid TOML: {cause}: `{quoted}`")).on_line(line)
}

/// The line of `key`, or of the innermost table or list that would hold it, and whether it exists.
fn line_of_key(text: &str, key: &str) -> Option<(usize, bool)> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let (mut value, mut offset) = (&root, None);
    for part in key.split('.') {
        let child = match part.parse::<usize>() {
            Ok(index) if value.is_array() => value.get(index),
            _ => value.get(part),
        };
        let Some(child) = child else { return Some((line_at(text, offset?), false)) };
        (value, offset) = (child.get_ref(), Some(child.span().start));
    }
    Some((line_at(text, offset?), true))
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&b| b == b'\n').count()
}
