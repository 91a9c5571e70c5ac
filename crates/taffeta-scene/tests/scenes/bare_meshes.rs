//! A mesh without a scene is hung up.

use taffeta::Fabric;
use taffeta_scene::Scene;

use crate::{fabric_cloth, fixture, open};

fn pinned_of_panel(overrides: &[&str]) -> Vec<u32> {
    let scene = open(fixture("panel.obj"), overrides).unwrap();
    assert_eq!(Some(fabric_cloth(&scene, 0).fabric), Fabric::preset("cotton"));
    scene.cloths()[0].pinned.clone()
}

fn pinned(obj: &str) -> Vec<u32> {
    let scene = Scene::from_bytes("shape.obj", obj.as_bytes()).unwrap();
    scene.cloths()[0].pinned.clone()
}

#[test]
fn it_hangs_from_its_top_as_placed() {
    assert_eq!(pinned_of_panel(&[]), [2, 3]);
    assert_eq!(pinned_of_panel(&["cloth.0.rotate=[0,0,180]"]), [0, 1]);
}

#[test]
fn given_pins_replace_the_chosen_ones() {
    assert_eq!(pinned_of_panel(&["cloth.0.pin.0.vertices=[1]"]), [1]);
    assert_eq!(pinned_of_panel(&["cloth.0.pin=[]"]), [0; 0]);
}

#[test]
fn a_level_mesh_hangs_from_two_corners() {
    let level = "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 2 0.01 1\nv 0 0 1\nf 1 2 5\nf 2 3 4\nf 2 4 5";
    assert_eq!(pinned(level), [0, 2]);
}

#[test]
fn neither_a_peak_nor_a_stray_vertex_bears_the_mesh_alone() {
    let peaked = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0.5 1.01 0\nv 0 1 0\nv 0 9 0\nf 1 2 3 4 5";
    assert_eq!(pinned(peaked), [2, 3, 4]);
}
