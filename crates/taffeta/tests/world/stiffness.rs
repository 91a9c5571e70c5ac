//! The stiffness that a cloth gets for its loads, and how it comes to rest.

use glam::Vec3;
use taffeta::{
    Cloth, ClothId, Collider, Dimensions, Ending, Fabric, Keyframe, Mesh, Motion, ParticleStart,
    Particles, Pin, Stiffness, Sway, Warning, Wind, World,
};

use crate::support::*;

fn delivered(world: &World, cloth: ClothId) -> Fabric {
    world.cloth_info(cloth).unwrap().delivered.unwrap()
}

/// Through these places at these times.
fn path(places: &[(f32, Point)]) -> Motion {
    let keyframes = places.iter().map(|&(time, at)| Keyframe::new(time, at, [0.0; 3]));
    Motion::new(keyframes.collect(), Ending::Hold)
}

/// A level square of cotton at this height.
fn towel(size: f32, side: u32, height: f32) -> Cloth {
    let mut mesh = Mesh::grid([size; 2], [side; 2]).unwrap();
    mesh.positions = moved_by(&mesh.positions, Vec3::Y * height);
    Cloth::new(mesh)
}

/// A strip 1 m long that hangs from its top row. Its rows deepen from 2 to 30 mm.
fn graded_strip() -> Cloth {
    let mut mesh = Mesh::grid([0.06, 1.0], [3, 98]).unwrap();
    for at in &mut mesh.positions {
        *at = [at[0], -(15f32.powf(at[2] + 0.5) - 1.0) / 14.0, 0.0];
    }
    let mut cloth = Cloth::new(mesh);
    (cloth.pins, cloth.self_collision) = (vec![Pin::vertices(0..3)], false);
    cloth
}

/// That of its fastest vertex in the next tick, in m/s.
fn top_speed(world: &mut World, cloth: ClothId) -> f32 {
    let before = positions(world, cloth);
    world.step(1).unwrap();
    60.0 * gap(&before, &positions(world, cloth))
}

#[test]
fn small_triangles_are_as_stiff_as_large_ones() {
    let (mut world, mut cloth) = (airless(), graded_strip());
    // So limp on the bias that its tethers stay slack.
    (cloth.damping, cloth.fabric.shear) = (100.0, 5.0);
    let id = world.add_cloth(&cloth).unwrap();
    world.step(30).unwrap();
    // The weft runs down it.
    let (now, stiffness) = (positions(&mut world, id), delivered(&world, id).stretch[1]);
    let depth = |of: &[Point], row: usize| -of[3 * row + 1][1];
    for [top, bottom] in [[0, 10], [40, 50], [80, 90]] {
        let [rest, hung] =
            [&cloth.mesh.positions, &now].map(|of| depth(of, bottom) - depth(of, top));
        let below = 1.0 - depth(&cloth.mesh.positions, top) - rest / 2.0;
        let (strain, exact) = (hung / rest - 1.0, cloth.fabric.density * 9.81 * below / stiffness);
        assert!((strain / exact - 1.0).abs() < 0.02, "rows from {top}: {strain}, not {exact}");
    }
}

#[test]
fn real_stiffness_is_the_fabrics_own_on_any_mesh() {
    for mut cloth in [banner(6), graded_strip()] {
        (cloth.fabric, cloth.stiffness, cloth.damping) = (Fabric::SILK, Stiffness::Real, 80.0);
        let mut world = airless();
        let id = world.add_cloth(&cloth).unwrap();
        world.step(20).unwrap();
        assert_eq!(delivered(&world, id), Fabric::SILK);
        assert!(!world.take_warnings().iter().any(|it| matches!(it, Warning::Softened { .. })));
        let last = cloth.mesh.positions.len() - 2;
        let lengthening = cloth.mesh.positions[last][1] - positions(&mut world, id)[last][1];
        let exact = Fabric::SILK.density * 9.81 / (2.0 * Fabric::SILK.stretch[1]);
        assert!((lengthening / exact - 1.0).abs() < 0.03, "{lengthening} m, not {exact} m");
    }
}

#[test]
fn changing_bend_never_changes_the_stretch_that_is_delivered() {
    for (cloth, wind) in [(banner(20), 0.0), (banner(20), 3.0), (graded_strip(), 0.0)] {
        let mut world = calm();
        world.set_wind(Wind::steady([0.0, 0.0, wind])).unwrap();
        let stretches = [0.0, 1e-6, 1e-4, 1e-2, 1.0].map(|bend| {
            let mut cloth = cloth.clone();
            cloth.fabric.bend = bend;
            let id = world.add_cloth(&cloth).unwrap();
            (delivered(&world, id).stretch, delivered(&world, id).shear)
        });
        assert!(stretches[0].0[0] < cloth.fabric.stretch[0]);
        assert_eq!(stretches, [stretches[0]; 5]);
    }
}

