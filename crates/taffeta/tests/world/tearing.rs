//! Cloth that tears, and stitches that break.

use glam::Vec3;
use taffeta::{
    Cloth, ClothId, Collider, Fabric, Frame, Mesh, Pin, Region, Snapshot, Stitch, StitchSide,
    Warning, World,
};

use crate::solids::{ball, state, under};
use crate::support::*;

/// Along x, with both ends pinned. The vertices of an uneven one are shaken.
pub fn strip([columns, rows]: [u32; 2], is_uneven: bool) -> Cloth {
    let mut cloth = Cloth::new(Mesh::grid([0.4, 0.1], [columns, rows]).unwrap());
    let (mut random, is_end) =
        (fastrand::Rng::with_seed(1), |at: &u32| (at % columns).is_multiple_of(columns - 1));
    for (_, at) in (0..).zip(&mut cloth.mesh.positions).filter(|it| is_uneven && !is_end(&it.0)) {
        at[0] += 0.2 * (random.f32() - 0.5) / columns as f32;
    }
    (cloth.mesh.uvs, cloth.fabric.stretch, cloth.fabric.shear) = (None, [30.0; 2], 10.0);
    (cloth.self_collision, cloth.tear_strain, cloth.damping) = (false, Some(0.3), 5.0);
    cloth.pins.push(Pin::vertices((0..columns * rows).filter(is_end)));
    cloth
}

/// Stretches every cloth along x, evenly from one strain to another.
fn pull(world: &mut World, [from, to]: [f32; 2], ticks: u32) {
    for tick in 1..=ticks {
        let stretch = 1.0 + from + (to - from) * tick as f32 / ticks as f32;
        for cloth in Vec::from_iter(world.cloths()) {
            let pins = pins_moved_by(world, cloth, Vec3::ZERO);
            world
                .move_pins(
                    cloth,
                    &Vec::from_iter(pins.iter().map(|&[x, y, z]| [x * stretch, y, z])),
                )
                .unwrap();
        }
        world.step(1).unwrap();
    }
}

/// How many there are of triangles that share vertices.
fn pieces(frame: &Frame, cloth: ClothId) -> usize {
    let triangles = &frame.torn(cloth).unwrap().unwrap().triangles;
    let mut marks = Vec::from_iter(0..frame.positions(cloth).unwrap().len());
    while let Some(mixed) =
        triangles.iter().map(|it| it.map(|at| marks[at as usize])).find(|it| *it != [it[0]; 3])
    {
        marks.iter_mut().filter(|it| mixed.contains(it)).for_each(|it| *it = mixed[0]);
    }
    std::collections::BTreeSet::from_iter(marks).len()
}

fn worst(world: &World, frame: &Frame, cloth: ClothId) -> f32 {
    let edges = world.torn_edges(cloth, frame.torn(cloth).unwrap()).unwrap();
    edges.strain(frame.positions(cloth).unwrap()).unwrap().into_iter().fold(0.0, f32::max)
}

#[test]
fn a_strip_is_whole_below_its_tear_strain_and_in_two_above_it_with_all_its_mass() {
    let mut world = under(0.0);
    let cases = [([13, 4], false), ([13, 4], true), ([41, 11], false), ([41, 11], true)];
    let ids = cases.map(|(grid, is_uneven)| world.add_cloth(&strip(grid, is_uneven)).unwrap());
    pull(&mut world, [0.0, 0.24], 20);
    let frame = read(&mut world);
    assert!(ids.iter().all(|&id| frame.torn(id).unwrap().unwrap().parents.is_empty()));
    pull(&mut world, [0.24, 0.39], 20);
    world.set_gravity([0.0, -0.5, 0.0]).unwrap();
    ids.iter().for_each(|&id| {
        world.set_fabric(id, world.cloth_info(id).unwrap().fabric.unwrap()).unwrap()
    });
    // The halves whip about as they recoil.
    world.step(30).unwrap();
    let frame = read(&mut world);
    for (id, case) in ids.into_iter().zip(cases) {
        assert_eq!(pieces(&frame, id), 2, "{case:?}");
        assert!(worst(&world, &frame, id) < 0.05, "{case:?} still holds across its tear");
    }
    assert_eq!(troubles(&mut world), []);
}

