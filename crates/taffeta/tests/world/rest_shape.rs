//! Cloth that does not rest as it starts.

use glam::{Quat, Vec3};
use taffeta::{Cloth, Fabric, Mesh, Region, RestShape, Settings, Stiffness, Warning, World};

use crate::support::*;

fn weightless() -> World {
    let mut settings = Settings::default();
    (settings.gravity, settings.air_density) = ([0.0; 3], 0.0);
    World::new(&GPU, settings).unwrap()
}

fn loose(mesh: Mesh) -> Cloth {
    let mut cloth = Cloth::new(mesh);
    (cloth.damping, cloth.self_collision) = (10.0, false);
    cloth
}

fn settled(mut world: World, cloth: &Cloth) -> Vec<Point> {
    let id = world.add_cloth(cloth).unwrap();
    world.step(120).unwrap();
    let mut troubles = troubles(&mut world);
    troubles.retain(|warning| !matches!(warning, Warning::MeshDefects { .. }));
    assert_eq!(troubles, []);
    positions(&mut world, id)
}

fn length(points: &[Point], through: impl IntoIterator<Item = usize>) -> f32 {
    let line = Vec::from_iter(through.into_iter().map(|vertex| Vec3::from(points[vertex])));
    line.windows(2).map(|ends| ends[0].distance(ends[1])).sum()
}

fn mapped(points: &[Point], change: impl Fn(Vec3) -> Vec3) -> Vec<Point> {
    points.iter().map(|&at| change(at.into()).into()).collect()
}

#[track_caller]
fn assert_near(found: f32, exact: f32, share: f32) {
    assert!((found / exact - 1.0).abs() <= share, "{found} is not {exact}");
}

#[test]
fn a_free_sheet_takes_the_size_of_its_scale_its_rest_mesh_or_its_uvs() {
    let square = loose(Mesh::grid([1.0; 2], [6; 2]).unwrap());
    let with = |change: &dyn Fn(&mut Cloth)| {
        let mut cloth = square.clone();
        change(&mut cloth);
        cloth
    };
    let oblong = mapped(&square.mesh.positions, |at| at * Vec3::new(0.8, 1.0, 1.1) + 5.0);
    let cases = [
        (with(&|it| it.rest_scale = 0.9), [0.9, 0.9]),
        (with(&|it| (it.rest_scale, it.edge_length) = (1.2, Some(0.15))), [1.2, 1.2]),
        (with(&|it| it.rest_mesh = Some(oblong.clone())), [0.8, 1.1]),
        (with(&|it| (it.rest_uvs, it.rest_scale) = (Some(1.5), 0.5)), [0.75, 0.75]),
    ];
    for (cloth, [across, along]) in cases {
        let now = settled(weightless(), &cloth);
        assert_near(length(&now, 12..18), across, 0.002);
        assert_near(length(&now, (2..36).step_by(6)), along, 0.002);
        assert_near(length(&now, (0..36).step_by(7)), f32::hypot(across, along), 0.002);
    }
}

#[test]
fn a_strip_hangs_by_its_length_and_weight_at_rest_however_it_starts() {
    let (stiffness, density) = (10.0, 0.1);
    for start in [0.7, 1.3] {
        let mut cloth = banner(6);
        cloth.rest_mesh = Some(cloth.mesh.positions.clone());
        cloth.mesh.positions = mapped(&cloth.mesh.positions, |at| at.with_y(at.y * start));
        (cloth.fabric.stretch, cloth.fabric.shear) = ([1000.0, stiffness], 5.0);
        (cloth.fabric.density, cloth.damping, cloth.stiffness) = (density, 12.0, Stiffness::Real);
        let lengthening = length(&settled(airless(), &cloth), (2..36).step_by(6)) - 1.0;
        assert_near(lengthening, density * 9.81 / (2.0 * stiffness), 0.05);
    }
}

#[test]
fn tethers_reach_as_far_as_the_cloth_does_at_rest() {
    let mut cloth = banner(6);
    cloth.rest_mesh = Some(cloth.mesh.positions.clone());
    cloth.mesh.positions = mapped(&cloth.mesh.positions, |at| at.with_y(at.y * 0.6));
    cloth.damping = 10.0;
    let now = settled(airless(), &cloth);
    assert_near(now[2][1] - now[32][1], 1.0, 0.01);
}

#[test]
fn it_folds_as_its_rest_mesh_does_unless_it_rests_flat() {
    let mut cloth = loose(Mesh::grid([0.1; 2], [5; 2]).unwrap());
    let folded = |at: Vec3| if at.x > 0.0 { Vec3::new(0.0, at.x, at.z) } else { at };
    (cloth.rest_mesh, cloth.fabric.bend) = (Some(mapped(&cloth.mesh.positions, folded)), 1e-3);
    assert_near(length(&settled(weightless(), &cloth), [10, 14]), 0.05 * 2f32.sqrt(), 0.01);
    cloth.rest_shape = RestShape::Flat;
    assert_near(length(&settled(weightless(), &cloth), [10, 14]), 0.1, 0.001);
}

#[test]
fn a_rest_mesh_that_is_only_turned_changes_nothing() {
    let mut cloth = banner(6);
    cloth.mesh.positions = mapped(&cloth.mesh.positions, |at| at.with_z(0.3 * at.y * at.y));
    (cloth.mesh.uvs, cloth.fabric.stretch, cloth.damping) = (None, [20.0, 200.0], 10.0);
    let plain = settled(airless(), &cloth);
    cloth.rest_mesh = Some(mapped(&cloth.mesh.positions, |at| Quat::from_rotation_z(1.0) * at));
    assert_within(&settled(airless(), &cloth), &plain, 2e-4, "the warp stays where it was");
}

