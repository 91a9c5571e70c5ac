//! FBX, binary and text.

use std::fs;

use glam::Vec3;
use proptest::prelude::*;
use proptest::sample::Index;
use taffeta_scene::{Animation, Error, Model};

use super::damage::assert_sound;
use super::{assert_all_near, fixture_bytes, part_names, vector_area};
use crate::corpus::corpus;
use crate::damage::{damaged, damages, seeded};
use crate::{assert_near, assert_says, fixture};

fn flag_text() -> String {
    String::from_utf8(fixture_bytes("flag.fbx")).unwrap()
}

fn changed_flag(from: &str, to: &str) -> Result<Model, Error> {
    assert!(flag_text().contains(from));
    Model::from_bytes("flag.fbx", flag_text().replace(from, to).as_bytes())
}

/// How far the point of either that is furthest from the other is from it.
fn hausdorff(first: &[[f32; 3]], second: &[[f32; 3]]) -> f32 {
    let furthest = |from: &[[f32; 3]], to: &[[f32; 3]]| {
        let gap = |&a: &[f32; 3]| {
            to.iter().map(|&b| Vec3::from(a).distance(b.into())).fold(f32::MAX, f32::min)
        };
        from.iter().map(gap).fold(0.0, f32::max)
    };
    furthest(first, second).max(furthest(second, first))
}

#[test]
fn a_text_file_comes_in_metres_with_y_up_and_with_its_parts_and_materials() {
    let model = Model::open(fixture("models/flag.fbx")).unwrap();
    let inches = [[0.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0], [2.0, 1.5]];
    assert_all_near(&model.mesh().positions, &inches.map(|[x, y]| [2.54 * x, 2.54 * y, 0.0]));
    assert_near(vector_area(model.mesh()), [0.0, 0.0, 1.5 * 2.54 * 2.54]);
    assert_eq!(part_names(&model), ["flag"]);
    assert_eq!(model.vertices_of("pole").unwrap(), [0, 1, 2, 3, 4]);
    assert_eq!(model.vertices_of_material("tip").unwrap(), [1, 2, 4]);
    let materials = model.appearance().unwrap().materials;
    assert_eq!(materials[0].color, Some([1.0, 0.0, 0.0]));
    assert_eq!(materials[1].texture.as_ref().unwrap().size(), [2, 1]);
    assert_eq!(model.files()[1..], [fixture("models/stripes.png")]);
    assert!(model.warnings().is_empty(), "{:?}", model.warnings());
}

#[test]
fn a_take_is_its_own_stretch_of_the_curves_and_an_empty_one_is_no_clip() {
    let character = Model::open(fixture("models/flag.fbx")).unwrap().character().unwrap();
    let [clip] = &character.clips[..] else { panic!("{:?}", character.clips) };
    assert_eq!((clip.name.as_str(), clip.duration()), ("hoist", 1.0));
    for (seconds, hundreds_of_inches) in [(0.0, 2.0), (0.5, 2.5), (9.0, 3.0)] {
        assert_near(
            character.positions(Some(0), seconds).unwrap()[0],
            [0.0, 2.54 * hundreds_of_inches, 0.0],
        );
    }
}

#[test]
fn a_mirrored_mesh_still_faces_outward() {
    let model = changed_flag("\"A\",1,1,1", "\"A\",-1,1,1").unwrap();
    assert_near(vector_area(model.mesh()), [0.0, 0.0, 1.5 * 2.54 * 2.54]);
}

#[test]
fn blenders_export_of_a_gltf_has_its_shape_skin_clip_and_texture() {
    let [fbx, gltf] = ["sleeve.fbx", "sleeve.glb"]
        .map(|name| Model::from_bytes(name, &fixture_bytes(name)).unwrap());
    assert_eq!(fbx.mesh().triangles.len(), 64);
    let appearance = fbx.appearance().unwrap();
    assert_eq!(appearance.materials[0].texture.as_ref().unwrap().size(), [2, 1]);
    let straight = fbx.clone().at_rest().into_mesh();
    for (&vertex, uv) in
        straight.triangles.as_flattened().iter().zip(appearance.uvs.unwrap().as_flattened())
    {
        let height = straight.positions[vertex as usize][1];
        assert!((uv[1] - height).abs() < 1e-3);
        assert!((fbx.colors().unwrap()[vertex as usize][0].powf(2.2) - height).abs() < 0.02);
    }
    let animation = Animation::from_bytes("raise.fbx", &fixture_bytes("sleeve.fbx")).unwrap();
    let borrowed = gltf.clone().animated(&animation, &[]).unwrap();
    let [fbx, gltf, borrowed] = [fbx, gltf, borrowed].map(|model| model.character().unwrap());
    // Blender blends a quaternion's parts, which is an even turn only at the middle.
    for (clip, seconds) in [(None, 0.0), (Some(0), 0.0), (Some(0), 0.5), (Some(0), 1.0)] {
        let expected = gltf.positions(clip, seconds).unwrap();
        for found in [&fbx, &borrowed] {
            let gap = hausdorff(&found.positions(clip, seconds).unwrap(), &expected);
            assert!(gap < 1e-4, "{clip:?} at {seconds} s: {gap} m");
        }
    }
}

