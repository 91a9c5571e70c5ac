//! Air inside cloth.

use glam::Vec3;
use taffeta::{Cloth, ClothId, Collider, Mesh, Pin, Region, Settings, Stiffness, World};

use crate::support::*;

const RADIUS: f32 = 0.2;

/// A cube with each face cut into squares, blown up. Its faces are welded where they meet.
fn ball(cells: u32, jitter: f32) -> Cloth {
    let (face, mut mesh) = (Mesh::grid([2.0; 2], [cells + 1; 2]).unwrap(), Mesh::default());
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let first = mesh.positions.len() as u32;
        mesh.positions.extend(face.positions.iter().map(|&[x, _, z]| {
            let mut at = [x * side, side, z];
            at.rotate_right(axis);
            let at = Vec3::from(at);
            let shift = (37.0 * Vec3::new(at.y, at.z, at.x)).map(f32::sin) * jitter / cells as f32;
            ((at + shift).normalize() * RADIUS).to_array()
        }));
        mesh.triangles.extend(face.triangles.iter().map(|it| it.map(|at| first + at)));
    }
    let mut cloth = Cloth::new(mesh);
    (cloth.self_collision, cloth.damping) = (false, 60.0);
    cloth
}

fn weightless() -> World {
    let mut settings = Settings::default();
    (settings.gravity, settings.air_density) = ([0.0; 3], 0.0);
    World::new(&GPU, settings).unwrap()
}

fn volume(points: &[Point], triangles: &[[u32; 3]]) -> f32 {
    let middle = centre(points);
    let cone = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|at| Vec3::from(points[at as usize]) - middle);
        a.dot(b.cross(c)) / 6.0
    };
    triangles.iter().map(cone).sum()
}

/// Of its volume.
fn growth(world: &mut World, cloth: ClothId) -> f32 {
    let now = positions(world, cloth);
    let info = world.cloth_info(cloth).unwrap();
    volume(&now, info.triangles) / volume(info.start, info.triangles)
}

#[test]
fn a_ball_grows_until_its_tension_holds_the_pressure() {
    let (pressure, stiffness) = (100.0, 200.0);
    let mut world = weightless();
    let cloths = [(8, 0.0), (16, 0.0), (8, 0.4), (16, 0.4)].map(|(cells, jitter)| {
        let mut cloth = ball(cells, jitter);
        (cloth.fabric.stretch, cloth.fabric.shear) = ([stiffness; 2], stiffness / 2.0);
        cloth.pressure = pressure;
        world.add_cloth(&cloth).unwrap()
    });
    world.step(20).unwrap();
    let exact =
        (0..40).fold(0.0, |it: f32, _| pressure * RADIUS * (1.0 + it).powi(2) / (2.0 * stiffness));
    for cloth in cloths {
        let strain = growth(&mut world, cloth).cbrt() - 1.0;
        assert!((strain / exact - 1.0).abs() < 0.05, "{strain} is not {exact}");
        let start = centre(world.cloth_info(cloth).unwrap().start);
        assert!(centre(&positions(&mut world, cloth)).distance(start) < 1e-3);
    }
}

#[test]
fn trapped_gas_keeps_its_pressure_times_its_volume_however_its_mesh_is_wound() {
    let (pressure, stiffness) = (4000.0, 2000.0);
    let mut world = weightless();
    let cloths = [1, 3, usize::MAX].map(|every| {
        let mut cloth = ball(6, 0.0);
        cloth.mesh.triangles.iter_mut().skip(1).step_by(every).for_each(|it| it.swap(0, 1));
        (cloth.fabric.stretch, cloth.fabric.shear) = ([stiffness; 2], stiffness / 2.0);
        (cloth.pressure, cloth.trapped_gas, cloth.stiffness) = (pressure, true, Stiffness::Real);
        world.add_cloth(&cloth).unwrap()
    });
    world.step(12).unwrap();
    // The gas and the skin are two springs.
    let excess = |strain: f32| {
        let gas = (101_325.0 + pressure) / (1.0 + strain).powi(3) - 101_325.0;
        (gas - 2.0 * stiffness * strain / (RADIUS * (1.0 + strain).powi(2))).abs()
    };
    let exact =
        (0..2000).map(|it| it as f32 * 1e-5).min_by(|&a, &b| excess(a).total_cmp(&excess(b)));
    let shape = ball(6, 0.0).mesh;
    for cloth in cloths {
        let grown = volume(&positions(&mut world, cloth), &shape.triangles);
        let strain = (grown / volume(&shape.positions, &shape.triangles)).cbrt() - 1.0;
        assert!((strain / exact.unwrap() - 1.0).abs() < 0.01, "{strain} is not {exact:?}");
    }
}

