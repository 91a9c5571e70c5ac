//! Friction holds without creeping, and slides by Coulomb's law. The accuracy example has the slope.

use glam::Vec3;
use taffeta::{Collider, Pin, Pose, Shape};

use super::*;
use crate::support::{airless, centre, gap, positions};

/// A world whose floor is a slope, down along +x.
fn slope(tangent: f32) -> World {
    vacuum_with_gravity(Vec3::new(tangent, -1.0, 0.0).normalize() * 9.81)
}

#[test]
fn a_moving_collider_drags_cloth_up_to_its_speed() {
    let belts = [floor(), Collider::mesh(level(8.0, 2, [0.0; 3]))];
    for ((model, add), mut belt) in MODELS.into_iter().zip(belts) {
        let mut world = airless();
        let cloth = add(&mut world, [0.0, THICKNESS / 2.0, 0.0]);
        (belt.motion, belt.friction) = (Some(steadily([1.0, 0.0, 0.0], [0.0; 3])), 0.9);
        world.add_collider(&belt).unwrap();
        world.step(30).unwrap();
        // It slips by v²/2μg, with μ the geometric mean of 0.4 and 0.9.
        let slip = 0.5 - centre(&positions(&mut world, cloth)).x;
        assert!((slip * 2.0 * 0.6 * 9.81 - 1.0).abs() < 0.1, "{model} slipped {slip} m");
    }
}

#[test]
fn a_turntable_turns_cloth_with_it() {
    let mut world = airless();
    let cloth = world.add_cloth(&square(0.2, 4, [0.1, THICKNESS / 2.0, 0.1])).unwrap();
    let mut table = Collider::cylinder([0.0, -0.1, 0.0], [0.0; 3], 1.0);
    table.motion = Some(steadily([0.0; 3], [0.0, 2.0, 0.0]));
    world.add_collider(&table).unwrap();
    let [early, late] = [15, 45].map(|ticks| {
        world.step(ticks).unwrap();
        centre(&positions(&mut world, cloth))
    });
    assert!((glam::Quat::from_rotation_y(1.5) * early).distance(late) < 0.001, "{early} {late}");
}

#[test]
fn cloth_pinched_between_two_colliders_does_not_creep_out() {
    let mut world = airless();
    let mut cloth = Cloth::new(crate::support::upright(0.3, 4));
    cloth.self_collision = false;
    let cloth = world.add_cloth(&cloth).unwrap();
    // The jaws leave it four fifths of its thickness.
    for side in [-1.0, 1.0] {
        let at = [0.0, 0.15, side * (0.05 + 0.4 * THICKNESS)];
        world
            .add_collider(&Collider::new(Shape::Box { size: [0.4, 0.1, 0.1] }, Pose::at(at)))
            .unwrap();
    }
    world.step(60).unwrap();
    let held = positions(&mut world, cloth);
    let seconds: u8 = if std::env::var_os("TAFFETA_LONG").is_some() { 60 } else { 5 };
    world.step(60 * u32::from(seconds)).unwrap();
    let crept = gap(&held[..4], &positions(&mut world, cloth)[..4]);
    let in_a_minute = crept * 60.0 / f32::from(seconds);
    assert!(held[0][1] > 0.14 && in_a_minute < 0.001, "from {:?} by {crept} m", held[0]);
}

#[test]
fn folded_layers_on_a_slope_grip_each_other() {
    let slid = |friction: f32| {
        let mut mesh = Mesh::grid([0.62, 0.1], [32, 3]).unwrap();
        // The half toward +x is folded back, over the other.
        for at in &mut mesh.positions {
            *at = [-at[0].abs(), if at[0] > 0.0 { 0.0125 } else { 0.0025 }, at[2]];
        }
        let mut cloth = Cloth::new(mesh);
        (cloth.friction, cloth.fabric.bend) = (friction, 1e-7);
        cloth.pins.push(Pin::in_box([-1.0, 0.0, -1.0], [1.0, 0.005, 1.0]));
        let mut world = airless();
        let cloth = world.add_cloth(&cloth).unwrap();
        world.step(15).unwrap();
        let lying = positions(&mut world, cloth);
        world.set_gravity((Vec3::new(0.5, -1.0, 0.0).normalize() * 9.81).into()).unwrap();
        step_uncrossed(&mut world, 45, &[], "folded");
        gap(&lying[31..32], &positions(&mut world, cloth)[31..32])
    };
    let [rough, smooth] = [0.6, 0.2].map(slid);
    assert!(rough < 0.001 && smooth > 0.05, "{rough} m and {smooth} m");
}

#[test]
fn a_layer_slides_on_another_by_coulombs_law() {
    let mut world = slope(0.6);
    world.add_cloth(&square(1.2, 7, [0.0, THICKNESS / 2.0, 0.0])).unwrap();
    let top = world.add_cloth(&square(0.2, 3, [-0.3, 1.5 * THICKNESS, 0.03])).unwrap();
    let mut rough = floor();
    rough.friction = 4.0;
    world.add_collider(&rough).unwrap();
    step_uncrossed(&mut world, 36, &[], "sliding");
    let expected = 9.81 * (0.6 - 0.4) / 0.6_f32.hypot(1.0) * 0.6 * 0.6 / 2.0;
    let slid = centre(&positions(&mut world, top)).x + 0.3;
    assert!((slid / expected - 1.0).abs() < 0.1, "{slid} m of {expected} m");
}
