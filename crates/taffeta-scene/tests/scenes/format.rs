//! What each key means.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;
use taffeta::{
    Dimensions, Fabric, Inertia, ParticleStart, Pin, Region, RestShape, Settings, Shape, Stiffness,
    Sway,
};
use taffeta_render::Mode;
use taffeta_scene::Scene;

use crate::{assert_near, fabric_cloth, fixture, open, spring_cloth};

fn version_1() -> Scene {
    open(fixture("version-1.toml"), &[]).unwrap()
}

#[test]
fn version_1_settings_and_look() {
    let Scene { settings, look, .. } = version_1();
    assert_eq!(settings.gravity, [0.5, -9.0, 0.25]);
    assert_eq!(settings.wind.velocity, [1.0, 2.0, 3.0]);
    assert_eq!((settings.wind.gust, settings.wind.breeze), (0.5, 0.01));
    assert_eq!((settings.air_density, settings.tick_rate), (1.1, 90));

    assert_eq!(look.background, [1.0, 0.0, 0.2]);
    assert_eq!((look.mode, look.aspect), (Mode::Flat, Some(1.5)));
    let camera = look.camera.unwrap();
    assert_eq!((camera.target, camera.distance), ([1.0, 2.0, 3.0], 4.0));
    assert_eq!((camera.yaw, camera.pitch), (0.5, -0.25));
    assert_eq!(camera.field_of_view, 0.75);
    assert_eq!(look.cloth_colors[0], [0.1, 0.2, 0.3]);
    assert_eq!(look.cloth_colors[4], [0.0, 1.0, 0.0], "after three copies");
    assert_eq!(look.particle_colors[0], [1.0, 0.0, 0.0]);
}

#[test]
fn version_1_mesh_cloth() {
    let scene = version_1();
    let cloth = fabric_cloth(&scene, 0);
    let scaled_turned_about_x_then_y_and_moved =
        [[10.0, 20.0, 30.0], [10.0, 20.0, 28.0], [12.0, 20.0, 28.0], [12.0, 20.0, 30.0]];
    assert_eq!(cloth.mesh.positions, scaled_turned_about_x_then_y_and_moved);
    assert_eq!(Some(cloth.fabric), Fabric::preset("silk"));
    assert_eq!((cloth.quality, cloth.damping), (2.0, 0.5));
    assert_eq!(cloth.warp, [1.0, 0.0, 0.0]);
    assert_eq!(cloth.rest_shape, RestShape::Flat);
    let swaying = Pin::vertices([2]).with_sway(Sway::new([0.0, 0.0, 0.1], 2.0, 0.25));
    assert_eq!(cloth.pins, [Pin::vertices([0, 3]), swaying]);
}

#[test]
fn version_1_grid_cloth() {
    let scene = version_1();
    let (entry, cloth) = (&scene.cloths()[1], fabric_cloth(&scene, 1));
    assert_eq!((entry.grid, entry.copies), (Some([3, 4]), 3));
    assert_eq!(entry.pinned, [0, 1, 2, 11]);
    assert_near(entry.positions()[1], [0.0, 0.0, -1.5]);
    assert_near(entry.positions()[11], [1.0, 0.0, 1.5]);
    assert_eq!(cloth.rest_shape, RestShape::Mesh);
    let fabric = cloth.fabric;
    assert_eq!((fabric.density, fabric.stretch), (0.25, [1000.0, 2000.0]));
    assert_eq!((fabric.shear, fabric.bend), (300.0, 4e-6));
    assert_eq!(fabric.internal_damping, 0.001);
    assert_eq!((fabric.drag, fabric.lift), (0.75, 0.5));

    let mut cotton = Fabric::preset("cotton").unwrap();
    cotton.stretch = [500.0; 2];
    assert_eq!(fabric_cloth(&scene, 3).fabric, cotton);
}

#[test]
fn version_1_spring_cloth() {
    let scene = version_1();
    let cloth = spring_cloth(&scene, 2);
    assert_eq!((cloth.spacing, cloth.damping), ([0.5, 0.5], 0.25));
    assert_eq!(cloth.masses, [0.02, 0.02, 0.02, 0.04, 0.05, 0.06]);
    assert_near(cloth.positions[0], [-0.5, 0.0, -0.25]);
    assert_near(cloth.positions[1], [0.0, 0.0, 0.0]);
    let springs = &cloth.springs;
    let stiffness = [springs.structural, springs.shear, springs.bend];
    assert_eq!(stiffness, [100.0, 50.0, 25.0]);
    assert_eq!((springs.drag, springs.velocity_kept), (0.01, 0.99));
    assert_eq!((springs.strain_limit, springs.substeps), (1.1, 4));
    assert_eq!(springs.floor, Some(-2.0));
    assert_eq!(springs.floor_velocity_kept, 0.5);

    let plain = spring_cloth(&scene, 4);
    assert_eq!((&*plain.masses, plain.springs.floor), (&[0.5; 4][..], None));
}

