//! Cloths share buffers and dispatches. Without contact, they must not feel each other come, go or change.

use glam::Vec3;
use taffeta::{Cloth, Dimensions, Error, Fabric, Mesh, Pin, Warning, Wind};

use crate::support::*;

#[test]
fn adding_and_removing_things_leaves_the_others_undisturbed() {
    let mut world = gusty();
    // These lie first in the shared buffers, so the others move up when they go.
    let before = Trio::add_to(&mut world);
    let trio = Trio::add_to(&mut world);
    world.step(4).unwrap();
    let later = world.add_cloth(&banner(11)).unwrap();
    world.add_spring_cloth(&spring_banner(9)).unwrap();
    world.add_particles(&scattered(Dimensions::Two, 7)).unwrap();
    world.step(4).unwrap();
    world.remove_cloth(before.fabric).unwrap();
    world.step(4).unwrap();
    world.remove_cloth(before.springs).unwrap();
    world.remove_particles(before.particles).unwrap();
    world.remove_cloth(later).unwrap();
    let passing = world.add_cloth(&banner(3)).unwrap();
    world.remove_cloth(passing).unwrap();
    world.step(4).unwrap();

    assert_same_bits(&trio.shown(&mut world), &Trio::undisturbed(16), "those that stayed");
    assert_eq!((world.stats().vertices, world.stats().particles), (2 * 36 + 81, 21 + 7));
    assert_eq!(read(&mut world).positions(later), Err(Error::Removed));
}

#[test]
fn a_cloth_added_late_starts_at_rest_in_a_world_that_was_emptied() {
    let mut world = calm();
    let trio = Trio::add_to(&mut world);
    world.step(5).unwrap();
    world.remove_cloth(trio.fabric).unwrap();
    world.remove_cloth(trio.springs).unwrap();
    world.remove_particles(trio.particles).unwrap();
    world.step(2).unwrap();
    assert_eq!(world.stats().gpu_bytes, 0);

    let [late, fresh] = [world, calm()].map(|mut world| {
        let cloth = world.add_cloth(&flap(1.0, 5)).unwrap();
        world.step(10).unwrap();
        positions(&mut world, cloth)
    });
    assert_same_bits(&late, &fresh, "the late cloth");
}

#[test]
fn changing_one_cloths_fabric_or_quality_leaves_the_others_undisturbed() {
    let mut world = gusty();
    let changed = world.add_cloth(&banner(8)).unwrap();
    let trio = Trio::add_to(&mut world);
    world.step(4).unwrap();
    world.set_fabric(changed, Fabric::LEATHER).unwrap();
    world.step(4).unwrap();
    let substeps = world.cloth_info(changed).unwrap().substeps;
    world.set_quality(changed, 0.2).unwrap();
    world.step(4).unwrap();
    world.set_wind(world.settings().wind).unwrap();
    world.step(4).unwrap();

    assert_same_bits(&trio.shown(&mut world), &Trio::undisturbed(16), "the others");
    let info = world.cloth_info(changed).unwrap();
    assert_eq!((info.fabric, info.quality), (Some(Fabric::LEATHER), 0.2));
    assert!(2 * info.substeps < substeps);
}

#[test]
fn a_cloth_keeps_its_motion_through_a_change_of_fabric_or_quality() {
    let mut world = airless();
    let [changed, plain] = [(); 2].map(|()| world.add_cloth(&flap(1.0, 6)).unwrap());
    world.step(15).unwrap();
    let before = positions(&mut world, changed);
    world.set_fabric(changed, Fabric::SILK).unwrap();
    assert_same_bits(&positions(&mut world, changed), &before, "at the change");
    world.step(2).unwrap();
    world.set_quality(changed, 2.0).unwrap();
    world.step(2).unwrap();

    let plain = positions(&mut world, plain);
    assert!(gap(&plain, &before) > 0.15);
    assert_within(&positions(&mut world, changed), &plain, 0.03, "after the change");
}

#[test]
fn a_new_wind_acts_from_the_next_tick_and_only_on_cloth() {
    let mut world = gusty();
    let trio = Trio::add_to(&mut world);
    world.step(8).unwrap();
    world.set_wind(Wind::steady([0.0, 0.0, -5.0])).unwrap();
    assert_same_bits(&trio.shown(&mut world), &Trio::undisturbed(8), "at the change");
    world.step(8).unwrap();

    let (now, otherwise) = (trio.shown(&mut world), Trio::undisturbed(16));
    for cloth in [0..36, 36..72] {
        assert!(centre(&now[cloth.clone()]).z < centre(&otherwise[cloth]).z - 0.005);
    }
    assert_same_bits(&now[72..], &otherwise[72..], "the particles");
}

/// A level square that swings down from its first two rows.
fn flap(size: f32, side: u32) -> Cloth {
    let mut cloth = Cloth::new(Mesh::grid([size; 2], [side; 2]).unwrap());
    cloth.pins.push(Pin::vertices(0..2 * side));
    cloth.self_collision = false;
    cloth
}

