//! Bad scene files get an error that names the file, the place and the cause.

use std::fs;

use taffeta_scene::{Error, ErrorKind, Scene};

use crate::{assert_says, open};

fn refusal(text: &str) -> Error {
    let error = Scene::from_bytes("bad.toml", text.as_bytes()).unwrap_err();
    assert_eq!(error.file(), "bad.toml");
    error
}

/// The error for a small grid with these further lines, the first of which is line 4.
fn cloth_refusal(lines: &str) -> Error {
    refusal(&format!("version = 1\n[[cloth]]\ngrid.vertices = [4, 4]\n{lines}"))
}

#[test]
fn an_unknown_key_gets_its_place_and_the_nearest_known_one() {
    let error = cloth_refusal("damping = 1\nfabric = { densty = 1 }");
    assert!(matches!(error.kind(), ErrorKind::UnknownKey { nearest: "density", .. }));
    assert_eq!(error.key(), Some("cloth.0.fabric.densty"));
    assert_says(&error, &["bad.toml:5: cloth.0.fabric.densty", "`density`"]);

    for (typed, known) in [("pins", "pin"), ("colour", "color"), ("Rotation", "rotate")] {
        let error = cloth_refusal(&format!("{typed} = 1"));
        assert_says(&error, &[typed, &format!("`{known}`")]);
    }
    assert_says(&refusal("version = 1\ngravty = 1"), &[":2:", "`gravity`"]);
}

#[test]
fn the_version_is_checked_before_any_other_key() {
    for (text, phrase) in [
        ("", "version = 1"),
        ("version = 2\nfrom_the_future = 1", "newer Taffeta"),
        ("version = 'one'", "must be the number 1"),
    ] {
        let error = refusal(text);
        assert!(matches!(error.kind(), ErrorKind::Version(_)), "{error}");
        assert_says(&error, &[phrase]);
    }
}

#[test]
fn bad_contact_values_name_their_cause() {
    let moving = |keys| format!("[[collider]]\nplane = {{}}\nmotion = {{ {keys} }}");
    let cases: &[(&str, &[&str])] = &[
        ("thickness = 0", &[":4:", "thickness", "(m)"]),
        ("friction = -1", &[":4:", "friction", "-1"]),
        ("[[collider]]", &["collider.0", "one shape"]),
        ("[[collider]]\nplane = {}\nsphere.radius = 1", &["collider.0", "one shape"]),
        ("[[collider]]\nsphere.radius = -1", &[":5:", "radius", "-1"]),
        ("[[collider]]\nsphere = { centre = [0, 0, 0], radius = 1 }", &["`center`"]),
        ("[[collider]]\nplane.normal = [0, 0, 0]", &[":5:", "normal"]),
        ("[[collider]]\nbox = { min = [1, 1, 1], max = [0, 2, 2] }", &[":5:", "box"]),
        ("[[collider]]\nmesh = 'absent.obj'", &["collider.0.mesh", "absent.obj"]),
        (&moving("keyframes = []"), &[":6:", "keyframes"]),
        (&moving("keyframes = [{ time = 2 }, { time = 1 }]"), &[":6:", "later"]),
        (
            &moving("keyframes = [{ time = 1, translate = [1, 0, 0] }], ending = 'repeat'"),
            &["same place"],
        ),
        ("[[particles]]\ncount = 100000\nradius = 0.1", &["count", "fit"]),
        ("[[particles]]\ncount = 1\nmass = 0", &[":6:", "mass", "kg"]),
    ];
    for (lines, phrases) in cases {
        assert_says(&cloth_refusal(lines), phrases);
    }
}

#[test]
fn bad_cloth_values_name_their_cause() {
    let cases: &[(&str, &[&str])] = &[
        ("translate = [0, nan, 0]", &["translate.1", "NaN"]),
        ("damping = 1e300", &["damping", "finite"]),
        ("damping = -1", &["damping", "-1"]),
        ("damping = '2'", &["damping", "expected a number"]),
        ("rotate = [0, 90]", &["rotate", "3 numbers"]),
        ("scale = 0", &["scale", "more than 0"]),
        ("fabric = { density = 0 }", &["density", "kg/m²"]),
        ("fabric = { shear = -1 }", &["shear", "N/m"]),
        ("fabric.stretch = '3 kN/m'", &["fabric.stretch", "in N/m"]),
        ("fabric.stretch = [1, -1]", &["stretch", "N/m"]),
        ("fabric.bend = 'stiff'", &["fabric.bend", "in N·m"]),
        ("fabric.bend = -1", &["bend", "N·m"]),
        ("springs.bend = nan", &["springs.bend", "in N/m"]),
        ("fabric = 'cottn'", &["fabric", "cottn", "cotton"]),
        ("rest_shape = 'round'", &["rest_shape", "mesh, flat"]),
        ("color = [255, 0, 0]", &["color", "from 0 to 1"]),
        ("mesh = 'a.obj'", &["either `mesh`, `grid` or `pattern`"]),
        ("copies.count = 0", &["copies.count", "at least 1"]),
        ("pin = [{}]", &["pin.0", "needs one of"]),
        ("pin = [0]", &["pin.0", "a table with keys from sway", "group", "near_body"]),
        ("pin = { vertices = [0] }", &["pin", "expected a list"]),
        ("pin = [{ vertices = [-1] }]", &["whole number", "-1"]),
        ("springs = {}\nfabric = 'silk'", &[":5:", "`springs`"]),
        ("springs.mass = [1, 2]", &["springs.mass", "16"]),
        ("scale = = 2", &[":4:", "not valid TOML"]),
    ];
    for (lines, phrases) in cases {
        assert_says(&cloth_refusal(lines), phrases);
    }
}

