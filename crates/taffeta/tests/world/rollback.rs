//! A cloth that turns non-finite is put back and reported.

use taffeta::{Cloth, ClothId, Dimensions, Warning, World};

use crate::support::*;

/// Each cloth that was rolled back, with the ticks that it lost.
fn rolled_back(world: &mut World) -> Vec<(ClothId, u32)> {
    let lost = |warning| match warning {
        Warning::RolledBack { cloth, ticks, .. } => (cloth, ticks),
        other => panic!("{other}"),
    };
    troubles(world).into_iter().map(lost).collect()
}

#[test]
fn a_cloth_that_turns_non_finite_is_rolled_back_reported_and_goes_on() {
    for (model, add) in MODELS {
        let mut world = gusty();
        let id = add(&mut world);
        world.step(10).unwrap();
        let sound = positions(&mut world, id);

        world.set_gravity([f32::MAX, -f32::MAX, f32::MAX]).unwrap();
        world.step(3).unwrap();
        assert_same_bits(&positions(&mut world, id), &sound, model);
        assert_eq!(rolled_back(&mut world), [(id, 3)], "{model}");

        world.set_gravity([0.0, -9.81, 0.0]).unwrap();
        world.step(5).unwrap();
        let moved = gap(&positions(&mut world, id), &sound);
        assert!((1e-4..0.2).contains(&moved), "{model} moved by {moved} m");
        assert_eq!(troubles(&mut world), [], "{model}");
    }
}

#[test]
fn fabric_and_particles_go_on_undisturbed_beside_springs_that_are_rolled_back() {
    let mut world = gusty();
    let trio = Trio::add_to(&mut world);
    let mut wind = world.settings().wind;
    wind.breeze = f32::MAX;
    world.set_wind(wind).unwrap();
    world.step(12).unwrap();

    assert_eq!(rolled_back(&mut world), [(trio.springs, 12)]);
    let mut wanted = Trio::undisturbed(12);
    wanted[36..72].copy_from_slice(&Trio::undisturbed(0)[36..72]);
    assert_same_bits(&trio.shown(&mut world), &wanted, "all three");
}

#[test]
fn other_fabric_goes_on_undisturbed_beside_fabric_that_runs_away() {
    // At this gravity only the damped cloth stays under the speed that counts as running away.
    let mut free = Cloth::new(upright(1.0, 4));
    free.self_collision = false;
    let mut damped = free.clone();
    damped.damping = 100.0;
    let [alone, beside] = [false, true].map(|with_free| {
        let mut world = airless();
        let free = with_free.then(|| world.add_cloth(&free).unwrap());
        let damped = world.add_cloth(&damped).unwrap();
        world.set_gravity([0.0, -1e6, 0.0]).unwrap();
        world.step(10).unwrap();
        assert_eq!(rolled_back(&mut world), Vec::from_iter(free.map(|free| (free, 1))));
        positions(&mut world, damped)
    });
    assert_same_bits(&beside, &alone, "the damped cloth");
}

#[test]
fn particles_outlive_a_gravity_that_rolls_cloth_back() {
    let mut world = calm();
    let mut particles = scattered(Dimensions::Three, 9);
    particles.restitution = 0.0;
    let id = world.add_particles(&particles).unwrap();
    world.set_gravity([0.0, -f32::MAX, 0.0]).unwrap();
    world.step(3).unwrap();
    world.set_gravity([0.0, 9.81, 0.0]).unwrap();
    world.step(60).unwrap();
    let frame = read(&mut world);
    let particles = frame.particles(id).unwrap();
    assert!(particles.iter().all(|at| at[1] == 0.99), "not on the ceiling: {particles:?}");
}
