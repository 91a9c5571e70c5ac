//! Other people's motions on other people's characters.

use std::collections::HashMap;
use std::fs;

use glam::{Affine3A, Mat4, Vec3};
use taffeta_scene::{Animation, Model};

use super::{joint_at, lowest};
use crate::corpus::corpus;

const GODETTE: &str = "characters/Godette_vrm_v4.vrm";
const KENNEY: &str = "fbx/maya_kenney_character_7700_binary.fbx";
const MANNEQUIN: &str = "characters/mannequiny-0.3.0.glb";

/// The joints of a frame of a well-formed BVH, with none of the reader's code.
fn capture_at(text: &str, frame: usize) -> HashMap<&str, Vec3> {
    let (hierarchy, motion) = text.split_once("Frame Time:").unwrap();
    let mut numbers = motion.lines().nth(1 + frame).unwrap().split_whitespace();
    let (mut open, mut name, mut places) = (vec![Affine3A::IDENTITY], "", HashMap::new());
    for line in hierarchy.lines() {
        let top = open.len() - 1;
        match &Vec::from_iter(line.split_whitespace())[..] {
            ["ROOT" | "JOINT", joint] => name = joint,
            ["{"] => open.push(open[top]),
            ["}"] => _ = open.pop(),
            ["OFFSET", x, y, z] => {
                open[top] *=
                    Affine3A::from_translation([x, y, z].map(|it| it.parse().unwrap()).into());
            }
            ["CHANNELS", _, channels @ ..] => {
                for (channel, number) in channels.iter().zip(&mut numbers) {
                    let axis = Vec3::AXES[usize::from(channel.as_bytes()[0] - b'X')];
                    let number: f32 = number.parse().unwrap();
                    open[top] *= match channel.ends_with("position") {
                        true => Affine3A::from_translation(axis * number),
                        false => Affine3A::from_axis_angle(axis, number.to_radians()),
                    };
                }
                places.insert(name, open[top].translation.into());
            }
            _ => {}
        }
    }
    places
}

#[test]
fn a_capture_drives_three_characters_upright_on_the_floor_with_limbs_like_its_own() {
    let Some(corpus) = corpus() else { return };
    let path = corpus.join("motion/01_01.bvh");
    let (animation, text) = (Animation::open(&path).unwrap(), fs::read_to_string(path).unwrap());
    let frames = Vec::from_iter((1..2752).step_by(110).map(|it| (it, capture_at(&text, it))));
    for name in [MANNEQUIN, KENNEY, GODETTE] {
        let model = Model::open(corpus.join(name)).unwrap().animated(&animation, &[]).unwrap();
        let (character, places) = (model.character().unwrap(), model.joint_places());
        let joint =
            |bone: &str| places.iter().find(|it| it.humanoid.as_deref() == Some(bone)).unwrap();
        let (floor, hips) =
            (lowest(&character.positions(None, 0.0).unwrap()), joint("hips").position[1]);
        let mut grounded = 0;
        for (frame, source) in &frames {
            // The first frame is a T-pose, which is left out.
            let seconds = (frame - 1) as f32 * 0.008_333_3;
            let matrices = character.joint_matrices(Some(0), seconds).unwrap();
            let at = |bone: &str| {
                Mat4::from_cols_array_2d(&matrices[joint(bone).joint]).w_axis.truncate()
            };
            for (side, their_side) in [("left", "Left"), ("right", "Right")] {
                for [from, to, their_from, their_to] in [
                    ["UpperArm", "LowerArm", "Arm", "ForeArm"],
                    ["LowerArm", "Hand", "ForeArm", "Hand"],
                    ["UpperLeg", "LowerLeg", "UpLeg", "Leg"],
                    ["LowerLeg", "Foot", "Leg", "Foot"],
                ] {
                    let own = at(&format!("{side}{to}")) - at(&format!("{side}{from}"));
                    let [from, to] =
                        [their_from, their_to].map(|it| source[&*format!("{their_side}{it}")]);
                    let degrees = own.angle_between(to - from).to_degrees();
                    assert!(
                        degrees < 0.5,
                        "{name}, frame {frame}: {side}{their_from} is {degrees}° off"
                    );
                }
            }
            let lean = (at("head") - at("hips")).angle_between(source["Head"] - source["Hips"]);
            assert!(lean.to_degrees() < 15.0, "{name}, frame {frame}: {lean}");
            let gap = (lowest(&character.positions(Some(0), seconds).unwrap()) - floor) / hips;
            assert!(gap > -0.01, "{name}, frame {frame}: {gap} of its hips' height into the floor");
            grounded += usize::from(gap < 0.02);
        }
        // The rest are jumps.
        assert!(4 * grounded >= 3 * frames.len(), "{name}: {grounded} of {}", frames.len());
    }
}

#[test]
fn godette_faces_forward_and_plays_a_vrma() {
    let Some(corpus) = corpus() else { return };
    let model = Model::open(corpus.join(GODETTE)).unwrap();
    let animation = Animation::open(corpus.join("motion/test.vrma")).unwrap();
    let character = model.animated(&animation, &[]).unwrap().character().unwrap();
    let at = |name: &str, seconds| joint_at(&character, &format!("{name}_Armature"), seconds);
    assert!(at("toes.l", 0.0).z > at("foot.l", 0.0).z && at("hand.l", 0.0).x > 0.3);
    // The clip moves the right arm alone.
    let travel = |name| {
        (0..12).map(|it| at(name, it as f32 / 4.0).distance(at(name, 0.0))).fold(0.0, f32::max)
    };
    assert!(travel("hand.r") > 0.1 && travel("hand.l") < 1e-5, "{}", travel("hand.r"));
}

#[test]
fn a_characters_own_clips_play_alike_when_they_come_as_an_animation() {
    let Some(corpus) = corpus() else { return };
    for name in [MANNEQUIN, KENNEY] {
        let (model, animation) =
            (Model::open(corpus.join(name)).unwrap(), Animation::open(corpus.join(name)).unwrap());
        let count = model.clips().len();
        let character = model.animated(&animation, &[]).unwrap().character().unwrap();
        for clip in 0..count {
            let [borrowed, own] =
                [clip, count + clip].map(|it| character.positions(Some(it), 0.21).unwrap());
            let gaps = own.iter().zip(borrowed).map(|(&a, b)| Vec3::from(a).distance(b.into()));
            let gap = gaps.fold(0.0, f32::max);
            assert!(gap < 1e-3, "{name}, {}: {gap} m", character.clips[clip].name);
        }
    }
}
