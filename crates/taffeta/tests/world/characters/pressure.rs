//! Colliders that press with a bounded pressure, and give way past it.

use taffeta::{Fabric, Keyframe, Motion, Pose, Shape};

use super::*;
use crate::contact::crossings;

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

fn height_after(world: &mut World, cloth: ClothId, ticks: u32) -> f32 {
    world.step(ticks).unwrap();
    centre(&positions(world, cloth)).y
}

#[test]
fn every_kind_of_collider_bears_a_weight_up_to_its_pressure_and_no_more() {
    let table = post(0.5, [-0.5, 0.0]);
    let kinds = [
        Collider::new(Shape::Plane, Pose::default()),
        Collider::mesh(table.clone()),
        flying(table, Vec3::ZERO, Vec3::ZERO),
    ];
    let weight = Fabric::COTTON.density * 9.81;
    for (kind, mut collider) in kinds.into_iter().enumerate() {
        for share in [1.02, 0.9] {
            let (mut world, mut cloth) = (airless(), scrap([0.1, 0.002, 0.0]));
            (collider.max_pressure, cloth.thickness) = (Some(share * weight), Some(0.004));
            world.add_collider(&collider).unwrap();
            let cloth = world.add_cloth(&cloth).unwrap();
            let sunk = 0.002 - height_after(&mut world, cloth, 3);
            let exact = 0.5 * (1.0 - share).max(0.0) * 9.81 * 0.05f32.powi(2);
            assert!(
                (sunk - exact).abs() < 0.03 * exact + 1e-6,
                "kind {kind}: {sunk} m for {exact}"
            );
        }
    }
}

#[test]
fn a_body_drags_cloth_along_by_coulombs_law_and_then_holds_it_without_creep() {
    let mut world = airless();
    world.add_collider(&flying(post(3.0, [-0.2, 0.0]), Vec3::ZERO, 2.0 * Vec3::X)).unwrap();
    let cloth = world.add_cloth(&scrap([0.9, 0.0026, 0.3])).unwrap();
    let [a, b, c, d] = [19, 2, 19, 30].map(|ticks| {
        world.step(ticks).unwrap();
        centre(&positions(&mut world, cloth)).x
    });
    let (speed, exact) = ((b - a) * 30.0, 0.4 * 9.81 / 3.0);
    assert!((speed / exact - 1.0).abs() < 0.02, "{speed} m/s for {exact}");
    assert!((d - c - 1.0).abs() < 1e-4, "it crept by {} m", d - c - 1.0);
}

