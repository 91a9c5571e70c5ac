//! Pulling cloth with a pointer.

use glam::Vec3;

use crate::support::*;

const CORNER: usize = 35;
const TARGET: Point = [0.4, 0.0, 0.5];

#[test]
fn a_grabbed_corner_comes_to_the_pointer_and_falls_when_released() {
    for (model, add) in MODELS {
        let mut world = calm();
        let cloth = add(&mut world);
        world.grab(cloth, CORNER as u32, TARGET).unwrap();
        world.step(30).unwrap();
        let held = positions(&mut world, cloth);
        assert_within(&[held[CORNER]], &[TARGET], 0.03, model);
        assert_eq!(held[..6], pins_moved_by(&world, cloth, Vec3::ZERO), "{model}");

        world.release();
        world.step(20).unwrap();
        assert!(positions(&mut world, cloth)[CORNER][1] < -0.15, "{model}");
    }
}

#[test]
fn a_grab_far_out_of_reach_does_not_tear_the_cloth() {
    for (model, add) in MODELS {
        let mut world = calm();
        let cloth = add(&mut world);
        world.grab(cloth, CORNER as u32, [0.5, 0.5, 1000.0]).unwrap();
        world.step(30).unwrap();
        let now = positions(&mut world, cloth);
        assert!(now[CORNER][2] > 0.5, "{model} was not pulled: {:?}", now[CORNER]);
        assert_within(&now[30..], &now[..6], 1.07, &format!("the hem and top of {model}"));
        assert_eq!(troubles(&mut world), []);
    }
}

#[test]
fn a_grab_stays_on_its_own_cloth_when_others_are_removed() {
    for (model, add) in MODELS {
        let mut world = calm();
        let [first, held, last] = [(); 3].map(|()| add(&mut world));
        world.grab(held, CORNER as u32, TARGET).unwrap();
        world.step(1).unwrap();
        world.remove_cloth(first).unwrap();
        world.step(15).unwrap();
        assert!(positions(&mut world, held)[CORNER][2] > 0.4, "{model}");
        world.remove_cloth(held).unwrap();
        world.step(5).unwrap();
        assert!(positions(&mut world, last)[CORNER][2].abs() < 1e-3, "{model}");
    }
}
