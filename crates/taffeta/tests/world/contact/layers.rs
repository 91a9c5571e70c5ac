//! Cloth meets itself and other cloth.

use glam::{EulerRot, Quat, Vec3};
use taffeta::{Collider, Fabric, Pin};

use super::*;
use crate::support::{airless, assert_same_bits, assert_within, positions, troubles};

/// Three squares, each turned its own way, that tumble onto a ball and the floor.
fn heap(world: &mut World, seed: u64) -> Vec<ClothId> {
    let mut random = fastrand::Rng::with_seed(seed);
    world.add_collider(&floor()).unwrap();
    world.add_collider(&Collider::sphere([0.0; 3], 0.08)).unwrap();
    let mut add = |(height, fabric): (f32, Fabric)| {
        let [x, y, z] = [(); 3].map(|()| 3.0 * random.f32());
        let turn = Quat::from_euler(EulerRot::XYZ, x, y, z);
        let mut cloth = square(0.3, 6, [0.0; 3]);
        for at in &mut cloth.mesh.positions {
            *at = (turn * Vec3::from(*at) + Vec3::Y * height).into();
        }
        cloth.fabric = fabric;
        world.add_cloth(&cloth).unwrap()
    };
    [(0.3, Fabric::SILK), (0.75, Fabric::COTTON), (1.2, Fabric::WOOL)].map(&mut add).into()
}

fn all_of(world: &mut World, cloths: &[ClothId]) -> Vec<Point> {
    cloths.iter().flat_map(|&cloth| positions(world, cloth)).collect()
}

#[test]
fn cloths_that_tumble_into_a_heap_never_cross() {
    for seed in 0..2 {
        let mut world = airless();
        let cloths = heap(&mut world, seed);
        step_uncrossed(&mut world, 45, &[], &format!("seed {seed}"));
        let heap = all_of(&mut world, &cloths);
        assert!(lowest(&heap) > 0.0 && highest(&heap) < 0.3, "seed {seed}");
        assert_eq!(troubles(&mut world), []);
    }
}

#[test]
fn a_run_with_contact_repeats_bit_for_bit_and_after_a_reset() {
    let mut world = airless();
    let cloths = heap(&mut world, 7);
    world.step(36).unwrap();
    let first = all_of(&mut world, &cloths);
    world.reset().unwrap();
    world.step(36).unwrap();
    assert_same_bits(&first, &all_of(&mut world, &cloths), "after a reset");

    let mut other = airless();
    let cloths = heap(&mut other, 7);
    while other.ticks() < 36 {
        other.advance(1.0 / 144.0).unwrap();
    }
    other.step(0).unwrap();
    assert_same_bits(&first, &all_of(&mut other, &cloths), "at 144 Hz");
}

#[test]
fn pinned_cloth_catches_either_model_unless_neither_collides() {
    for (model, add) in MODELS {
        let mut world = airless();
        let mut net = square(0.8, 5, [0.0; 3]);
        net.pins.push(Pin::vertices([0, 4, 20, 24]));
        net.self_collision = false;
        world.add_cloth(&net).unwrap();
        let falling = add(&mut world, [0.0, 0.1, 0.0]);
        let mut ghost = square(0.05, 2, [0.33, 0.1, 0.0]);
        ghost.self_collision = false;
        let ghost = world.add_cloth(&ghost).unwrap();
        world.step(30).unwrap();
        assert!(lowest(&positions(&mut world, falling)) > -0.2, "{model}");
        assert!(highest(&positions(&mut world, ghost)) < -1.0, "{model}");
    }
}

#[test]
fn layers_that_fly_fast_together_are_not_slowed() {
    let mut world = vacuum_with_gravity(Vec3::new(200.0, -100.0, 0.0));
    let start = [0.0, THICKNESS].map(|height| square(0.3, 5, [height, height, 0.0]));
    let cloths = start.each_ref().map(|cloth| world.add_cloth(cloth).unwrap());
    world.step(30).unwrap();
    let way = Vec3::new(200.0, -100.0, 0.0) * 0.125;
    for (cloth, start) in cloths.into_iter().zip(start) {
        let expected = moved_by(&start.mesh.positions, way);
        assert_within(&positions(&mut world, cloth), &expected, 0.002 * way.length(), "flying");
    }
}

#[test]
fn cloth_thicker_than_its_edges_are_long_keeps_its_shape() {
    let mut world = vacuum_with_gravity(Vec3::ZERO);
    let mut cloth = square(0.05, 6, [0.0; 3]);
    cloth.thickness = Some(0.025);
    let id = world.add_cloth(&cloth).unwrap();
    world.step(5).unwrap();
    assert_within(&positions(&mut world, id), &cloth.mesh.positions, 1e-5, "thick");
}