/// Around y, with rings of 16 vertices from the top down. Its seam's vertices are doubled.
fn tube() -> Cloth {
    let mut mesh = Mesh::grid([16.0, 0.5], [17, 9]).unwrap();
    let around =
        |at: Vec3| Quat::from_rotation_y(((at.x + 8.0).round() % 16.0 * 22.5).to_radians());
    mesh.positions = mapped(&mesh.positions, |at| around(at) * Vec3::new(0.16, -at.z, 0.0));
    loose(mesh)
}

#[test]
fn elastic_draws_in_its_region_alone() {
    for edge_length in [None, Some(0.05)] {
        let (mut cloth, mut waist) = (tube(), Region::vertices(0..34));
        waist.rest_scale = Some(0.8);
        // Stiff enough not to crumple as the elastic snaps in.
        (cloth.regions, cloth.edge_length, cloth.fabric.bend) = (vec![waist], edge_length, 1e-3);
        let (now, girth) = (settled(weightless(), &cloth), length(&cloth.mesh.positions, 0..17));
        assert_near(length(&now, 0..17), 0.8 * girth, 0.02);
        assert_near(length(&now, 136..153), girth, 0.02);
    }
}

#[test]
fn the_longer_side_of_a_seam_is_gathered_onto_the_shorter() {
    // Two squares that meet along x. The second rests half as wide again.
    let mut mesh = Mesh::grid([0.4; 2], [9, 5]).unwrap();
    let (count, first) = (mesh.positions.len() as u32, mesh.clone());
    mesh.positions.extend(mapped(&first.positions, |at| at + Vec3::new(0.0, 0.0, 0.4)));
    (0..9).for_each(|at| mesh.positions[45 + at] = mesh.positions[36 + at]);
    mesh.triangles.extend(first.triangles.iter().map(|corners| corners.map(|at| at + count)));
    mesh.uvs = None;
    let mut cloth = loose(mesh);
    let wider = mapped(&first.positions, |at| at * Vec3::new(1.5, 1.0, 1.0));
    cloth.rest_mesh = Some([first.positions, wider].concat());
    // So that it has a side to buckle to.
    (54..90).for_each(|at| cloth.mesh.positions[at][1] = 0.01 * (at % 9 % 2) as f32);
    let now = settled(weightless(), &cloth);
    assert_near(length(&now, 36..45), 0.4, 0.03);
    assert_near(length(&now, 81..90), 0.6, 0.03);
}

#[test]
fn it_keeps_its_rest_shape_through_another_fabric_and_tells_its_lengths() {
    let (mut world, mut cloth) = (weightless(), loose(Mesh::grid([1.0; 2], [3; 2]).unwrap()));
    let plain = world.add_cloth(&cloth).unwrap();
    cloth.rest_mesh = Some(mapped(&cloth.mesh.positions, |at| at * Vec3::new(0.8, 1.0, 0.6)));
    let id = world.add_cloth(&cloth).unwrap();
    assert_eq!(world.cloth_info(plain).unwrap().rest_lengths, None);
    let lengths = world.cloth_info(id).unwrap().rest_lengths.unwrap();
    assert_within(&lengths[..2], &[[0.3, 0.4, 0.5], [0.5, 0.3, 0.4]], 1e-6, "rest lengths");
    world.set_fabric(id, Fabric::DENIM).unwrap();
    world.step(60).unwrap();
    assert_near(length(&positions(&mut world, id), [0, 4, 8]), 1.0, 0.002);
}

#[test]
fn a_rest_shape_that_cannot_be_meant_is_refused_by_name() {
    fn scaled(cloth: &mut Cloth, by: f32) {
        cloth.rest_mesh = Some(mapped(&cloth.mesh.positions, |at| at * by));
    }
    fn moved(cloth: &mut Cloth, to: Point) {
        cloth.rest_mesh.insert(cloth.mesh.positions.clone())[0] = to;
    }
    type Change = fn(&mut Cloth);
    let cases: [(Change, &str); 12] = [
        (|it| it.rest_scale = 0.0, "rest_scale is 0.0"),
        (|it| it.rest_scale = f32::NAN, "rest_scale is NaN"),
        (|it| it.regions.push(Region::vertices([9])), "region 0"),
        (|it| it.rest_mesh = Some(vec![[0.0; 3]; 4]), "vertices is 4, but must be 9"),
        (|it| scaled(it, 100.0), "check the unit"),
        (|it| scaled(it, 0.01), "check the unit"),
        (|it| moved(it, [f32::NAN; 3]), "rest mesh's vertex 0"),
        (|it| moved(it, [0.0; 3]), "area of triangle 0 in the rest mesh"),
        (|it| moved(it, [-0.5, 0.0, -0.01]), "size of triangle 0"),
        (|it| (it.rest_uvs, it.mesh.uvs) = (Some(1.0), None), "has no UVs"),
        (|it| (it.rest_uvs, it.edge_length) = (Some(1.0), Some(0.1)), "edge_length"),
        (|it| (it.rest_uvs, it.rest_mesh) = (Some(1.0), Some(it.mesh.positions.clone())), "beside"),
    ];
    for (change, expected) in cases {
        let mut cloth = Cloth::new(Mesh::grid([1.0; 2], [3; 2]).unwrap());
        change(&mut cloth);
        let error = calm().add_cloth(&cloth).unwrap_err().to_string();
        assert!(error.contains(expected), "{expected}: {error}");
    }
}