#[test]
fn a_limb_goes_through_a_net_and_neither_tears_nor_tangles_it() {
    let cut = || {
        let (mut world, mut net) = (airless(), Cloth::new(upright(0.3, 16)));
        net.pins.push(Pin::vertices((0..16).flat_map(|row| [16 * row, 16 * row + 15])));
        let from = Vec3::new(0.01, 0.0, -0.09);
        world.add_collider(&flying(post(0.05, [-0.4, 0.4]), from, 4.0 * Vec3::Z)).unwrap();
        let id = world.add_cloth(&net).unwrap();
        let mut furthest = 0.0f32;
        for tick in 1..=12 {
            world.step(1).unwrap();
            let (now, strain) = (positions(&mut world, id), worst_strain(&mut world, id));
            furthest = now.iter().map(|at| at[2]).fold(furthest, f32::max);
            assert!(strain < 0.3, "strained by {strain} after {tick} ticks");
            assert_eq!(crossings::count(&[(&now, &net.mesh.triangles)]), 0);
        }
        assert!((0.01..0.1).contains(&furthest), "it was pushed by {furthest} m");
        assert_eq!(troubles(&mut world), []);
        positions(&mut world, id)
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
fn cloth_follows_pins_that_go_into_the_floor_without_stretching() {
    let mut world = airless();
    let mut cloth = Cloth::new(Mesh::grid([0.1, 0.5], [3, 11]).unwrap());
    cloth.mesh.positions = moved_by(&cloth.mesh.positions, 0.01 * Vec3::Y);
    let keyframes = vec![Keyframe::default(), Keyframe::new(0.4, [0.0, -0.15, 0.0], [0.0; 3])];
    cloth.pins.push(Pin::vertices(0..3).with_motion(Motion::new(keyframes, taffeta::Ending::Hold)));
    let cloth = world.add_cloth(&cloth).unwrap();
    world.add_collider(&Collider::plane([0.0; 3], [0.0, 1.0, 0.0])).unwrap();
    for _ in 0..36 {
        world.step(1).unwrap();
        assert!(worst_strain(&mut world, cloth) < 0.05, "{}", worst_strain(&mut world, cloth));
    }
    assert!(positions(&mut world, cloth)[32][1] > 0.0, "its far end lies on the floor");
    assert_eq!(troubles(&mut world), []);
}

/// Whether cloth that weighs 200 Pa stays where it starts, on this figure.
fn stays_on(figure: Character, mut cloth: Cloth, is_worn: bool) -> bool {
    let mut world = airless();
    (cloth.fabric.density, cloth.self_collision) = (20.0, false);
    let figure = world.add_collider(&Collider::character(figure)).unwrap();
    let id = match is_worn {
        true => world.add_worn_cloth(&cloth, figure, &Wear::default()),
        false => world.add_cloth(&cloth),
    };
    centre(&cloth.mesh.positions).y - height_after(&mut world, id.unwrap(), 15) < 0.03
}

#[test]
fn an_arm_presses_lightly_on_other_cloth_and_firmly_on_its_sleeve() {
    let (on_arm, on_trunk) = (|| scrap([0.55, 1.345, 0.0]), scrap([0.0, 1.503, 0.0]));
    assert!(stays_on(armed_figure(), on_trunk, false));
    assert!(!stays_on(armed_figure(), on_arm(), false));
    let rings = [0.6, 0.58, 0.56, 0.54].map(|along| [along, 0.045]);
    let sleeve = || Cloth::new(along_the_arm(tube(0.0, 16, &rings)));
    assert!(stays_on(armed_figure(), sleeve(), true));
    assert!(!stays_on(armed_figure(), sleeve(), false));

    let mut strong = armed_figure();
    strong.joints[SHOULDER as usize].max_pressure = Some(2000.0);
    assert!(stays_on(strong, on_arm(), false), "the elbow takes the shoulder's bound");
}

#[test]
fn a_hand_passes_through_a_skirt_that_hangs_beside_it() {
    let pushed = |shoulder: Option<f32>| {
        let mut figure = armed_figure();
        figure.joints[SHOULDER as usize].max_pressure = shoulder;
        let reach = moves(SHOULDER, &[0.0, 0.2], &[[0.2, 0.3, 0.0], [0.2, 0.3, 0.4]]);
        (figure.clips, figure.clip) = (vec![Clip::new("", vec![reach])], Some(0));
        let mut panel = Cloth::new(upright(0.15, 6));
        panel.mesh.positions = moved_by(&panel.mesh.positions, Vec3::new(0.55, 1.3, 0.06));
        (panel.fabric.density, panel.self_collision) = (5.0, false);
        let wearer = Collider::character(figure);
        let mut dressed = Dressed::in_world(airless(), &wearer, &panel, &Wear::default());
        centre(&dressed.after(8)).z - 0.06
    };
    let (light, firm) = (pushed(None), pushed(Some(1000.0)));
    assert!(light < 0.3 * firm && firm > 0.1, "{light} m, and {firm} m if it is firm");
}

#[test]
fn coarse_cloth_lies_across_a_limb_that_is_thinner_than_its_edges() {
    let mut world = airless();
    world.add_collider(&Collider::character(armed_figure())).unwrap();
    let mut plank = Cloth::new(Mesh::grid([0.04, 0.1], [2; 2]).unwrap());
    plank.mesh.positions = moved_by(&plank.mesh.positions, Vec3::new(0.55, 1.35, 0.0));
    let plank = world.add_cloth(&plank).unwrap();
    let height = height_after(&mut world, plank, 15);
    assert!((1.335..1.345).contains(&height), "{height} m");
}

#[test]
fn cloth_that_starts_in_a_body_comes_out_without_being_flung() {
    let mut world = airless();
    world.set_gravity([0.0; 3]).unwrap();
    world.add_collider(&Collider::character(figure(None))).unwrap();
    let cloth = world.add_cloth(&scrap([0.0, 1.46, 0.0])).unwrap();
    let [soon, later] = [20, 20].map(|ticks| height_after(&mut world, cloth, ticks));
    assert!((soon - 1.5025).abs() < 2e-4 && (later - soon).abs() < 1e-4, "{soon}, then {later} m");
}

#[test]
fn a_character_with_no_bound_is_as_hard_as_a_mesh() {
    let mut hard = Collider::character(figure(None));
    hard.max_pressure = Some(f32::INFINITY);
    let (mut world, mut lead) = (airless(), scrap([0.0, 1.51, 0.0]));
    lead.fabric.density = 1000.0;
    world.add_collider(&hard).unwrap();
    let lead = world.add_cloth(&lead).unwrap();
    assert!(height_after(&mut world, lead, 15) > 1.5);
}

#[test]
fn a_reset_gives_a_deformed_mesh_that_gives_way_its_first_shape_again() {
    let mut world = airless();
    let cloth = world.add_cloth(&scrap([0.0, 0.01, 0.0])).unwrap();
    let tray = Mesh::grid([0.2; 2], [2; 2]).unwrap();
    let mut collider = Collider::mesh(tray.clone());
    collider.max_pressure = Some(1000.0);
    let collider = world.add_collider(&collider).unwrap();
    world.step(1).unwrap();
    world.deform_collider(collider, &moved_by(&tray.positions, -0.5 * Vec3::Y)).unwrap();
    assert!(height_after(&mut world, cloth, 12) < -0.03);
    world.reset().unwrap();
    assert!(height_after(&mut world, cloth, 12) > 0.0);
}
