//! A clip on a character of another build.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3};
use proptest::prelude::*;
use serde_json::json;
use taffeta::Character;
use taffeta_scene::{Animation, Model};

use super::figure::{Figure, HEAD, HIPS, LIMBS, MIXAMO, Pose, UNREAL};
use super::{joint_at, lowest};
use crate::damage::seeded;

fn source() -> Figure {
    Figure::new(MIXAMO, [0.45, 0.45], 0.0)
}

/// Short in the shin, with its arms in an A and each joint's axes turned another way.
fn target() -> Figure {
    let mut figure = Figure::new(UNREAL, [0.4, 0.2], 0.8);
    for (joint, axes) in figure.axes.iter_mut().enumerate() {
        *axes = Quat::from_scaled_axis(Vec3::new(1.0, joint as f32, -0.7 * joint as f32));
    }
    figure
}

fn played(figure: &Figure, name: &str, bytes: &[u8]) -> Character {
    let animation = Animation::from_bytes(name, bytes).unwrap();
    figure.gltf(&[]).read().unwrap().animated(&animation, &[]).unwrap().character().unwrap()
}

/// `places` are the source's joints.
#[track_caller]
fn assert_limbs_point_alike(character: &Character, own: &Figure, places: &[Vec3], seconds: f32) {
    for joint in LIMBS.into_iter().flat_map(|limb| [limb, limb + 1]) {
        let [from, to] = [joint, joint + 1].map(|it| joint_at(character, &own.names[it], seconds));
        let (found, wanted) =
            ((to - from).normalize(), (places[joint + 1] - places[joint]).normalize());
        assert!(found.distance(wanted) < 2e-3, "{}: {found}, not {wanted}", own.names[joint]);
    }
}

fn waving(figure: &Figure) -> Pose {
    let mut pose = figure.rest();
    pose.turns[LIMBS[0]] = Quat::from_rotation_z(1.0);
    pose.turns[LIMBS[0] + 1] = Quat::from_rotation_y(-0.7);
    pose.turns[LIMBS[3]] = Quat::from_rotation_x(-0.9);
    pose
}

/// With its soles level and on the floor.
fn squatting(figure: &Figure, bend: f32) -> Pose {
    let mut pose = figure.rest();
    for leg in [LIMBS[1], LIMBS[3]] {
        pose.turns[leg..leg + 3]
            .copy_from_slice(&[-bend, 1.5 * bend, -0.5 * bend].map(Quat::from_rotation_x));
    }
    pose.hips.y += 0.1 - figure.posed(&pose)[LIMBS[1] + 2].y;
    pose
}

fn turns() -> impl Strategy<Value = Vec<Quat>> {
    let turn = [-0.8f32..0.8, -0.8f32..0.8, -0.8f32..0.8]
        .prop_map(|axis| Quat::from_scaled_axis(axis.into()));
    prop::collection::vec(turn, 15)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn limbs_point_as_the_sources_do(turns in turns(), unit in 0.1f32..100.0, droop in 0.0f32..1.5) {
        let source = Figure::new(MIXAMO, [0.45, 0.45], droop);
        let poses = [source.rest(), Pose { turns, ..source.rest() }];
        let files = [("a.bvh", source.bvh(&poses, unit).into_bytes()), ("a.glb", source.gltf(&poses).glb())];
        for (name, bytes) in files {
            let character = played(&target(), name, &bytes);
            assert_limbs_point_alike(&character, &target(), &source.posed(&poses[1]), 1.0);
        }
    }

    #[test]
    fn a_clip_of_the_same_skeleton_plays_as_in_its_own_file(turns in turns(), seconds in 0.0f32..1.0) {
        let figure = target();
        let poses = [waving(&figure), Pose { hips: Vec3::new(1.0, 2.0, 3.0), turns }];
        let mut file = figure.gltf(&poses);
        let own = file.read().unwrap().character().unwrap();
        // An export of the animation alone, with its nodes saved in some pose.
        file.json["nodes"][15] = json!({});
        file.json["nodes"][HEAD]["rotation"] = json!([0.5, 0.5, 0.5, 0.5]);
        file.json["nodes"][HIPS]["translation"] = json!([4, 0, 0]);
        let borrowed = played(&figure, "a.glb", &file.glb());
        let [own, borrowed] = [own, borrowed].map(|it| it.positions(Some(0), seconds).unwrap());
        for (own, borrowed) in own.into_iter().zip(borrowed) {
            prop_assert!(Vec3::from(own).distance(borrowed.into()) < 1e-4, "{own:?} {borrowed:?}");
        }
    }
}

#[test]
fn feet_stay_on_the_floor_whatever_the_proportions_and_a_jump_and_a_stride_scale_with_the_legs() {
    let source = source();
    let mut poses = [0.0, 0.4, 0.8, 1.2, 0.0].map(|bend| squatting(&source, bend));
    poses[4].hips += Vec3::new(0.0, 0.6, 1.5);
    // A capture's floor and origin are anywhere.
    poses.iter_mut().for_each(|pose| pose.hips += Vec3::new(3.0, -0.7, 2.0));
    let character = played(&target(), "a.bvh", source.bvh(&poses, 39.37).as_bytes());
    let heights =
        [0.0, 1.0, 2.0, 3.0, 4.0].map(|it| lowest(&character.positions(Some(0), it).unwrap()));
    let ratio = 0.6 / 0.9;
    for (found, wanted) in heights.into_iter().zip([0.0, 0.0, 0.0, 0.0, 0.6 * ratio]) {
        // The floor is judged from frames between these too, in which the soles dip or rise a little.
        assert!((found - wanted).abs() < 0.01, "{heights:?}");
    }
    let [start, end] =
        [0.0, 4.0].map(|seconds| joint_at(&character, "pelvis", seconds).with_y(0.0));
    assert!(start.length() < 1e-4 && end.distance(1.5 * ratio * Vec3::Z) < 1e-4, "{start} {end}");
}