#[test]
fn the_pins_of_a_torn_strip_bear_all_its_weight_and_it_tears_where_it_is_painted_weak() {
    let (mut world, mut cloth) = (under(9.81), strip([9, 3], false));
    let mut weak = Region::vertices([2, 11, 20]);
    (weak.tear_strain, cloth.tear_strain, cloth.damping) = (Some(0.1), None, 25.0);
    cloth.regions.push(weak);
    let id = world.add_cloth(&cloth).unwrap();
    pull(&mut world, [0.0, 0.2], 10);
    world.step(150).unwrap();
    let frame = read(&mut world);
    assert_eq!(pieces(&frame, id), 2);
    assert!(frame.torn(id).unwrap().unwrap().parents.iter().all(|&it| it % 9 == 2 || it >= 27));
    let forces = world.read_forces().unwrap().wait().unwrap();
    let borne: f32 = forces.pin_forces(id).unwrap().iter().map(|it| -it[1]).sum();
    assert!((borne / (9.81 * 0.04 * 0.104) - 1.0).abs() < 2e-3, "{borne} N");
    // Each piece hangs straight down, and is shaded by its own triangles.
    let normals = frame.normals(id).unwrap();
    assert!(normals[27..].iter().chain(&normals[2..7]).all(|it| it[0].abs() > 0.8), "{normals:?}");
}

#[test]
fn a_scrap_can_fall_any_distance_from_the_rest() {
    let (mut world, mut cloth) = (under(0.0), strip([9, 3], false));
    let mut weak = Region::vertices((0..27).filter(|at| [2, 6].contains(&(at % 9))));
    (weak.tear_strain, cloth.tear_strain, cloth.damping) = (Some(0.02), None, 0.0);
    cloth.regions.push(weak);
    let id = world.add_cloth(&cloth).unwrap();
    world.set_gravity([0.0, -300.0, 0.0]).unwrap();
    world.step(40).unwrap();
    let frame = read(&mut world);
    assert_eq!(pieces(&frame, id), 3);
    let scrap = [3, 4, 5].map(|at| Vec3::from(frame.positions(id).unwrap()[at]));
    assert!(scrap[1].y < -50.0 && (scrap[0].distance(scrap[1]) - 0.05).abs() < 1e-3, "{scrap:?}");
    assert_eq!(troubles(&mut world), []);
}

#[test]
fn a_heavy_ball_is_caught_by_denim_and_tears_through_silk() {
    let mut world = under(9.81);
    let cases = [(Fabric::DENIM, None), (Fabric::SILK, Some(0.3))].map(|(fabric, tear_strain)| {
        world.add_environment();
        let mut banner = Cloth::new(upright(1.2, 13));
        (banner.fabric, banner.tear_strain) = (fabric, tear_strain);
        let is_outer = |at: &u32| [at % 13, at / 13].iter().any(|it| it % 12 == 0);
        banner.pins.push(Pin::vertices((0..169).filter(is_outer)));
        let cloth = world.add_cloth(&banner).unwrap();
        (cloth, world.add_collider(&ball([0.02, 0.03, -0.16], 0.15, 5.0, [0.0, 0.0, 6.0])).unwrap())
    });
    world.step(12).unwrap();
    let [caught, through] = cases.map(|case| state(&mut world, case.1));
    assert!(caught.velocity[2] < 0.0 && through.velocity[2] > 1.0, "{caught:?} {through:?}");
    assert!(through.pose.position[2] > 0.5);
    assert_eq!(troubles(&mut world), []);
}

#[test]
fn tears_go_on_from_a_snapshot_and_a_reset_mends_them() {
    let build = |quality| {
        let (mut world, mut cloth) = (under(9.81), strip([9, 4], true));
        (cloth.quality, cloth.self_collision) = (quality, true);
        let id = world.add_cloth(&cloth).unwrap();
        let mut table = Collider::aligned_box([-1.0, -0.1, -1.0], [1.0, -0.02, 1.0]);
        table.max_pressure = Some(500.0);
        world.add_collider(&table).unwrap();
        (world, id)
    };
    let (mut world, id) = build(1.0);
    pull(&mut world, [0.0, 0.4], 6);
    let saved = world.snapshot().unwrap().wait().unwrap().to_bytes().unwrap();
    world.step(8).unwrap();
    let end = read(&mut world);
    assert!(pieces(&end, id) > 1);
    assert!(end.positions(id).unwrap().iter().all(|at| at[1] > -0.02), "a copy fell through");
    for (quality, within) in [(1.0, 0.0), (0.9, 0.1)] {
        let (mut other, own) = build(quality);
        other.resume(&Snapshot::from_bytes(&saved).unwrap()).unwrap();
        other.step(8).unwrap();
        let frame = read(&mut other);
        assert_eq!(frame.torn(own).unwrap(), end.torn(id).unwrap());
        assert_within(frame.positions(own).unwrap(), end.positions(id).unwrap(), within, "resumed");
    }
    world.reset().unwrap();
    assert_eq!(positions(&mut world, id).len(), 36);
    pull(&mut world, [0.0, 0.4], 6);
    world.step(8).unwrap();
    assert_same_bits(&positions(&mut world, id), end.positions(id).unwrap(), "again");

    let (mut whole, mut cloth) = (under(9.81), strip([9, 4], true));
    cloth.tear_strain = None;
    whole.add_cloth(&cloth).unwrap();
    whole.add_collider(&Collider::sphere([9.0; 3], 1.0)).unwrap();
    let error = whole.resume(&Snapshot::from_bytes(&saved).unwrap()).unwrap_err().to_string();
    assert!(error.contains("tear"), "{error}");
}

