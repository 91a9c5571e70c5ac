//! A changed built-in scene as its name and overrides, for the page's address.

use taffeta_scene::OriginKind;
use toml_edit::{Item, Value};

use super::keys::length;
use super::{Document, Keys};

impl Document {
    /// The name of its built-in scene, and the overrides that turn that into `keys`.
    pub fn address(&self, keys: &Keys) -> Option<(&'static str, Vec<String>)> {
        let origin = Some(self.scene.origin()).filter(|it| it.kind == OriginKind::Builtin)?;
        let builtin =
            taffeta_scene::builtins().iter().find(|it| origin.path.as_os_str() == it.name)?;
        let mut overrides = Vec::new();
        compare("", Keys::parse(builtin.text).ok()?.get(""), keys.get("")?, &mut overrides);
        Some((builtin.name, overrides))
    }
}

fn compare(key: &str, old: Option<&Item>, new: &Item, overrides: &mut Vec<String>) {
    let text = one_line(new);
    if old.is_some_and(|old| one_line(old) == text) {
        return;
    }
    let (olds, news) = (old.map(children).unwrap_or_default(), children(new));
    let is_kept = |(part, _): &(String, _)| news.iter().any(|(other, _)| other == part);
    let is_vector = new.get(0).is_some_and(|first| !first.is_table_like());
    // An override cannot remove a key, except by replacing what holds it.
    if key.is_empty() || !olds.is_empty() && olds.iter().all(is_kept) && !is_vector {
        for (part, item) in &news {
            let old = olds.iter().find(|(other, _)| other == part).map(|(_, old)| *old);
            compare(format!("{key}.{part}").trim_start_matches('.'), old, item, overrides);
        }
    } else {
        let word = new.as_str().filter(|it| is_word(it));
        overrides.push(format!("{key}={}", word.unwrap_or(&text)));
    }
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(char::is_alphabetic) && text.parse::<Value>().is_err()
}

fn children(item: &Item) -> Vec<(String, &Item)> {
    match item.as_table_like() {
        Some(table) => table.iter().map(|(key, item)| (key.to_owned(), item)).collect(),
        None => (0..length(item).unwrap_or(0)).map(|at| (at.to_string(), &item[at])).collect(),
    }
}

/// Without comments and spaces.
fn one_line(item: &Item) -> String {
    let children = children(item).into_iter();
    if item.is_table_like() {
        let pairs = children.map(|(key, item)| format!("{key}={}", one_line(item)));
        format!("{{{}}}", Vec::from_iter(pairs).join(","))
    } else if length(item).is_some() {
        format!("[{}]", Vec::from_iter(children.map(|(_, item)| one_line(item))).join(","))
    } else {
        item.as_value().map(|it| it.clone().decorated("", "").to_string()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use crate::document::tests::{builtin, contents, open};

    #[test]
    fn an_address_holds_only_what_changed_and_opens_the_same() {
        let document = builtin("TWIST", &["cloth.0.fabric=silk", "look.camera.yaw=0.25"]);
        let mut keys = document.keys().unwrap();
        keys.assign("wind=[1, 0, 2.5]").unwrap();
        keys.assign("cloth.0.pin.2.vertices=[150]").unwrap();
        keys.remove("cloth.0.pin.0.motion");
        let (name, mut overrides) = document.address(&keys).unwrap();
        let shared = builtin(name, &Vec::from_iter(overrides.iter().map(String::as_str)));
        assert!(contents(&shared.scene) == contents(&document.revised(&keys).unwrap().scene));
        overrides.sort();
        let expected = [
            "cloth.0.fabric=silk",
            "cloth.0.pin.0={grid=\"first_column\"}",
            "cloth.0.pin.2={vertices=[150]}",
            "wind=[1,0,2.5]",
        ];
        assert_eq!((name, overrides), ("twist", expected.map(String::from).into()));
        assert_eq!(open("version = 1").address(&keys), None);
    }
}
