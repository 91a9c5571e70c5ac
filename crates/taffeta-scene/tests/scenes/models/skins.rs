//! Skins, clips, and the bind pose.

use glam::{Mat4, Quat, Vec3};
use serde_json::json;
use taffeta::Interpolation;
use taffeta_scene::{Model, Unit, UpAxis};

use super::builder::{File, QUARTER_TURN_ABOUT_Z, SQUARE, U8};
use super::{SLEEVES, assert_all_near, fixture_bytes};

fn sleeve(name: &str) -> Model {
    Model::from_bytes(name, &fixture_bytes(name)).unwrap()
}

/// Where the sleeve's bent elbow takes a point of the straight tube.
fn bent(straight: Vec3) -> Vec3 {
    let elbow = Vec3::Y / 2.0;
    straight
        .lerp(elbow + Quat::from_rotation_x(90f32.to_radians()) * (straight - elbow), straight.y)
}

#[test]
fn a_compressed_sleeve_has_the_shape_the_skin_and_the_clip_of_the_plain_one() {
    for name in SLEEVES {
        let model = sleeve(name);
        let (character, straight) = (model.character().unwrap(), model.clone().at_rest());
        let [rest, raised] = [None, Some(0)].map(|clip| character.positions(clip, 0.5).unwrap());
        assert_eq!(Vec::from_iter(model.clips().iter().map(|clip| &clip.name)), ["raise"]);
        assert_eq!(model.joints().count(), 2);
        assert_eq!(model.mesh().report().unwrap().welded_vertices, 5, "{name}");
        assert_eq!(model.mesh().triangles.len(), 64);
        for (vertex, &point) in straight.mesh().positions.iter().enumerate() {
            let is_at =
                |all: &[[f32; 3]], expected: Vec3| expected.abs_diff_eq(all[vertex].into(), 2e-3);
            let point = Vec3::from(point);
            assert!((point.with_y(0.0).length() - 0.1).abs() < 1e-3, "{name}: {point}");
            assert!(is_at(&rest, point), "{name}: {point}");
            assert!(is_at(&model.mesh().positions, bent(point)), "{name}: {point}");
            assert!(
                is_at(&raised, Quat::from_rotation_z(45f32.to_radians()) * bent(point)),
                "{name}: {point}"
            );
            let red = model.colors().unwrap()[vertex][0];
            assert!((red.powf(2.2) - point.y).abs() < 0.02, "{name}: {red} at {point}");
        }
        let appearance = model.appearance().unwrap();
        assert_eq!(appearance.materials[0].texture.as_ref().unwrap().size(), [2, 1]);
        let corners = model.mesh().triangles.as_flattened().iter();
        for (&vertex, uv) in corners.zip(appearance.uvs.unwrap().as_flattened()) {
            assert!((uv[1] - straight.mesh().positions[vertex as usize][1]).abs() < 1e-3, "{name}");
        }
    }
}

#[test]
fn a_unit_and_an_up_axis_carry_the_clips_too() {
    let model = sleeve(SLEEVES[0]);
    let poses = |model: Model| {
        let raised = model.character().unwrap().positions(Some(0), 0.3).unwrap();
        [raised, model.mesh().positions.clone(), model.at_rest().into_mesh().positions].concat()
    };
    let before = poses(model.clone());
    let from_z = Vec::from_iter(before.iter().map(|&[x, y, z]| [x / 10.0, z / 10.0, -y / 10.0]));
    assert_all_near(&poses(model.clone().converted(Unit::Decimetres, UpAxis::Z)), &from_z);
    let from_x = Vec::from_iter(before.iter().map(|&[x, y, z]| [-y, x, z]));
    assert_all_near(&poses(model.converted(Unit::Metres, UpAxis::X)), &from_x);
}

#[test]
fn the_bind_pose_stands_where_it_was_modelled_though_the_figure_was_saved_mid_leap() {
    let mut file = File::from_glb(&fixture_bytes(SLEEVES[0]));
    let nodes = file.json["nodes"].as_array_mut().unwrap();
    let shoulder = nodes.iter_mut().find(|node| node["name"] == "shoulder").unwrap();
    (shoulder["translation"], shoulder["rotation"]) =
        (json!([1, 2, 3]), json!(QUARTER_TURN_ABOUT_Z));
    let leaping = file.read().unwrap();
    let straight = sleeve(SLEEVES[0]).at_rest().into_mesh().positions;
    // The clip leaves the shoulder's place alone, so it stays as saved.
    let start =
        straight.iter().map(|&point| (bent(point.into()) + Vec3::new(1.0, 2.0, 3.0)).into());
    assert_all_near(
        &leaping.character().unwrap().positions(Some(0), 0.0).unwrap(),
        &Vec::from_iter(start),
    );
    assert_all_near(&leaping.at_rest().mesh().positions, &straight);
}