#[test]
fn version_1_particles() {
    let scene = version_1();
    let [flat, given, solid] = scene.particles() else {
        panic!("expected three sets");
    };
    let scattered = |count, speed, seed| ParticleStart::Scattered { count, speed, seed };
    assert_eq!(flat.dimensions, Dimensions::Two);
    assert_eq!(flat.start, scattered(7, [0.25, 0.5], 11));
    assert_eq!(flat.walls, [[-2.0, -3.0, -4.0], [2.0, 3.0, 4.0]]);
    assert_eq!((flat.half_size, flat.restitution), ([0.1, 0.2, 0.0], 0.75));
    let listed = ParticleStart::Given {
        positions: vec![[0.0, 0.5, 0.0], [0.5, 0.0, 0.0]],
        velocities: vec![[1.0, 0.0, 0.0], [0.0, 0.0, -1.0]],
    };
    assert_eq!((&given.start, given.half_size), (&listed, [0.05; 3]));
    assert_eq!([given.dimensions, solid.dimensions], [Dimensions::Three; 2]);
    assert_eq!(solid.start, scattered(2, [3.0; 2], 0));
}

#[test]
fn a_shape_alone_is_free_undamped_cotton_in_still_air() {
    let scene = Scene::from_bytes("a.toml", b"version = 1\n[[cloth]]\ngrid = {}").unwrap();
    assert_eq!(scene.settings, Settings::default());
    assert_eq!(scene.settings.gravity, [0.0, -9.81, 0.0]);
    assert_eq!(scene.settings.air_density, 1.2);
    let cloth = fabric_cloth(&scene, 0);
    assert_eq!(Some(cloth.fabric), Fabric::preset("cotton"));
    assert_eq!((cloth.damping, cloth.pins.len()), (0.0, 0));
    assert_eq!(cloth.mesh.positions.len(), 64 * 64);
}

#[test]
fn grid_pins_name_edges_and_corners() {
    let parts: [(&str, &[u32]); 9] = [
        ("first_row", &[0, 1, 2]),
        ("last_row", &[9, 10, 11]),
        ("first_column", &[0, 3, 6, 9]),
        ("last_column", &[2, 5, 8, 11]),
        ("first_row_corners", &[0, 2]),
        ("last_row_corners", &[9, 11]),
        ("first_column_corners", &[0, 9]),
        ("last_column_corners", &[2, 11]),
        ("corners", &[0, 2, 9, 11]),
    ];
    for (part, vertices) in parts {
        let pin = format!("cloth.0.pin.0.grid={part}");
        let scene = open("sheet", &["cloth.0.grid.vertices=[3,4]", &pin]).unwrap();
        assert_eq!(scene.cloths()[0].pinned, vertices, "{part}");
    }
}

/// All of a scene but the paths that it came from.
fn meaning(scene: &Scene) -> String {
    let cloths: Vec<_> = scene.cloths().iter().map(|cloth| (&cloth.model, cloth.copies)).collect();
    format!("{:?}", (&scene.settings, &scene.look, cloths, scene.particles()))
}

#[test]
fn spelling_and_encoding_do_not_change_the_meaning() {
    let plain = fs::read_to_string(fixture("version-1.toml")).unwrap();
    let retyped = plain
        .replace('\n', "\r\n")
        .replace("panel.obj", "pièce de tissu/pan neau é.OBJ")
        .replace("silk", "Silk")
        .replace("\"flat\"", "\"FLAT\"")
        .replace("version = 1", "version = 1.0")
        .replace("scale = 2", "scale = 2.0")
        .replace("vertices = [3, 4]", "vertices = [3.0, 4.0]");
    let with_mark = format!("\u{feff}{retyped}");
    let utf16: Vec<u8> = with_mark.encode_utf16().flat_map(u16::to_le_bytes).collect();

    let folder = tempfile::tempdir().unwrap();
    let mesh_folder = folder.path().join("pièce de tissu");
    fs::create_dir(&mesh_folder).unwrap();
    fs::copy(fixture("panel.obj"), mesh_folder.join("pan neau é.OBJ")).unwrap();
    for bytes in [with_mark.into_bytes(), utf16] {
        let path = folder.path().join("version-1.toml");
        fs::write(&path, bytes).unwrap();
        let scene = open(&path, &[]).unwrap();
        assert_eq!(scene.cloths()[0].mesh_file, Some(mesh_folder.join("pan neau é.OBJ")));
        assert_eq!(meaning(&scene), meaning(&version_1()));
    }
}