#[test]
fn a_bag_of_gas_keeps_its_volume_on_a_floor_and_resumes_where_an_empty_one_falls_flat() {
    let build = || {
        let mut world = calm();
        world.add_collider(&Collider::plane([0.0, -0.21, 0.0], [0.0, 1.0, 0.0])).unwrap();
        let cloths = [true, false].map(|trapped_gas| {
            let mut cloth = ball(5, 0.3);
            (cloth.fabric.density, cloth.fabric.bend, cloth.fabric.shear) = (1.0, 0.0, 1.0);
            (cloth.trapped_gas, cloth.damping) = (trapped_gas, 0.0);
            world.add_cloth(&cloth).unwrap()
        });
        (world, cloths)
    };
    let ((mut world, [full, empty]), (mut other, [resumed, _])) = (build(), build());
    world.step(20).unwrap();
    other.resume(&world.snapshot().unwrap().wait().unwrap()).unwrap();
    [&mut world, &mut other].into_iter().for_each(|it| it.step(15).unwrap());
    let [kept, lost] = [full, empty].map(|cloth| growth(&mut world, cloth));
    assert!((0.98..1.005).contains(&kept) && lost < 0.6, "{kept} and {lost}");
    assert_same_bits(&positions(&mut world, full), &positions(&mut other, resumed), "resumed");
}

#[test]
fn the_pressure_of_a_region_pushes_its_own_triangles_toward_their_front() {
    let mut cloth = Cloth::new(Mesh::grid([1.0; 2], [9; 2]).unwrap());
    let (mut up, mut down) = (Region::vertices(0..36), Region::vertices(45..81));
    (up.pressure, down.pressure) = (Some(5.0), Some(-5.0));
    cloth.pins = [0..9, 36..45, 72..81].map(Pin::vertices).into();
    (cloth.regions, cloth.damping, cloth.self_collision) = (vec![up, down], 40.0, false);
    let mut world = weightless();
    let cloth = world.add_cloth(&cloth).unwrap();
    world.step(15).unwrap();
    let now = positions(&mut world, cloth);
    assert!(
        now[22][1] > 0.01 && (now[22][1] + now[58][1]).abs() < 1e-3,
        "{:?}",
        [now[22], now[58]]
    );
}

#[test]
fn gas_in_an_open_mesh_and_a_pressure_that_bursts_are_refused() {
    type Change = fn(&mut Cloth);
    let with = |change: Change| {
        let mut cloth = ball(2, 0.0);
        cloth.trapped_gas = true;
        change(&mut cloth);
        calm().add_cloth(&cloth).unwrap_err().to_string()
    };
    let cases: [(Change, &str); 5] = [
        (
            |it| {
                it.mesh.triangles[1].reverse();
                (it.trapped_gas, it.pressure) = (false, 1.0);
            },
            "wound against the first of their piece is 1",
        ),
        (|it| _ = it.mesh.triangles.pop(), "is 3, such as that from vertex"),
        (|it| it.pressure = 1e5, "would burst"),
        (|it| it.pressure = f32::NAN, "the pressure is NaN"),
        (|it| it.mesh.positions.iter_mut().for_each(|at| at[1] *= 1e-4), "the volume of the mesh"),
    ];
    for (change, cause) in cases {
        assert!(with(change).contains(cause), "{}", with(change));
    }
}
