//! What fast limbs do to cloth.

use glam::Vec3Swizzles;
use taffeta::Fabric;

use super::*;

/// A character that is one rigid part, and moves steadily.
fn flying(mesh: Mesh, from: Vec3, velocity: Vec3) -> Collider {
    let weights = vec![Weights::whole(0); mesh.positions.len()];
    let joints = vec![Joint::new("limb", None, Transform::at([0.0; 3]))];
    let mut limb = Character::new(joints, mesh, Skin::new(vec![Bind::rigid(0)], weights));
    let way = moves(0, &[0.0, 2.0], &[from.into(), (from + 2.0 * velocity).into()]);
    (limb.clips, limb.clip) = (vec![Clip::new("fly", vec![way])], Some(0));
    Collider::character(limb)
}

/// Upright and closed.
fn post(radius: f32, [low, high]: [f32; 2]) -> Mesh {
    tube(0.0, 12, &[[high, 0.0], [high, radius], [low, radius], [low, 0.0]])
}

/// A square of 0.3 m that is pinned along its left and right sides.
fn net() -> Cloth {
    let mut net = Cloth::new(upright(0.3, 16));
    net.pins.push(Pin::vertices((0..16).flat_map(|row| [16 * row, 16 * row + 15])));
    net
}

#[test]
fn friction_on_a_character_fades_with_the_speed_of_sliding() {
    let mut world = airless();
    world.add_collider(&flying(post(2.0, [-0.2, 0.0]), Vec3::ZERO, 2.0 * Vec3::X)).unwrap();
    let mut cloth = Cloth::new(Mesh::grid([0.1; 2], [3; 2]).unwrap());
    cloth.mesh.positions = moved_by(&cloth.mesh.positions, Vec3::new(0.9, 0.0026, 0.3));
    let cloth = world.add_cloth(&cloth).unwrap();
    let [before, after] = [29, 2].map(|ticks| {
        world.step(ticks).unwrap();
        centre(&positions(&mut world, cloth)).x
    });
    // From du/dt = -μg / (1 + u), for the speed of sliding u, at 0.5 s.
    let exact = 2.0 - ((3.0f32 * 3.0 - 0.4 * 9.81).sqrt() - 1.0);
    let speed = (after - before) * 30.0;
    assert!((speed / exact - 1.0).abs() < 0.05, "{speed} m/s for {exact}");
}

#[test]
fn a_limb_that_cuts_through_a_net_has_no_vertex_in_it_after_any_tick() {
    let cut = || {
        let mut world = airless();
        let from = Vec3::new(0.01, 0.0, -0.09);
        world.add_collider(&flying(post(0.05, [-0.4, 0.4]), from, 4.0 * Vec3::Z)).unwrap();
        let net = world.add_cloth(&net()).unwrap();
        for tick in 1..=12 {
            world.step(1).unwrap();
            let axis = (from + Vec3::Z * 4.0 * tick as f32 / 60.0).xz();
            let away = |at: Point| Vec3::from(at).xz().distance(axis);
            let nearest = positions(&mut world, net).into_iter().map(away).fold(1.0, f32::min);
            assert!(nearest > 0.05 * (TAU / 24.0).cos(), "{nearest} m after {tick} ticks");
        }
        assert!(worst_strain(&mut world, net) < 0.5, "the limb has kept some of it");
        positions(&mut world, net)
    };
    assert_same_bits(&cut(), &cut(), "a second run");
}

#[test]
fn a_foot_that_stamps_through_the_floor_takes_no_cloth_with_it() {
    let mut world = airless();
    world.add_collider(&Collider::plane([0.0; 3], [0.0, 1.0, 0.0])).unwrap();
    world.add_collider(&flying(post(0.08, [0.05, 0.5]), Vec3::ZERO, -4.0 * Vec3::Y)).unwrap();
    let mut rug = Cloth::new(Mesh::grid([0.3; 2], [12; 2]).unwrap());
    rug.mesh.positions = moved_by(&rug.mesh.positions, 0.01 * Vec3::Y);
    let rug = world.add_cloth(&rug).unwrap();
    for tick in 1..=10 {
        world.step(1).unwrap();
        let lowest = positions(&mut world, rug).iter().map(|at| at[1]).fold(1.0, f32::min);
        assert!(lowest > 0.0, "{lowest} m after {tick} ticks");
    }
}

#[test]
fn cloth_nears_its_pins_slowly_for_half_a_second_after_a_blow() {
    // Pleats that fall onto their pins, and a loose flap of the same cloth, which takes the blow.
    let pleat = |at: u32| [0.1 * (at % 2) as f32, 0.1 * (at / 2) as f32, 0.1 * (at / 2 % 2) as f32];
    let strip = Mesh::grid([1.0; 2], [2, 12]).unwrap();
    let mut mesh = Mesh::new((0..24).map(pleat).collect(), strip.triangles);
    mesh.positions.extend([[1.9, 0.0, 0.0], [2.1, 0.0, 0.0], [2.0, 0.2, 0.0]]);
    mesh.triangles.push([24, 25, 26]);
    let mut cloth = Cloth::new(mesh);
    (cloth.fabric, cloth.self_collision) = (Fabric::SILK, false);
    cloth.pins.push(Pin::vertices(0..2));

    let speeds_after = |blow: f32| {
        let mut world = airless();
        let limb = flying(post(0.2, [-0.3, 0.5]), Vec3::new(2.0, 0.0, -0.22), blow * Vec3::Z);
        world.add_collider(&limb).unwrap();
        let cloth = world.add_cloth(&cloth).unwrap();
        [14, 26].map(|ticks| {
            let [before, after] = [ticks, 1].map(|ticks| {
                world.step(ticks).unwrap();
                positions(&mut world, cloth)[23][1]
            });
            (before - after) * 60.0
        })
    };
    let ([nudged, _], [beaten, later]) = (speeds_after(2.0), speeds_after(4.0));
    assert!(nudged > 2.0 && later > 1.0, "{nudged} and {later} m/s");
    assert!((0.3..0.4).contains(&beaten), "{beaten} m/s");
}

#[test]
fn a_fast_hand_lets_go_of_cloth_sooner_than_other_parts_do() {
    let drag = |part: Collider| {
        let (mut world, mut net) = (airless(), net());
        net.mesh.positions = moved_by(&net.mesh.positions, Vec3::new(0.55, 1.07, 0.0));
        world.add_collider(&part).unwrap();
        let net = world.add_cloth(&net).unwrap();
        let reach = |_| {
            world.step(1).unwrap();
            positions(&mut world, net).iter().map(|at| at[2]).fold(0.0, f32::max)
        };
        (0..5).map(reach).fold(0.0, f32::max)
    };
    let mut figure = hands::handed(3, 0.05);
    let way = moves(HIPS, &[0.0, 1.0], &[[0.0, 1.0, -0.03], [0.0, 1.0, 3.97]]);
    (figure.clips, figure.clip) = (vec![Clip::new("slap", vec![way])], Some(0));
    // As large as the hand, and as near. Anything thin would cut through.
    let stump = flying(post(0.06, [1.0, 1.13]), Vec3::new(0.55, 0.0, -0.082), 4.0 * Vec3::Z);
    let (hand, stump) = (drag(Collider::character(figure)), drag(stump));
    assert!(hand < 0.8 * stump, "a hand drags it {hand} m, and a stump {stump} m");
}
