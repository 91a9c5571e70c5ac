//! Valid models, damaged at random, give a sound model or an error that names the file.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};
use taffeta_scene::{Error, Model, Unit, UpAxis};

use super::builder::File;
use super::{SLEEVES, fixture_bytes};
use crate::damage::{damaged, damages, seeded};

const OBJ: &str = "mtllib a.mtl\nv 0 0 0 1 0 0\nv 1 0 0\nv 1 1 0 0 1 0 0.5\nv 0 1 0\nvt 1 1\n\
    o a\ng b c\nusemtl m\nf 1/1 2/1 3/1\np 1 -1\ng a\nl 1/1 2\nusemtl n\nf 1 3 4\n";
const MTL: &str =
    "newmtl m\nKd 1 0.5 0\nmap_Kd -s 1 2 3 -o 1 -clamp on a.png\nmap_d a.png\nnewmtl n\nKd 1\n";

fn values() -> impl Strategy<Value = Value> {
    let edges = json!([
        0,
        1,
        2,
        3,
        4,
        5,
        7,
        45,
        65535,
        4_000_000,
        u32::MAX,
        u64::MAX,
        -1,
        0.5,
        1e-40,
        3e38,
        -1e300,
        5120,
        5125,
        5126,
        true,
        null,
        "",
        "MAT4",
        "SCALAR",
        "CUBICSPLINE",
        "weights",
        "INDICES",
        "QUATERNION",
        [],
        {},
        [0],
        [0, 0, 0]
    ]);
    select(edges.as_array().unwrap().clone())
}

/// The JSON pointer of everything in a value.
fn places(value: &Value) -> Vec<String> {
    let members: Vec<(String, &Value)> = match value {
        Value::Object(members) => members.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, it)| (at.to_string(), it)).collect()
        }
        _ => Vec::new(),
    };
    let within = |(key, member): (String, &Value)| {
        places(member).into_iter().chain([String::new()]).map(move |rest| format!("/{key}{rest}"))
    };
    members.into_iter().flat_map(within).collect()
}

pub(super) fn assert_sound(outcome: Result<Model, Error>, file: &str) {
    let used = outcome.and_then(|model| {
        let model = model.converted(Unit::Inches, UpAxis::Z);
        let (mesh, appearance) = (model.mesh(), model.appearance().unwrap_or_default());
        let uvs = appearance.uvs.unwrap_or_default();
        let numbers = [mesh.positions.as_flattened(), uvs.as_flattened().as_flattened()];
        assert!(numbers.concat().iter().all(|number| !number.is_nan()));
        assert!(
            mesh.triangles.as_flattened().iter().all(|&at| (at as usize) < mesh.positions.len())
        );
        assert!(model.colors().is_none_or(|colors| colors.len() == mesh.positions.len()));
        model.select(&["*"], &[])?.at_rest().character()
    });
    if let Err(error) = used {
        assert!(error.to_string().starts_with(file), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn damaged_json(name in select(&SLEEVES[..]), changes in prop::collection::vec((any::<Index>(), values()), 1..3)) {
        let mut file = File::from_glb(&fixture_bytes(name));
        for (place, value) in changes {
            let places = places(&file.json);
            *file.json.pointer_mut(place.get::<String>(&places)).unwrap() = value;
        }
        assert_sound(file.read(), "shape.glb");
    }

    #[test]
    fn damaged_data(name in select(&SLEEVES[..]), changes in prop::collection::vec((any::<Index>(), any::<u8>()), 1..4)) {
        let mut file = File::from_glb(&fixture_bytes(name));
        changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut file.binary) = byte);
        assert_sound(file.read(), "shape.glb");
    }

    #[test]
    fn a_damaged_container(place in 0..20usize, byte: u8, length: Index) {
        let mut bytes = File::square().glb();
        let error = Model::from_bytes("a.glb", &bytes[..length.index(bytes.len())]).unwrap_err();
        assert!(error.to_string().starts_with("a.glb"), "{error}");
        bytes[place] = byte;
        assert_sound(Model::from_bytes("a.glb", &bytes), "a.glb");
    }

    #[test]
    fn a_damaged_obj_and_mtl(obj in damages(), mtl in damages()) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.obj");
        fs::write(&path, damaged(OBJ, &obj)).unwrap();
        fs::write(path.with_extension("mtl"), damaged(MTL, &mtl)).unwrap();
        fs::write(path.with_extension("png"), fixture_bytes("stripes.png")).unwrap();
        assert_sound(Model::open(&path), path.to_str().unwrap());
    }
}