#[test]
fn version_1_sewing_and_garments() {
    let scene = open(fixture("version-1-sewing.toml"), &[]).unwrap();
    let cloth = |index| fabric_cloth(&scene, index);
    assert!(scene.settings.measure_forces);
    assert_eq!(
        (cloth(0).weightless_until, scene.stitched(0) > 0, scene.stitched(5)),
        (0.25, true, 0)
    );
    assert_eq!((cloth(1).rest_uvs, cloth(1).rest_scale), (Some(0.5), 0.75));
    assert_eq!((cloth(1).stiffness, cloth(1).tear_strain), (Stiffness::Real, Some(0.25)));
    assert_eq!(cloth(1).pins, [Pin::vertices([0]).with_from(1.0).with_until(2.0)]);
    let mut region = Region::vertices([2, 3]);
    (region.rest_scale, region.pressure, region.tear_strain) = (Some(0.5), Some(3.0), Some(0.125));
    (region.density, region.bend) = (Some(0.5), Some(1e-4));
    assert_eq!(cloth(1).regions, [region]);
    assert_eq!((cloth(2).trapped_gas, cloth(2).pressure), (true, 20.0));
    assert_eq!(cloth(3).rest_mesh.as_ref().unwrap()[2], [1.5, 1.0, 0.0]);
    assert_eq!([3, 4].map(|index| scene.stitched(index)), [2, 2]);

    let wear = scene.cloths()[5].wear.as_ref().unwrap();
    let Inertia { linear, angular, local_space, max_speed, max_angular_speed, .. } = wear.inertia;
    assert_eq!((wear.layer, wear.blend, linear, angular, local_space), (1, 0.5, 0.5, 0.25, 0.75));
    assert_eq!((max_speed, max_angular_speed, wear.skin.is_some()), (Some(3.0), Some(4.0), true));
    assert!(scene.cloths()[6].positions().iter().all(|at| at[1] > 1.4), "it is on her head");
}

#[test]
fn version_1_ropes_solids_and_animations() {
    let scene = open(fixture("version-1-sewing.toml"), &[]).unwrap();
    let rope = &scene.ropes()[0];
    assert_eq!((rope.positions().len(), &rope.pinned[..4]), (2 * 3 * 5, &[0, 1, 5, 6][..]));
    let [ball, cached, dancer, _] = scene.colliders() else { panic!("expected four") };
    assert_eq!((ball.mass, ball.velocity), (Some(2.0), [1.0, 2.0, 3.0]));
    assert_eq!(ball.angular_velocity, [4.0, 5.0, 6.0]);
    let cache = cached.cache.as_ref().unwrap();
    assert_eq!((cache.fps, cache.positions.len(), cache.positions[4]), (12.0, 8, [0.5, 0.0, 0.0]));
    assert!(matches!(&dancer.shape, Shape::Character(it) if it.delay == 0.5));
    assert_eq!(dancer.max_pressure, Some(2000.0));
    assert_eq!(scene.characters()[1].animations[0].0, "twist.bvh");
}

#[test]
fn every_key_is_in_a_fixture_that_later_releases_must_open() {
    let stored = ["", "-characters", "-contact", "-sewing"]
        .map(|name| fs::read_to_string(fixture(&format!("version-1{name}.toml"))).unwrap())
        .concat();
    let code = stored.lines().filter(|line| !line.starts_with('#'));
    let words = code.flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && it != '_'));
    let words = BTreeSet::from_iter(words);
    let mut open = vec![serde_json::from_str::<Value>(&taffeta_scene::schema()).unwrap()];
    while let Some(schema) = open.pop() {
        for key in schema["properties"].as_object().into_iter().flat_map(|it| it.keys()) {
            assert!(words.contains(key.as_str()), "no fixture has `{key}`");
        }
        match schema {
            Value::Object(entries) => open.extend(entries.into_values()),
            Value::Array(items) => open.extend(items),
            _ => {}
        }
    }
}