#[test]
fn cloths_with_different_substeps_each_move_as_they_do_alone() {
    let (mut soft, mut stiff, mut fine) = (flap(0.3, 4), flap(0.3, 8), flap(1.0, 30));
    (soft.fabric.stretch, soft.fabric.shear, soft.quality) = ([20.0; 2], 5.0, 0.3);
    stiff.fabric.bend = 5e-3;
    fine.quality = 2.0;
    let cloths = [soft, fine, stiff, flap(1.0, 14), flap(1.0, 6)];

    let mut shared = gusty();
    let ids = cloths.each_ref().map(|cloth| shared.add_cloth(cloth).unwrap());
    shared.step(4).unwrap();
    let mut substeps = Vec::new();
    for (cloth, id) in cloths.iter().zip(ids) {
        let mut world = gusty();
        let alone = world.add_cloth(cloth).unwrap();
        world.step(4).unwrap();
        let alone = positions(&mut world, alone);
        assert!(gap(&alone, &cloth.mesh.positions) > 0.005);
        // Not the same bits: a busier world may cut a cloth into other patches.
        let case = format!("cloth {}", substeps.len());
        assert_within(&positions(&mut shared, id), &alone, 1e-4, &case);
        substeps.push(shared.cloth_info(id).unwrap().substeps);
    }
    substeps.sort_unstable();
    substeps.dedup();
    assert!(substeps.len() >= 4, "the cloths are too alike: {substeps:?}");
}

#[test]
fn many_copies_move_alike_and_take_no_more_dispatches_than_one() {
    let run = |count: u16| {
        let mut world = airless();
        let offsets = (0..count).map(|place| Vec3::X * 2.0 * f32::from(place));
        let add = |offset| {
            let mut cloth = flap(1.0, 5);
            cloth.mesh.positions = moved_by(&cloth.mesh.positions, offset);
            (world.add_cloth(&cloth).unwrap(), offset)
        };
        let copies: Vec<_> = offsets.map(add).collect();
        world.step(5).unwrap();
        let frame = read(&mut world);
        let shape = |&(id, offset): &(_, Vec3)| moved_by(frame.positions(id).unwrap(), -offset);
        (world.stats().dispatches, copies.iter().map(shape).collect::<Vec<_>>())
    };
    let ((one, alone), (many, copies)) = (run(1), run(20));
    assert_eq!(many, one);
    copies.iter().for_each(|copy| assert_within(copy, &alone[0], 1e-4, "a copy"));
}

#[test]
fn a_quality_too_low_for_the_fabric_is_reported_with_what_it_delivers() {
    let (mut world, mut cloth) = (calm(), banner(12));
    (cloth.fabric, cloth.quality) = (Fabric::LEATHER, 0.2);
    let id = world.add_cloth(&cloth).unwrap();
    let [Warning::Softened { cloth: named, asked, delivered, .. }] = world.take_warnings()[..]
    else {
        panic!("there is not just one note on stiffness");
    };
    assert_eq!((named, asked), (id, cloth.fabric));
    assert!(delivered.stretch[0] < asked.stretch[0]);
    assert_eq!(world.cloth_info(id).unwrap().delivered, Some(delivered));

    world.set_quality(id, 16.0).unwrap();
    assert_eq!(world.take_warnings(), []);
    assert_eq!(world.cloth_info(id).unwrap().delivered, Some(cloth.fabric));
}

#[test]
fn a_cloth_too_stiff_for_real_time_is_reported_before_it_runs() {
    let (mut world, mut cloth) = (calm(), banner(6));
    cloth.fabric.bend = 1e6;
    let id = world.add_cloth(&cloth).unwrap();
    let warnings = troubles(&mut world);
    assert!(matches!(warnings[..], [Warning::Slow { cloth, .. }] if cloth == id), "{warnings:?}");
}

#[test]
fn tethers_leave_a_soft_cloth_its_stretch_under_strong_gravity() {
    let mut settings = taffeta::Settings::default();
    settings.gravity = [0.0, -50.0, 0.0];
    let mut world = taffeta::World::new(&GPU, settings).unwrap();
    let mut cloth = banner(6);
    (cloth.fabric.density, cloth.fabric.stretch, cloth.damping) = (0.2, [100.0; 2], 60.0);
    let id = world.add_cloth(&cloth).unwrap();
    world.step(60).unwrap();
    let hem = world.read().unwrap().wait().unwrap().positions(id).unwrap()[32][1];
    let lengthened = -0.5 - hem;
    assert!((lengthened / (0.2 * 50.0 / 200.0) - 1.0).abs() < 0.02, "by {lengthened} m");
}

#[test]
fn cloths_that_are_added_together_are_as_those_added_one_by_one_or_none_is_added() {
    let cloths = [banner(5), banner(30), banner(7)];
    let (mut together, mut singly) = (gusty(), gusty());
    let ids = together.add_cloths(&cloths).unwrap();
    let own_ids = cloths.each_ref().map(|cloth| singly.add_cloth(cloth).unwrap());
    let mut broken = cloths.clone();
    broken[2].quality = 0.0;
    assert!(together.add_cloths(&broken).is_err());
    assert_eq!(Vec::from_iter(together.cloths()), ids);

    together.step(3).unwrap();
    singly.step(3).unwrap();
    for (id, own) in ids.into_iter().zip(own_ids) {
        assert_same_bits(&positions(&mut together, id), &positions(&mut singly, own), "together");
    }
}
