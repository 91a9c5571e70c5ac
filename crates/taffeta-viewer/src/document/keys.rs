//! The keys of a scene file, changed in place so that its comments and layout stay.
//!
//! A key is written as an override names it: `cloth.0.fabric`.

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value};

use super::layout;

#[derive(Clone)]
pub(crate) struct Keys {
    file: DocumentMut,
    /// toml_edit writes only line feeds.
    has_carriage_returns: bool,
}

impl Keys {
    pub fn parse(text: &str) -> Result<Self, String> {
        let file = text.parse::<DocumentMut>().map_err(|error| error.to_string())?;
        Ok(Self { file, has_carriage_returns: text.contains("\r\n") })
    }

    pub fn text(&self) -> String {
        let text = self.file.to_string().replace("\r\n", "\n");
        if self.has_carriage_returns { text.replace('\n', "\r\n") } else { text }
    }

    /// The empty key is the whole file.
    pub fn get(&self, key: &str) -> Option<&Item> {
        key.split_terminator('.').try_fold(self.file.as_item(), |item, part| {
            part.parse().map_or_else(|_| item.get(part), |index: usize| item.get(index))
        })
    }

    /// The length of a list, which is 0 if there is none.
    pub fn count(&self, key: &str) -> usize {
        self.get(key).and_then(length).unwrap_or(0)
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        let item = self.get(key)?;
        item.as_float().or(item.as_integer().map(|whole| whole as f64)).map(|it| it as f32)
    }

    /// Applies a `KEY=VALUE` override, in which a word that is no TOML value is a string.
    pub fn assign(&mut self, assignment: &str) -> Result<(), String> {
        let (key, text) = assignment.split_once('=').ok_or("an override is KEY=VALUE")?;
        let text = text.trim();
        self.set(key.trim(), text.parse::<Value>().unwrap_or_else(|_| text.into()))
    }

    /// Makes the tables and lists on the way. The place after a list's last adds to it.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<(), String> {
        let parts: Vec<&str> = key.split('.').collect();
        set(self.file.as_item_mut(), &parts, value.into(), true)
            .ok_or_else(|| format!("the scene file has no place for `{key}`"))
    }

    pub fn remove(&mut self, key: &str) {
        let (holder, last) = key.rsplit_once('.').unwrap_or(("", key));
        if self.get(key).is_none() {
            return;
        }
        let holder = holder.split_terminator('.').try_fold(self.file.as_item_mut(), child);
        match (holder, last.parse()) {
            (Some(Item::ArrayOfTables(list)), Ok(index)) => _ = list.remove(index),
            (Some(Item::Value(Value::Array(list))), Ok(index)) => layout::remove(list, index),
            (Some(Item::Table(table)), _) => layout::remove_line(table, last),
            (Some(Item::Value(Value::InlineTable(table))), _) => {
                table.remove(last);
                layout::tidy(table);
            }
            _ => {}
        }
    }

    /// Gives each cloth, character and so on a header, with an empty line before it.
    pub fn spread_out(&mut self) {
        for (mut key, item) in self.file.iter_mut() {
            layout::give_headers(item);
            if let Some(list) = item.as_array_of_tables_mut() {
                key.fmt();
                list.iter_mut().for_each(|table| table.decor_mut().set_prefix("\n"));
            }
        }
    }
}

/// With the fewest digits that give the same `f32` back.
pub(crate) fn number(value: f32) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e9 {
        return (value as i64).into();
    }
    value.to_string().parse().unwrap_or(f64::from(value)).into()
}

pub(crate) fn numbers(values: &[f32]) -> Value {
    values.iter().copied().map(number).collect()
}

pub(super) fn length(item: &Item) -> Option<usize> {
    item.as_array().map(Array::len).or(item.as_array_of_tables().map(|list| list.len()))
}

fn child<'a>(item: &'a mut Item, part: &str) -> Option<&'a mut Item> {
    match part.parse::<usize>() {
        Ok(index) => item.get_mut(index),
        Err(_) => item.get_mut(part),
    }
}

