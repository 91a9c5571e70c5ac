//! Many characters in one world, and what stays prepared as they come and go.

use taffeta::{Fabric, MaxDistance, Pose};

use super::*;

/// A runner in a skirt that has self-collision and a maximum distance. The faster, the higher its quality.
fn join(world: &mut World, x: f32, speed: f32) -> (ColliderId, ClothId) {
    let mut runner = figure(RUN);
    runner.speed = speed;
    let mut runner = Collider::character(runner);
    runner.pose = Pose::at([x, 0.0, 0.0]);
    let mut skirt = skirt();
    (skirt.mesh.positions, skirt.self_collision) =
        (moved_by(&skirt.mesh.positions, x * Vec3::X), true);
    skirt.quality = speed;
    let mut wear = Wear::default();
    wear.max_distance = MaxDistance::Graded(0.15);
    let runner = world.add_collider(&runner).unwrap();
    (runner, world.add_worn_cloth(&skirt, runner, &wear).unwrap())
}

#[test]
fn a_garment_moves_alike_alone_and_between_faster_runners() {
    let after = |others: &[f32]| {
        let mut world = airless();
        others.iter().for_each(|&x| _ = join(&mut world, x, 1.5));
        let (_, skirt) = join(&mut world, 0.0, 1.0);
        world.step(10).unwrap();
        let substeps = |cloth| world.cloth_info(cloth).unwrap().substeps;
        assert!(world.cloths().all(|cloth| cloth == skirt || substeps(cloth) > substeps(skirt)));
        positions(&mut world, skirt)
    };
    assert_same_bits(&after(&[-3.0, 3.0]), &after(&[]), "in a crowd");
}

#[test]
fn a_world_that_things_have_joined_and_left_is_as_one_that_was_built_at_once() {
    let mut changed = airless();
    let (first, first_skirt) = join(&mut changed, -2.0, 1.0);
    let prop = changed.add_collider(&Collider::mesh(upright(0.1, 3))).unwrap();
    let (_, skirt) = join(&mut changed, 0.0, 1.0);
    changed.step(1).unwrap();
    join(&mut changed, 2.0, 0.7);
    changed.set_fabric(skirt, Fabric::DENIM).unwrap();
    changed.step(1).unwrap();
    changed.remove_cloth(first_skirt).unwrap();
    [first, prop].into_iter().for_each(|it| changed.remove_collider(it).unwrap());
    changed.reset().unwrap();

    let mut at_once = airless();
    let (_, skirt) = join(&mut at_once, 0.0, 1.0);
    join(&mut at_once, 2.0, 0.7);
    at_once.set_fabric(skirt, Fabric::DENIM).unwrap();
    let [changed, at_once] = [changed, at_once].map(|mut world| {
        world.step(6).unwrap();
        let cloths = Vec::from_iter(world.cloths());
        Vec::from_iter(cloths.into_iter().flat_map(|cloth| positions(&mut world, cloth)))
    });
    assert_same_bits(&changed, &at_once, "after changes");
}

#[test]
fn characters_with_one_skin_share_its_memory() {
    let bytes = |shift: f32| {
        let mut world = airless();
        world.add_cloth(&skirt()).unwrap();
        for own in [0.0, shift] {
            let mut body = figure(None);
            body.mesh.positions = moved_by(&body.mesh.positions, own * Vec3::X);
            world.add_collider(&Collider::character(body)).unwrap();
        }
        world.step(0).unwrap();
        world.stats().gpu_bytes
    };
    assert!(bytes(0.0) < bytes(3.0));
}
