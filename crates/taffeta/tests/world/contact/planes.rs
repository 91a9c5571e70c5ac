//! Planes, which fabric without self-collision meets inside its substeps.

use glam::Vec3;
use taffeta::{Cloth, Collider, Pin, Warning};

use super::*;
use crate::support::*;

fn plain(centre: Point) -> Cloth {
    let mut cloth = square(0.5, 6, centre);
    cloth.self_collision = false;
    cloth
}

#[test]
fn a_floor_takes_no_steps_of_contact_and_stops_cloth_at_any_speed() {
    for (gravity, rising) in [(9.81, 0.0), (20_000.0, 0.0), (0.0, 90.0)] {
        let (mut world, mut lift) = (vacuum_with_gravity(-gravity * Vec3::Y), floor());
        lift.motion = Some(steadily([0.0, rising, 0.0], [0.0; 3]));
        let cloth = world.add_cloth(&plain([0.0, 0.3, 0.0])).unwrap();
        world.step(1).unwrap();
        let free = world.stats().dispatches;
        world.add_collider(&lift).unwrap();
        world.reset().unwrap();
        for tick in 1..=20 {
            world.step(1).unwrap();
            let height = lowest(&positions(&mut world, cloth)) - rising * tick as f32 / 60.0;
            assert!(height > 0.0, "{gravity}, {rising}: {height} after {tick} ticks");
            assert!(tick < 20 || (height - THICKNESS / 2.0).abs() < 1e-4, "{gravity}: {height}");
        }
        assert!(gravity > 10.0 || world.stats().dispatches < free + 30);
    }
}

#[test]
fn cloth_holds_on_a_slope_and_slides_on_a_steeper_one_as_coulomb_says() {
    for (times, ticks) in [(0.9_f32, 120), (1.5, 30)] {
        let angle = (times * 0.4).atan();
        let mut world = vacuum_with_gravity(9.81 * Vec3::new(angle.sin(), -angle.cos(), 0.0));
        world.add_collider(&floor()).unwrap();
        let cloth = world.add_cloth(&plain([0.0, THICKNESS / 2.0, 0.0])).unwrap();
        world.step(ticks).unwrap();
        let acceleration = 9.81 * (angle.sin() - 0.4 * angle.cos()).max(0.0);
        let exact = acceleration * (ticks as f32 / 60.0).powi(2) / 2.0;
        let way = centre(&positions(&mut world, cloth)).x;
        assert!((way - exact).abs() < 1e-4 + 0.02 * exact, "{way} is not {exact}");
    }
}

#[test]
fn a_far_solid_changes_no_bit_and_a_near_one_does_not_press_cloth_through_the_floor() {
    let after_a_ball_from = |start: Option<Point>| {
        let mut world = calm();
        world.add_collider(&floor()).unwrap();
        let cloth = world.add_cloth(&plain([0.0, 0.02, 0.0])).unwrap();
        if let Some(start) = start {
            let mut ball = Collider::sphere(start, 0.1);
            ball.motion = Some(steadily([0.0, -0.3, 0.0], [0.0; 3]));
            world.add_collider(&ball).unwrap();
        }
        world.step(20).unwrap();
        positions(&mut world, cloth)
    };
    assert_same_bits(&after_a_ball_from(None), &after_a_ball_from(Some([9.0, 1.0, 0.0])), "far");
    assert!(lowest(&after_a_ball_from(Some([0.05, 0.203, 0.05]))) > 0.0);
}

#[test]
fn cloth_follows_its_pins_into_a_floor_and_a_start_under_it_is_told() {
    let (mut world, mut cloth) = (calm(), plain([0.0, 0.05, 0.0]));
    world.add_collider(&floor()).unwrap();
    cloth.pins.push(Pin::vertices([14]));
    let cloth = world.add_cloth(&cloth).unwrap();
    world.step(1).unwrap();
    world.move_pins(cloth, &pins_moved_by(&world, cloth, -0.25 * Vec3::Y)).unwrap();
    world.step(30).unwrap();
    world.step(20).unwrap();
    let strain = worst_strain(&mut world, cloth);
    assert!(strain < 0.15, "{strain}");
    assert_eq!(troubles(&mut world), []);

    world.add_cloth(&plain([2.0, -0.01, 0.0])).unwrap();
    world.reset().unwrap();
    world.step(1).unwrap();
    assert!(matches!(troubles(&mut world)[..], [Warning::StartsCrossed { crossings: 36, .. }]));
}
