//! Seams, buttons and ties.

use glam::Vec3;
use taffeta::{Cloth, ClothId, Collider, Error, Mesh, Pin, Stitch, StitchSide, World};

use crate::contact::crossings;
use crate::support::*;

fn sew(world: &mut World, a: (ClothId, &[u32]), b: (ClothId, &[u32]), length: f32) {
    let [a, b] = [a, b].map(|(cloth, vertices)| StitchSide::ordered(cloth, vertices.to_vec()));
    let mut stitch = Stitch::new(a, b);
    stitch.length = length;
    world.add_stitch(&stitch).unwrap();
}

/// It hangs down from a height, and is this wide and high.
fn panel(top: f32, size: [f32; 2], vertices: [u32; 2]) -> Cloth {
    let mut mesh = Mesh::grid(size, vertices).unwrap();
    mesh.positions.iter_mut().for_each(|at| *at = [at[0], top - size[1] / 2.0 - at[2], 0.0]);
    Cloth::new(mesh)
}

fn row(columns: u32, number: u32) -> Vec<u32> {
    (columns * number..columns * (number + 1)).collect()
}

#[test]
fn two_halves_of_a_strip_hang_as_the_whole_does() {
    for (rows, is_irregular) in [(9, false), (17, false), (9, true), (17, true)] {
        let half = |top: f32| {
            let mut cloth = panel(top, [0.15, 0.5], [4, rows]);
            (cloth.fabric.stretch, cloth.fabric.density) = ([10.0; 2], 0.1);
            (cloth.damping, cloth.self_collision) = (20.0, false);
            let mut random = fastrand::Rng::with_seed(rows.into());
            let inner = &mut cloth.mesh.positions[4..4 * rows as usize - 4];
            for at in inner.iter_mut().filter(|_| is_irregular) {
                at[1] += 0.3 * (random.f32() - 0.5) / rows as f32;
            }
            cloth.mesh.uvs = None;
            cloth
        };
        let (mut world, mut upper) = (airless(), half(0.0));
        upper.pins.push(Pin::vertices(0..4));
        let [upper, lower] = [upper, half(-0.5)].map(|it| world.add_cloth(&it).unwrap());
        sew(&mut world, (upper, &row(4, rows - 1)), (lower, &row(4, 0)), 0.0);
        world.step(60).unwrap();
        let hem = -centre(&positions(&mut world, lower)[4 * rows as usize - 4..]).y;
        let exact = 0.1 * 9.81 / (2.0 * 10.0);
        assert!(((hem - 1.0) / exact - 1.0).abs() < 0.02, "{rows}: {} is not {exact}", hem - 1.0);
    }
}

#[test]
fn a_long_edge_is_drawn_smoothly_onto_a_short_one_and_gathers_without_crossing() {
    let (mut world, mut yoke) = (calm(), panel(0.0, [0.2, 0.1], [5, 3]));
    yoke.pins.push(Pin::vertices(0..10));
    let mut skirt = panel(-0.25, [0.3, 0.2], [13, 7]);
    skirt.mesh.positions.iter_mut().for_each(|at| at[2] = 0.01 * (70.0 * at[0]).sin());
    skirt.damping = 5.0;
    let [yoke, skirt] = [yoke, skirt].map(|it| world.add_cloth(&it).unwrap());
    // In no order, and the wrong way round.
    let a = StitchSide::unordered(yoke, [12, 14, 10, 13, 11]);
    world.add_stitch(&Stitch::new(a, StitchSide::unordered(skirt, (0..13).rev()))).unwrap();
    let gaps = |world: &mut World| {
        let [short, long] = [yoke, skirt].map(|it| positions(world, it));
        [(10, 0), (12, 6), (14, 12)].map(|(a, b)| Vec3::from(short[a]).distance(long[b].into()))
    };
    let mut before = gaps(&mut world);
    for tick in 0..50 {
        world.step(1).unwrap();
        let now = gaps(&mut world);
        let speeds = [0, 1, 2].map(|at| 60.0 * (before[at] - now[at]));
        // It gains 3 m/s², unless the rest of the seam carries it along.
        let most = (0.1 * (tick + 1) as f32).min(1.0);
        assert!(speeds.iter().all(|it| it.abs() < most), "{speeds:?} m/s in tick {tick}");
        before = now;
    }
    let last = positions(&mut world, skirt);
    let edge = &positions(&mut world, yoke)[10..];
    let on_edge = |at: usize| {
        let [from, to] = [at / 3, at.div_ceil(3)].map(|end| Vec3::from(edge[end]));
        from.lerp(to, (at % 3) as f32 / 3.0).to_array()
    };
    assert_within(&last[..13], &Vec::from_iter((0..13).map(on_edge)), 2e-3, "the gathers");
    assert!(before.iter().all(|&gap| gap < 1e-3), "{before:?}");
    let triangles = world.cloth_info(skirt).unwrap().triangles.to_vec();
    let away = Vec::from_iter(triangles.into_iter().filter(|it| it.iter().all(|&at| at >= 13)));
    assert_eq!(crossings::count(&[(&last, &away)]), 0);
    assert_eq!(troubles(&mut world), []);
}

