//! Starting one cloth again.

use glam::{Quat, Vec3};
use taffeta::{Cloth, Collider, Error, Mesh};

use crate::support::*;

#[test]
fn a_reset_cloth_is_at_its_start_and_at_rest_and_nothing_else_changes() {
    for (model, add) in MODELS {
        let mut world = gusty();
        let trio = Trio::add_to(&mut world);
        let cloth = add(&mut world);
        let start = positions(&mut world, cloth);
        world.step(20).unwrap();
        assert!(gap(&positions(&mut world, cloth), &start) > 0.01);
        world.reset_cloth(cloth).unwrap();
        assert_same_bits(&positions(&mut world, cloth), &start, "at once");
        world.step(1).unwrap();
        let mut later = gusty();
        later.step(20).unwrap();
        let new = add(&mut later);
        later.step(1).unwrap();
        assert_within(
            &positions(&mut world, cloth),
            &positions(&mut later, new),
            1e-4,
            "as if new",
        );
        world.step(9).unwrap();

        let mut twin = gusty();
        let others = Trio::add_to(&mut twin);
        let added = add(&mut twin);
        twin.step(30).unwrap();
        assert_same_bits(&trio.shown(&mut world), &others.shown(&mut twin), model);
        twin.remove_cloth(added).unwrap();
        assert_eq!(twin.reset_cloth(added), Err(Error::Removed));
    }
}

#[test]
fn a_reset_cloth_starts_where_its_pins_were_moved_and_stays_upright() {
    for angle in [0.0, 1.0, 2.5, std::f32::consts::PI] {
        let mut world = airless();
        let cloth = world.add_cloth(&banner(6)).unwrap();
        world.step(2).unwrap();
        let turn = Quat::from_rotation_y(angle) * Quat::from_rotation_z(0.1);
        let carried = |at: &Point| (turn * Vec3::from(*at) + Vec3::new(1.5, 0.0, 0.2)).into();
        let expected: Vec<Point> = banner(6).mesh.positions.iter().map(carried).collect();
        world.move_pins(cloth, &expected[..6]).unwrap();
        world.reset_cloth(cloth).unwrap();
        assert_within(&positions(&mut world, cloth), &expected, 1e-4, "at once");
        world.step(2).unwrap();
        assert_within(&positions(&mut world, cloth), &expected, 0.01, "it is not flung");
    }
}

#[test]
fn with_contact_too_a_reset_changes_no_other_cloth() {
    let [reset, left] = [true, false].map(|resets| {
        let mut world = airless();
        world.add_collider(&Collider::plane([0.0, -0.55, 0.0], [0.0, 1.0, 0.0])).unwrap();
        let [falling, other] = [0.0, 3.0].map(|x| {
            let mut cloth = Cloth::new(Mesh::grid([0.3; 2], [4; 2]).unwrap());
            cloth.mesh.positions = moved_by(&cloth.mesh.positions, Vec3::new(x, -0.5, 0.0));
            cloth.self_collision = false;
            world.add_cloth(&cloth).unwrap()
        });
        world.step(12).unwrap();
        if resets {
            world.reset_cloth(falling).unwrap();
        }
        world.step(2).unwrap();
        [falling, other].map(|cloth| positions(&mut world, cloth))
    });
    assert!(centre(&reset[0]).y > -0.51 && centre(&left[0]).y < -0.54);
    assert_same_bits(&reset[1], &left[1], "the other");
}
