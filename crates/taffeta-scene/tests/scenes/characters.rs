//! Characters, the cloth that they wear, and the keys for models.

use std::fs;
use std::path::Path;

use glam::Vec3;
use taffeta::{Bind, Character, Fit, MaxDistance, Pin, Shape, Skin, Weights};
use taffeta_scene::{Error, Scene};

use crate::{assert_near, assert_says, fabric_cloth, fixture, open};

const FILE: &str = "version-1-characters.toml";

fn version_1(overrides: &[&str]) -> Result<Scene, Error> {
    open(fixture(FILE), overrides)
}

pub fn character(scene: &Scene, index: usize) -> &Character {
    match &scene.colliders()[scene.characters()[index].collider].shape {
        Shape::Character(character) => character,
        other => panic!("expected a character, found {other:?}"),
    }
}

fn clip(character: &Character) -> Option<&str> {
    character.clip.map(|clip| character.clips[clip].name.as_str())
}

#[test]
fn version_1_characters() {
    let scene = version_1(&[]).unwrap();
    assert_eq!(scene.settings.settle, 0.25);
    let places: Vec<_> = scene.characters().iter().map(|it| (&*it.name, it.collider)).collect();
    assert_eq!(places, [("puppet", 1), ("statue", 2), ("dancer", 3)]);

    let (puppet, collider) = (character(&scene, 0), &scene.colliders()[1]);
    assert_eq!((clip(puppet), puppet.looping, puppet.speed), (Some("Land"), false, 2.0));
    assert_eq!(puppet.mesh.triangles.len(), 12, "without its sword and the cape that it wears");
    assert_near(puppet.positions(None, 0.0).unwrap()[7], [0.5, 4.0, 0.25]);
    assert_eq!((collider.pose.position, collider.friction), ([10.0, 0.0, 0.0], 0.25));
    assert_near(collider.pose.rotation, [0.0, 0.5f32.sqrt(), 0.0, 0.5f32.sqrt()]);
    assert!(collider.motion.is_some());

    let statue = character(&scene, 1);
    assert_eq!((clip(statue), statue.looping, statue.mesh.triangles.len()), (None, true, 12));
    assert_near(statue.positions(None, 0.0).unwrap()[7], [0.025, 0.0125, -0.2]);
    assert_eq!(clip(character(&scene, 2)), Some("dance"), "the first by default");

    let hem = scene.colliders()[0].shape.mesh().unwrap();
    assert_eq!(hem.positions.len(), 4);
    assert_near(hem.positions[0], [-0.02, 0.11, 0.025]);
}

#[test]
fn version_1_own_part() {
    let scene = version_1(&[]).unwrap();
    let (entry, cape) = (&scene.cloths()[0], fabric_cloth(&scene, 0));
    assert_eq!((entry.worn_by, cape.edge_length), (Some(0), Some(0.2)));
    assert_eq!(entry.mesh_file, Some(fixture("puppet.gltf")));
    assert_near(cape.mesh.positions[0], [10.0 - 0.28125, 3.75, 0.5]);
    assert_near(cape.mesh.positions[8], [10.0 - 0.75, 2.25, -0.5]);

    let area_of_a_triangle =
        cape.mesh.report().unwrap().area as f32 / cape.mesh.triangles.len() as f32;
    assert!((0.005..0.03).contains(&area_of_a_triangle), "{area_of_a_triangle}");
    let on_top = (0..).zip(&cape.mesh.positions).filter(|(_, position)| position[1] > 3.7);
    let on_top: Vec<u32> = on_top.map(|(vertex, _)| vertex).collect();
    assert!(on_top.len() > 3 && on_top.starts_with(&[0, 1, 2]), "{on_top:?}");
    let chest = character(&scene, 0).joint_named("Chest").unwrap();
    assert_eq!(cape.pins, [Pin::vertices(on_top).with_joint(chest)]);

    let wear = entry.wear.as_ref().unwrap();
    assert_eq!((wear.fit, wear.backstop), (Fit::Rest, Some(0.02)));
    assert_eq!(wear.max_distance, MaxDistance::Graded(0.5));
    assert_eq!(wear.skin.as_ref().unwrap().weights.len(), cape.mesh.positions.len());
}

