//! What the JSON Schemas of the keys have in common.

use schemars::transform::{RecursiveTransform, Transform};
use schemars::{Schema, json_schema};
use serde_json::{Map, Value, json};

/// Marks a key whose numbers a program may make infinite. A scene file has no such numbers.
pub const UNBOUNDED: &str = "unbounded";

/// For `#[schemars(transform = …)]`: these keys are given only together with that one. Spaces
/// separate them: the derive reads an array only where some other crate has turned on all of syn.
pub struct Need<'a>(pub &'a str, pub &'a str);

impl Transform for Need<'_> {
    fn transform(&mut self, schema: &mut Schema) {
        let all = schema.ensure_object().entry("dependencies").or_insert(Map::new().into());
        self.0.split(' ').for_each(|key| all[key] = json!([self.1]));
    }
}

/// The forms of a table that has one of these keys, for `oneOf` or `anyOf`.
pub fn each_required(keys: &[&str]) -> Vec<Value> {
    keys.iter().map(|key| json!({ "required": [key] })).collect()
}

/// Takes out what only Rust needs.
pub fn simplify(schema: &mut Schema) {
    for change in [without_null, names_as_list, tidy] {
        RecursiveTransform(change).transform(schema);
    }
}

/// An optional key is absent in TOML, and never null.
fn without_null(schema: &mut Schema) {
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = types.as_slice() {
            let only = only.clone();
            schema.insert("type".into(), only);
        }
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::Array(forms)) = schema.get_mut("anyOf") {
        forms.retain(|form| form["type"] != "null");
    }
    if schema.get("default") == Some(&Value::Null) {
        schema.remove("default");
    }
}

/// Names that have comments of their own come as one schema each.
fn names_as_list(schema: &mut Schema) {
    let forms = schema.get("oneOf").and_then(Value::as_array).filter(|forms| !forms.is_empty());
    let names = forms.and_then(|forms| forms.iter().map(|it| it.get("const").cloned()).collect());
    if let Some(names) = names {
        *schema = json_schema!({ "type": "string", "enum": Value::Array(names) });
    }
}

/// Takes out Rust's names for numbers, and the line breaks of its comments.
fn tidy(schema: &mut Schema) {
    schema.remove("format");
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace('\n', " ");
    }
}
