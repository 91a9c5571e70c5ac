//! The built-in scenes hold their published figures, at any resolution.

use std::f32::consts::PI;

use taffeta::{Dimensions, ParticleStart, Pin, Sway};
use taffeta_render::Mode;
use taffeta_scene::{Scene, builtins};

use crate::{assert_near, fabric_cloth, open, spring_cloth};

#[test]
fn each_is_the_scene_file_that_it_prints() {
    for builtin in builtins() {
        let by_name = open(builtin.name.to_uppercase(), &[]).unwrap();
        let from_text = Scene::from_bytes(builtin.name, builtin.text.as_bytes()).unwrap();
        // They differ only in where they say that they came from.
        let from_text = format!("{from_text:?}").replace("kind: File", "kind: Builtin");
        assert_eq!(format!("{by_name:?}"), from_text);
    }
}

#[test]
fn the_curtain_starts_hanging_from_its_arc() {
    let scene = open("curtain", &[]).unwrap();
    let cloth = spring_cloth(&scene, 0);
    assert_eq!(cloth.grid, [64, 96]);
    assert_near(cloth.spacing, [0.055; 2]);
    for (vertex, &position) in cloth.positions.iter().enumerate() {
        let (column, row) = ((vertex % 64) as f32, (vertex / 64) as f32);
        let y = 2.62 - 0.18 * (PI * column / 63.0).sin() - 0.055 * row;
        assert_near(position, [0.055 * (column - 31.5), y, 0.0]);
    }
    let sway = Sway::new([0.0, 0.0, 0.025], 1.7, 0.13);
    assert_eq!(cloth.pins, [Pin::vertices(0..64).with_sway(sway)]);
    assert_eq!(cloth.springs.floor, Some(-3.42));
    assert_eq!(scene.settings.gravity, [0.0, -0.54, 0.0]);
    assert_eq!(scene.look.mode, Mode::Wire);
}

#[test]
fn bounce_is_fifty_squares_at_120_hz() {
    let scene = open("bounce", &[]).unwrap();
    assert_eq!(scene.settings.gravity, [0.0; 3]);
    assert_eq!(scene.settings.tick_rate, 120);
    assert_eq!(scene.look.aspect, Some(4.0 / 3.0));
    let set = &scene.particles()[0];
    assert_eq!(set.dimensions, Dimensions::Two);
    assert!(matches!(set.start, ParticleStart::Scattered { count: 50, speed: [0.3, 0.8], .. }));
    assert_eq!(set.half_size[..2], [0.0225, 0.03]);
}

#[test]
fn the_sheet_is_the_benchmarks_at_any_side() {
    for side in [2, 64, 256] {
        let vertices = format!("cloth.0.grid.vertices=[{side},{side}]");
        let scene = open("sheet", &[&vertices]).unwrap();
        assert_eq!(scene.cloths()[0].pinned, [0, side - 1]);
        assert_eq!(scene.settings.air_density, 0.0);
        let cloth = fabric_cloth(&scene, 0);
        assert_eq!(cloth.mesh.positions[0], [-0.5, 0.0, -0.5]);
        let fabric = cloth.fabric;
        assert_eq!((fabric.density, fabric.bend), (0.2, 1e-6));
        assert_eq!((fabric.stretch, fabric.shear), ([1e4; 2], 1e4));
        assert_eq!(cloth.damping, 0.0);
    }
}

#[test]
fn the_flag_and_the_curtain_keep_their_edge_at_any_resolution() {
    let pinned = |name| {
        let scene = open(name, &["cloth.0.grid.vertices=[1000,3]"]).unwrap();
        scene.cloths()[0].pinned.clone()
    };
    assert_eq!(pinned("flag"), [0, 1000, 2000]);
    assert_eq!(pinned("curtain"), Vec::from_iter(0..1000));
}