#[test]
fn version_1_garments() {
    let scene = version_1(&[]).unwrap();
    let (apron, wear) = (fabric_cloth(&scene, 1), scene.cloths()[1].wear.as_ref().unwrap());
    assert_near(apron.mesh.positions[0], [10.3, 3.0, 0.4]);
    assert_eq!(apron.pins, [Pin::vertices([1, 3]), Pin::vertices([0, 1])]);
    assert_eq!((wear.fit, &wear.skin, wear.backstop), (Fit::Start, &None, None));
    let painted = vec![0.0, 0.0, 0.05, 0.05, 0.25, 0.25, 0.5, 0.5];
    assert_eq!(wear.max_distance, MaxDistance::Painted(painted));

    let (entry, short) = (&scene.cloths()[2], fabric_cloth(&scene, 2));
    assert_eq!((entry.worn_by, short.mesh.positions.len()), (Some(2), 6));
    assert_eq!(short.pins, [Pin::vertices(0..4), Pin::vertices(2..6)]);
    assert_eq!(entry.wear.as_ref().unwrap().max_distance, MaxDistance::Painted(vec![0.125; 6]));
}

#[test]
fn an_own_part_that_fits_the_start_lies_in_the_first_pose() {
    let scene = version_1(&["cloth.0.fit=start"]).unwrap();
    assert_near(scene.cloths()[0].positions()[0], [10.0 - 0.28125, 5.75, 0.5]);
}

#[test]
fn a_part_that_is_named_with_its_wearers_file_is_not_body_too() {
    let scene = version_1(&["cloth.0.mesh=puppet.gltf"]).unwrap();
    assert_eq!(character(&scene, 0).mesh.triangles.len(), 12);
}

#[test]
fn refining_leaves_no_gap_in_a_pinned_group_or_in_a_texture() {
    let scene = version_1(&["cloth.2.refine=true", "cloth.2.pin=[{group='band'}]"]).unwrap();
    let apron = &scene.cloths()[2];
    let in_band = (0..).zip(apron.positions()).filter(|(_, position)| position[2] > 1.39);
    assert_eq!(apron.pinned, in_band.map(|(vertex, _)| vertex).collect::<Vec<u32>>());
    assert!(apron.pinned.len() > 4);

    let (cape, appearance) = (&fabric_cloth(&scene, 0).mesh, &scene.look.cloth_appearances[0]);
    let [shown, own] =
        [&appearance.as_ref().unwrap().uvs, &cape.uvs].map(|it| it.as_ref().unwrap());
    assert_eq!(shown.len(), own.len());
    shown.as_flattened().iter().zip(own.as_flattened()).for_each(|(a, b)| assert_near(*a, *b));
}

#[test]
fn materials_reach_the_look_unless_a_colour_is_given() {
    let look = version_1(&[]).unwrap().look;
    let cloth = |index: usize| look.cloth_appearances[index].clone().unwrap();
    let first_material = |index: usize| {
        let body = look.collider_appearances[index].clone().unwrap();
        body.materials[body.triangle_materials.first().map_or(0, |&it| it as usize)].clone()
    };
    assert!(cloth(0).materials.iter().any(|it| it.name == "stripes" && it.texture.is_some()));
    assert_near(first_material(1).color.unwrap(), [1.0, 1.0, 0.0]);
    assert_eq!((&*first_material(2).name, first_material(2).color), ("wood", None));
    assert_eq!(look.collider_colors[2], [0.0, 1.0, 0.0]);
    assert!(cloth(1).vertex_colors.is_none(), "they are a mask");
    assert!(cloth(2).vertex_colors.is_some());
}

