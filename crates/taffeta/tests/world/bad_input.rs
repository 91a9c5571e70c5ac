//! Each kind of bad input gets its own error, and leaves the world as it was.

use std::fmt::Debug;

use taffeta::{
    Cloth, Dimensions, Error, Fabric, Mesh, ParticleStart, Particles, Pin, Result, Settings,
    SpringCloth, Sway, Wind, World,
};

use crate::support::*;

const NAN: f32 = f32::NAN;

/// A change that makes something invalid, and words that the message must hold.
type Damage<T> = (fn(&mut T), &'static str);

/// Makes some calls in the middle of a run, which must not be any different for them.
fn harmless(calls: impl FnOnce(&mut World, &Trio)) {
    let mut world = gusty();
    let trio = Trio::add_to(&mut world);
    world.step(2).unwrap();
    let before = (world.stats().vertices, world.stats().particles, world.settings().clone());
    calls(&mut world, &trio);
    world.step(2).unwrap();
    assert_eq!((world.stats().vertices, world.stats().particles, world.settings().clone()), before);
    assert_same_bits(&trio.shown(&mut world), &Trio::undisturbed(4), "after the refusals");
    assert_eq!(troubles(&mut world), []);
}

fn damaged<T>(mut thing: T, damage: impl FnOnce(&mut T)) -> T {
    damage(&mut thing);
    thing
}

#[track_caller]
fn assert_invalid(result: Result<impl Debug>, words: &str) {
    let named = |error: &Error| error.to_string().contains(words);
    let refused = matches!(&result, Err(error @ Error::InvalidValue { .. }) if named(error));
    assert!(refused, "not an invalid value with {words:?}: {result:?}");
}

#[test]
fn a_bad_value_in_a_cloth_is_named() {
    let cases: [Damage<Cloth>; 11] = [
        (|cloth| cloth.mesh.positions[4][1] = NAN, "vertex 4"),
        (|cloth| cloth.mesh.positions[2][0] = 1e30, "vertex 2"),
        (|cloth| cloth.mesh.uvs = Some(Vec::new()), "uvs"),
        (|cloth| cloth.mesh.uvs.as_mut().unwrap()[1][0][0] = NAN, "uv of triangle 1"),
        (|cloth| cloth.fabric.density = 0.0, "density"),
        (|cloth| cloth.damping = -1.0, "damping"),
        (|cloth| cloth.quality = NAN, "quality"),
        (|cloth| cloth.warp = [0.0; 3], "warp"),
        (|cloth| cloth.pins.push(Pin::in_box([NAN; 3], [1.0; 3])), "pin 1"),
        (
            |cloth| cloth.pins.push(Pin::vertices([8]).with_sway(Sway::new([0.1; 3], NAN, 0.0))),
            "sway",
        ),
        (
            |cloth| cloth.pins.push(Pin::vertices([8]).with_sway(Sway::new([1e3; 3], 0.0, 1.0))),
            "sway amplitude of pin",
        ),
    ];
    harmless(|world, _| {
        for (damage, words) in cases {
            let cloth = damaged(banner(3), damage);
            assert_invalid(cloth.validate(), words);
            assert_invalid(world.add_cloth(&cloth), words);
        }
    });
}

#[test]
fn a_bad_stiffness_is_named_with_its_unit() {
    let cases: [Damage<Fabric>; 6] = [
        (|fabric| fabric.density = -1.0, "density is -1.0, but must be a positive number (kg/m²)"),
        (|fabric| fabric.stretch[1] = 0.0, "stretch is 0.0, but must be a positive number (N/m)"),
        (|fabric| fabric.shear = f32::INFINITY, "shear is inf, but must be zero or more (N/m)"),
        (|fabric| fabric.bend = NAN, "bend is NaN, but must be zero or more (N·m)"),
        (|fabric| fabric.internal_damping = -1.0, "internal_damping"),
        (|fabric| fabric.lift = NAN, "lift"),
    ];
    harmless(|world, trio| {
        for (damage, words) in cases {
            assert_invalid(world.set_fabric(trio.fabric, damaged(Fabric::SILK, damage)), words);
        }
        assert_eq!(world.cloth_info(trio.fabric).unwrap().fabric, Some(Fabric::COTTON));
    });
}

#[test]
fn a_bad_value_in_a_spring_cloth_is_named() {
    let cases: [Damage<SpringCloth>; 8] = [
        (|cloth| cloth.masses[3] = 0.0, "mass of vertex 3"),
        (|cloth| cloth.masses.clear(), "masses"),
        (|cloth| cloth.positions[1][2] = NAN, "vertex 1"),
        (|cloth| cloth.grid = [4, 3], "positions"),
        (|cloth| cloth.spacing[0] = 0.0, "size"),
        (|cloth| cloth.springs.structural = -1.0, "N/m"),
        (|cloth| cloth.springs.strain_limit = 0.9, "strain_limit"),
        (|cloth| cloth.springs.substeps = 0, "substeps"),
    ];
    harmless(|world, _| {
        for (damage, words) in cases {
            let cloth = damaged(spring_banner(3), damage);
            assert_invalid(cloth.validate(), words);
            assert_invalid(world.add_spring_cloth(&cloth), words);
        }
    });
}

#[test]
fn a_bad_value_in_a_particle_set_is_named() {
    fn given(position: Point, velocities: usize) -> ParticleStart {
        ParticleStart::Given { positions: vec![position], velocities: vec![[0.0; 3]; velocities] }
    }
    let cases: [Damage<Particles>; 7] = [
        (|set| *set = scattered(Dimensions::Two, 0), "count"),
        (|set| set.restitution = 1.5, "restitution"),
        (|set| set.walls.swap(0, 1), "walls"),
        (|set| set.half_size[0] = NAN, "half_size"),
        (
            |set| set.start = ParticleStart::Scattered { count: 1, speed: [2.0, 1.0], seed: 0 },
            "speed",
        ),
        (|set| set.start = given([NAN; 3], 1), "position 0"),
        (|set| set.start = given([0.0; 3], 2), "velocities"),
    ];
    harmless(|world, _| {
        for (damage, words) in cases {
            let particles = damaged(scattered(Dimensions::Three, 3), damage);
            assert_invalid(world.add_particles(&particles), words);
        }
    });
}

#[test]
fn a_bad_setting_is_named() {
    let cases: [Damage<Settings>; 5] = [
        (|settings| settings.gravity[1] = NAN, "gravity"),
        (|settings| settings.air_density = -1.0, "air_density"),
        (|settings| settings.tick_rate = 0, "tick_rate"),
        (|settings| settings.wind.gust = 2.0, "gust"),
        (|settings| settings.wind.breeze = NAN, "breeze"),
    ];
    for (damage, words) in cases {
        assert_invalid(World::new(&GPU, damaged(Settings::default(), damage)), words);
    }
}

#[test]
fn a_bad_argument_to_a_running_world_is_named() {
    harmless(|world, trio| {
        assert_invalid(world.advance(f64::NAN), "elapsed");
        assert_invalid(world.advance(-0.1), "elapsed");
        assert_invalid(world.advance_to(0.0), "time");
        assert_invalid(world.advance_to(f64::INFINITY), "time");
        assert_invalid(world.set_wind(Wind::steady([NAN; 3])), "wind");
        assert_invalid(world.set_gravity([f32::INFINITY; 3]), "gravity");
        assert_invalid(world.set_quality(trio.fabric, 0.0), "quality");
        assert_invalid(world.set_fabric(trio.springs, Fabric::SILK), "springs");
        assert_invalid(world.move_pins(trio.fabric, &[[0.0; 3]; 5]), "one for each pinned vertex");
        assert_invalid(world.move_pins(trio.springs, &[[NAN; 3]; 6]), "target 0");
        let torn = damaged([[0.0; 3]; 6], |targets| targets[5][0] = 100.0);
        assert_invalid(world.move_pins(trio.fabric, &torn), "distance between the pins");
        assert_invalid(world.grab(trio.fabric, 0, [NAN; 3]), "target");
        assert_invalid(world.write_particles(trio.particles, &[]), "one for each particle");
        assert_invalid(world.write_particles(trio.particles, &[[NAN; 3]; 21]), "position 0");
    });
}

#[test]
fn an_index_out_of_range_is_given_with_the_count() {
    harmless(|world, trio| {
        let results = [
            world.add_cloth(&damaged(banner(6), |it| it.mesh.triangles[7][2] = 36)).map(drop),
            world.add_cloth(&damaged(banner(6), |it| it.pins[0] = Pin::vertices([36]))).map(drop),
            world.grab(trio.springs, 36, [0.0; 3]),
        ];
        for result in results {
            let refused =
                matches!(result, Err(Error::IndexOutOfRange { index: 36, count: 36, .. }));
            assert!(refused, "{result:?}");
        }
    });
}

#[test]
fn a_pin_that_selects_nothing_is_numbered() {
    harmless(|world, _| {
        for pin in [Pin::vertices([]), Pin::in_box([2.0; 3], [3.0; 3]), Pin::vertices([9])] {
            let mut cloth = banner(3);
            cloth.mesh.positions.push([-5.0; 3]);
            cloth.pins.push(pin);
            let result = world.add_cloth(&cloth);
            assert!(matches!(result, Err(Error::EmptyPin { pin: 1, .. })), "{result:?}");
        }
    });
}

#[test]
fn a_mesh_without_area_is_refused() {
    let line = Mesh::new(vec![[0.0; 3], [1.0; 3], [2.0; 3]], vec![[0, 1, 2]]);
    harmless(|world, _| {
        for mesh in [Mesh::default(), line] {
            assert_eq!(world.add_cloth(&Cloth::new(mesh)), Err(Error::EmptyMesh));
        }
    });
}

#[test]
fn what_is_past_the_engines_limits_is_refused_before_it_is_made() {
    harmless(|world, _| {
        let rigid = damaged(spring_banner(3), |cloth| cloth.springs.structural = 1e30);
        let results = [
            Mesh::grid([1.0; 2], [u32::MAX; 2]).map(drop),
            SpringCloth::new([1.0; 2], [2, 5000]).map(drop),
            world.add_spring_cloth(&rigid).map(drop),
            world.add_particles(&scattered(Dimensions::Two, u32::MAX)).map(drop),
        ];
        for result in results {
            assert!(matches!(result, Err(Error::TooLarge { .. })), "{result:?}");
        }
    });
}

#[test]
fn a_removed_or_foreign_handle_is_refused() {
    let foreign = Trio::add_to(&mut calm());
    harmless(|world, _| {
        let gone = Trio::add_to(world);
        world.remove_cloth(gone.fabric).unwrap();
        world.remove_cloth(gone.springs).unwrap();
        world.remove_particles(gone.particles).unwrap();
        for Trio { fabric, springs, particles } in [gone, foreign] {
            let results = [
                world.remove_cloth(fabric),
                world.cloth_info(springs).map(drop),
                world.set_quality(fabric, 2.0),
                world.move_pins(springs, &[[0.0; 3]; 6]),
                world.grab(fabric, 0, [0.0; 3]),
                world.remove_particles(particles),
                world.write_particles(particles, &[[0.0; 3]; 21]),
            ];
            assert!(results.iter().all(|result| *result == Err(Error::Removed)), "{results:?}");
        }
    });
}
