//! The keys `animation` and `joint_map`.

use std::fs;

use glam::{Quat, Vec3};
use taffeta::Pin;
use taffeta_scene::{Error, Scene};

use super::figure::{Figure, LIMBS, MIXAMO, UNREAL};
use super::joint_at;
use crate::characters::character;
use crate::{assert_says, fabric_cloth, open};

/// Beside `hero.glb`, `raise.bvh`, which raises the left arm, and `still.glb`.
fn scene(name: &str, text: &str, overrides: &[&str]) -> Result<Scene, Error> {
    let (folder, source) = (tempfile::tempdir().unwrap(), Figure::new(MIXAMO, [0.45, 0.45], 0.0));
    let mut pose = source.rest();
    pose.turns[LIMBS[0]] = Quat::from_rotation_z(90f32.to_radians());
    for (name, bytes) in [
        ("hero.glb", Figure::new(UNREAL, [0.4, 0.2], 0.5).gltf(&[]).glb()),
        ("raise.bvh", source.bvh(&[pose], 100.0).into_bytes()),
        ("still.glb", source.gltf(&[source.rest()]).glb()),
        ("a.toml", format!("version = 1\n[[character]]\n{text}").into_bytes()),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let overrides = Vec::from_iter(
        overrides.iter().map(|it| it.replace("DIR", folder.path().to_str().unwrap())),
    );
    open(folder.path().join(name), &Vec::from_iter(overrides.iter().map(String::as_str)))
}

#[test]
fn the_first_files_clip_plays_on_a_character_in_any_unit_and_on_the_dancer() {
    for (body, arm) in [
        ("mesh = 'hero.glb'\nunit = 'dm'", ["upperarm_l", "hand_l"]),
        ("figure = 'dancer'", ["shoulder.l", "wrist.l"]),
    ] {
        let scene =
            scene("a.toml", &format!("{body}\nanimation = ['raise.bvh', 'still.glb']"), &[])
                .unwrap();
        let character = character(&scene, 0);
        assert_eq!(
            (character.clip_named("raise"), character.clip_named("still")),
            (character.clip, Some(1))
        );
        let [shoulder, hand] = arm.map(|joint| joint_at(character, joint, 0.0));
        assert!((hand - shoulder).normalize().abs_diff_eq(Vec3::Y, 1e-4));
        assert!(scene.files().iter().any(|file| file.ends_with("raise.bvh")));
    }
}

#[test]
fn a_model_without_clips_becomes_a_character_when_it_is_given_an_animation() {
    assert!(scene("hero.glb", "", &[]).unwrap().characters().is_empty());
    let scene = scene("hero.glb", "", &["character.0.animation='DIR/raise.bvh'"]).unwrap();
    assert_eq!(character(&scene, 0).clip, Some(0));
}

#[test]
fn the_match_is_kept_for_inspection_and_a_bones_name_serves_for_its_joint() {
    let text = "mesh = 'hero.glb'\nanimation = 'raise.bvh'\njoint_map = { hand_r = false, leftHand = 'head' }\n\
        [[cloth]]\ngrid.vertices = [2, 2]\nworn_by = 0\npin = [{ vertices = [0], joint = 'hips' }]";
    let scene = scene("a.toml", text, &[]).unwrap();
    let (file, matches) = &scene.characters()[0].animations[0];
    let source = |joint: &str| matches.iter().find(|it| it.joint == joint).unwrap().source.clone();
    assert_eq!((file.as_str(), source("hand_r")), ("raise.bvh", None));
    assert_eq!(source("hand_l"), Some(("mixamorig:Head".into(), "map")));
    assert_eq!(source("pelvis"), Some(("mixamorig:Hips".into(), "humanoid")));
    assert_eq!(fabric_cloth(&scene, 0).pins, [Pin::vertices([0]).with_joint(0)]);
}

#[test]
fn a_fault_is_blamed_on_its_key() {
    for (lines, phrases) in [
        ("animation = 'gone.bvh'", &[":4: character.0.animation", "gone.bvh: cannot read"][..]),
        ("animation = 'hero.glb'", &[":4: character.0.animation", "has no animation"]),
        ("joint_map.head = false", &[":4: character.0.joint_map", "for an `animation`"]),
        (
            "animation = 'raise.bvh'\njoint_map.hed = false",
            &[":5: character.0.joint_map", "`head`"],
        ),
        (
            "animation = 'raise.bvh'\njoint_map.head = 3",
            &[":5: character.0.joint_map.head", "a joint's name"],
        ),
        ("animation = 'raise.bvh'\nclip = 'rise'", &[":5: character.0.clip", "`raise`"]),
    ] {
        assert_says(
            &scene("a.toml", &format!("mesh = 'hero.glb'\n{lines}"), &[]).unwrap_err(),
            phrases,
        );
    }
}
