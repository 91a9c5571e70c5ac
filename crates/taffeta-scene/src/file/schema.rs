//! The JSON Schema of scene files, made from their keys.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};
use taffeta::Fabric;

use super::keys::SceneKeys;
use super::{Choice, Color, OneOr};

/// The JSON Schema (draft 7) of scene files, with which editors complete and check their keys.
pub fn schema() -> String {
    let mut schema = derived();
    for change in [without_null, names_as_list, in_any_case, tidy] {
        schemars::transform::Transform::transform(&mut RecursiveTransform(change), &mut schema);
    }
    format!("{:#}\n", schema.as_value())
}

/// As the keys' types give it, with every table written out in its place.
pub(super) fn derived() -> Schema {
    let settings = SchemaSettings::draft07().with(|it| it.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<SceneKeys>()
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

/// Names have no case. The list stays, for an editor to offer.
fn in_any_case(schema: &mut Schema) {
    let Some(Value::Array(names)) = schema.get("enum").filter(|_| schema.get("type").is_some())
    else {
        return;
    };
    let letter = |c: char| match c.to_ascii_uppercase() {
        upper if upper != c => format!("[{upper}{c}]"),
        _ => c.into(),
    };
    let spellings = names.iter().filter_map(Value::as_str);
    let spellings: Vec<String> = spellings.map(|name| name.chars().map(letter).collect()).collect();
    let forms = json!([{ "enum": names }, { "pattern": format!("^({})$", spellings.join("|")) }]);
    schema.remove("enum");
    schema.insert("anyOf".into(), forms);
}

/// Takes out Rust's names for numbers, and the line breaks of its comments.
fn tidy(schema: &mut Schema) {
    schema.remove("format");
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace('\n', " ");
    }
}

/// Stands in the schema for a string that names a fabric.
pub(crate) struct PresetName;

impl JsonSchema for PresetName {
    fn schema_name() -> Cow<'static, str> {
        "PresetName".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let names: Vec<_> = Fabric::PRESETS.iter().map(|preset| preset.0).collect();
        json_schema!({ "type": "string", "enum": names })
    }
}

impl<One: JsonSchema, Many: JsonSchema> JsonSchema for OneOr<One, Many> {
    fn schema_name() -> Cow<'static, str> {
        format!("{}_or_{}", One::schema_name(), Many::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [generator.subschema_for::<One>(), generator.subschema_for::<Many>()] })
    }
}

impl JsonSchema for Color {
    fn schema_name() -> Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": ["string", "array"],
            "pattern": "^#[0-9A-Fa-f]{6}$",
            "items": { "type": "number", "minimum": 0, "maximum": 1 },
            "minItems": 3,
            "maxItems": 3,
        })
    }
}

impl JsonSchema for Choice {
    fn schema_name() -> Cow<'static, str> {
        "Choice".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "anyOf": [{ "type": "string" }, { "type": "integer", "minimum": 0 }, { "const": false }],
        })
    }
}
