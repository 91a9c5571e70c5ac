//! Which joint follows which.

use glam::{Quat, Vec3};
use taffeta_scene::{Animation, Error, Model};

use super::figure::{Figure, LIMBS, MIXAMO, UNREAL};
use super::joint_at;
use crate::assert_says;

fn target() -> Figure {
    Figure::new(UNREAL, [0.4, 0.2], 0.0)
}

/// It raises its left arm by a right angle, and its names say nothing.
fn animated(joint_map: &[(&str, Option<&str>)], is_humanoid: bool) -> Result<Model, Error> {
    let mut source = Figure::new(MIXAMO, [0.45, 0.45], 0.0);
    if !is_humanoid {
        source.names = (0..15).map(|joint| format!("j{joint}")).collect();
        source.names[2] = "Head".into();
    }
    let mut pose = source.rest();
    pose.turns[LIMBS[0]] = Quat::from_rotation_z(90f32.to_radians());
    let animation = Animation::from_bytes("raise.bvh", source.bvh(&[pose], 1.0).as_bytes())?;
    target().gltf(&[target().rest()]).read()?.animated(&animation, joint_map)
}

fn arm(model: Model, side: &str) -> Vec3 {
    let character = model.character().unwrap();
    let [shoulder, hand] =
        ["upperarm_", "hand_"].map(|it| joint_at(&character, &format!("{it}{side}"), 0.0));
    (hand - shoulder).normalize().round()
}

#[test]
fn too_few_matches_are_an_error_that_lists_the_joints() {
    let error = animated(&[], false).unwrap_err();
    let phrases = [
        "raise.bvh",
        "1 of the character's 15 (head)",
        "`joint_map`",
        "pelvis, spine_01",
        "j0, j1, j3",
    ];
    assert_says(&error, &phrases);
}

#[test]
fn a_map_pairs_what_nothing_else_could() {
    let (own, theirs) = (target().names, Vec::from_iter((0..15).map(|joint| format!("j{joint}"))));
    let pairs = own.iter().zip(&theirs).filter(|pair| pair.0 != "head");
    let map = Vec::from_iter(pairs.map(|(own, theirs)| (own.as_str(), Some(theirs.as_str()))));
    let model = animated(&map, false).unwrap();
    let foot = joint_at(&model.character().unwrap(), "foot_l", 0.0);
    assert!(foot.distance(target().places[8]) < 1e-4, "{foot}");
    assert_eq!(arm(model, "l"), Vec3::Y);
}

#[test]
fn a_map_overrides_the_match_by_a_joints_name_or_its_bones() {
    assert_eq!(arm(animated(&[], true).unwrap(), "l"), Vec3::Y);
    let still = [("UpperArm_L", None), ("leftLowerArm", None)];
    assert_eq!(arm(animated(&still, true).unwrap(), "l"), Vec3::X);
    let mirrored = [
        ("upperarm_r", Some("leftUpperArm")),
        ("lowerarm_r", Some("mixamorig:LeftForeArm")),
        ("hand_r", Some("leftHand")),
    ];
    assert_eq!(arm(animated(&mirrored, true).unwrap(), "r"), Vec3::Y);

    assert_says(
        &animated(&[("pelvs", None)], true).unwrap_err(),
        &["of the character `pelvs`", "`pelvis`"],
    );
    let error = animated(&[("pelvis", Some("Hipz"))], true).unwrap_err();
    assert_says(&error, &["raise.bvh", "no joint `Hipz`"]);
}

#[test]
fn the_animations_clips_come_before_the_models_own() {
    let model = animated(&[], true).unwrap();
    assert_eq!(Vec::from_iter(model.clips().iter().map(|clip| &clip.name)), ["raise", "clip_0"]);
}

#[test]
fn files_that_cannot_animate_or_be_animated_say_so() {
    let still = target().gltf(&[]).glb();
    assert_says(&Animation::from_bytes("a.glb", &still).unwrap_err(), &["a.glb", "no animation"]);
    assert_says(&Animation::from_bytes("a.obj", b"").unwrap_err(), &["a.obj", "BVH"]);
    let text = target().bvh(&[target().rest()], 1.0);
    let error = Model::from_bytes("a.bvh", text.as_bytes()).unwrap_err();
    assert_says(&error, &["a.bvh", "no surface", "`animation`"]);
    let obj = Model::from_bytes("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").unwrap();
    let animation = Animation::from_bytes("a.bvh", text.as_bytes()).unwrap();
    assert_says(&obj.animated(&animation, &[]).unwrap_err(), &["a.obj", "no joints"]);
}