fn set(holder: &mut Item, parts: &[&str], value: Value, is_root: bool) -> Option<()> {
    let (&part, rest) = parts.split_first()?;
    let exists = match length(holder) {
        Some(length) => part.parse::<usize>().ok().filter(|&index| index <= length)? < length,
        None => holder.as_table_like()?.contains_key(part),
    };
    if !exists {
        return insert(holder, part, nested(rest, value), is_root);
    }
    let slot = child(holder, part)?;
    if rest.is_empty() {
        return replace(holder, part, value);
    }
    if let Some(preset) = slot.as_str().filter(|_| part == "fabric") {
        let table = InlineTable::from_iter([("preset", preset)]);
        replace(holder, part, table.into())?;
    }
    set(child(holder, part)?, rest, value, false)
}

/// The value inside the tables and lists that these parts of a key name.
fn nested(parts: &[&str], value: Value) -> Value {
    parts.iter().rev().fold(value, |inner, &part| match part.parse::<usize>() {
        Ok(_) => Array::from_iter([inner]).into(),
        Err(_) => InlineTable::from_iter([(part, inner)]).into(),
    })
}

fn insert(holder: &mut Item, part: &str, value: Value, is_root: bool) -> Option<()> {
    match holder {
        Item::ArrayOfTables(list) => list.push(table_of(value)?),
        Item::Value(Value::Array(list)) => layout::push(list, value),
        Item::Value(Value::InlineTable(table)) => {
            table.insert(part, value);
            layout::tidy(table);
        }
        Item::Table(table) => {
            let mut item = Item::Value(value);
            if is_root {
                layout::give_headers(&mut item);
            }
            table.set_implicit(table.is_dotted());
            table.insert(part, item);
        }
        _ => return None,
    }
    Some(())
}

fn replace(holder: &mut Item, part: &str, mut value: Value) -> Option<()> {
    match child(holder, part)? {
        Item::Value(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        Item::Table(old) if value.is_inline_table() => {
            old.clear();
            old.set_implicit(false);
            old.set_dotted(false);
            old.extend(table_of(value)?);
        }
        // What had headers becomes one line, under the first one's comment.
        other => {
            let first = other.as_table().or(other.as_array_of_tables().and_then(|it| it.get(0)));
            let comment = first.and_then(|table| table.decor().prefix().cloned());
            *other = Item::Value(value);
            let mut key = holder.as_table_mut()?.key_mut(part)?;
            key.fmt();
            key.leaf_decor_mut().set_prefix(comment.unwrap_or_default());
        }
    }
    Some(())
}

fn table_of(value: Value) -> Option<Table> {
    Item::Value(value).into_table().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEFORE: &str = "\
# My scene
version = 1

[[cloth]] # the first
translate   = [0, 1, 0]  # by the door
fabric = 'silk' # for now
pin = [
    { top = 0.02 }, # the rail
    { group = 'a' }, # a hook
    { group = 'b' }, # another
]

# The second
[[cloth]]
grid.size = [1, 1]
";

    const AFTER: &str = "\
# My scene
version = 1
gust = 0.1

[[cloth]] # the first
translate   = [0.1, 2, -3]  # by the door
fabric = { preset = \"silk\", density = 0.3 } # for now
pin = [
    { top = 0.02, joint = \"hip\" }, # the rail
    { group = 'b' }, # another
    { vertices = [4] },
]

# The second
[[cloth]]
grid.size = [1, 1]
grid.vertices = [2, 2]
scale = 2

[look]
mode = \"wire\"
";

    #[test]
    fn edits_leave_comments_layout_and_line_ends_alone() {
        for line_end in ["\n", "\r\n"] {
            let mut keys = Keys::parse(&BEFORE.replace('\n', line_end)).unwrap();
            keys.set("cloth.0.translate", numbers(&[0.1, 2.0, -3.0])).unwrap();
            keys.remove("cloth.0.pin.1");
            for assignment in [
                "gust=0.1",
                "cloth.0.fabric.density=0.3",
                "cloth.0.pin.0.joint=hip",
                "cloth.0.pin.2.vertices=[4]",
                "cloth.1.grid.vertices=[2, 2]",
                "cloth.1.scale=2",
                "look.mode=wire",
            ] {
                keys.assign(assignment).unwrap();
            }
            assert_eq!(keys.text(), AFTER.replace('\n', line_end));
        }
    }

    #[test]
    fn a_key_without_a_place_is_refused() {
        let mut keys = Keys::parse(BEFORE).unwrap();
        for key in ["cloth.3.scale", "cloth.first.scale", "version.major"] {
            assert!(keys.set(key, 1).unwrap_err().contains(key));
        }
        assert_eq!(keys.text(), BEFORE);
    }
}
