//! Things that cannot meet leave each other alone, and those that come together do not.

use glam::Vec3;
use taffeta::{Dimensions, Fabric, ParticleStart, Particles, Pin, Pose, Wind};

use super::*;
use crate::support::{assert_same_bits, assert_within, calm, centre, positions, troubles};

/// Small and stiff, so that it takes many steps. It falls on a box of its own.
fn add_far_scrap(world: &mut World) {
    let mut scrap = square(0.04, 5, [3.0, 0.01, 0.0]);
    scrap.fabric = Fabric::LEATHER;
    world.add_cloth(&scrap).unwrap();
    world.add_collider(&Collider::aligned_box([2.9, -0.1, -0.1], [3.1, 0.0, 0.1])).unwrap();
}

/// The positions of a world's first cloth, and the dispatches that its last tick took.
fn first_after(
    ticks: u32,
    build: impl Fn(&mut World) -> ClothId,
    has_scrap: bool,
) -> (Vec<Point>, u32) {
    let mut world = calm();
    let cloth = build(&mut world);
    if has_scrap {
        add_far_scrap(&mut world);
    }
    world.step(ticks - 1).unwrap();
    world.step(1).unwrap();
    (positions(&mut world, cloth), world.stats().dispatches)
}

#[test]
fn cloth_with_nothing_near_it_moves_as_in_a_world_without_contact() {
    let swinging = |world: &mut World| {
        let mut cloth = square(1.0, 16, [0.0; 3]);
        (cloth.pins, cloth.self_collision) = (vec![Pin::vertices([0, 15])], false);
        world.add_cloth(&cloth).unwrap()
    };
    let [alone, beside] = [false, true].map(|has_scrap| first_after(18, swinging, has_scrap).0);
    assert!(lowest(&alone) < -0.2);
    assert_same_bits(&beside, &alone, "beside a far body");
}

#[test]
fn a_far_body_with_more_steps_changes_no_contact_and_no_friction() {
    let sliding = |world: &mut World| {
        world.add_collider(&Collider::sphere([0.0, -0.11, 0.03], 0.1)).unwrap();
        world.add_cloth(&square(0.5, 7, [0.0; 3])).unwrap()
    };
    let [alone, beside] = [false, true].map(|has_scrap| first_after(20, sliding, has_scrap));
    assert!(beside.1 > alone.1, "the far body takes no more steps");
    assert!(highest(&alone.0) > -0.03 && lowest(&alone.0) < -0.1, "it lies on the sphere");
    assert_within(&beside.0, &alone.0, 1e-6, "beside a far body");
}

#[test]
fn springs_particles_and_cloth_near_them_take_no_steps_for_a_far_body() {
    let on_springs = |world: &mut World| {
        let net = MODELS[1].1(world, [0.0; 3]);
        world.add_collider(&Collider::sphere([0.0, -0.11, 0.03], 0.1)).unwrap();
        let start = ParticleStart::Scattered { count: 9, speed: [0.0, 1.0], seed: 1 };
        let mut balls = Particles::new(Dimensions::Three, start);
        balls.walls = [[-0.1, -0.1, -0.1], [0.1, 0.1, 0.1]];
        world.add_particles(&balls).unwrap();
        net
    };
    let [alone, beside] = [false, true].map(|has_scrap| first_after(12, on_springs, has_scrap));
    assert!(beside.1 > alone.1, "the far body takes no more steps");
    assert_within(&beside.0, &alone.0, 1e-6, "beside a far body");
}

#[test]
fn a_far_collider_that_gives_way_adds_no_steps() {
    let [alone, beside] = [0, 1].map(|colliders| {
        let mut world = calm();
        let mut soft = Collider::sphere([5.0, 0.0, 0.0], 0.1);
        soft.max_pressure = Some(100.0);
        (0..colliders).for_each(|_| _ = world.add_collider(&soft).unwrap());
        let mut cloth = square(0.3, 8, [0.0; 3]);
        cloth.pins.push(Pin::vertices([0, 7]));
        let cloth = world.add_cloth(&cloth).unwrap();
        world.step(10).unwrap();
        positions(&mut world, cloth)
    });
    assert_within(&beside, &alone, 1e-6, "beside a far collider");
}

#[test]
fn cloths_with_different_steps_collide_however_suddenly_they_come_together() {
    for by_wind in [false, true] {
        let mut world = calm();
        world.set_gravity([0.0; 3]).unwrap();
        let mut net = square(0.5, 6, [0.0; 3]);
        net.pins.push(Pin::vertices([0, 5, 30, 35]));
        let net = world.add_cloth(&net).unwrap();
        let mut scrap = square(0.1, 6, [0.01, 0.45, 0.02]);
        scrap.fabric = Fabric::SILK;
        let scrap = world.add_cloth(&scrap).unwrap();
        let bat = Collider::aligned_box([-0.1, 0.46, -0.1], [0.1, 0.5, 0.1]);
        let bat = world.add_collider(&bat).unwrap();
        world.step(2).unwrap();
        if by_wind {
            world.set_wind(Wind::steady([0.0, -60.0, 0.0])).unwrap();
        } else {
            world.move_collider(bat, Pose::at([0.0, 0.18, 0.0])).unwrap();
        }
        step_uncrossed(&mut world, 3, &[], &format!("by wind: {by_wind}"));
        let height = centre(&positions(&mut world, scrap)).y;
        assert!(
            (lowest(&positions(&mut world, net))..0.2).contains(&height),
            "by wind: {by_wind}, at {height} m"
        );
    }
}

#[test]
fn a_mesh_that_stood_still_far_away_sweeps_up_cloth_that_was_alone() {
    let mut world = vacuum_with_gravity(Vec3::ZERO);
    let mut cloth = square(0.3, 4, [0.0; 3]);
    cloth.self_collision = false;
    let cloth = world.add_cloth(&cloth).unwrap();
    add_far_scrap(&mut world);
    let mut tray = Collider::mesh(level(1.0, 2, [0.0; 3]));
    tray.pose = Pose::at([0.0, -1.0, 0.0]);
    let tray = world.add_collider(&tray).unwrap();
    world.step(2).unwrap();
    world.move_collider(tray, Pose::at([0.0, 0.3, 0.0])).unwrap();
    world.step(1).unwrap();
    assert!(lowest(&positions(&mut world, cloth)) > 0.3);
    assert_eq!(troubles(&mut world), []);
}