#[test]
fn what_is_no_sound_fbx_is_refused_with_the_cause() {
    let binary = fixture_bytes("sleeve.fbx");
    for (bytes, cause) in
        [(&b""[..], "empty"), (b"<html></html>", "not an FBX"), (&binary[..3000], "cut short")]
    {
        assert_says(&Model::from_bytes("a.fbx", bytes).unwrap_err(), &["a.fbx", cause]);
    }
    for (from, to, cause) in [
        ("0,1,2,-4", "0,1,9,-4", "damaged"),
        ("200,0,50", "200,0,1e300", "mesh `flag`: a vertex is not finite"),
        ("\tC: \"OO\",10,21\n", "", "it has animation, and no surface"),
    ] {
        assert_says(&changed_flag(from, to).unwrap_err(), &["flag.fbx", cause]);
    }
    let remote = changed_flag("..\\textures\\stripes.png", "\\\\server\\stripes.png").unwrap();
    assert!(remote.warnings()[0].contains("is refused"), "{:?}", remote.warnings());
}

#[test]
fn a_mesh_that_is_shown_too_often_is_refused_before_it_is_copied() {
    let vertices = format!("*300015 {{\n\t\t\ta: {}0,0,0,100", "0,0,0,".repeat(100_000));
    let copies = (100..142).map(|id| format!("Model: {id}, \"Model::copy\", \"Mesh\" {{\n}}\n"));
    let links = (100..142).map(|id| format!("C: \"OO\",{id},0\nC: \"OO\",10,{id}\n"));
    let text = flag_text()
        .replace("*15 {\n\t\t\ta: 0,0,0,100", &vertices)
        .replace("Objects:  {\n", &format!("Objects:  {{\n{}", String::from_iter(copies)))
        .replace("Connections:  {\n", &format!("Connections:  {{\n{}", String::from_iter(links)));
    let error = Model::from_bytes("a.fbx", text.as_bytes()).unwrap_err();
    assert_says(&error, &["too large: 4300215 vertices"]);
}

#[test]
fn exports_of_maya_and_blender_match_their_own_poses_to_a_millimetre_in_a_metre() {
    let Some(folder) = corpus().map(|corpus| corpus.join("fbx")) else { return };
    for (file, clip, pose, frame, metres) in [
        (
            "blender_279_sausage_7400_binary",
            "Skeleton|Spin",
            "blender_279_sausage_spin_15",
            15.0,
            1.0,
        ),
        ("maya_kenney_character_7700_binary", "Take 001", "maya_kenney_character_4", 4.0, 0.01),
        ("maya_kenney_character_7700_binary", "Take 001", "maya_kenney_character_9", 9.0, 0.01),
    ] {
        let character =
            Model::open(folder.join(file).with_extension("fbx")).unwrap().character().unwrap();
        let found = character.positions(character.clip_named(clip), frame / 24.0).unwrap();
        let expected = Model::open(folder.join(pose).with_extension("obj")).unwrap().into_mesh();
        assert_eq!(
            (found.len(), character.mesh.triangles.len()),
            (expected.positions.len(), expected.triangles.len())
        );
        let report = expected.report().unwrap();
        let size = (Vec3::from(report.max) - Vec3::from(report.min)).max_element() * metres;
        let gaps = found
            .iter()
            .zip(&expected.positions)
            .map(|(&a, &b)| Vec3::from(a).distance(Vec3::from(b) * metres));
        let gap = gaps.fold(0.0, f32::max);
        println!("{pose}: {gap} m in {size} m");
        assert!(gap < 1e-3 * size, "{pose}: {gap} m in {size} m");
    }
    let takes = Model::from_bytes(
        "a.fbx",
        &fs::read(folder.join("maya_game_sausage_7500_ascii_combined.fbx")).unwrap(),
    )
    .unwrap();
    let takes =
        takes.clips().iter().map(|clip| (clip.name.as_str(), (clip.duration() * 24.0).round()));
    assert_eq!(Vec::from_iter(takes), [("wiggle", 19.0), ("spin", 20.0), ("deform", 20.0)]);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn damaged_text(damages in damages()) {
        assert_sound(Model::from_bytes("a.fbx", &damaged(&flag_text(), &damages)), "a.fbx");
    }

    #[test]
    fn damaged_binary(changes in prop::collection::vec((any::<Index>(), any::<u8>()), 1..4)) {
        let mut bytes = fixture_bytes("sleeve.fbx");
        changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
        assert_sound(Model::from_bytes("a.fbx", &bytes), "a.fbx");
    }
}