fn copy_fixtures(to: &Path, names: &[&str]) {
    fs::create_dir_all(to).unwrap();
    for name in names {
        fs::copy(fixture(name), to.join(name)).unwrap();
    }
}

#[test]
fn a_scene_lists_the_files_that_it_read_and_what_they_lack() {
    let names = [FILE, "apron.obj", "apron.mtl", "puppet.gltf"];
    let scene = version_1(&[]).unwrap();
    assert_eq!((scene.files(), scene.warnings()), (&names.map(fixture)[..], &[][..]));

    let folder = tempfile::tempdir().unwrap();
    copy_fixtures(folder.path(), &[FILE, "apron.obj", "puppet.gltf"]);
    let scene = open(folder.path().join(FILE), &[]).unwrap();
    let [warning] = scene.warnings() else { panic!("{:?}", scene.warnings()) };
    assert!(warning.contains("apron.mtl"), "{warning}");
}

#[test]
fn spelling_and_encoding_do_not_change_a_dressed_character() {
    let meaning = |scene: &Scene| {
        let cloths: Vec<_> = scene.cloths().iter().map(|it| (&it.model, &it.wear)).collect();
        format!("{:?}", (cloths, scene.colliders(), &scene.look))
    };
    let mut retyped = fs::read_to_string(fixture(FILE)).unwrap().replace('\n', "\r\n");
    let names =
        "Épée Land Body dm z dancer head puppet Puppet_Cape Chest cm start green band linen";
    for name in names.split(' ') {
        retyped = retyped.replace(&format!("\"{name}\""), &format!("\"{}\"", name.to_uppercase()));
    }
    let retyped =
        retyped.replace("mesh = \"", "mesh = \"mes modèles/").replace("by = 0", "by = 0.0");
    let folder = tempfile::tempdir().unwrap();
    copy_fixtures(&folder.path().join("mes modèles"), &["apron.obj", "apron.mtl", "puppet.gltf"]);
    let path = folder.path().join("été 2.toml");
    fs::write(&path, format!("\u{feff}{retyped}")).unwrap();
    assert!(meaning(&open(path, &[]).unwrap()) == meaning(&version_1(&[]).unwrap()));
}

#[test]
fn a_wrong_name_gets_its_key_and_the_nearest_right_one() {
    for (key, typed, nearest) in [
        ("character.0.clip", "Lnad", "Land"),
        ("character.0.without", "Epée", "Épée"),
        ("character.1.parts", "Bdy", "Body"),
        ("cloth.0.parts", "cape", "Puppet_Cape"),
        ("cloth.0.worn_by", "pupet", "puppet"),
        ("cloth.0.pin.0.joint", "chst", "Chest"),
        ("cloth.2.pin.0.group", "bend", "band"),
        ("cloth.2.pin.1.material", "linnen", "linen"),
        ("collider.0.parts", "hems", "hem"),
    ] {
        let error = version_1(&[&format!("{key}={typed}")]).unwrap_err();
        assert_eq!(error.key(), Some(key), "{error}");
        assert_says(&error, &[FILE, typed, &format!("`{nearest}`")]);
    }
}

#[test]
fn skin_joint_gives_a_whole_garment_to_one_joint_in_place_of_its_own_weights() {
    let scene = version_1(&["cloth.0.skin_joint=chest", "cloth.1.skin_joint=Chest"]).unwrap();
    let chest = character(&scene, 0).joints.iter().position(|joint| joint.name == "Chest");
    for cloth in &scene.cloths()[..2] {
        let weights = vec![Weights::whole(0); cloth.positions().len()];
        let on_chest = Skin::new(vec![Bind::rigid(chest.unwrap() as u32)], weights);
        assert_eq!(cloth.wear.as_ref().unwrap().skin, Some(on_chest));
    }
}

