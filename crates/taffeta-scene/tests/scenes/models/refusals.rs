//! Models that are too large, or that claim more than they hold.

use serde_json::{Value, json};
use taffeta_scene::{ErrorKind, Model};

use super::builder::File;
use super::fixture_bytes;
use crate::assert_says;

#[test]
fn a_fault_in_the_json_is_named_with_its_place() {
    let cases: &[(&str, Value, &[&str])] = &[
        ("/accessors/0/count", json!(4_000_000), &["accessors[0]", "claims 4000000", "holds 4"]),
        ("/accessors/0/count", json!(u64::MAX), &["too large", "vertices"]),
        ("/accessors/0/count", json!(3), &["meshes[0]", "vertex index 3 is out of range"]),
        ("/accessors/0/count", json!("four"), &["accessors[0].count", "four"]),
        (
            "/accessors/0",
            json!({"componentType": 5126, "type": "VEC3", "count": 1u64 << 32}),
            &["too large", "vertices"],
        ),
        ("/asset", json!({"version": "2.1", "minVersion": "2.1"}), &["needs glTF 2.1"]),
        ("/accessors/0/type", json!("VEC2"), &["accessors[0]", "expected 3 numbers"]),
        ("/accessors/1/count", json!(1u64 << 40), &["too large", "triangles"]),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), &["bufferViews[0]", "there are 56"]),
        ("/buffers/0/byteLength", json!(1 << 30), &["buffers[0]", "there are 56"]),
        ("/nodes/0", json!({"mesh": 7}), &["nodes[0]", "no mesh 7"]),
        ("/nodes/0", json!({"mesh": 0, "children": [0]}), &["nodes[0]", "circle"]),
        ("/nodes", json!([{"children": [1, 1]}, {"mesh": 0}]), &["nodes[1]", "more than once"]),
        ("/nodes/0", json!({"mesh": 0, "scale": [1e39, 1, 1]}), &["nodes[0]", "not finite"]),
        ("/nodes/0", json!({}), &["no surface"]),
        ("/asset/version", json!("1.0"), &["version of glTF"]),
    ];
    for (place, value, phrases) in cases {
        let mut file = File::square();
        *file.json.pointer_mut(place).unwrap() = value.clone();
        assert_says(&file.read().unwrap_err(), &[&["shape.glb: "], *phrases].concat());
    }
}

#[test]
fn what_is_no_readable_model_says_what_it_is() {
    let mut file = File::square();
    file.json["extensionsRequired"] = json!(["ACME_curved_faces"]);
    let glb = file.glb();
    let cases: [(&[u8], &str); 5] = [
        (&glb, "ACME_curved_faces"),
        (&glb[..glb.len() - 1], "cut short"),
        (b"glTF\x02\0\0\0\x03\0\0\0", "claims 3 bytes"),
        (b"<html>", "not glTF"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ];
    for (bytes, phrase) in cases {
        assert_says(&Model::from_bytes("a.glb", bytes).unwrap_err(), &["a.glb", phrase]);
    }
}

/// The files have no data at all, so the refusal comes before any is read.
#[test]
fn what_multiplies_past_a_limit_is_refused_from_the_json_alone() {
    let mut large = File::square();
    large.json["accessors"][0]["count"] = 60_000.into();
    large.binary.clear();
    let nodes = large.clone().with_nodes(json!(vec![json!({"mesh": 0}); 100]));
    let copies = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    let instances = large.clone().with_nodes(json!([{"mesh": 0, "extensions": copies}]));
    let mut keys = large.clone();
    let channels = vec![json!({"sampler": 0, "target": {"node": 0, "path": "scale"}}); 300];
    keys.json["animations"] =
        json!([{"channels": channels, "samplers": [{"input": 0, "output": 0}]}]);
    let mut objects = large;
    objects.json["extras"] = "{".repeat(1 << 20).into();
    for (file, unit) in
        [(nodes, "vertices"), (instances, "vertices"), (keys, "keys"), (objects, "objects")]
    {
        let error = file.read().unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::TooLarge { .. }), "{error}");
        assert_says(&error, &[unit]);
    }
}

#[test]
fn a_compressed_stream_must_hold_what_it_claims() {
    for (count, phrase) in [(4_000_000, "meshopt stream is damaged"), (1 << 30, "too large")] {
        let mut file = File::from_glb(&fixture_bytes("sleeve-meshopt.glb"));
        for view in file.json["bufferViews"].as_array_mut().unwrap() {
            if let Some(claimed) = view.pointer_mut("/extensions/EXT_meshopt_compression/count") {
                *claimed = count.into();
            }
        }
        assert_says(&file.read().unwrap_err(), &["bufferViews[", phrase]);
    }
    let mut file = File::from_glb(&fixture_bytes("sleeve-draco.glb"));
    let indices = file.primitive()["indices"].as_u64().unwrap() as usize;
    file.json["accessors"][indices]["count"] = 30.into();
    assert_says(&file.read().unwrap_err(), &["meshes[0]", "Draco", "64 faces"]);
}

#[test]
fn a_long_chain_of_nodes_does_not_overflow_the_stack() {
    let chain = (1..10_000).map(|next| json!({"children": [next]})).chain([json!({"mesh": 0})]);
    assert_eq!(
        File::square().with_nodes(chain.collect()).read().unwrap().mesh().triangles.len(),
        2
    );
}