#[test]
fn stiffness_rises_with_a_load_and_falls_after_it() {
    let mut world = airless();
    let mut jerked = banner(16);
    jerked.pins =
        vec![Pin::vertices(0..16).with_motion(path(&[(0.1, [0.0; 3]), (0.2, [0.0, 0.0, 0.8])]))];
    let [still, jerked] = [banner(16), jerked].map(|cloth| world.add_cloth(&cloth).unwrap());
    let substeps = |world: &World| [still, jerked].map(|id| world.cloth_info(id).unwrap().substeps);
    let light = substeps(&world)[0];
    assert_eq!(substeps(&world), [light; 2]);
    world.step(14).unwrap();
    assert!(matches!(substeps(&world), [own, other] if own == light && other > light));
    world.step(100).unwrap();
    assert_eq!(substeps(&world), [light; 2]);

    let mut windy = calm();
    let id = windy.add_cloth(&banner(48)).unwrap();
    let stiffnesses = [0.0, 5.0, 30.0, 0.0].map(|speed| {
        windy.set_wind(Wind::steady([0.0, 0.0, speed])).unwrap();
        delivered(&windy, id).stretch[1]
    });
    let [calm, breeze, gale, after] = stiffnesses;
    assert!(calm < breeze && breeze < gale && after == calm, "{stiffnesses:?}");
    assert_eq!(gale, Fabric::COTTON.stretch[1]);
}

#[test]
fn a_hammock_holds_a_heavy_ball_and_calms_it() {
    let (mut world, mut cloth) = (calm(), towel(0.6, 21, 0.0));
    let rim = (0..21 * 21).filter(|at| [at / 21, at % 21].iter().any(|along| along % 20 == 0));
    cloth.pins.push(Pin::vertices(rim));
    let id = world.add_cloth(&cloth).unwrap();
    let start =
        ParticleStart::Given { positions: vec![[0.005, 0.15, 0.003]], velocities: vec![[0.0; 3]] };
    let mut ball = Particles::new(Dimensions::Three, start);
    (ball.half_size, ball.mass, ball.restitution, ball.friction) = ([0.05; 3], 0.5, 0.0, 0.4);
    let ball = world.add_particles(&ball).unwrap();
    assert_eq!(world.take_warnings(), [], "the ball was added later, but counts");
    world.step(88).unwrap();
    // About one bounce.
    let middles = [(); 11].map(|()| {
        world.step(2).unwrap();
        let (middle, ball) = (positions(&mut world, id)[220][1], places(&mut world, ball)[0][1]);
        assert!(
            (0.045..0.06).contains(&(ball - middle)),
            "the ball is {} m over it",
            ball - middle
        );
        middle
    });
    // A point load on a membrane of cotton's stiffness sinks by 5 cm.
    let mean = middles.iter().sum::<f32>() / 11.0;
    assert!((-0.06..-0.045).contains(&mean), "{middles:?}");
    assert!(middles.iter().all(|middle| (middle - mean).abs() < 0.02), "{middles:?}");
}

#[test]
fn a_flag_in_a_storm_does_not_stretch_like_rubber() {
    let (mut world, mut flag) = (calm(), banner(16));
    flag.pins = vec![Pin::vertices((0..16).map(|row| 16 * row))];
    let mut wind = Wind::steady([20.0, 0.0, -2.0]);
    wind.gust = 0.5;
    world.set_wind(wind).unwrap();
    let id = world.add_cloth(&flag).unwrap();
    for _ in 0..12 {
        world.step(5).unwrap();
        let now = positions(&mut world, id);
        // Along its threads: real cotton shears easily.
        let threads = (0..16 * 15).flat_map(|at| [[at, at + 16], [at / 15 + at, at / 15 + at + 1]]);
        let length = |[a, b]: [usize; 2]| Vec3::from(now[a]).distance(now[b].into());
        let mut strains = Vec::from_iter(threads.map(|ends| 15.0 * length(ends) - 1.0));
        strains.sort_by(f32::total_cmp);
        let p99 = strains[strains.len() * 99 / 100];
        assert!(p99 < 0.05, "{p99} at {} s", world.time());
    }
}

