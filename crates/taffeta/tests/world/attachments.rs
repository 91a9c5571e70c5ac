//! Pins that take hold and let go.

use glam::{Quat, Vec3};
use taffeta::{Cloth, Collider, Ending, Keyframe, Motion, Pin, Pose, Sway, Wear, World};

use crate::characters::{figure, skirt};
use crate::support::*;

fn loose(side: u32) -> Cloth {
    let mut cloth = banner(side);
    cloth.pins.clear();
    cloth
}

#[test]
fn a_pin_takes_hold_where_its_vertices_have_fallen_to_and_lets_go_on_time() {
    let pin = Pin::vertices([0, 5]).with_from(0.1).with_until(0.5);
    let (mut fabric, mut springs) = (loose(6), spring_banner(6));
    (fabric.pins, springs.pins) = (vec![pin.clone()], vec![pin]);
    let mut world = airless();
    let cloths = [world.add_cloth(&fabric).unwrap(), world.add_spring_cloth(&springs).unwrap()];
    let mut corners_after = |ticks| {
        world.step(ticks).unwrap();
        cloths.map(|cloth| positions(&mut world, cloth)).map(|all| [all[0], all[5]])
    };
    let (caught, held, let_go) = (corners_after(6), corners_after(24), corners_after(12));
    assert!((caught[0][0][1] - (0.5 - 9.81 * 0.005)).abs() < 1e-3, "{caught:?}");
    for model in 0..2 {
        assert_within(&caught[model], &held[model], 1e-5, "held");
        assert!(let_go[model].iter().all(|at| at[1] < held[model][0][1] - 0.05), "{let_go:?}");
    }
    assert!(world.cloth_info(cloths[0]).unwrap().pinned.is_empty());
    assert_eq!(troubles(&mut world), []);
}

#[test]
fn cloth_that_hangs_from_two_attachments_is_not_stretched_like_rubber() {
    let (mut world, mut cloth) = (calm(), loose(16));
    (cloth.pins, cloth.damping) = (vec![Pin::vertices([0, 15]).with_from(0.0)], 4.0);
    let cloth = world.add_cloth(&cloth).unwrap();
    for _ in 0..8 {
        world.step(5).unwrap();
        let strain = worst_strain(&mut world, cloth);
        assert!(strain < 0.02, "{strain}");
    }
}

#[test]
fn a_call_puts_vertices_on_a_collider_and_takes_them_off_one_by_one() {
    let mut world = calm();
    let cloth = world.add_cloth(&loose(5)).unwrap();
    let hand = world.add_collider(&Collider::sphere([0.0, 0.8, 0.0], 0.05)).unwrap();
    world.step(3).unwrap();
    let before = positions(&mut world, cloth);
    world.take_hold(cloth, &Pin::vertices([0, 4]).with_collider(hand)).unwrap();
    let (shift, turn) = (Vec3::new(0.3, 0.9, 0.0), Quat::from_rotation_y(1.0));
    world.move_collider(hand, Pose::new(shift.into(), turn.into())).unwrap();
    world.step(20).unwrap();
    let carried = [0, 4].map(|at| (shift + turn * (Vec3::from(before[at]) - 0.8 * Vec3::Y)).into());
    let now = positions(&mut world, cloth);
    assert_within(&[now[0], now[4]], &carried, 1e-4, "carried");

    world.let_go(cloth, Some(&[4])).unwrap();
    // The places of those that stay outlast a new layout.
    world.add_cloth(&banner(2)).unwrap();
    world.step(20).unwrap();
    let now = positions(&mut world, cloth);
    assert_within(&now[..1], &carried[..1], 1e-4, "still held");
    assert!(now[4][1] < carried[1][1] - 0.1);
    world.remove_collider(hand).unwrap();
    world.step(20).unwrap();
    assert!(positions(&mut world, cloth)[0][1] < carried[0][1] - 0.05);
}