#[test]
fn a_quantized_figure_that_was_saved_leaning_stands_upright_in_its_bind_pose() {
    let mut file = File::from_glb(&fixture_bytes(SLEEVES[0]));
    let straight = sleeve(SLEEVES[0]).at_rest().into_mesh().positions;
    let unpack = Mat4::from_translation(Vec3::Y) * Mat4::from_scale(Vec3::splat(0.5));
    let packed =
        straight.iter().map(|&point| unpack.inverse().transform_point3(point.into()).to_array());
    file.primitive()["attributes"]["POSITION"] = file.floats(&Vec::from_iter(packed)).into();
    let binds = [0.0, -0.5].map(|y| (Mat4::from_translation(y * Vec3::Y) * unpack).to_cols_array());
    file.json["skins"][0]["inverseBindMatrices"] = file.floats(&binds).into();
    let shoulder = file.json["skins"][0]["joints"][0].as_u64().unwrap() as usize;
    file.json["nodes"][shoulder]["rotation"] = json!(Quat::from_rotation_z(0.6).to_array());
    assert_all_near(&file.read().unwrap().at_rest().mesh().positions, &straight);
}

/// Every vertex of the square has these shares of the joints 0 to 7.
fn weighted(shares: [f32; 8]) -> File {
    let mut file = File::square();
    for set in 0..2 {
        let joints = [[0, 1, 2, 3].map(|joint| 4 * set + joint); 4];
        let shares = [shares.as_chunks::<4>().0[usize::from(set)]; 4];
        file.primitive()["attributes"][format!("JOINTS_{set}")] =
            file.accessor(joints.as_flattened(), U8, 4, 4).into();
        file.primitive()["attributes"][format!("WEIGHTS_{set}")] = file.floats(&shares).into();
    }
    file.json["skins"] = json!([{"joints": Vec::from_iter(0..8)}]);
    let joints = (0..8).map(|joint| json!({"translation": [0, 0, joint]}));
    file.with_nodes(
        joints.chain([json!({"mesh": 0, "skin": 0, "translation": [50, 0, 0]})]).collect(),
    )
}

#[test]
fn a_vertex_keeps_eight_joints_and_ignores_its_own_node() {
    let cases = [
        ([0.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0, 2.0], 4.0, 0),
        ([0.1, 0.2, 0.05, 0.2, 0.1, 0.1, 0.05, 0.2], 3.5, 0),
        ([0.0; 8], 0.0, 0),
    ];
    for (shares, depth, warnings) in cases {
        let model = weighted(shares).read().unwrap();
        let expected = SQUARE.map(|[x, y, _]| [x, y, depth]);
        assert_all_near(&model.mesh().positions, &expected);
        assert_all_near(&model.character().unwrap().positions(None, 0.0).unwrap(), &expected);
        assert_eq!(model.warnings().len(), warnings);
    }
}

#[test]
fn two_skins_and_a_rigid_part_follow_one_joint() {
    let mut file = weighted([1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    let back = file.floats(&[Mat4::from_translation(Vec3::NEG_Z).to_cols_array()]);
    let second = file.push("skins", json!({"joints": [0], "inverseBindMatrices": back}));
    file.push("nodes", json!({"mesh": 0, "skin": second, "name": "shirt"}));
    let cape = file.push("nodes", json!({"mesh": 0, "translation": [0, 0, -2], "name": "cape"}));
    file.json["nodes"][0]["children"] = json!([cape]);
    let sampler = json!({"input": file.floats(&[[0.0], [2.0]]), "output": file.floats(&[[0.0; 3], [4.0, 0.0, 0.0]])});
    let channel = json!({"sampler": 0, "target": {"node": 0, "path": "translation"}});
    file.json["animations"] = json!([{"channels": [channel], "samplers": [sampler]}]);
    let model = file.read().unwrap();
    let body = model.select(&[], &["shirt", "cape"]).unwrap().character().unwrap();
    assert_all_near(
        &body.positions(Some(0), 0.5).unwrap(),
        &SQUARE.map(|[x, y, z]| [x + 1.0, y, z]),
    );
    for (part, depth) in [("shirt", -1.0), ("cape", -2.0)] {
        let worn = model.select(&[part], &[]).unwrap().character().unwrap();
        let moved = body.skinned(&worn.skin, &worn.mesh.positions, Some(0), 0.5).unwrap();
        assert_all_near(&moved, &SQUARE.map(|[x, y, _]| [x + 1.0, y, depth]));
    }
}

#[test]
fn clips_keep_their_interpolation_and_get_names_of_their_own() {
    let mut file = File::square();
    let times = file.floats(&[[0.0], [2.0]]);
    for (name, interpolation, values) in
        [("walk", "STEP", 2), ("walk", "LINEAR", 2), ("", "CUBICSPLINE", 6)]
    {
        let sampler = json!({"input": times, "output": file.floats(&vec![[1.0; 3]; values]), "interpolation": interpolation});
        let channel = json!({"sampler": 0, "target": {"node": 0, "path": "scale"}});
        file.push(
            "animations",
            json!({"name": name, "channels": [channel], "samplers": [sampler]}),
        );
    }
    let clips = file.read().unwrap().character().unwrap().clips;
    let found = Vec::from_iter(
        clips.iter().map(|clip| (clip.name.as_str(), clip.channels[0].interpolation)),
    );
    assert_eq!(
        found,
        [
            ("walk", Interpolation::Step),
            ("walk_1", Interpolation::Linear),
            ("clip_2", Interpolation::CubicSpline)
        ]
    );
}