#[test]
fn a_tie_goes_slack_holds_at_its_length_and_lets_go_when_it_is_removed() {
    let mut world = calm();
    let mut scrap = panel(-0.55, [0.1; 2], [3; 2]);
    (scrap.self_collision, scrap.damping) = (false, 4.0);
    for (name, add_banner) in MODELS {
        let (banner, scrap) = (add_banner(&mut world), world.add_cloth(&scrap).unwrap());
        sew(&mut world, (banner, &[32]), (scrap, &[1]), 0.25);
        let length_after = |world: &mut World, ticks| {
            world.step(ticks).unwrap();
            Vec3::from(positions(world, banner)[32]).distance(positions(world, scrap)[1].into())
        };
        assert!(length_after(&mut world, 3) < 0.15, "{name}");
        let taut = length_after(&mut world, 30);
        assert!((taut - 0.25).abs() < 1e-3, "{name}: {taut}");
        let stitch = world.stitches().next().unwrap();
        world.remove_stitch(stitch).unwrap();
        assert!(length_after(&mut world, 20) > 0.4, "{name}");
        assert_eq!(world.remove_stitch(stitch), Err(Error::Removed));
    }
}

#[test]
fn a_sheet_is_sewn_into_a_tube_around_a_rod_and_its_seam_is_no_contact() {
    for edge_length in [None, Some(0.035)] {
        let mut cloth = Cloth::new(Mesh::grid([0.15, 0.5], [4, 11]).unwrap());
        cloth.mesh.positions.iter_mut().for_each(|at| {
            let angle = at[2] / 0.11;
            *at = [at[0], 0.11 * angle.cos() - 0.06, 0.11 * angle.sin()];
        });
        (cloth.edge_length, cloth.damping) = (edge_length, 6.0);
        let mut world = calm();
        world.add_collider(&Collider::capsule([-0.3, 0.0, 0.0], [0.3, 0.0, 0.0], 0.04)).unwrap();
        let tube = world.add_cloth(&cloth).unwrap();
        sew(&mut world, (tube, &row(4, 0)), (tube, &row(4, 10)), 0.0);
        world.step(60).unwrap();
        let now = positions(&mut world, tube);
        assert_within(
            &now[..4],
            &now[40..],
            if edge_length.is_some() { 3e-3 } else { 1e-4 },
            "seam",
        );
        assert!(now[0][1] < -0.1 && now[20][1] > 0.03, "it hangs on the rod: {now:?}");
        assert_eq!(troubles(&mut world), []);
    }
}

#[test]
fn stitched_cloth_resumes_and_resets_with_the_same_bits() {
    let build = || {
        let mut world = gusty();
        let upper = world.add_cloth(&banner(5)).unwrap();
        let lower = world.add_cloth(&panel(-0.6, [1.0, 0.4], [7, 3])).unwrap();
        sew(&mut world, (upper, &row(5, 4)), (lower, &row(7, 0)), 0.0);
        (world, lower)
    };
    let ((mut world, lower), (mut other, other_lower)) = (build(), build());
    world.step(8).unwrap();
    other.resume(&world.snapshot().unwrap().wait().unwrap()).unwrap();
    [&mut world, &mut other].into_iter().for_each(|it| it.step(8).unwrap());
    let first = positions(&mut world, lower);
    assert_same_bits(&first, &positions(&mut other, other_lower), "resumed");
    world.reset().unwrap();
    world.step(16).unwrap();
    assert_same_bits(&first, &positions(&mut world, lower), "reset");

    let snapshot = world.snapshot().unwrap().wait().unwrap();
    let stitch = other.stitches().next().unwrap();
    other.remove_stitch(stitch).unwrap();
    let error = other.resume(&snapshot).unwrap_err().to_string();
    assert!(error.contains("a stitch of 7 vertices, from cloth 0 to cloth 1"), "{error}");
    world.remove_cloth(lower).unwrap();
    assert_eq!((world.stitches().count(), world.step(1)), (0, Ok(())));
}

#[test]
fn a_bad_stitch_is_refused_by_its_cause() {
    let (mut world, mut cloth) = (calm(), banner(3));
    cloth.mesh.positions.push([9.0; 3]);
    let cloth = world.add_cloth(&cloth).unwrap();
    let cases: [(&[u32], f32, &str); 5] = [
        (&[0], 0.0, "is the same as side a"),
        (&[], 0.0, "vertices on side b of the stitch is 0"),
        (&[10], 0.0, "side b of the stitch names vertex 10"),
        (&[1, 9], 0.0, "is 9, but must be one that a triangle or a line uses"),
        (&[1], f32::NAN, "the stitch's length is NaN"),
    ];
    for (vertices, length, cause) in cases {
        let sides = [&[0][..], vertices].map(|it| StitchSide::ordered(cloth, it.to_vec()));
        let mut stitch = Stitch::new(sides[0].clone(), sides[1].clone());
        stitch.length = length;
        let error = world.add_stitch(&stitch).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(world.stitches().count(), 0);
}

#[test]
fn cloth_is_weightless_until_its_time_and_again_after_a_reset() {
    let (mut world, mut cloth) = (crate::support::airless(), panel(0.0, [0.2; 2], [3; 2]));
    cloth.weightless_until = 0.1;
    let cloth = world.add_cloth(&cloth).unwrap();
    for _ in 0..2 {
        let start = positions(&mut world, cloth);
        world.step(6).unwrap();
        assert_within(&positions(&mut world, cloth), &start, 1e-6, "while it is weightless");
        world.step(12).unwrap();
        let fallen = start[4][1] - positions(&mut world, cloth)[4][1];
        assert!((fallen - 0.5 * 9.81 * 0.04).abs() < 2e-3, "{fallen}");
        world.reset().unwrap();
    }
}
