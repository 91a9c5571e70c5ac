//! Advice on a key that its table does not have, from the JSON Schema.

use serde_json::Value;

use super::schema;
use crate::error::{choices, is_near};

/// Where the key belongs, or else what its table takes, unless it looks like a slip for `nearest`.
/// `path` ends with the key, and has no places in lists.
pub(super) fn advice(path: &[&str], nearest: &str) -> Option<String> {
    let (key, table) = path.split_last()?;
    let schema = schema::derived();
    let root = schema.as_value();
    let mut all = Vec::new();
    collect_keys(root, &[], &mut all);
    let keys = || all.iter().filter_map(|path| path.split_last());

    // Another kind of table may merely happen to have the key. One at the top of the file is easily
    // typed under a heading, and the reverse.
    let is_likely = |home: &&[&str]| home.first().zip(table.first()).is_none_or(|(a, b)| a == b);
    let homes =
        || keys().filter(|(known, _)| *known == key).map(|(_, home)| home).filter(is_likely);
    if let Some(least) = homes().map(|home| steps(table, home)).min() {
        let closest: Vec<_> = homes().filter(|home| steps(table, home) == least).collect();
        let groups = closest.chunk_by(|a, b| a.first() == b.first());
        let places: Vec<_> = groups.map(|homes| place(root, homes)).collect();
        return Some(format!("this key belongs {}", places.join(", or ")));
    }
    let own = keys().filter(|(_, home)| *home == table).map(|(known, _)| *known);
    let is_a_slip = is_near(key, nearest) && keys().all(|(known, _)| known != key);
    (!is_a_slip).then(|| format!("unknown key; {}", choices(own)))
}

fn collect_keys<'a>(schema: &'a Value, table: &[&'a str], all: &mut Vec<Vec<&'a str>>) {
    for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
        let path = [table, &[key.as_str()]].concat();
        collect_keys(inner, &path, all);
        all.push(path);
    }
    for form in schema["anyOf"].as_array().into_iter().flatten().chain(schema.get("items")) {
        collect_keys(form, table, all);
    }
}

/// How many tables lie on the way out of one, and then how many on the way into the other.
fn steps(from: &[&str], to: &[&str]) -> [usize; 2] {
    let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    [from.len() - shared, to.len() - shared]
}

/// In words, tables that are equally deep under one heading.
fn place(root: &Value, tables: &[&[&str]]) -> String {
    let Some((name, inner)) = tables[0].split_first() else {
        return "at the top of the file, before any table".into();
    };
    let is_list = root["properties"][*name]["type"] == "array";
    let heading = if is_list { format!("[[{name}]]") } else { format!("[{name}]") };
    if inner.is_empty() {
        return format!("under {heading}");
    }
    let names: Vec<_> = tables.iter().map(|table| format!("`{}`", table[1..].join("."))).collect();
    format!("inside {}, under {heading}", names.join(" or "))
}