#[test]
fn edges_that_tear_in_a_perfect_plane_leave_it_and_so_can_pass_each_other() {
    let mut world = under(0.0);
    let cloth = world.add_cloth(&strip([9, 4], false)).unwrap();
    pull(&mut world, [0.0, 0.2], 3);
    assert!(positions(&mut world, cloth).iter().all(|at| at[1] == 0.0), "while it is whole");
    pull(&mut world, [0.2, 0.5], 6);
    assert!(positions(&mut world, cloth).iter().any(|at| at[1].abs() > 1e-3));
}

#[test]
fn a_cloth_that_is_shredded_says_so_once_and_stays_sound() {
    let (mut world, mut cloth) = (under(0.0), strip([12, 12], false));
    // Each of its vertices is flung another way.
    (cloth.tear_strain, cloth.pins, cloth.damping) = (Some(0.01), Vec::new(), 0.0);
    (cloth.rest_scale, cloth.fabric.stretch, cloth.fabric.shear) = (0.25, [1e-3; 2], 1e-3);
    let id = world.add_cloth(&cloth).unwrap();
    world.step(30).unwrap();
    assert!(matches!(troubles(&mut world)[..], [Warning::OutOfRoomToTear { .. }]));
    world.step(2).unwrap();
    assert_eq!((troubles(&mut world), positions(&mut world, id).len()), (vec![], 144 + 104));
}

#[test]
fn a_stitch_holds_below_its_break_force_and_lets_go_above_it_until_a_reset() {
    let mut world = under(9.81);
    let weight = 9.81 * 0.104 * 0.04;
    let lower = [1.5, 0.7].map(|share| {
        world.add_environment();
        let [upper, lower] = [0.0, -0.2].map(|height| {
            let mut cloth = Cloth::new(upright(0.2, 2));
            cloth.mesh.positions.iter_mut().for_each(|at| at[1] += height);
            (cloth.self_collision, cloth.damping, cloth.quality) = (false, 20.0, 0.3);
            cloth.pins.extend((height == 0.0).then(|| Pin::vertices(0..4)));
            world.add_cloth(&cloth).unwrap()
        });
        let mut stitch =
            Stitch::new(StitchSide::ordered(upper, [2, 3]), StitchSide::ordered(lower, [0, 1]));
        stitch.break_force = Some(share * weight / 2.0);
        world.add_stitch(&stitch).unwrap();
        lower
    });
    let tops = |world: &mut World| lower.map(|it| positions(world, it)[0][1]);
    world.step(10).unwrap();
    let saved = world.snapshot().unwrap().wait().unwrap();
    // A new layout, and no more load.
    let far = world.add_collider(&Collider::sphere([9.0; 3], 1.0)).unwrap();
    world.step(5).unwrap();
    let [held, fallen] = tops(&mut world);
    assert!((held + 0.1).abs() < 1e-3 && fallen < -0.15, "{held} {fallen}");
    world.remove_collider(far).unwrap();
    world.set_gravity([0.0, -1.0, 0.0]).unwrap();
    world.reset().unwrap();
    world.step(5).unwrap();
    assert!((tops(&mut world)[1] + 0.1).abs() < 1e-3);
    world.resume(&saved).unwrap();
    world.step(5).unwrap();
    assert!((tops(&mut world)[1] - fallen).abs() < 1e-3);
}

#[test]
fn what_cannot_tear_is_refused_by_name() {
    type Change = fn(&mut Cloth);
    let changes: [(Change, &str); 3] = [
        (|it| it.tear_strain = Some(0.0), "tear_strain"),
        (|it| it.edge_length = Some(0.01), "edge_length"),
        (|it| it.trapped_gas = true, "trapped_gas"),
    ];
    for (change, words) in changes {
        let mut cloth = strip([5, 3], false);
        change(&mut cloth);
        let error = calm().add_cloth(&cloth).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
