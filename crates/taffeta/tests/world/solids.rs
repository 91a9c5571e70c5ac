//! Solids with mass.

use glam::{Quat, Vec3};
use taffeta::{
    Cloth, Collider, ColliderId, Fabric, Mesh, Pin, Pose, Settings, Shape, Snapshot, SolidState,
    World,
};

use crate::support::*;

const G: f32 = 9.81;

fn with_mass(mut collider: Collider, mass: f32, velocity: [f32; 3]) -> Collider {
    (collider.mass, collider.velocity) = (Some(mass), velocity);
    collider
}

pub fn ball(center: Point, radius: f32, mass: f32, velocity: [f32; 3]) -> Collider {
    with_mass(Collider::sphere(center, radius), mass, velocity)
}

pub fn state(world: &mut World, solid: ColliderId) -> SolidState {
    world.read_solids().unwrap().wait().unwrap().state(solid).unwrap()
}

/// In vacuum, measuring forces.
pub fn under(gravity: f32) -> World {
    let mut settings = Settings::default();
    (settings.gravity, settings.air_density, settings.measure_forces) =
        ([0.0, -gravity, 0.0], 0.0, true);
    World::new(&GPU, settings).unwrap()
}

/// Half a metre of level denim.
fn sheet(side: u32) -> Cloth {
    let mut cloth = Cloth::new(Mesh::grid([0.5; 2], [side; 2]).unwrap());
    (cloth.fabric, cloth.self_collision) = (Fabric::DENIM, false);
    cloth
}

fn hammock(side: u32) -> Cloth {
    let mut cloth = sheet(side);
    let is_outer = |at: &u32| [at % side, at / side].iter().any(|it| it % (side - 1) == 0);
    cloth.pins.push(Pin::vertices((0..side * side).filter(is_outer)));
    cloth
}

#[test]
fn a_thrown_box_flies_its_parabola_and_keeps_its_angular_momentum_as_it_tumbles() {
    let (mut world, size) = (under(G), Vec3::new(0.1, 0.2, 0.4));
    let brick = Collider::new(Shape::Box { size: size.into() }, Pose::at([1000.0, 0.0, 0.0]));
    let mut brick = with_mass(brick, 2.0, [1.0, 2.0, 0.0]);
    brick.angular_velocity = [0.5, 9.0, 0.5];
    let id = world.add_collider(&brick).unwrap();
    let momentum = |state: SolidState| {
        let rotation = Quat::from_array(state.pose.rotation);
        let own = rotation.inverse() * Vec3::from(state.angular_velocity);
        rotation * (own * (size.length_squared() - size * size))
    };
    let before = momentum(state(&mut world, id));
    world.step(60).unwrap();
    let after = state(&mut world, id);
    assert_within(&[after.pose.position], &[[1001.0, 2.0 - G / 2.0, 0.0]], 2e-4, "its middle");
    assert!(momentum(after).distance(before) < 1e-3 * before.length(), "{after:?}");
    assert!(Vec3::from(after.angular_velocity).distance(brick.angular_velocity.into()) > 1.0);
    assert_eq!(read(&mut world).pose(id).unwrap().position, after.pose.position);
}

#[test]
fn every_shape_comes_to_rest_on_a_floor_and_a_ball_rolls_down_a_slope_at_five_sevenths() {
    let mut world = under(G);
    world.add_collider(&Collider::plane([0.0; 3], [0.0, 1.0, 0.0])).unwrap();
    let (from, to) = ([0.0, 0.15, 0.0], [0.3, 0.2, 0.0]);
    let tilted = Pose::new([0.0, 0.2, 0.0], Quat::from_rotation_z(0.2).into());
    let shapes = [
        (Collider::sphere(to, 0.1), 0.1),
        (Collider::capsule(from, to, 0.05), 0.05),
        (Collider::cylinder(from, to, 0.04), 0.04),
        (Collider::new(Shape::Cylinder { radius: 0.1, length: 0.06 }, tilted), 0.03),
        (Collider::new(Shape::Box { size: [0.2, 0.1, 0.3] }, tilted), 0.05),
    ];
    let ids = shapes.map(|(it, y)| (world.add_collider(&with_mass(it, 1.0, [0.0; 3])).unwrap(), y));
    world.add_environment();
    let normal = Vec3::new(0.3_f32.sin(), 0.3_f32.cos(), 0.0);
    world.add_collider(&Collider::plane([0.0; 3], normal.into())).unwrap();
    let rolling = world.add_collider(&ball((0.1 * normal).into(), 0.1, 1.0, [0.0; 3])).unwrap();
    world.step(60).unwrap();
    for (id, height) in ids {
        let end = state(&mut world, id);
        assert!((end.pose.position[1] - height).abs() < 2e-4, "{end:?} is not at {height}");
        assert!(Vec3::from(end.velocity).length() < 5e-3, "{end:?}");
    }
    let speed = Vec3::from(state(&mut world, rolling).velocity).length();
    assert!((speed / (5.0 / 7.0 * G * 0.3_f32.sin()) - 1.0).abs() < 0.01, "{speed}");
}