#[test]
fn two_pads_lift_a_towel_without_stretching_it_or_letting_it_creep() {
    let (mut world, mut cloth) = (calm(), towel(0.3, 16, 0.0012));
    (cloth.thickness, cloth.friction) = (Some(0.002), 1.0);
    let id = world.add_cloth(&cloth).unwrap();
    let mut table = Collider::aligned_box([-0.4, -0.05, -0.3], [0.11, 0.0, 0.3]);
    table.friction = 0.1;
    world.add_collider(&table).unwrap();
    // They close to 60% of its thickness.
    for (bottom, closing) in [(-0.01, 0.0), (0.01, -0.0088)] {
        let mut pad = Collider::aligned_box([0.12, bottom, -0.025], [0.17, bottom + 0.01, 0.025]);
        let heights = [(0.0, 0.0), (0.1, closing), (0.3, closing), (1.0, closing + 0.4)];
        (pad.friction, pad.motion) =
            (1.0, Some(path(&heights.map(|(time, y)| (time, [0.0, y, 0.0])))));
        world.add_collider(&pad).unwrap();
    }
    let mut held = Vec::new();
    for tick in 1..=90 {
        world.step(1).unwrap();
        let strain = worst_strain(&mut world, id);
        assert!(strain < 0.08, "{strain} in tick {tick}");
        let now = positions(&mut world, id);
        held.push([126, 127, 142, 143].map(|vertex| now[vertex]));
    }
    assert!(held[89].iter().all(|at| at[1] > 0.4));
    assert_within(&held[71], &held[89], 1e-4, "between the pads");
}

#[test]
fn a_folded_towel_comes_to_rest() {
    let (mut world, mut cloth) = (calm(), towel(0.4, 25, 0.002));
    (cloth.thickness, cloth.friction) = (Some(0.003), 0.5);
    let folding = path(&[(0.0, [0.0; 3]), (0.5, [0.17, 0.2, 0.17]), (1.0, [0.36, 0.004, 0.36])]);
    cloth.pins.push(Pin::vertices([0]).with_motion(folding));
    let id = world.add_cloth(&cloth).unwrap();
    let mut floor = Collider::plane([0.0; 3], [0.0, 1.0, 0.0]);
    floor.friction = 0.5;
    world.add_collider(&floor).unwrap();
    world.step(120).unwrap();
    let speed = top_speed(&mut world, id);
    assert!(speed < 0.01, "it still moves at {speed} m/s");
}

#[test]
fn internal_damping_calms_stretch_as_a_standard_linear_solid() {
    // How much of a hanging strip's bounce is left after half a second.
    let left = |lag: f32| {
        let (mut world, mut cloth) = (airless(), banner(12));
        (cloth.fabric.stretch, cloth.fabric.internal_damping) = ([10.0; 2], lag);
        // Tethers would stop it at the bottom of its bounce.
        cloth.stiffness = Stiffness::Real;
        let id = world.add_cloth(&cloth).unwrap();
        let mut hem = |_| {
            world.step(1).unwrap();
            centre(&positions(&mut world, id)).y
        };
        let heights = Vec::from_iter((0..90).map(&mut hem));
        let swing = |all: &[f32]| {
            all.iter().fold(0.0, |most, a| all.iter().fold(most, |most, b| f32::max(most, a - b)))
        };
        swing(&heights[60..]) / swing(&heights[..30])
    };
    assert!(left(0.0) > 0.9);
    // Its slowest mode, and the rate at which a dashpot in series with half its stiffness damps that.
    let squared = (std::f32::consts::FRAC_PI_2).powi(2) * 10.0 / Fabric::COTTON.density;
    let exact = 0.5 * 0.01 * squared / (1.0 + squared * 0.02_f32.powi(2));
    let rate = -left(0.01).ln();
    assert!((rate / exact - 1.0).abs() < 0.15, "{rate} a second, not {exact}");
}

#[test]
fn extra_inertia_is_reported_only_where_there_is_some() {
    let mut world = calm();
    let [even, graded] = [banner(20), graded_strip()].map(|cloth| world.add_cloth(&cloth).unwrap());
    let [none, some] = [even, graded].map(|id| world.cloth_info(id).unwrap().added_inertia_below);
    let warnings = world.take_warnings().into_iter().filter_map(|warning| match warning {
        Warning::AddedInertia { cloth, below, .. } => Some((cloth, Some(below))),
        _ => None,
    });
    assert_eq!((none, Vec::from_iter(warnings)), (None, vec![(graded, some)]));
    assert!(some.is_some_and(|below| (0.03..0.3).contains(&below)), "{some:?}");
}

#[test]
fn changing_loads_and_extra_inertia_repeat_bit_for_bit_after_a_reset_or_a_snapshot() {
    let shaken = || {
        let (mut world, mut cloth) = (gusty(), graded_strip());
        cloth.pins = vec![Pin::vertices(0..3).with_sway(Sway::new([0.0, 0.0, 0.3], 9.0, 0.0))];
        let id = world.add_cloth(&cloth).unwrap();
        (world, id)
    };
    let (mut world, id) = shaken();
    world.step(8).unwrap();
    let snapshot = world.snapshot().unwrap().wait().unwrap();
    world.step(4).unwrap();
    let unbroken = positions(&mut world, id);
    world.reset().unwrap();
    world.step(12).unwrap();
    assert_same_bits(&unbroken, &positions(&mut world, id), "after a reset");

    let (mut world, id) = shaken();
    world.resume(&snapshot).unwrap();
    world.step(4).unwrap();
    assert_same_bits(&unbroken, &positions(&mut world, id), "resumed");
    assert_eq!(troubles(&mut world), []);
}
