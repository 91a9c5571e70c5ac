//! Pins that a program moves.

use glam::{Quat, Vec3};
use taffeta::{ClothId, Pin, Sway, World};

use crate::support::*;

#[test]
fn pins_on_a_body_at_ten_metres_a_second_are_exactly_on_it_in_every_frame() {
    let uneven = [1.0 / 144.0, 1.0 / 30.0, 0.001, 1.0 / 60.0, 0.05, 1.0 / 144.0];
    for (model, add) in MODELS {
        let mut world = calm();
        let cloth = add(&mut world);
        let start = pins_moved_by(&world, cloth, Vec3::ZERO);
        world.advance(0.0).unwrap();
        let mut time = 0.0;
        for elapsed in uneven.into_iter().cycle().take(30) {
            time += elapsed as f32;
            let pose = |&at: &Point| Quat::from_rotation_y(time) * Vec3::from(at);
            let body: Vec<Point> = start.iter().map(|at| pose(at).into()).collect();
            let body = moved_by(&body, Vec3::Z * 10.0 * time);
            world.move_pins(cloth, &body).unwrap();
            world.advance(elapsed).unwrap();

            let drawn = positions(&mut world, cloth);
            assert_eq!(drawn[..6], body, "{model} at {time} s");
            // A cloth that trailed by a tick would have its second row 0.17 m further off.
            assert_within(&drawn[6..12], &body, 0.24, &format!("{model} at {time} s"));
        }
        assert_eq!(troubles(&mut world), []);
    }
}

#[test]
fn pins_moved_steadily_each_frame_give_the_same_motion_at_any_frame_rate() {
    for (model, add) in MODELS {
        let [slow, fast] = [30, 144].map(|rate| {
            let mut world = calm();
            let cloth = add(&mut world);
            world.advance(0.0).unwrap();
            for frame in 1..=rate / 3 {
                let offset = Vec3::Z * frame as f32 / rate as f32;
                world.move_pins(cloth, &pins_moved_by(&world, cloth, offset)).unwrap();
                world.advance(1.0 / f64::from(rate)).unwrap();
            }
            positions(&mut world, cloth)
        });
        assert_within(&slow, &fast, 1e-3, model);
    }
}

#[test]
fn a_teleport_of_a_hundred_metres_takes_the_cloth_along_unshaken() {
    let jump = Vec3::new(60.0, 0.0, -80.0);
    // At 144 Hz, the frame of the jump has no tick.
    for ((model, add), rate) in MODELS.into_iter().flat_map(|model| [(model, 30), (model, 144)]) {
        let mut world = calm();
        let [jumper, stayer] = [(); 2].map(|()| add(&mut world));
        let aim = |world: &mut World, cloth: ClothId, offset| {
            world.move_pins(cloth, &pins_moved_by(world, cloth, offset)).unwrap();
        };
        let nudge = Vec3::Z * 0.2;
        [jumper, stayer].into_iter().for_each(|cloth| aim(&mut world, cloth, nudge));
        world.step(6).unwrap();
        world.advance(0.0).unwrap();
        world.advance(2.0 / 60.0).unwrap();

        aim(&mut world, jumper, nudge + jump);
        for frame in 0..rate / 6 {
            world.advance(1.0 / f64::from(rate)).unwrap();
            let wanted = moved_by(&positions(&mut world, stayer), jump);
            let case = format!("{model} at {rate} Hz, frame {frame}");
            assert_within(&positions(&mut world, jumper), &wanted, 0.01, &case);
        }
        assert_eq!(troubles(&mut world), []);
    }
}

#[test]
fn a_jerk_too_short_for_a_teleport_is_recovered_from_within_a_second() {
    let mut world = calm();
    let cloth = world.add_cloth(&banner(8)).unwrap();
    let body = pins_moved_by(&world, cloth, Vec3::Z * 1.5);
    world.move_pins(cloth, &body).unwrap();
    world.step(1).unwrap();
    world.step(60).unwrap();
    assert_eq!(positions(&mut world, cloth)[..8], body);
    let strain = worst_strain(&mut world, cloth);
    assert!(strain < 0.03, "{strain}");
    assert_eq!(troubles(&mut world), []);
}

#[test]
fn a_pin_of_the_top_is_measured_from_the_highest_vertex_that_is_used() {
    let mut cloth = banner(4);
    cloth.mesh.positions.push([0.0, 9.0, 0.0]);
    let mut world = calm();
    for (depth, count) in [(0.0, 4), (0.3, 4), (0.34, 8)] {
        cloth.pins = vec![Pin::top(depth)];
        let id = world.add_cloth(&cloth).unwrap();
        assert_eq!(world.cloth_info(id).unwrap().pinned, Vec::from_iter(0..count));
    }
    cloth.pins = vec![Pin::top(f32::NAN)];
    assert!(world.add_cloth(&cloth).unwrap_err().to_string().contains("the depth of pin 0"));
}

#[test]
fn a_swaying_pin_follows_its_formula_on_simulated_time() {
    let mut cloth = banner(4);
    let top = Pin::in_box([-1.0, 0.49, -1.0], [1.0; 3]);
    cloth.pins = vec![top.with_sway(Sway::new([0.0, 0.0, 0.05], 3.0, 0.5))];
    let mut world = calm();
    let id = world.add_cloth(&cloth).unwrap();
    world.step(12).unwrap();
    let mut wanted = cloth.mesh.positions[..4].to_vec();
    (0u8..).zip(&mut wanted).for_each(|(i, at)| at[2] = 0.05 * (0.6 + 0.5 * f32::from(i)).sin());
    assert_within(&positions(&mut world, id)[..4], &wanted, 1e-6, "the pins");
}