#[test]
fn pressures_and_layers_reach_the_engine() {
    let keys = [
        "character.0.max_pressure=250",
        "character.1.joint_max_pressure={'ch*'=5}",
        "cloth.1.layer=2",
    ];
    let scene = version_1(&keys).unwrap();
    assert_eq!(scene.colliders()[scene.characters()[0].collider].max_pressure, Some(250.0));
    let bounded = character(&scene, 1).joints.iter().filter(|it| it.max_pressure == Some(5.0));
    assert_eq!(Vec::from_iter(bounded.map(|joint| &joint.name)), ["Chest"]);
    assert_eq!(scene.cloths()[1].wear.as_ref().unwrap().layer, 2);
}

#[test]
fn keys_that_cannot_work_are_refused_with_their_cause() {
    for (assignment, key, cause) in [
        ("settle=-1", "settle", "(s)"),
        ("character.0.clip=2", "character.0.clip", "there are 2"),
        ("character.0.clip=true", "character.0.clip", "a name"),
        ("character.0.speed=-1", "character.0.speed", "from 0"),
        ("character.0.figure=dancer", "character.0", "either `mesh` or `figure`"),
        ("character.0.parts=[]", "character.0.parts", "empty"),
        ("character.0.parts=Puppet_Cape", "character.0", "worn as cloth"),
        ("character.1.name=puppet", "cloth.0.worn_by", "several"),
        ("character.1.unit=yards", "character.1.unit", "cm"),
        ("cloth.0.unit=cm", "cloth.0.unit", "the character's"),
        ("cloth.0.copies.count=2", "cloth.0.copies", "worn_by"),
        ("cloth.0.skin_joint=Chets", "cloth.0.skin_joint", "`Chest`"),
        ("cloth.3={grid={},skin_joint='Chest'}", "cloth.3.skin_joint", "worn_by"),
        ("cloth.0.ignore=['Chest','Chets']", "cloth.0.ignore.1", "`Chest`"),
        ("cloth.0.ignore='head'", "cloth.0.ignore.0", "no joint, part or collider"),
        ("cloth.3={grid={},layer=1}", "cloth.3.layer", "worn_by"),
        ("character.0.max_pressure=-1", "character.0", "max_pressure"),
        ("character.0.joint_max_pressure={Chets=1}", "character.0.joint_max_pressure", "`Chest`"),
        ("character.0.joint_max_pressure={Chest=-1}", "character.0.joint_max_pressure", "(Pa)"),
        ("cloth.0.backstop=-1", "cloth.0.backstop", "0 m or more"),
        ("cloth.0.edge_length=0", "cloth.0.edge_length", "more than 0 m"),
        ("cloth.0.edge_length=1e-6", "cloth.0.edge_length", "at least"),
        ("cloth.0.pin=[]", "cloth.0.max_distance.graded", "pins"),
        ("cloth.0.max_distance={painted=1}", "cloth.0.max_distance.painted", "no vertex colours"),
        ("cloth.0.pin.0.near_body=0.01", "cloth.0.pin.0.near_body", "0.031 m from the body"),
        ("cloth.0.pin=[{vertices=[9]}]", "cloth.0.pin.0", "there are 9"),
        ("cloth.1.refine=true", "cloth.1.refine", "`edge_length`"),
        ("cloth.1.worn_by=false", "cloth.1.fit", "worn_by"),
        ("cloth.1.pin.0.color=[0,0,1]", "cloth.1.pin.0.color", "nearest vertex colour"),
        ("cloth.2.pin.0.vertices=[5]", "cloth.2.pin.0", "all of its keys"),
        ("cloth.3={grid={},parts='a'}", "cloth.3.parts", "`mesh`"),
        ("cloth.3={grid={},pin=[{near_body=1}]}", "cloth.3.pin.0.near_body", "worn_by"),
        ("cloth.3={worn_by=0}", "cloth.3", "`parts`"),
    ] {
        assert_says(&version_1(&[assignment]).unwrap_err(), &[&format!(": {key}"), cause]);
    }
}