#[test]
fn bad_values_elsewhere_name_their_cause() {
    let cases: &[(&str, &[&str])] = &[
        ("air_density = -1", &["air_density", "kg/m³"]),
        ("tick_rate = 0", &["tick_rate"]),
        ("[cloth]", &["cloth", "double brackets"]),
        ("look.camera.field_of_view = 45", &["radians"]),
        ("[[particles]]", &["particles.0", "`count` or `positions`"]),
        ("[[particles]]\ncount = 1\ndimensions = 4", &["2 or 3"]),
        ("[[particles]]\ncount = 1\nhalf_size = 5", &["walls"]),
        ("[[particles]]\ncount = 1\npositions = []", &["count"]),
    ];
    for (lines, phrases) in cases {
        assert_says(&refusal(&format!("version = 1\n{lines}")), phrases);
    }
}

#[test]
fn bad_pins_are_the_engines_typed_errors() {
    let far_box = "{ box = { min = [5, 5, 5], max = [6, 6, 6] } }";
    let error = cloth_refusal(&format!("pin = [\n{{ vertices = [0] }},\n{far_box}]"));
    assert!(matches!(error.kind(), ErrorKind::Engine(taffeta::Error::EmptyPin { pin: 1, .. })));
    assert_says(&error, &[":6: cloth.0.pin.1", "selects nothing"]);

    let error = cloth_refusal("pin = [{ vertices = [16] }]");
    assert!(matches!(
        error.kind(),
        ErrorKind::Engine(taffeta::Error::IndexOutOfRange { index: 16, count: 16, .. })
    ));
}

#[test]
fn huge_scenes_are_refused_before_they_take_memory() {
    for overrides in [
        &["cloth.0.grid.vertices=[4000000000,4000000000]"][..],
        &["cloth.0.grid.vertices=[5000,5000]"],
        &["cloth.0.copies.count=5000"],
        &["cloth.0.grid.vertices=[2,2]", "cloth.0.copies.count=70000"],
        &["particles.0.count=2e8", "particles.1.count=2e8"],
    ] {
        let error = open("sheet", overrides).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::TooLarge { .. }), "{error}");
    }
    let file = tempfile::NamedTempFile::with_suffix(".toml").unwrap();
    file.as_file().set_len(17 << 20).unwrap();
    assert_says(&open(file.path(), &[]).unwrap_err(), &["too large"]);
}

#[test]
fn missing_and_foreign_files_are_named() {
    assert_says(&open("curtian", &[]).unwrap_err(), &["curtian", "`curtain`"]);
    let error = open("absent.toml", &[]).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Read(_)));
    assert_says(&error, &["absent.toml"]);
    let error = Scene::from_bytes("cape.dae", b"Kaydara").unwrap_err();
    assert_says(&error, &["cape.dae", "OBJ", "not supported yet"]);
}

#[test]
fn a_broken_mesh_names_both_files() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("scene.toml");
    fs::write(&scene, "version = 1\n[[cloth]]\nmesh = 'torn.obj'").unwrap();
    fs::write(folder.path().join("torn.obj"), "v 0 0 0\nf 1 2 3").unwrap();
    let error = open(&scene, &[]).unwrap_err();
    assert_says(&error, &["scene.toml:3: cloth.0.mesh", "torn.obj:2"]);
}

#[test]
fn a_value_out_of_range_gets_its_own_line() {
    for line in ["quality = 20", "damping = -1", "warp = [0, 0, 0]", "fabric = { density = 0 }"] {
        assert_eq!(cloth_refusal(&format!("scale = 2\n{line}")).line(), Some(5), "{line}");
    }
    assert_eq!(refusal("version = 1\n\ngust = 3").line(), Some(3));
}

