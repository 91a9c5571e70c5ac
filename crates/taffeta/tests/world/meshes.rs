//! Meshes as users bring them: split, flawed, badly shaped, or in the wrong unit.

mod refined;
mod simulated;

use glam::Vec3;
use taffeta::{Cloth, Mesh, Pin, Warning, Wind};

use crate::support::*;

/// Held by whatever lies along the top of a square metre.
fn hung(mesh: Mesh) -> Cloth {
    let mut cloth = Cloth::new(mesh);
    // Two that are compared share a place.
    cloth.self_collision = false;
    cloth.pins.push(Pin::in_box([-1.0, 0.499, -1.0], [1.0; 3]));
    cloth
}

#[test]
fn a_mesh_split_along_every_edge_moves_and_shades_as_one_piece() {
    let whole = upright(1.0, 6);
    let corners = whole.triangles.concat();
    let spread = |of: &[Point]| corners.iter().map(|&at| of[at as usize]).collect::<Vec<_>>();
    let mut split = whole.clone();
    split.positions = spread(&whole.positions);
    split.triangles = (0..50).map(|at| [0, 1, 2].map(|corner| 3 * at + corner)).collect();

    let mut world = calm();
    world.set_wind(Wind::steady([0.0, 0.0, 2.0])).unwrap();
    let [whole, split] = [whole, split].map(|mesh| world.add_cloth(&hung(mesh)).unwrap());
    world.step(15).unwrap();
    let frame = read(&mut world);
    let [places, normals] = [frame.positions(whole), frame.normals(whole)].map(Result::unwrap);
    assert!(centre(places).z > 0.1);
    assert_within(frame.positions(split).unwrap(), &spread(places), 1e-3, "positions");
    assert_within(frame.normals(split).unwrap(), &spread(normals), 1e-2, "normals");
    let warnings = troubles(&mut world);
    assert!(
        matches!(&warnings[..], [Warning::MeshDefects { report, .. }] if report.parts == 1),
        "{warnings:?}"
    );
}

#[test]
fn a_flawed_mesh_runs_with_one_warning_that_counts_its_flaws() {
    let mut mesh = upright(1.0, 5);
    mesh.uvs = None;
    let (fin, repeated, unused) = (25, 26, 27);
    mesh.positions.extend([[0.1, 0.0, 0.2], mesh.positions[13], [7.0; 3]]);
    mesh.triangles.extend([[12, repeated, fin], [5, 6, 7], [8, 8, 9], mesh.triangles[3]]);

    let mut world = gusty();
    let id = world.add_cloth(&hung(mesh)).unwrap();
    world.grab(id, unused, [0.0; 3]).unwrap();
    world.step(30).unwrap();
    let warnings = troubles(&mut world);
    let [warning @ Warning::MeshDefects { cloth, .. }] = &warnings[..] else {
        panic!("{warnings:?}");
    };
    assert_eq!(*cloth, id);
    assert_eq!(
        warning.to_string(),
        "the mesh has 1 repeated vertex, 1 unused vertex, 2 zero-area triangles, \
         1 repeated triangle, 1 edge shared by three or more triangles"
    );
    let now = positions(&mut world, id);
    assert_eq!((now[repeated as usize], now[unused as usize]), (now[13], [7.0; 3]));
    assert!(now[22][2] > 0.1 && worst_strain(&mut world, id) < 0.03);
    let normals = read(&mut world).normals(id).unwrap().to_vec();
    assert!(normals.iter().all(|&normal| Vec3::from(normal).is_normalized()), "{normals:?}");
}

