//! The forces on pins and colliders, against the weights and the momentum that they must balance.

use glam::Vec3;
use taffeta::{
    Cloth, ClothId, Collider, Dimensions, Fabric, Forces, Mesh, ParticleStart, Particles, Pin,
    Settings, Stitch, StitchSide, World,
};

use crate::support::*;

const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

fn measuring() -> World {
    let mut settings = Settings::default();
    (settings.air_density, settings.measure_forces) = (0.0, true);
    World::new(&GPU, settings).unwrap()
}

fn forces(world: &mut World) -> Forces {
    world.read_forces().unwrap().wait().unwrap()
}

fn sum(forces: &[Point]) -> Vec3 {
    forces.iter().copied().map(Vec3::from).sum()
}

fn on_pins(world: &mut World, cloth: ClothId) -> Vec3 {
    sum(forces(world).pin_forces(cloth).unwrap())
}

/// Of cotton with this area, in m².
fn weight(area: f32) -> Vec3 {
    GRAVITY * Fabric::COTTON.density * area
}

fn damped(mut cloth: Cloth) -> Cloth {
    cloth.damping = 20.0;
    cloth
}

fn level(size: f32, side: u32, centre: Point) -> Cloth {
    let mut cloth = damped(Cloth::new(Mesh::grid([size; 2], [side; 2]).unwrap()));
    cloth.mesh.positions = moved_by(&cloth.mesh.positions, centre.into());
    cloth
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, share: f32, case: &str) {
    assert!(
        found.distance(expected) <= share * expected.length(),
        "{case}: {found}, not {expected}"
    );
}

#[test]
fn pins_bear_the_weight_of_what_hangs_from_them_however_it_is_solved() {
    type Change = fn(&mut Cloth);
    let cases: [(&str, Change); 4] = [
        ("by a row", |_| {}),
        ("by its corners", |it| it.pins = vec![Pin::vertices([0, 5])]),
        ("by its tethers", |it| (it.quality, it.damping) = (0.1, 3.0)),
        ("on a simulation mesh", |it| it.edge_length = Some(0.3)),
    ];
    for (case, change) in cases {
        let (mut world, mut cloth) = (measuring(), damped(banner(6)));
        change(&mut cloth);
        let cloth = world.add_cloth(&cloth).unwrap();
        world.step(40).unwrap();
        assert_near(on_pins(&mut world, cloth), weight(1.0), 0.02, case);
    }
}

#[test]
fn pins_bear_a_ball_at_rest_in_the_cloth_and_what_is_sewn_on() {
    let mut world = measuring();
    let mut hammock = level(0.4, 6, [0.0; 3]);
    (hammock.pins, hammock.self_collision) = (vec![Pin::vertices([0, 5, 30, 35])], false);
    let hammock = world.add_cloth(&hammock).unwrap();
    let start =
        ParticleStart::Given { positions: vec![[0.0, 0.053, 0.0]], velocities: vec![[0.0; 3]] };
    let mut ball = Particles::new(Dimensions::Three, start);
    (ball.half_size, ball.mass, ball.restitution) = ([0.05; 3], 0.05, 0.0);
    world.add_particles(&ball).unwrap();
    world.step(70).unwrap();
    assert_near(on_pins(&mut world, hammock), weight(0.16) + 0.05 * GRAVITY, 0.02, "a ball");

    let mut world = measuring();
    let mut lower = damped(banner(4));
    (lower.pins, lower.mesh.positions) = (Vec::new(), moved_by(&lower.mesh.positions, Vec3::NEG_Y));
    let [upper, lower] = [damped(banner(4)), lower].map(|it| world.add_cloth(&it).unwrap());
    world
        .add_stitch(&Stitch::new(
            StitchSide::ordered(upper, 12..16),
            StitchSide::ordered(lower, 0..4),
        ))
        .unwrap();
    world.step(30).unwrap();
    assert_near(on_pins(&mut world, upper), weight(2.0), 0.02, "a seam");
}