#[test]
fn a_key_in_the_wrong_table_is_told_where_it_belongs() {
    for (lines, place) in [
        ("[[cloth]]\nsettle = 1", "at the top of the file, before any table"),
        ("[[cloth]]\nwind = [1, 0, 0]", "at the top of the file, before any table"),
        ("\nfabric = 'silk'", "under [[cloth]]"),
        ("\nquality = 2", "under [[cloth]], or under [[rope]]"),
        ("\nground = 0", "under [look]"),
        (
            "\nunit = 'cm'",
            "under [[character]], or under [[cloth]], or under [[collider]], or under [[rope]]",
        ),
        ("[[cloth]]\ndensity = 1", "inside `fabric`, under [[cloth]]"),
        ("[[cloth]]\nstretch = 1", "inside `fabric`, under [[cloth]]"),
        ("[[cloth]]\njoint = 'hips'", "inside `pin`, under [[cloth]]"),
        ("[[cloth]]\nfabric.friction = 1", "under [[cloth]]"),
        (
            "[[collider]]\nradius = 1",
            "inside `capsule` or `cylinder` or `sphere`, under [[collider]]",
        ),
    ] {
        let error = refusal(&format!("version = 1\n{lines}"));
        assert!(matches!(error.kind(), ErrorKind::UnknownKey { .. }), "{error}");
        assert!(error.to_string().ends_with(&format!("this key belongs {place}")), "{error}");
        assert_eq!(error.line(), Some(3), "{error}");
    }
}

#[test]
fn a_key_that_another_kind_of_table_happens_to_have_is_not_sent_there() {
    for lines in [
        "[[collider]]\nrestitution = 1",
        "[[collider]]\nclip = 'run'",
        "[[character]]\nfabric = 'silk'",
    ] {
        assert_says(
            &refusal(&format!("version = 1\n{lines}")),
            &["unknown key; choose from", "friction"],
        );
    }
}

#[test]
fn a_windows_path_in_double_quotes_is_told_why_it_fails() {
    for path in [r"C:\Users\me\a.obj", r"models\a.obj", r"new\table.obj", r"é\é.obj"] {
        let error = refusal(&format!("version = 1\n[[cloth]]\nmesh = \"{path}\""));
        assert_says(&error, &[":3:", "backslash", "'single quotes'"]);
    }
    let error = refusal("version = 1\n[[cloth]]\nmesh = 'a\\b.obj' x");
    assert!(!error.to_string().contains("backslash"), "{error}");
}

#[test]
fn a_fan_that_no_adapter_can_simulate_is_refused_without_one() {
    let fan = |spokes: u16| {
        let angle = |spoke: u16| f32::from(spoke) / f32::from(spokes) * std::f32::consts::TAU;
        let rim = (0..spokes).map(|it| format!("v {} {} 0\n", angle(it).cos(), angle(it).sin()));
        let faces = (0..spokes).map(|it| format!("f 1 {} {}\n", it + 2, (it + 1) % spokes + 2));
        let text = String::from_iter(["v 0 0 0\n".into()].into_iter().chain(rim).chain(faces));
        Scene::from_bytes("fan.obj", text.as_bytes())
    };
    assert_says(&fan(1030).unwrap_err(), &["within three edges of vertex 0", "1024"]);
    fan(500).unwrap();
}

#[test]
fn a_key_that_is_like_no_other_gets_the_keys_of_its_table() {
    assert_says(&cloth_refusal("grid.xyz = 1"), &["unknown key; choose from size, vertices"]);
}

#[test]
fn a_tiny_edge_length_is_not_called_too_large() {
    let error = cloth_refusal("edge_length = 0.0001");
    assert_says(&error, &["too many triangles", "longer edge length"]);
    let error = open("dancer", &["cloth.0.edge_length=0.0001"]).unwrap_err();
    assert_says(&error, &["cloth.0.edge_length: too many triangles"]);
}

#[test]
fn what_a_world_would_refuse_is_refused_without_one() {
    let ball = "[[collider]]\nname = 'ball'\nsphere.radius = 1\nmass = 1";
    let swaying = "sway = { amplitude = [0, 1, 0], angular_frequency = 1, phase_step = 0 }";
    let dancer = "[[character]]\nfigure = 'dancer'";
    for (lines, phrases) in [
        (format!("pin = [{{ top = 1, collider = 'ball', {swaying} }}]\n{ball}"), [":4:", "`mass`"]),
        (
            format!("worn_by = 0\nblend = 0.5\ntear_strain = 1\n{dancer}"),
            ["cloth.0", "tear_strain"],
        ),
        ("[[stitch]]\na.vertices = [1, 2]\nb.vertices = [1, 2]".into(), ["stitch.0.b", "`a`"]),
    ] {
        assert_says(&cloth_refusal(&lines), &phrases);
    }
}