#[test]
fn an_attachment_moves_and_sways_as_a_lasting_pin_does() {
    let keyframes = vec![Keyframe::default(), Keyframe::new(0.3, [0.2, 0.1, 0.0], [0.0, 0.7, 0.0])];
    let pin = Pin::vertices(0..4).with_motion(Motion::new(keyframes, Ending::Hold));
    let pin = pin.with_sway(Sway::new([0.0, 0.02, 0.0], 9.0, 0.0));
    let mut world = calm();
    let [lasting, attached] = [pin.clone(), pin.with_until(9.0)].map(|pin| {
        let mut cloth = loose(4);
        cloth.pins.push(pin);
        world.add_cloth(&cloth).unwrap()
    });
    world.step(15).unwrap();
    let [wanted, got] = [lasting, attached].map(|cloth| positions(&mut world, cloth));
    assert_within(&got[..4], &wanted[..4], 1e-4, "the pins");
}

#[test]
fn a_garment_follows_its_wearer_until_it_is_let_go() {
    let (mut world, mut cloth) = (calm(), skirt());
    cloth.pins = vec![Pin::top(1e-3).with_until(9.0)];
    let mut figure = Collider::character(figure(None));
    figure.max_pressure = Some(0.0);
    let wearer = world.add_collider(&figure).unwrap();
    let worn = world.add_worn_cloth(&cloth, wearer, &Wear::default()).unwrap();
    let top = cloth.pins[0].select(&cloth.mesh.positions).unwrap();
    let waist = |all: &[Point]| Vec::from_iter(top.iter().map(|&at| all[at as usize]));
    world.step(1).unwrap();
    world.move_collider(wearer, Pose::at([0.2, 0.0, 0.0])).unwrap();
    world.step(10).unwrap();
    let wanted = moved_by(&waist(&cloth.mesh.positions), 0.2 * Vec3::X);
    assert_within(&waist(&positions(&mut world, worn)), &wanted, 2e-4, "the waist");
    world.let_go(worn, None).unwrap();
    world.step(15).unwrap();
    assert!(centre(&waist(&positions(&mut world, worn))).y < wanted[0][1] - 0.1);
}

#[test]
fn what_calls_hold_is_in_a_snapshot_and_goes_with_a_reset() {
    let build = || {
        let (mut world, mut cloth) = (gusty(), loose(5));
        cloth.pins = vec![Pin::vertices([0, 1]).with_from(0.0), Pin::vertices([2]).with_from(0.2)];
        let cloth = world.add_cloth(&cloth).unwrap();
        (world, cloth)
    };
    let after = |world: &mut World, cloth, ticks| {
        world.step(ticks).unwrap();
        positions(world, cloth)
    };
    let ((mut world, cloth), (mut other, other_cloth)) = (build(), build());
    let undisturbed = after(&mut world, cloth, 4);
    world.take_hold(cloth, &Pin::vertices([4, 24]).with_until(0.25)).unwrap();
    world.let_go(cloth, Some(&[1])).unwrap();
    world.step(4).unwrap();
    other.resume(&world.snapshot().unwrap().wait().unwrap()).unwrap();
    assert_same_bits(&after(&mut world, cloth, 12), &after(&mut other, other_cloth, 12), "resumed");
    assert_eq!(troubles(&mut other), []);
    world.reset().unwrap();
    assert_same_bits(&after(&mut world, cloth, 4), &undisturbed, "reset");
}

#[test]
fn a_bad_pin_is_refused_by_its_cause() {
    let mut world = calm();
    let cloth = world.add_cloth(&banner(3)).unwrap();
    let ball = world.add_collider(&Collider::sphere([0.0, 5.0, 0.0], 0.1)).unwrap();
    let hem = || Pin::vertices([8]);
    let cases = [
        (hem().with_from(-1.0), "`from` of pin 0 is -1"),
        (hem().with_from(2.0).with_until(1.0), "must be after 2"),
        (hem().with_collider(ball).with_joint(0), "not a character"),
        (hem().with_from(0.0).with_joint(0), "on no character"),
        (hem().with_sway(Sway::default()), "motion or sway"),
        (Pin::vertices([9]), "names vertex 9"),
        (Pin::vertices([1]), "the pin of vertex 1"),
    ];
    for (pin, cause) in cases {
        let error = world.take_hold(cloth, &pin).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(world.let_go(cloth, Some(&[0])).unwrap_err().to_string().contains("`from` = 0"));
}
