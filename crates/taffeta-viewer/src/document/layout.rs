//! Keeps comments beside their lines as lists and tables grow and shrink.
//!
//! In a list, toml_edit holds the comment at the end of a line in the prefix of the next value.

use toml_edit::{Array, InlineTable, Item, RawString, Table, Value};

const INDICES_A_LINE: usize = 16;

pub(super) fn push(list: &mut Array, mut value: Value) {
    let last_prefix = list.iter().last().map(|last| text(last.decor().prefix()));
    let indent = last_prefix.as_ref().and_then(|prefix| prefix.rsplit_once('\n'));
    let trailing = text(Some(list.trailing()));
    match indent.zip(trailing.rsplit_once('\n')) {
        Some(((_, indent), (comments, closing))) => {
            value.decor_mut().set_prefix(format!("{comments}\n{indent}"));
            list.set_trailing(format!("\n{closing}"));
            list.push_formatted(value);
        }
        None => list.push(value),
    }
}

/// The value goes with the comment at the end of its line.
pub(super) fn remove(list: &mut Array, index: usize) {
    let before = text(list.remove(index).decor().prefix());
    let joined = |after: String| match (before.rsplit_once('\n'), after.split_once('\n')) {
        (Some((comments, _)), Some((_, rest))) => format!("{comments}\n{rest}"),
        (None, Some(_)) => after,
        _ => before.clone(),
    };
    if let Some(next) = list.get_mut(index) {
        let prefix = joined(text(next.decor().prefix()));
        next.decor_mut().set_prefix(prefix);
    } else if before.contains('\n') {
        list.set_trailing(joined(text(Some(list.trailing()))));
    }
}

/// The comment above the key stays, above the next key.
pub(super) fn remove_line(table: &mut Table, key: &str) {
    let next = table.iter().skip_while(|(name, _)| *name != key).nth(1);
    let next = next.filter(|(_, item)| item.is_value()).map(|(name, _)| name.to_owned());
    if let Some((removed, _)) = table.remove_entry(key)
        && let Some(mut next) = next.and_then(|name| table.key_mut(&name))
    {
        let prefix = text(removed.leaf_decor().prefix()) + &text(next.leaf_decor().prefix());
        next.leaf_decor_mut().set_prefix(prefix);
    }
}

/// Evens out the spaces between its keys, unless it has a key on a line of its own.
pub(super) fn tidy(table: &mut InlineTable) {
    let mut keys = table.iter().filter_map(|(name, _)| table.key(name));
    let has_lines = keys.any(|key| text(key.leaf_decor().prefix()).contains('\n'));
    drop(keys);
    if !has_lines {
        table.fmt();
        table.set_trailing("");
    }
}

/// Makes `[name]` of an inline table, and `[[name]]` of a list of them.
pub(super) fn give_headers(item: &mut Item) {
    *item = match std::mem::take(item).into_table() {
        Ok(table) => Item::Table(table),
        Err(other) => other.into_array_of_tables().map_or_else(|plain| plain, Item::ArrayOfTables),
    };
}

/// A long list of vertices goes over several lines.
pub(super) fn indices(vertices: &[u32]) -> Value {
    let mut list: Array = vertices.iter().map(|&vertex| i64::from(vertex)).collect();
    if vertices.len() > INDICES_A_LINE {
        list.iter_mut().step_by(INDICES_A_LINE).for_each(|it| it.decor_mut().set_prefix("\n    "));
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
    list.into()
}

fn text(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str).unwrap_or_default().to_owned()
}
