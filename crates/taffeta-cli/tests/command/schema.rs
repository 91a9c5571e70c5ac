//! The JSON Schema of scene files, judged by Python's `jsonschema`.

use std::fs;
use std::path::Path;

use serde_json::Value;
use taffeta_scene::{Scene, builtins};

use crate::{Folder, stdout_of_success};

const PUBLISHED: &str = include_str!("../../../../docs/scene.schema.json");

/// The validator's first complaint about each scene file.
fn faults(scenes: &[String]) -> Vec<Option<String>> {
    let mut folder = Folder::new().with("schema.json", PUBLISHED);
    let names: Vec<_> = (0..scenes.len()).map(|index| format!("{index}.toml")).collect();
    for (name, text) in names.iter().zip(scenes) {
        folder = folder.with(name, text);
    }
    let checker = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/checks/schema.py");
    let output = folder.python().args([checker, "schema.json"]).args(names).output().unwrap();
    let faults: Vec<_> = serde_json::from_str(&stdout_of_success(output)).unwrap();
    assert_eq!(faults.len(), scenes.len());
    faults
}

#[test]
fn the_published_schema_is_current() {
    let printed = Folder::new().run("scenes --schema");
    let is_current = printed.lines().eq(PUBLISHED.lines());
    assert!(is_current, "run `taffeta scenes --schema > docs/scene.schema.json`");
}

#[test]
fn every_key_is_described_and_documented_and_every_stiffness_has_its_unit() {
    fn check(schema: &Value) {
        for (key, entry) in schema["properties"].as_object().into_iter().flatten() {
            let description = entry["description"].as_str().unwrap_or_else(|| panic!("{key}"));
            let is_stiffness = ["stretch", "shear", "bend", "structural"].contains(&key.as_str());
            let has_unit =
                ["in N/m", "in N·m", "over strain, in N"].iter().any(|it| description.contains(it));
            assert_eq!(is_stiffness, has_unit, "{key}: {description}");
            let manual = include_str!("../../../../docs/scenes.md");
            let forms = [format!("`{key}`"), format!("{key} = "), format!("[{key}]")];
            assert!(forms.iter().any(|form| manual.contains(form)), "docs/scenes.md lacks {key}");
        }
        match schema {
            Value::Object(entries) => entries.values().for_each(check),
            Value::Array(items) => items.iter().for_each(check),
            _ => {}
        }
    }
    let schema: Value = serde_json::from_str(PUBLISHED).unwrap();
    assert!(schema["properties"]["cloth"]["items"]["properties"]["fabric"].is_object());
    check(&schema);
}

#[test]
fn it_accepts_the_built_in_scenes_and_the_fixtures() {
    let mut scenes: Vec<String> = builtins().iter().map(|scene| scene.text.into()).collect();
    for folder in ["../taffeta-scene/tests/fixtures", "tests/scenes"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let files = paths.filter(|path| path.extension().is_some_and(|it| it == "toml"));
        scenes.extend(files.map(|path| fs::read_to_string(path).unwrap()));
    }
    assert!(scenes.len() > builtins().len());
    scenes.push("version = 1.0\n[[cloth]]\ngrid.vertices = [4.0, 4]\nfabric = 'Cotton'".into());
    let faults: Vec<String> = faults(&scenes).into_iter().flatten().collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn it_refuses_what_the_command_refuses() {
    let after_a_cloth = [
        "fabrik = 'silk'",
        "fabric = 'sulk'",
        "fabric.stretch = 0",
        "fabric.stretch = [1, -1]",
        "fabric.bend = '1 N·m'",
        "rotate = [0, 90]",
        "color = 'red'",
        "color = [255, 0, 0]",
        "mesh = 'a.obj'",
        "backstop = 0.1",
        "pin = [{}]",
        "pin = [{ top = -1 }]",
        "[[collider]]",
        "[[collider]]\nplane = {}\nsphere.radius = 1",
        "[[character]]",
        "[[character]]\nfigure = 'dancer'\nclip = true",
        "[[character]]\nmesh = 'a.glb'\nunit = 'yards'",
    ];
    let cloth = "version = 1\n[[cloth]]\ngrid.vertices = [2, 2]";
    let mut scenes = after_a_cloth.map(|lines| format!("{cloth}\n{lines}")).to_vec();
    scenes.extend(["", "version = 2", "version = 1\n[[cloth]]"].map(String::from));
    for (scene, fault) in scenes.iter().zip(faults(&scenes)) {
        assert!(fault.is_some(), "the schema accepts: {scene}");
        assert!(Scene::from_bytes("a.toml", scene.as_bytes()).is_err(), "{scene}");
    }
}