#[test]
fn a_bare_character_plays_its_first_clip_and_wears_its_cape() {
    let bytes = fs::read(fixture("puppet.gltf")).unwrap();
    let mut scene = Scene::from_bytes("it's \"mine\".gltf", &bytes).unwrap();
    assert_eq!(scene.characters()[0].name, "it's \"mine\"");
    assert_eq!(clip(character(&scene, 0)), Some("Turn"));
    assert_eq!(character(&scene, 0).mesh.triangles.len(), 13);
    let [cape] = scene.cloths() else { panic!("expected one cloth") };
    assert_eq!(cape.worn_by, Some(0));
    assert!(cape.pinned.starts_with(&[0, 1, 2]) && !cape.pinned.contains(&3));

    scene.choose_clip(0, Some(1)).unwrap();
    assert!(scene.choose_clip(0, Some(2)).is_err() && scene.choose_clip(1, None).is_err());
    assert_eq!(clip(character(&scene, 0)), Some("Land"));
}

#[test]
fn the_dancer_loops_without_a_jump_and_keeps_a_foot_on_the_floor() {
    let scene = open("dancer", &[]).unwrap();
    let dancer = character(&scene, 0);
    let seconds = dancer.clips[0].duration();
    let pose = |time| dancer.positions(dancer.clip, time).unwrap();
    pose(0.0).into_iter().zip(pose(seconds)).for_each(|(first, last)| assert_near(first, last));
    for step in 0..40 {
        let time = seconds * step as f32 / 40.0;
        let lowest = pose(time).iter().map(|position| position[1]).fold(f32::MAX, f32::min);
        assert!(lowest.abs() < 0.025, "{lowest} m at {time} s");
    }
}

#[test]
fn no_limb_of_the_dancer_is_inside_out() {
    for part in ["arms", "legs", "shoes"] {
        let scene = open("dancer", &["cloth=[]", &format!("character.0.parts={part}")]).unwrap();
        let mesh = &character(&scene, 0).mesh;
        let (left, right) = mesh.triangles.split_at(mesh.triangles.len() / 2);
        for limb in [left, right] {
            let corners =
                limb.iter().map(|it| it.map(|at| Vec3::from(mesh.positions[at as usize])));
            let volume: f32 = corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
            assert!(volume > 1e-4, "{part}: {volume} m³");
        }
    }
}

#[test]
fn a_name_that_is_like_no_other_gets_the_list() {
    for (assignment, listed) in [
        ("cloth.0.pin.0.joint=Pelvis", "Chest"),
        ("character.0.clip=Sprint", "Land"),
        ("cloth.0.parts=Trousers", "Puppet_Cape"),
        ("cloth.0.worn_by=Knight", "puppet, statue, dancer"),
    ] {
        assert_says(&version_1(&[assignment]).unwrap_err(), &["; choose from ", listed]);
    }
}

#[test]
fn a_garment_far_too_large_or_far_from_its_wearer_gets_a_warning() {
    for (assignment, phrase) in [
        ("cloth.1.scale=30", "m across, and its wearer `puppet` only 3.00 m"),
        ("cloth.1.translate=[0,94,0]", "m away from its wearer `puppet`"),
    ] {
        let scene = version_1(&[assignment, "cloth.1.pin=[{top=0.1}]"]).unwrap();
        let [warning] = scene.warnings() else { panic!("{:?}", scene.warnings()) };
        assert!(warning.starts_with(&format!("{FILE}: cloth.1: ")), "{warning}");
        assert!(warning.contains(phrase), "{warning}");
    }
    let scene = version_1(&[
        "character.0.scale=50",
        "character.0.translate=[0,900,0]",
        "cloth.0.edge_length=5",
        "cloth.0.pin=[{top=0.1}]",
    ]);
    assert!(scene.unwrap().warnings().is_empty(), "garments are placed with their wearer");
}

