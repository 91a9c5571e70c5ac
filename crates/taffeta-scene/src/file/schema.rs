//! The JSON Schema of scene files, made from their keys.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Value, json};
use taffeta_keys::schema::{UNBOUNDED, simplify};

use super::keys::SceneKeys;

/// The JSON Schema (draft 7) of scene files, with which editors complete and check their keys.
pub fn schema() -> String {
    let mut schema = derived();
    simplify(&mut schema);
    RecursiveTransform(in_any_case).transform(&mut schema);
    RecursiveTransform(|schema: &mut Schema| drop(schema.remove(UNBOUNDED))).transform(&mut schema);
    format!("{:#}\n", schema.as_value())
}

/// As the keys' types give it, with every table written out in its place.
pub(super) fn derived() -> Schema {
    let settings = SchemaSettings::draft07().with(|it| it.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<SceneKeys>()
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
