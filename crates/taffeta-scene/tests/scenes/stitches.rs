//! What is refused of stitches, pins that let go, and pressure. The command's tests run them.

use std::fs;

use taffeta_scene::{Error, Scene};

use crate::{assert_says, open};

/// Two triangles, with a loose edge between them and a line along one.
const PAIR: &str =
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 2 0 0\nv 3 0 0\nv 2 1 0\nf 1 2 3\nf 4 5 6\nl 1 2 4";

fn scene(keys: &str) -> Result<Scene, Error> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("pair.obj"), PAIR).unwrap();
    fs::write(folder.path().join("whole.obj"), PAIR.replace("l 1 2 4", "")).unwrap();
    fs::write(folder.path().join("stray.obj"), format!("{PAIR}\nv 9 9 9\nv 0 0 0")).unwrap();
    fs::write(folder.path().join("scene.toml"), format!("version = 1\n[[cloth]]\n{keys}")).unwrap();
    open(folder.path().join("scene.toml"), &[])
}

#[test]
fn loose_edges_get_a_hint_until_the_file_says_what_they_are() {
    let hints = |keys: &str| {
        let scene = scene(keys).unwrap();
        scene.warnings().iter().filter(|it| it.contains("has 1 loose edge")).count()
    };
    assert_eq!(hints("mesh = 'pair.obj'"), 1);
    for answer in [true, false] {
        assert_eq!(hints(&format!("mesh = 'pair.obj'\nstitch_loose_edges = {answer}")), 0);
    }
    assert_eq!(hints("mesh = 'whole.obj'"), 0);
}

#[test]
fn a_stitch_on_a_vertex_that_nothing_uses_is_refused_as_the_file_opens() {
    let sewn =
        |a: &str| scene(&format!("mesh = 'stray.obj'\n[[stitch]]\na = {a}\nb.vertices = [3]"));
    for a in ["{ vertices = [1, 6] }", "{ vertices = [6], ordered = false }"] {
        assert_says(&sewn(a).unwrap_err(), &["scene.toml:5", "stitch.0.a", "is 6", "a triangle"]);
    }
    sewn("{ vertices = [1, 6], ordered = false }").unwrap();
    // It is welded to the first.
    sewn("{ vertices = [7] }").unwrap();
}

#[test]
fn keys_that_do_not_fit_are_refused_by_name() {
    let sewn = |sides: &str| format!("grid = {{}}\n[[stitch]]\nb.vertices = [0]\n{sides}");
    let pinned = |keys: &str| {
        format!(
            "grid = {{}}\npin = [{{ top = 0, {keys} }}]\n[[collider]]\nname = 'floor'\nplane = {{}}"
        )
    };
    let cases: [(String, &[&str]); 14] = [
        (sewn("a = { cloth = 1, top = 0 }"), &["stitch.0.a.cloth", "no cloth 1"]),
        (sewn("a.vertices = [99999]"), &["stitch.0.a", "99999"]),
        (sewn("a = {}"), &["stitch.0.a", "needs one of"]),
        (sewn("a = { top = 0, ordered = true }"), &["stitch.0.a.ordered", "`vertices`"]),
        (sewn("a.top = 0\nlength = -1"), &["stitch.0.length", "-1"]),
        (
            sewn(
                "a = { cloth = 1, top = 0 }\n[[cloth]]\ngrid = {}\ncopies = { count = 2, spacing = [2, 2] }",
            ),
            &["stitch.0", "2 and 1 `copies`"],
        ),
        (pinned("from = 2, until = 1"), &["pin.0.until", "after 2 s"]),
        (pinned("collider = 'flor'"), &["pin.0.collider", "floor"]),
        (pinned("collider = 'floor', joint = 'hand'"), &["pin.0.joint", "no character"]),
        ("mesh = 'whole.obj'\nstitch_loose_edges = true".into(), &["no loose edges"]),
        ("grid = {}\nstitch_loose_edges = true".into(), &["stitch_loose_edges", "`mesh`"]),
        ("grid = {}\nsewn = false".into(), &["cloth.0.sewn", "`pattern`"]),
        ("mesh = 'whole.obj'\ntrapped_gas = true".into(), &["cloth.0", "is 6", "open"]),
        ("grid = {}\nsprings = {}\npressure = 9".into(), &["cloth.0.pressure", "springs"]),
    ];
    for (keys, phrases) in cases {
        assert_says(&scene(&keys).unwrap_err(), phrases);
    }
}