/// The dancer, twice as large, turned and moved, in her skirt with these further keys.
fn dressed_dancer(character: &str, cloth: &str) -> Result<Scene, Error> {
    let text = format!(
        "version = 1\n[[character]]\nfigure = 'dancer'\nscale = 2\nrotate = [0, 90, 0]\n\
        translate = [5, 0, 0]\n{character}\n[[cloth]]\nworn_by = 0\nparts = ['waistband', 'skirt']\n\
        pin = [{{ top = 0.001 }}]\n{cloth}"
    );
    Scene::from_bytes("a.toml", text.as_bytes())
}

#[test]
fn a_garment_goes_to_a_joint_with_translate_counted_from_there_and_clears_the_placed_body() {
    let keys = "scale = 40\nat_joint = 'spine'\ntranslate = [0, -0.02, 0.01]\nclearance = 0.03";
    let scene = dressed_dancer("without = ['collar', 'cape', 'trim', 'hem']", keys).unwrap();
    let (entry, skirt) = (&scene.cloths()[0], fabric_cloth(&scene, 0));
    let waist = Vec::from_iter(entry.pinned.iter().map(|&it| skirt.mesh.positions[it as usize]));
    let middle = waist.iter().map(|&it| Vec3::from(it)).sum::<Vec3>() / waist.len() as f32;
    assert!(middle.distance(Vec3::new(5.02, 2.28, 0.0)) < 1e-3, "{middle}");
    let distances = entry.wear.as_ref().unwrap().distances(&waist, &scene.colliders()[0]).unwrap();
    let least = distances.into_iter().fold(f32::MAX, f32::min);
    assert!((0.0299..0.032).contains(&least), "{least}");
    assert_says(
        &dressed_dancer("", "at_joint = 'spin'").unwrap_err(),
        &["cloth.0.at_joint", "`spine`"],
    );
    assert_says(
        &dressed_dancer("", "clearance = 0").unwrap_err(),
        &["cloth.0.clearance", "more than 0"],
    );
}

#[test]
fn copies_of_a_character_stand_in_a_square_and_count_toward_the_limits() {
    let mut scene = dressed_dancer("copies = { count = 3, spacing = [4, 6] }", "").unwrap();
    let places = Vec::from_iter(scene.colliders().iter().map(|it| it.pose.position));
    assert_eq!(places, [[5.0, 0.0, 0.0], [9.0, 0.0, 0.0], [5.0, 0.0, 6.0]]);
    let looks = [scene.look.collider_colors.len(), scene.look.cloth_colors.len()];
    assert_eq!((scene.characters().len(), scene.cloths()[0].copies, looks), (1, 3, [3; 2]));
    scene.choose_clip(0, None).unwrap();
    assert!(
        scene
            .colliders()
            .iter()
            .all(|it| matches!(&it.shape, Shape::Character(it) if it.clip.is_none()))
    );
    assert_says(
        &dressed_dancer("copies.count = 4000000000", "").unwrap_err(),
        &["too large", "colliders"],
    );
    assert_says(
        &dressed_dancer("copies.count = 4000", "").unwrap_err(),
        &["too large", "triangles"],
    );
    assert_says(
        &dressed_dancer("", "copies.count = 2").unwrap_err(),
        &["give the character `copies`"],
    );
}

#[test]
fn a_garment_has_the_controls_of_a_game() {
    let keys = ["cloth.0.inertia={linear=0.5,max_angular_speed=2}", "cloth.0.blend=0.25"];
    let scene = version_1(&keys).unwrap();
    let wear = scene.cloths()[0].wear.as_ref().unwrap();
    assert_eq!((wear.inertia.linear, wear.inertia.angular), (0.5, 1.0));
    assert_eq!((wear.inertia.max_angular_speed, wear.blend), (Some(2.0), 0.25));
    assert_says(&version_1(&["cloth.0.inertia.angular=2"]).unwrap_err(), &["inertia", "angular"]);
}