#[test]
fn a_capture_with_another_axis_up_or_forward_plays_upright_and_forward() {
    let upright = source();
    let pose = waving(&upright);
    for turn in [
        Quat::from_rotation_x(FRAC_PI_2),
        Quat::from_rotation_y(PI),
        Quat::from_rotation_y(FRAC_PI_2),
    ] {
        let places = upright.places.iter().map(|&place| turn * place).collect();
        let turns = pose.turns.iter().map(|&own| turn * own * turn.inverse()).collect();
        let text =
            Figure { places, ..source() }.bvh(&[Pose { hips: turn * pose.hips, turns }], 1.0);
        let character = played(&target(), "a.bvh", text.as_bytes());
        assert_limbs_point_alike(&character, &target(), &upright.posed(&pose), 0.0);
    }
}

#[test]
fn a_capture_whose_rest_pose_is_no_pose_is_read_by_its_first_frame() {
    // As in many data sets, each bone lies along its parent's x.
    let (upright, mut folded) = (source(), source());
    let parents = [0, 0, 1, 1, 3, 4, 0, 6, 7, 1, 9, 10, 0, 12, 13];
    let aim = |joint: usize| match joint {
        HIPS | 1 | HEAD => Vec3::Y,
        _ => upright.places[joint / 3 * 3 + 1] - upright.places[joint / 3 * 3],
    };
    let axes = Vec::from_iter(
        (0..15).map(|joint| Quat::from_rotation_arc(Vec3::X, aim(joint).normalize())),
    );
    for (joint, &parent) in parents.iter().enumerate().skip(1) {
        let offset = axes[parent].inverse() * (upright.places[joint] - upright.places[parent]);
        folded.places[joint] = folded.places[parent] + offset;
    }
    let unfolding = |pose: &Pose| {
        let above =
            |joint: usize| if joint == HIPS { Quat::IDENTITY } else { axes[parents[joint]] };
        let turns = (0..15).map(|joint| above(joint).inverse() * pose.turns[joint] * axes[joint]);
        Pose { hips: pose.hips, turns: turns.collect() }
    };
    let poses = [upright.rest(), waving(&upright)];
    let text = folded.bvh(&poses.each_ref().map(unfolding), 1.0);
    let character = played(&target(), "a.bvh", text.as_bytes());
    assert_limbs_point_alike(&character, &target(), &upright.posed(&poses[1]), 1.0);
    assert!(joint_at(&character, "head", 1.0).distance(target().places[HEAD]) < 0.01);
}

#[test]
fn a_vrm_of_either_version_faces_forward_and_plays_a_vrma_by_its_declared_bones() {
    let bones = ["hips", "spine", "head"].map(String::from).into_iter().chain(
        ["left", "right"].into_iter().flat_map(|side| {
            ["UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"]
                .map(|bone| format!("{side}{bone}"))
        }),
    );
    let bones = Vec::from_iter(bones.zip(0..));
    let by_name = serde_json::Map::from_iter(
        bones.iter().map(|(bone, node)| (bone.clone(), json!({"node": node}))),
    );
    let nameless = |figure: Figure, mark: &str| Figure {
        names: (0..15).map(|joint| format!("{mark}{joint}")).collect(),
        ..figure
    };
    let (source, avatar) = (nameless(source(), "骨"), nameless(target(), "b"));
    let mut vrma = source.gltf(&[waving(&source)]);
    vrma.json["extensions"] = json!({"VRMC_vrm_animation": {"humanoid": {"humanBones": by_name}}});
    let animation = Animation::from_bytes("wave.vrma", &vrma.glb()).unwrap();

    let mut new = avatar.gltf(&[]);
    new.json["extensions"] = json!({"VRMC_vrm": {"humanoid": {"humanBones": by_name}}});
    new.json["extensionsRequired"] = json!(["VRMC_vrm"]);
    let places = avatar.places.iter().map(|place| place.with_x(-place.x)).collect();
    let mut old = Figure { places, ..avatar.clone() }.gltf(&[]);
    let mut listed =
        Vec::from_iter(bones.iter().map(|(bone, node)| json!({"bone": bone, "node": node})));
    listed.push(json!({"bone": "leftToes", "node": -1}));
    old.json["extensions"] = json!({"VRM": {"humanoid": {"humanBones": listed}}});
    for file in [new, old] {
        let model = Model::from_bytes("avatar.vrm", &file.glb()).unwrap();
        let hand =
            model.joint_places().into_iter().find(|it| it.humanoid.as_deref() == Some("leftHand"));
        assert!(avatar.places[5].distance(hand.unwrap().position.into()) < 1e-5);
        let character = model.animated(&animation, &[]).unwrap().character().unwrap();
        assert_eq!(character.clips[0].name, "wave");
        assert_limbs_point_alike(&character, &avatar, &source.posed(&waving(&source)), 0.0);
    }
}
