//! `inspect` and `scenes`.

use serde_json::json;

use crate::{Folder, PANEL, PUPPET};

#[test]
fn a_mesh_is_measured_and_its_defects_are_named() {
    let folder = Folder::new().with("panel.obj", PANEL);
    let mesh = folder.json("inspect panel.obj");
    assert_eq!(mesh["vertices"], 5);
    assert_eq!(mesh["triangles"], 2);
    assert_eq!(mesh["area"], 1.0);
    assert_eq!(mesh["unused_vertices"], 1);
    let text = folder.run("inspect panel.obj");
    assert!(text.contains(mesh["defects"].as_str().unwrap()), "{text}");
}

#[test]
fn a_scene_is_totalled_over_its_copies() {
    let sets = "--set cloth.0.copies.count=3 --set particles.0.count=9";
    let scene = Folder::new().json(&format!("inspect curtain {sets}"));
    assert_eq!(scene["vertices"], 3 * 64 * 96);
    assert_eq!(scene["particles"], 9);
    assert_eq!(scene["cloths"][0]["model"], "springs");
    assert_eq!(scene["cloths"][0]["pinned"], 64);
}

#[test]
fn every_listed_scene_prints_as_a_file_that_means_the_same() {
    let list = Folder::new().run("scenes");
    let names = list.lines().filter_map(|line| line.split(' ').next());
    let names: Vec<_> = names.collect();
    assert_eq!(
        names,
        [
            "curtain",
            "flag",
            "drape",
            "tablecloth",
            "pile",
            "twist",
            "trampoline",
            "dancer",
            "shirt",
            "pillow",
            "washing",
            "parachute",
            "banner",
            "ponytail",
            "sheet",
            "bounce"
        ]
    );
    for name in names {
        let folder = Folder::new();
        let text = folder.run(&format!("scenes {name}"));
        let folder = folder.with("mine.toml", &text);
        let builtin = folder.json(&format!("inspect {name}"));
        assert_eq!(folder.json("inspect mine.toml"), builtin);
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::new();
    let output = folder.command("scenes").stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_model_lists_its_parts_materials_joints_and_clips() {
    let folder = Folder::new();
    let sleeve = include_bytes!("../../../taffeta-scene/tests/fixtures/models/sleeve-draco.glb");
    std::fs::write(folder.path("sleeve.glb"), sleeve).unwrap();
    let model = folder.json("inspect sleeve.glb");
    assert_eq!(model["named_parts"], json!([{"name": "sleeve", "vertices": 45, "triangles": 64}]));
    assert_eq!(
        model["materials"],
        json!([{"name": "knit", "triangles": 64, "color": null, "texture": [2, 1]}])
    );
    assert_eq!(model["joints"], json!(["elbow", "shoulder"]));
    assert_eq!(model["clips"], json!([{"name": "raise", "seconds": 1.0}]));
    assert_eq!((&model["parts"], &model["hints"]), (&json!(1), &json!([])));
    let text = folder.run("inspect sleeve.glb");
    for phrase in
        ["sleeve  45 vertices", "knit", "elbow     [ 0.000,  0.500,  0.000] m", "raise  1.00 s"]
    {
        assert!(text.contains(phrase), "{text}");
    }
}

#[test]
fn a_wrong_unit_or_up_axis_is_hinted_at() {
    let cases: [([f32; 6], &[&str]); 8] = [
        ([-0.5, 0.0, -0.2, 0.5, 1.7, 0.2], &[]),
        ([-0.5, -0.1, -0.5, 0.5, 0.1, 0.5], &[]),
        ([-0.5, 0.0, 0.0, 0.5, 0.0, 2.0], &[]),
        ([-4.9, -8.2, -0.9, 4.9, 7.9, 3.0], &[r#"unit = "dm" makes it 1.61 m"#]),
        ([-0.005, 0.0, -0.002, 0.005, 0.017, 0.002], &["scale = 100 makes it 1.70 m"]),
        ([-0.49, -0.3, -0.82, 0.49, 0.09, 0.79], &[r#"up = "z""#]),
        ([-30.0, -30.0, 60.0, 30.0, 30.0, 110.0], &[r#"unit = "cm""#, r#"up = "z""#]),
        ([0.0, 0.0, 0.0, 500.0, 1700.0, 0.0], &[r#"unit = "mm""#]),
    ];
    for ([x, y, z, right, top, front], phrases) in cases {
        let obj = format!("v {x} {y} {z}\nv {right} {y} {z}\nv {right} {top} {front}\nf 1 2 3");
        let hints = Folder::new().with("a.obj", &obj).json("inspect a.obj")["hints"].take();
        let hints: Vec<String> = serde_json::from_value(hints).unwrap();
        assert_eq!(hints.len(), phrases.len(), "{obj}: {hints:?}");
        assert!(hints.iter().zip(phrases).all(|(hint, phrase)| hint.contains(phrase)), "{hints:?}");
    }
}

#[test]
fn a_missing_library_is_reported_and_a_name_cannot_steer_the_terminal() {
    let folder = Folder::new().with("a.obj", &format!("mtllib gone.mtl\no \u{1b}[2Jcape\n{PANEL}"));
    let text = folder.run("inspect a.obj");
    assert!(text.contains("gone.mtl") && text.contains("?[2Jcape"), "{text}");
}

fn puppet_and_panel() -> Folder {
    let scene = "version = 1\n[[collider]]\nmesh = 'panel.obj'\n\
        [[character]]\nmesh = 'puppet.gltf'\nparts = 'Body'";
    let panel = PANEL.replace("v 5 5 5", "v 0 0 0");
    Folder::new().with("puppet.gltf", PUPPET).with("panel.obj", &panel).with("a.toml", scene)
}

#[test]
fn colliders_and_characters_are_measured_where_the_scene_puts_them() {
    let folder = puppet_and_panel();
    // The body is 0.5 by 1 by 0.25, and starts 1 above the origin.
    for (place, keys, expected) in [
        (
            0,
            "collider.0.rotate=[0,0,90] collider.0.translate=[5,0,1]",
            [4., 0., 1., 5., 1., 1., 1.],
        ),
        (
            1,
            "character.0.unit=dm character.0.up=z character.0.scale=20",
            [-0.5, -0.25, -4., 0.5, 0.25, -2., 7.],
        ),
        (
            1,
            "character.0.rotate=[0,0,90] character.0.translate=[0,3,0]",
            [-2., 2.75, -0.125, -1., 3.25, 0.125, 1.75],
        ),
    ] {
        let scene = folder.json(&format!("inspect a.toml --set {}", keys.replace(' ', " --set ")));
        let mesh = &scene["colliders"][place]["mesh"];
        let corners = ["min", "max"].into_iter().flat_map(|key| mesh[key].as_array().unwrap());
        for (found, expected) in corners.chain([&mesh["area"]]).zip(expected) {
            assert!((found.as_f64().unwrap() - expected).abs() < 1e-4, "{keys}: {mesh}");
        }
    }
}

#[test]
fn a_character_that_plays_a_clip_moves() {
    let folder = puppet_and_panel();
    for (key, moves) in [("clip=Land", true), ("clip=false", false), ("speed=0", false)] {
        let scene = folder.json(&format!("inspect a.toml --set character.0.{key}"));
        assert_eq!(scene["colliders"][1]["moves"], moves, "{key}");
    }
}

#[test]
fn a_wrong_unit_in_a_scene_gets_a_warning() {
    let folder = puppet_and_panel();
    let warnings = |key: &str| {
        let output = folder.command(&format!("inspect a.toml --set {key}")).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert_eq!(warnings("character.0.scale=2"), "");
    for (key, phrase) in [
        ("character.0.scale=100", "character.0: it is 100.0 m across"),
        ("character.0.unit=cm", "character.0: it is 0.0100 m across"),
        ("cloth.0={mesh='panel.obj',scale=100}", "cloth.0: it is 100.0 m across"),
        ("cloth.0={mesh='panel.obj',thickness=2}", "`thickness` is 2 m"),
        ("cloth.0={mesh='panel.obj',edge_length=3}", "`edge_length` is 3 m"),
        ("cloth.0={mesh='panel.obj',fabric.density=150}", "`fabric.density` is 150 kg/m²"),
    ] {
        let warnings = warnings(key);
        assert!(warnings.contains(phrase) && warnings.contains("wrong unit"), "{warnings}");
    }
}

#[test]
fn joints_have_places_an_animation_is_listed_and_a_scene_shows_their_match() {
    let bvh = "HIERARCHY\nROOT chest\n{\nOFFSET 0 3 0\nCHANNELS 1 Yrotation\n}\nMOTION\n\
        Frames: 2\nFrame Time: 0.5\n0\n10\n";
    let folder = Folder::new().with("puppet.gltf", crate::PUPPET).with("twist.bvh", bvh);
    let model = folder.json("inspect puppet.gltf");
    let chest = model["joint_places"].as_array().unwrap().iter().find(|it| it["name"] == "Chest");
    assert_eq!(chest.unwrap()["position"], serde_json::json!([0.0, 1.5, 0.0]));
    assert!(folder.run("inspect puppet.gltf").contains("[ 0.000,  1.500,  0.000] m"));
    let animation = folder.json("inspect twist.bvh");
    assert_eq!(animation["clips"], serde_json::json!([{"name": "twist", "seconds": 0.5}]));

    let matched = "inspect puppet.gltf --set character.0.animation=twist.bvh";
    let pairs = &folder.json(matched)["colliders"][0]["animations"][0]["joints"];
    let expected = serde_json::json!({"joint": "Chest", "source": "chest", "by": "name"});
    assert!(pairs.as_array().unwrap().contains(&expected), "{pairs}");
    assert!(folder.run(matched).contains("follows chest (name)"));
}
