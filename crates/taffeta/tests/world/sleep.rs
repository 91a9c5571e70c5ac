//! Cloth that is not worn, asleep and woken.

use glam::Vec3;
use taffeta::{Collider, Stitch, StitchSide, Wind};

use crate::support::*;

#[test]
fn sleeping_cloth_keeps_its_shape_goes_with_its_pins_and_wakes_where_it_is() {
    for (model, add) in MODELS {
        let mut world = gusty();
        let cloth = add(&mut world);
        world.step(15).unwrap();
        let blown = positions(&mut world, cloth);
        world.sleep(cloth).unwrap();
        world
            .add_collider(&Collider::sphere([0.0; 3], 0.2))
            .map(|it| world.remove_collider(it))
            .unwrap()
            .unwrap();
        world.step(5).unwrap();
        assert!(world.cloth_info(cloth).unwrap().is_asleep);
        assert_same_bits(&positions(&mut world, cloth), &blown, model);

        let way = Vec3::new(0.3, 0.1, 0.0);
        world.move_pins(cloth, &pins_moved_by(&world, cloth, way)).unwrap();
        world.step(3).unwrap();
        world.step(1).unwrap();
        let carried = positions(&mut world, cloth);
        assert_within(&carried, &moved_by(&blown, way), 1e-6, model);

        world.set_wind(Wind::default()).unwrap();
        world.wake(cloth).unwrap();
        world.step(1).unwrap();
        assert_within(&positions(&mut world, cloth), &carried, 0.005, model);
        world.step(10).unwrap();
        assert!(gap(&positions(&mut world, cloth), &carried) > 0.005, "{model}");
        assert_eq!(troubles(&mut world), [], "{model}");
    }
}

#[test]
fn sleeping_cloth_takes_no_dispatch_and_disturbs_no_other() {
    let [alone, beside] = [false, true].map(|has_sleeper| {
        let mut world = gusty();
        let awake = world.add_cloth(&banner(5)).unwrap();
        if has_sleeper {
            let mut sleeper = banner(7);
            sleeper.self_collision = true;
            let sleeper = world.add_cloth(&sleeper).unwrap();
            world.sleep(sleeper).unwrap();
            world.set_quality(sleeper, 2.0).unwrap();
        }
        world.step(6).unwrap();
        (positions(&mut world, awake), world.stats().dispatches)
    });
    assert_same_bits(&beside.0, &alone.0, "beside a sleeper");
    assert_eq!(beside.1, alone.1);
}

#[test]
fn sewn_cloths_sleep_together_and_a_snapshot_remembers_it() {
    let build = || {
        let (mut world, mut lower) = (gusty(), banner(3));
        lower.mesh.positions = moved_by(&lower.mesh.positions, Vec3::NEG_Y);
        lower.pins.clear();
        let all = [banner(3), lower, banner(4)].map(|it| world.add_cloth(&it).unwrap());
        world
            .add_stitch(&Stitch::new(
                StitchSide::ordered(all[0], 6..9),
                StitchSide::ordered(all[1], 0..3),
            ))
            .unwrap();
        (world, all)
    };
    let ((mut world, all), (mut resumed, twins)) = (build(), build());
    world.step(3).unwrap();
    world.sleep(all[1]).unwrap();
    world.step(2).unwrap();
    resumed.resume(&world.snapshot().unwrap().wait().unwrap()).unwrap();
    let [a, b] = [(&mut world, all), (&mut resumed, twins)].map(|(world, all)| {
        assert_eq!(all.map(|it| world.cloth_info(it).unwrap().is_asleep), [true, true, false]);
        world.step(1).unwrap();
        world.wake(all[0]).unwrap();
        world.step(8).unwrap();
        assert_eq!(troubles(world), []);
        all.map(|it| positions(world, it)).concat()
    });
    assert_same_bits(&b, &a, "resumed");
    assert_within(&a[6..9], &a[9..12], 1e-3, "the seam");
}