#[test]
fn a_few_slivers_neither_set_the_substeps_nor_shake_the_cloth() {
    let clean = upright(1.0, 16);
    let mut slivered = clean.clone();
    slivered.uvs = None;
    // Splitting a triangle near a corner makes two needles, and near an edge's middle one cap.
    let (needles, cap) = ([0.998, 0.001, 0.001], [0.4995, 0.4995, 0.001]);
    for (triangle, weights) in [(70, needles), (225, cap), (390, needles)] {
        let corners @ [a, b, c] = slivered.triangles[triangle];
        let corners = corners.map(|at| clean.positions[at as usize]);
        let new = slivered.positions.len() as u32;
        slivered
            .positions
            .push((glam::Mat3::from_cols_array_2d(&corners) * Vec3::from(weights)).into());
        slivered.triangles[triangle] = [a, b, new];
        slivered.triangles.extend([[b, c, new], [c, a, new]]);
    }

    let mut world = calm();
    world.set_wind(Wind::steady([1.0, 0.0, 2.0])).unwrap();
    let mut clean = hung(clean);
    clean.mesh.uvs = None;
    let [clean, slivered] = [clean, hung(slivered)].map(|cloth| world.add_cloth(&cloth).unwrap());
    let [usual, substeps] = [clean, slivered].map(|id| world.cloth_info(id).unwrap().substeps);
    assert!(4 * substeps <= 5 * usual, "{substeps} substeps, against {usual}");
    world.step(40).unwrap();
    let [clean, now] = [clean, slivered].map(|id| positions(&mut world, id));
    assert_within(&now[..256], &clean, 0.02, "beside the clean mesh");
    let corners = [70, 225, 390].map(|at| world.cloth_info(slivered).unwrap().triangles[at][0]);
    assert_within(&now[256..], &corners.map(|at| now[at as usize]), 0.05, "the slivers' tips");
    assert_eq!(troubles(&mut world), []);
}

#[test]
fn the_same_asset_runs_at_a_hundredth_and_a_hundred_times_its_size() {
    // The small one takes far more substeps, and swings far sooner.
    for (size, ticks) in [(0.01, 3), (100.0, 60)] {
        let mut cloth = Cloth::new(Mesh::grid([size; 2], [5; 2]).unwrap());
        cloth.pins.push(Pin::vertices(0..5));
        let mut world = airless();
        let id = world.add_cloth(&cloth).unwrap();
        world.step(ticks).unwrap();
        let fallen = -positions(&mut world, id)[22][1] / size;
        assert!((0.04..1.05).contains(&fallen), "at {size} m it fell by {fallen} of its size");
        let strain = worst_strain(&mut world, id);
        assert!(strain < 0.03, "at {size} m the strain is {strain}");
        let warnings = troubles(&mut world);
        assert!(
            matches!(warnings[..], [Warning::UnlikelySize { .. }]),
            "at {size} m: {warnings:?}"
        );
    }
}

#[test]
fn a_cloth_a_kilometre_from_the_origin_moves_as_one_at_it() {
    let far = Vec3::new(1000.0, -1000.0, 1000.0);
    let mut distant = banner(5);
    distant.mesh.positions = moved_by(&distant.mesh.positions, far);
    let mut world = calm();
    world.set_wind(Wind::steady([0.0, 0.0, 2.0])).unwrap();
    let ids = [banner(5), distant].map(|cloth| world.add_cloth(&cloth).unwrap());
    world.step(20).unwrap();
    let [near, distant] = ids.map(|id| positions(&mut world, id));
    assert_within(&moved_by(&distant, -far), &near, 1e-3, "far away");
}

#[test]
fn normals_follow_the_deformed_surface_in_both_models() {
    for (model, add) in MODELS {
        let mut world = calm();
        let id = add(&mut world);
        assert_within(read(&mut world).normals(id).unwrap(), &[[0.0, 0.0, 1.0]; 36], 1e-6, model);
        world.grab(id, 35, [0.4, 0.0, 0.5]).unwrap();
        world.advance_to(0.21).unwrap();

        let frame = read(&mut world);
        let now = frame.positions(id).unwrap();
        let mut sums = [Vec3::ZERO; 36];
        for triangle in world.cloth_info(id).unwrap().triangles {
            let [a, b, c] = triangle.map(|at| Vec3::from(now[at as usize]));
            triangle.iter().for_each(|&at| sums[at as usize] += (b - a).cross(c - a));
        }
        let wanted = sums.map(|sum| sum.normalize().to_array());
        assert!(wanted.iter().any(|normal| normal[2] < 0.8), "{model} is still flat");
        assert_within(frame.normals(id).unwrap(), &wanted, 1e-4, model);
    }
}

#[test]
fn triangles_wound_both_ways_do_not_cancel_their_normals() {
    let mut mesh = upright(1.0, 4);
    mesh.uvs = None;
    mesh.triangles.iter_mut().skip(1).step_by(2).for_each(|triangle| triangle.swap(0, 1));
    let mut world = calm();
    let id = world.add_cloth(&Cloth::new(mesh)).unwrap();
    assert_within(read(&mut world).normals(id).unwrap(), &[[0.0, 0.0, 1.0]; 16], 1e-6, "normals");
}