#[test]
fn a_collider_of_any_kind_bears_the_weight_on_it_with_its_torque() {
    let table = || Collider::aligned_box([-1.0, -0.2, -1.0], [1.0, 0.0, 1.0]);
    let (mut soft, mut tray) = (table(), Mesh::grid([2.0; 2], [3; 2]).unwrap());
    soft.max_pressure = Some(1000.0);
    tray.uvs = None;
    let floor = Collider::plane([0.0; 3], [0.0, 1.0, 0.0]);
    let all = [("box", table()), ("soft", soft), ("mesh", Collider::mesh(tray)), ("plane", floor)];
    for (case, collider) in all {
        let mut world = measuring();
        let far = world.add_collider(&Collider::sphere([0.0, 5.0, 0.0], 0.1)).unwrap();
        let under = world.add_collider(&collider).unwrap();
        let mut cloth = level(0.2, 4, [0.3, 0.003, -0.2]);
        (cloth.damping, cloth.self_collision) = (0.0, false);
        world.add_cloth(&cloth).unwrap();
        world.step(15).unwrap();
        let (found, arm) = (forces(&mut world), Vec3::new(0.3, 0.0, -0.2));
        assert_near(found.force(under).unwrap().into(), weight(0.04), 0.02, case);
        assert_near(found.torque(under).unwrap().into(), arm.cross(weight(0.04)), 0.02, case);
        assert_eq!(found.force(far).unwrap(), [0.0; 3], "{case}");
    }
}

#[test]
fn a_floor_takes_all_the_momentum_of_cloth_that_slides_to_rest_on_it() {
    for self_collision in [false, true] {
        let mut world = measuring();
        let floor = world.add_collider(&Collider::plane([0.0; 3], [0.0, 1.0, 0.0])).unwrap();
        let mut cloth = level(0.2, 4, [0.0, 0.03, 0.0]);
        (cloth.damping, cloth.self_collision) = (0.0, self_collision);
        world.add_cloth(&cloth).unwrap();
        let (mut impulse, slanted) = (Vec3::ZERO, GRAVITY + 2.0 * Vec3::X);
        world.set_gravity(slanted.into()).unwrap();
        for _ in 0..20 {
            world.step(1).unwrap();
            impulse += Vec3::from(forces(&mut world).force(floor).unwrap()) / 60.0;
        }
        let given = slanted * Fabric::COTTON.density * 0.04 * (20.0 / 60.0);
        assert_near(impulse, given, 0.02, &format!("self-collision: {self_collision}"));
    }
}

#[test]
fn a_gripper_bears_what_it_holds() {
    let mut world = measuring();
    let gripper = world.add_collider(&Collider::sphere([0.2, 1.0, 0.0], 0.05)).unwrap();
    let mut cloth = damped(banner(4));
    cloth.pins = vec![Pin::vertices(0..4).with_collider(gripper)];
    let cloth = world.add_cloth(&cloth).unwrap();
    world.step(30).unwrap();
    let found = forces(&mut world);
    let (held, on_held) = found.held_forces(cloth).unwrap();
    assert_eq!(held, [0, 1, 2, 3]);
    assert_near(sum(on_held), weight(1.0), 0.02, "held");
    assert_near(found.force(gripper).unwrap().into(), weight(1.0), 0.02, "force");
    let torque = Vec3::new(-0.2, 0.0, 0.0).cross(weight(1.0));
    assert_near(found.torque(gripper).unwrap().into(), torque, 0.03, "torque");
}

#[test]
fn measuring_changes_no_bit_and_without_it_the_call_says_so() {
    let [mut plain, mut measured] = [airless(), measuring()];
    let [a, b] = [&mut plain, &mut measured].map(|world| {
        let mut soft = Collider::sphere([0.0, -0.12, 0.1], 0.1);
        soft.max_pressure = Some(500.0);
        world.add_collider(&soft).unwrap();
        world.add_collider(&Collider::sphere([0.1, -0.12, -0.1], 0.1)).unwrap();
        let mut cloth = level(0.4, 6, [0.0; 3]);
        (cloth.pins, cloth.damping) = (vec![Pin::vertices([0])], 0.0);
        let cloth = world.add_cloth(&cloth).unwrap();
        world.step(12).unwrap();
        positions(world, cloth)
    });
    assert_same_bits(&a, &b, "measured");
    assert!(plain.read_forces().unwrap_err().to_string().contains("measure_forces"));
    let springs = measured.add_spring_cloth(&spring_banner(3)).unwrap();
    assert!(forces(&mut measured).pin_forces(springs).unwrap_err().to_string().contains("springs"));
}
