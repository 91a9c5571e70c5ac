//! Environments share a place and never meet.

use glam::Vec3;
use taffeta::{
    Cloth, ClothId, Collider, ColliderId, Dimensions, Ending, EnvironmentId, Fabric, Keyframe,
    Mesh, Motion, Pin, Pose, Stitch, StitchSide, Sway, World,
};

use crate::support::*;

/// A cloth that swings onto every kind of collider. Each number gives another fabric and other places.
struct Scene {
    id: EnvironmentId,
    cloth: ClothId,
    gripper: ColliderId,
}

impl Scene {
    fn add_to(world: &mut World, number: u8) -> Self {
        let (id, shift) = (world.add_environment(), 0.02 * f32::from(number));
        let mut gripper = Collider::sphere([0.1, -0.08 - shift, 0.1], 0.05);
        let keys = vec![Keyframe::default(), Keyframe::new(1.0, [0.0, 0.1, 0.0], [0.0; 3])];
        gripper.motion = Some(Motion::new(keys, Ending::Continue));
        let gripper = world.add_collider(&gripper).unwrap();
        let mut soft = Collider::sphere([-0.1, -0.09, shift], 0.05);
        soft.max_pressure = Some(500.0);
        let mut tray = Collider::mesh(Mesh::grid([0.2; 2], [2; 2]).unwrap());
        tray.pose = Pose::at([0.0, -0.1 - shift, 0.2]);
        [soft, tray].iter().for_each(|it| _ = world.add_collider(it).unwrap());
        let mut cloth = Cloth::new(Mesh::grid([0.4; 2], [5; 2]).unwrap());
        cloth.fabric = [Fabric::COTTON, Fabric::LEATHER, Fabric::SILK][usize::from(number)];
        cloth.pins.push(Pin::vertices([0, 4]).with_sway(Sway::new([0.02, 0.0, 0.0], 9.0, 0.0)));
        Self { id, cloth: world.add_cloth(&cloth).unwrap(), gripper }
    }
}

const TICKS: u32 = 12;

fn three() -> (World, [Scene; 3]) {
    let mut world = calm();
    let scenes = [0, 1, 2].map(|number| Scene::add_to(&mut world, number));
    (world, scenes)
}

#[test]
fn an_environment_gives_the_same_bits_alone_among_others_and_after_a_reset() {
    let mut alone = calm();
    let own = Scene::add_to(&mut alone, 2).cloth;
    alone.step(TICKS).unwrap();
    let expected = positions(&mut alone, own);
    assert!(expected[24][1] > -0.13 && expected[24][1] < -0.03, "it lies on the colliders");

    let (mut world, [first, second, last]) = three();
    world.step(TICKS / 2).unwrap();
    world.take_hold(first.cloth, &Pin::vertices([24]).with_collider(first.gripper)).unwrap();
    world.reset_environment(second.id).unwrap();
    world.step(TICKS / 2).unwrap();
    assert_same_bits(&positions(&mut world, last.cloth), &expected, "among others");

    world.move_collider(last.gripper, Pose::at([0.0, 0.3, 0.0])).unwrap();
    world.step(1).unwrap();
    world.reset_environment(last.id).unwrap();
    world.step(TICKS).unwrap();
    assert_same_bits(&positions(&mut world, last.cloth), &expected, "after a reset");
    assert_eq!(troubles(&mut world), []);
}

#[test]
fn a_snapshot_keeps_each_environments_own_time() {
    let (mut world, [_, second, _]) = three();
    world.step(2).unwrap();
    world.reset_environment(second.id).unwrap();
    world.step(1).unwrap();
    let snapshot = world.snapshot().unwrap().wait().unwrap();
    let (mut resumed, [_, twin, _]) = three();
    resumed.resume(&snapshot).unwrap();
    [&mut world, &mut resumed].into_iter().for_each(|it| it.step(3).unwrap());
    assert_same_bits(
        &positions(&mut resumed, twin.cloth),
        &positions(&mut world, second.cloth),
        "resumed",
    );
}

#[test]
fn cloth_is_reset_to_given_positions_with_its_pins_on_any_mesh() {
    for edge_length in [None, Some(0.13)] {
        let (mut world, mut cloth) = (airless(), banner(5));
        cloth.edge_length = edge_length;
        let start = cloth.mesh.positions.clone();
        let cloth = world.add_cloth(&cloth).unwrap();
        world.step(2).unwrap();
        let turned = Vec::from_iter(start.iter().map(|at| [at[2] + 1.0, at[1], -at[0]]));
        world.reset_cloth_to(cloth, &turned).unwrap();
        assert_within(&positions(&mut world, cloth), &turned, 0.0, "at once");
        world.step(3).unwrap();
        assert_within(&positions(&mut world, cloth), &turned, 0.005, "hanging there");

        let apart = [&turned[1..], &moved_by(&turned[..1], 50.0 * Vec3::X)].concat();
        for (wrong, cause) in
            [(&turned[1..], "positions"), (&apart, "distance between the vertices")]
        {
            let said = world.reset_cloth_to(cloth, wrong).unwrap_err().to_string();
            assert!(said.contains(cause), "{said}");
        }
    }
}

#[test]
fn what_would_join_two_environments_is_refused() {
    let (mut world, [first, second, _]) = three();
    let sides = [first.cloth, second.cloth].map(|it| StitchSide::ordered(it, [12]));
    let [a, b] = sides;
    let said = world.add_stitch(&Stitch::new(a, b)).unwrap_err().to_string();
    assert!(said.contains("two environments"), "{said}");
    let foreign = Pin::vertices([12]).with_collider(first.gripper);
    let said = world.take_hold(second.cloth, &foreign).unwrap_err().to_string();
    assert!(said.contains("another environment"), "{said}");
    let mut balls = scattered(Dimensions::Three, 4);
    balls.collide = true;
    assert!(world.add_particles(&balls).unwrap_err().to_string().contains("environment"));
    assert!(calm().reset_environment(first.id).is_err());
}
