//! Morph targets that clips animate.

use serde_json::json;
use taffeta_scene::Model;

use super::builder::{File, SQUARE};
use super::{assert_all_near, fixture_bytes};
use crate::{assert_near, assert_says};

/// Twice its size, with a second target that is half on at rest. A clip takes the weights to `last` in 2 s.
fn morphing(last: &[[f32; 1]]) -> File {
    let node = json!({"mesh": 0, "scale": [2, 2, 2], "weights": [0, 0.5]});
    let mut file = File::square().with_nodes(json!([node]));
    let [out, up] = [[0.0, 0.0, 1.0], [0.0, 1.0, 0.0]].map(|way| file.floats(&[way; 4]));
    file.primitive()["targets"] = json!([{"POSITION": out}, {"POSITION": up}]);
    let weights = file.floats(&[&[[0.0], [0.5]], last].concat());
    let sampler = json!({"input": file.floats(&[[0.0], [2.0]]), "output": weights});
    let channel = json!({"sampler": 0, "target": {"node": 0, "path": "weights"}});
    file.json["animations"] = json!([{"channels": [channel], "samplers": [sampler]}]);
    file
}

#[test]
fn a_gltf_clip_sets_the_weights_of_a_mesh() {
    let model = morphing(&[[1.0], [0.0]]).read().unwrap();
    let body = model.character().unwrap();
    let at = |out: f32, up: f32| SQUARE.map(|[x, y, z]| [x, y + up, z + out].map(|it| 2.0 * it));
    assert_all_near(&body.positions(None, 0.0).unwrap(), &at(0.0, 0.5));
    assert_all_near(&body.positions(Some(0), 1.0).unwrap(), &at(0.5, 0.25));
    assert!(model.warnings().is_empty(), "{:?}", model.warnings());
    assert_says(&morphing(&[[1.0]]).read().unwrap_err(), &["expected 4 elements, found 3"]);
}

#[test]
fn an_fbx_take_sets_a_blend_shape() {
    let objects = r#"Objects:  {
	Deformer: 60, "Deformer::", "BlendShape" {
	}
	Deformer: 61, "SubDeformer::flutter", "BlendShapeChannel" {
		DeformPercent: 0
		FullWeights: *1 {
			a: 100
		}
	}
	Geometry: 62, "Geometry::flutter", "Shape" {
		Indexes: *1 {
			a: 4
		}
		Vertices: *3 {
			a: 0,-100,0
		}
	}
	AnimationCurveNode: 63, "AnimCurveNode::DeformPercent", "" {
	}"#;
    let connections = r#"Connections:  {
	C: "OO",60,10
	C: "OO",61,60
	C: "OO",62,61
	C: "OO",63,52
	C: "OP",63,61, "DeformPercent"
	C: "OP",54,63, "d|DeformPercent""#;
    let text = String::from_utf8(fixture_bytes("flag.fbx")).unwrap();
    let text = text.replace("Objects:  {", objects).replace("Connections:  {", connections);
    let body = Model::from_bytes("flag.fbx", text.as_bytes()).unwrap().character().unwrap();
    assert_eq!(body.morph_targets[0].name, "flutter");
    // The curve that hoists it gives the percentage too.
    let posed = body.positions(Some(0), 0.5).unwrap();
    assert_near(posed[4], [2.0, 3.0, 1.5].map(|it| 2.54 * it));
    assert_near(posed[0], [0.0, 2.5 * 2.54, 0.0]);
}