#[test]
fn the_pins_bear_the_weight_of_their_cloth_and_of_a_ball_at_rest_in_it() {
    for (side, mass) in [(5, 0.01), (9, 1.0)] {
        let (mut world, mut cloth) = (under(G), hammock(side));
        cloth.damping = 10.0;
        let cloth = world.add_cloth(&cloth).unwrap();
        let id = world.add_collider(&ball([0.0, 0.08, 0.0], 0.08, mass, [0.0; 3])).unwrap();
        // It is caught at the middle of each bounce, to come to rest sooner.
        for _ in 0..40 {
            let before = state(&mut world, id);
            world.step(1).unwrap();
            let after = state(&mut world, id);
            if after.velocity[1].abs() < before.velocity[1].abs() {
                world.set_solid_state(id, SolidState::new(after.pose, [0.0; 3], [0.0; 3])).unwrap();
            }
        }
        let (mut on_pins, mut on_ball) = (0.0, 0.0);
        // Over about one bounce.
        for _ in 0..20 {
            world.step(1).unwrap();
            let forces = world.read_forces().unwrap().wait().unwrap();
            on_pins -= forces.pin_forces(cloth).unwrap().iter().map(|it| it[1]).sum::<f32>() / 20.0;
            on_ball += forces.force(id).unwrap()[1] / 20.0;
        }
        assert!((on_pins / ((mass + 0.1) * G) - 1.0).abs() < 0.02, "{on_pins} N for {mass} kg");
        assert!((on_ball / (mass * G) - 1.0).abs() < 0.02, "{on_ball} N for {mass} kg");
    }
}

#[test]
fn a_ball_that_strikes_free_cloth_keeps_their_momentum_and_reports_its_impulse() {
    for (side, mass, speed) in [(7, 0.002, 3.0), (7, 0.1, 20.0), (13, 0.005, 3.0)] {
        let (mut world, sheet) = (under(0.0), sheet(side));
        let cloth = world.add_cloth(&sheet).unwrap();
        let id =
            world.add_collider(&ball([0.03, 0.1, 0.0], 0.06, mass, [0.0, -speed, 0.0])).unwrap();
        world.step(15).unwrap();
        let before = world.read_solids().unwrap().wait().unwrap();
        world.step(1).unwrap();
        let after = world.read_solids().unwrap().wait().unwrap();
        let velocities = world.read_velocities().unwrap().wait().unwrap();
        let of_corners = sheet.mesh.triangles.as_flattened().iter();
        let of_corners =
            Vec::from_iter(of_corners.map(|&at| velocities.of(cloth).unwrap()[at as usize]));
        let of_cloth = 0.1 * centre(&of_corners);
        let [from, to] =
            [&before, &after].map(|it| Vec3::from(it.state(id).unwrap().pose.position));
        let (all, start) = (of_cloth + mass * 60.0 * (to - from), Vec3::NEG_Y * mass * speed);
        assert!(all.distance(start) < 0.01 * start.length(), "{all} is not {start}");
        assert!(of_cloth.length() > 0.1 * start.length(), "it went through");
        let impulse: Vec3 =
            [&before, &after].map(|it| Vec3::from(it.impulse(id).unwrap())).iter().sum();
        let gained = mass * Vec3::from(after.state(id).unwrap().velocity) - start;
        assert!(impulse.distance(gained) < 0.01 * start.length(), "{impulse} is not {gained}");
    }
}

#[test]
fn a_ball_goes_on_from_a_snapshot_a_reset_or_a_state_that_is_set() {
    let build = |quality| {
        let (mut world, mut cloth) = (under(G), hammock(5));
        cloth.quality = quality;
        world.add_cloth(&cloth).unwrap();
        let id = world.add_collider(&ball([0.02, 0.1, 0.0], 0.08, 0.2, [0.0, -1.0, 0.0])).unwrap();
        (world, id)
    };
    let (mut world, id) = build(1.0);
    world.step(3).unwrap();
    let saved = world.snapshot().unwrap().wait().unwrap().to_bytes().unwrap();
    world.step(3).unwrap();
    let end = state(&mut world, id);
    for (quality, within) in [(1.0, 0.0), (1.2, 5e-3)] {
        let (mut other, id) = build(quality);
        other.resume(&Snapshot::from_bytes(&saved).unwrap()).unwrap();
        other.step(3).unwrap();
        assert_within(
            &[state(&mut other, id).pose.position],
            &[end.pose.position],
            within,
            "resumed",
        );
    }
    world.reset().unwrap();
    world.step(6).unwrap();
    assert_eq!(state(&mut world, id), end);

    world
        .set_solid_state(id, SolidState::new(Pose::at([5.0, 0.0, 0.0]), [6.0, 0.0, 0.0], [0.0; 3]))
        .unwrap();
    world.step(1).unwrap();
    assert!((state(&mut world, id).pose.position[0] - 5.1).abs() < 1e-5);
}

#[test]
fn a_mass_where_it_can_mean_nothing_is_refused_by_name() {
    let mut world = calm();
    let mut driven = Collider::sphere([0.0; 3], 1.0);
    driven.velocity = [1.0; 3];
    let cases = [
        (with_mass(Collider::plane([0.0; 3], [0.0, 1.0, 0.0]), 1.0, [0.0; 3]), "a sphere"),
        (ball([0.0; 3], 1.0, 0.0, [0.0; 3]), "mass"),
        (ball([0.0; 3], 1.0, 1.0, [f32::NAN; 3]), "velocity"),
        (driven, "no mass"),
    ];
    for (collider, words) in cases {
        let error = world.add_collider(&collider).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let free = world.add_collider(&ball([0.0; 3], 1.0, 1.0, [0.0; 3])).unwrap();
    let still = world.add_collider(&Collider::sphere([5.0; 3], 1.0)).unwrap();
    assert!(world.move_collider(free, Pose::default()).unwrap_err().to_string().contains("state"));
    assert!(
        world
            .set_solid_state(still, SolidState::default())
            .unwrap_err()
            .to_string()
            .contains("mass")
    );
}
