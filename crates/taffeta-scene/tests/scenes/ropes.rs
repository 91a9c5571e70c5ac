//! `[[rope]]`, and the keys of mass and tearing.

use std::fs;

use taffeta::Rope;
use taffeta_scene::{ClothModel, Error, Scene};

use crate::{assert_near, assert_says, fabric_cloth};

const LINE: &str = "[[rope]]\npoints = [[0, 1, 0], [1, 1, 0]]\n";
const STRANDS: &str =
    "o left\nv 0 0 0\nv 0 50 0\nv 0 100 0\nl 1 2\nl 3 2\no right\nv 9 0 0\nv 9 90 0\nl -2/1 -1/2\n";

fn scene(keys: &str, obj: &str) -> Result<Scene, Error> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("hair.obj"), obj).unwrap();
    fs::write(folder.path().join("a.toml"), format!("version = 1\n{keys}")).unwrap();
    Scene::open(folder.path().join("a.toml"), &[])
}

fn rope_of(scene: &Scene) -> &Rope {
    let ClothModel::Rope(rope) = &scene.ropes()[0].model else { panic!("it is no rope") };
    rope
}

#[test]
fn points_are_cut_into_segments_which_pins_count() {
    let keys = "segments = 40\nradius = 0.01\ndensity = 0.2\nstretch = 900\nbend = 1e-3\ndamping = 2\ntranslate = [0, 0, 1]\n\
        pin = [{ vertices = [40] }, { roots = 2 }]";
    let scene = scene(&format!("{LINE}{keys}"), "").unwrap();
    let rope = rope_of(&scene);
    assert_near(rope.points[10], [0.25, 1.0, 1.0]);
    assert_eq!((rope.radius, rope.material(), rope.damping), (0.01, [0.2, 900.0, 1e-3], 2.0));
    assert_eq!(scene.ropes()[0].pinned, [0, 1, 40]);
}

#[test]
fn a_files_lines_are_joined_converted_and_chosen_by_name() {
    let open = |more: &str| {
        scene(&format!("[[rope]]\nmesh = 'hair.obj'\nunit = 'cm'\n{more}"), STRANDS).unwrap()
    };
    let all = open("pin = [{ group = 'right', roots = 1 }, { top = 0 }]");
    assert_eq!(rope_of(&all).lines, [vec![0, 1, 2], vec![3, 4]]);
    assert_near(rope_of(&all).points[4], [0.09, 0.9, 0.0]);
    assert_eq!(all.ropes()[0].pinned, [2, 3]);
    assert_eq!(rope_of(&open("parts = 'right'")).lines, [[3, 4]]);
    assert_eq!(rope_of(&open("without = 'right'")).lines, [[0, 1, 2]]);
}

#[test]
fn mass_and_tear_strain_reach_the_engine() {
    let keys = "[[cloth]]\ngrid.vertices = [3, 3]\ntear_strain = 0.3\nregion = [{ grid = 'first_row', tear_strain = 0.1 }]\n\
        [[collider]]\nsphere.radius = 1\nmass = 2\nvelocity = [1, 2, 3]\nangular_velocity = [4, 5, 6]";
    let scene = scene(keys, "").unwrap();
    let (cloth, ball) = (fabric_cloth(&scene, 0), &scene.colliders()[0]);
    assert_eq!((cloth.tear_strain, cloth.regions[0].tear_strain), (Some(0.3), Some(0.1)));
    assert_eq!(
        (ball.mass, ball.velocity, ball.angular_velocity),
        (Some(2.0), [1.0, 2.0, 3.0], [4.0, 5.0, 6.0])
    );
}

#[test]
fn a_radius_in_millimetres_gets_a_warning() {
    let warnings =
        |radius| scene(&format!("{LINE}radius = {radius}"), "").unwrap().warnings().concat();
    assert!(warnings(5.0).contains("rope.0: `radius` is 5 m") && warnings(0.005).is_empty());
}

#[test]
fn each_fault_is_named() {
    let line = |more: &str| format!("{LINE}{more}");
    let file = |more: &str| format!("[[rope]]\nmesh = 'hair.obj'\n{more}");
    let stitch = |more: &str| line(&format!("[[stitch]]\na = {{ rope = 0, roots = 1 }}\n{more}"));
    let cases: [(String, &str, &[&str]); 17] = [
        ("[[rope]]".into(), "", &["rope.0", "`points` or `mesh`"]),
        ("[[rope]]\npoints = [[0, 0, 0]]".into(), "", &["rope.0", "two points"]),
        (line("lines = [[0, 2]]"), "", &["rope.0", "line 0", "2"]),
        (line("segments = 0"), "", &["rope.0.segments"]),
        (line("segments = 5000000"), "", &["rope.0.segments", "too large"]),
        (line("bundle = { strands = 3000000, radius = 1 }"), "", &["rope.0.bundle", "too large"]),
        (line("radius = -1"), "", &["rope.0", "radius"]),
        (line("backstop = 0"), "", &["rope.0.backstop", "worn_by"]),
        (file(""), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", &["hair.obj", "no `l` lines"]),
        (file(""), "v 0 0 0\nv 1 0 0\nl 1 2 7", &["hair.obj", "3", "index 7"]),
        (file(""), "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3 1", &["rope.0", "ring"]),
        (
            file("segments = 3\npin = [{ group = 'left' }]"),
            STRANDS,
            &["rope.0.pin.0.group", "roots"],
        ),
        ("[[cloth]]\nmesh = 'hair.obj'".into(), STRANDS, &["no surface", "[[rope]]"]),
        ("[[cloth]]\ngrid = {}\npin = [{ roots = 1 }]".into(), "", &["roots", "for a rope"]),
        (stitch("b = { rope = 1, roots = 1 }"), "", &["stitch.0.b.rope", "no rope 1"]),
        (
            stitch("b = { rope = 0, vertices = [1] }\nbreak_force = 0"),
            "",
            &["stitch.0.break_force"],
        ),
        ("[[collider]]\nplane = {}\nmass = 1".into(), "", &["collider.0", "a sphere"]),
    ];
    for (keys, obj, words) in cases {
        assert_says(&scene(&keys, obj).unwrap_err(), words);
    }
}
