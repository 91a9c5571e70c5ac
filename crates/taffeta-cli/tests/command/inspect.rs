//! `inspect` and `scenes`.

use crate::{Folder, PANEL};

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
