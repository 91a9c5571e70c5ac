//! Cloth that is simulated on a finer or a coarser mesh than it is drawn with.

use glam::{Quat, Vec3};
use taffeta::{Cloth, Collider, Error, Fabric, Mesh, Pin, Settings, Sway, Wind, World, interop};

use crate::support::*;

fn at_length(mut cloth: Cloth, length: f32) -> Cloth {
    cloth.edge_length = Some(length);
    cloth
}

/// With ripples that a coarse mesh cannot have.
fn rippled(side: u32) -> Cloth {
    let mut cloth = banner(side);
    let ripple = |at: &mut Point| at[2] = 0.1 * (3.0 * at[0]).cos() + 0.005 * (40.0 * at[1]).sin();
    cloth.mesh.positions.iter_mut().for_each(ripple);
    cloth
}

fn weightless() -> World {
    let mut settings = Settings::default();
    (settings.gravity, settings.air_density) = ([0.0; 3], 0.0);
    World::new(&GPU, settings).unwrap()
}

#[test]
fn a_cape_of_5000_vertices_or_of_56_hangs_in_the_wind_as_one_of_its_simulation_meshs_size() {
    let cape = |grid: [u32; 2], length: Option<f32>| {
        let mut cloth = banner(2);
        cloth.mesh = Mesh::grid([1.0; 2], grid).unwrap();
        cloth.mesh.positions.iter_mut().for_each(|at| *at = [at[0], -at[2], 0.0]);
        (cloth.pins, cloth.edge_length) = (vec![Pin::vertices(0..grid[0])], length);
        cloth.damping = 3.0;
        cloth
    };
    let mut world = calm();
    world.set_wind(Wind::steady([0.0, 0.0, 1.5])).unwrap();
    let capes =
        [([15, 15], None), ([71, 71], Some(0.07)), ([71, 71], Some(0.14)), ([7, 8], Some(0.07))];
    let ids = capes.map(|(grid, length)| world.add_cloth(&cape(grid, length)).unwrap());
    let sizes = ids.map(|id| world.cloth_info(id).unwrap().simulated_vertices);
    let [fine, coarse] = [200..340, 50..100];
    assert!(
        fine.contains(&sizes[1]) && coarse.contains(&sizes[2]) && fine.contains(&sizes[3]),
        "{sizes:?}"
    );
    world.step(90).unwrap();

    let hems = [0, 1, 2, 3].map(|cape| {
        let (now, columns) = (positions(&mut world, ids[cape]), capes[cape].0[0] as usize);
        let hem = &now[now.len() - columns..];
        [hem[0], hem[columns / 2], hem[columns - 1]]
    });
    assert!(hems[0][1][2] > 0.3, "{hems:?}");
    for (hem, id) in hems.iter().zip(ids) {
        assert_within(hem, &hems[0], 0.02, "the hem");
        assert!(worst_strain(&mut world, id) < 0.02);
    }
    assert_eq!(troubles(&mut world), []);
}

#[test]
fn all_that_comes_out_is_in_the_users_vertices_and_at_rest_is_the_users_mesh() {
    let cloths = [at_length(rippled(24), 0.2), banner(4), at_length(rippled(3), 0.1)];
    let mut world = weightless();
    let ids = cloths.each_ref().map(|cloth| world.add_cloth(cloth).unwrap());
    let plain = world.add_cloth(&rippled(24)).unwrap();
    world.step(2).unwrap();
    let frame = read(&mut world);
    for (cloth, id) in cloths.iter().zip(ids) {
        let Mesh { positions, triangles, .. } = &cloth.mesh;
        assert_within(frame.positions(id).unwrap(), positions, 1e-5, "at rest");
        let buffers = interop::cloth_buffers(&mut world, id).unwrap();
        assert_eq!(buffers.vertex_count as usize, positions.len());
        assert_eq!(buffers.index_count as usize, 3 * triangles.len());
        let info = world.cloth_info(id).unwrap();
        assert_eq!((info.start, info.triangles), (&positions[..], &triangles[..]));
        assert_eq!(info.pinned, cloth.pins[0].select(positions).unwrap());
    }
    assert_within(frame.normals(ids[0]).unwrap(), frame.normals(plain).unwrap(), 1e-3, "normals");
    assert_eq!(world.stats().vertices, 2 * 576 + 16 + 9);
    assert!(matches!(world.grab(ids[2], 9, [0.0; 3]), Err(Error::IndexOutOfRange { .. })));
}

#[test]
fn ripples_that_are_only_drawn_turn_with_the_cloth_and_pins_are_exact() {
    let mut cloth = at_length(rippled(24), 0.2);
    (cloth.fabric, cloth.damping) = (Fabric::LEATHER, 20.0);
    let is_rim = |vertex: &u32| [vertex / 24, vertex % 24].iter().any(|at| at % 23 == 0);
    cloth.pins = vec![Pin::vertices((0..576).filter(is_rim))];
    let mut world = weightless();
    let id = world.add_cloth(&cloth).unwrap();
    let mut wanted = Vec::new();
    for tick in 1..=70 {
        // Gently, or the shallow domes of the simulated mesh may snap through.
        let angle = 1.0 - (std::f32::consts::PI * tick.min(40) as f32 / 40.0).cos();
        let turn = Quat::from_axis_angle(Vec3::ONE.normalize(), angle);
        wanted = cloth.mesh.positions.iter().map(|&at| (turn * Vec3::from(at)).into()).collect();
        let on_rim =
            |all: &[Point]| (0..576).filter(is_rim).map(|at| all[at as usize]).collect::<Vec<_>>();
        world.move_pins(id, &on_rim(&wanted)).unwrap();
        world.advance_to(f64::from(tick) / 55.0).unwrap();
        assert_same_bits(&on_rim(&positions(&mut world, id)), &on_rim(&wanted), "pins");
    }
    assert_within(&positions(&mut world, id), &wanted, 2e-4, "turned");
}

#[test]
fn a_fine_sheet_on_a_coarse_mesh_drapes_over_a_ball_and_onto_the_floor() {
    let mut mesh = Mesh::grid([0.8; 2], [50; 2]).unwrap();
    mesh.positions = moved_by(&mesh.positions, Vec3::Y * 0.22);
    let mut world = calm();
    world.add_collider(&Collider::plane([0.0; 3], [0.0, 1.0, 0.0])).unwrap();
    world.add_collider(&Collider::sphere([0.0; 3], 0.2)).unwrap();
    let id = world.add_cloth(&at_length(Cloth::new(mesh), 0.06)).unwrap();
    world.step(40).unwrap();
    let now = positions(&mut world, id);
    let lowest = now.iter().map(|at| at[1]).fold(f32::MAX, f32::min);
    let inmost = now.iter().map(|&at| Vec3::from(at).length()).fold(f32::MAX, f32::min);
    assert!((-0.002..0.01).contains(&lowest) && inmost > 0.2, "{lowest} m, {inmost} m");
    assert_eq!(troubles(&mut world), []);
}

#[test]
fn a_grab_pulls_the_drawn_vertex_that_it_names() {
    for (side, length) in [(3, 0.12), (30, 0.2)] {
        let mut world = calm();
        let id = world.add_cloth(&at_length(banner(side), length)).unwrap();
        let (corner, target) = (side * side - 1, [0.4, 0.0, 0.5]);
        world.grab(id, corner, target).unwrap();
        world.step(30).unwrap();
        assert_within(&[positions(&mut world, id)[corner as usize]], &[target], 0.05, "the corner");
    }
}

#[test]
fn split_seams_stay_shut_and_unused_vertices_stay_put() {
    let mut cloth = at_length(rippled(6), 0.3);
    let corners = cloth.mesh.triangles.concat();
    cloth.mesh.positions = corners.iter().map(|&at| cloth.mesh.positions[at as usize]).collect();
    cloth.mesh.positions.push([7.0; 3]);
    cloth.mesh.triangles = (0..50).map(|at| [0, 1, 2].map(|corner| 3 * at + corner)).collect();
    let first_at = |vertex: u32| corners.iter().position(|&at| at == vertex).unwrap();
    cloth.pins = vec![Pin::vertices((0..6).map(|vertex| first_at(vertex) as u32))];
    let mut world = gusty();
    let id = world.add_cloth(&cloth).unwrap();
    world.step(15).unwrap();
    let now = positions(&mut world, id);
    assert!(gap(&now, &cloth.mesh.positions) > 0.1 && now[150] == [7.0; 3]);
    let firsts: Vec<Point> = corners.iter().map(|&vertex| now[first_at(vertex)]).collect();
    assert_same_bits(&now[..150], &firsts, "twins");
}

#[test]
fn it_survives_resets_and_new_fabrics_and_its_neighbours_removal_and_leaves_no_cost() {
    let mut cloth = at_length(rippled(10), 0.25);
    cloth.pins = vec![Pin::vertices(0..10).with_sway(Sway::new([0.0, 0.0, 0.05], 7.0, 0.0))];
    let mut world = gusty();
    world.add_cloth(&banner(4)).unwrap();
    world.step(1).unwrap();
    let cost = world.stats();
    let [before, id] =
        [&at_length(banner(3), 0.2), &cloth].map(|one| world.add_cloth(one).unwrap());
    world.reset().unwrap();
    world.step(8).unwrap();
    // A new fabric restarts the cloth from its last two ticks, which shifts it a little.
    world.set_fabric(id, cloth.fabric).unwrap();
    world.step(4).unwrap();
    let undisturbed = positions(&mut world, id);

    world.reset().unwrap();
    assert_same_bits(&positions(&mut world, id), &cloth.mesh.positions, "reset");
    world.step(4).unwrap();
    world.remove_cloth(before).unwrap();
    world.step(4).unwrap();
    world.set_fabric(id, cloth.fabric).unwrap();
    world.step(4).unwrap();
    assert!(gap(&undisturbed, &cloth.mesh.positions) > 0.03);
    assert_within(&positions(&mut world, id), &undisturbed, 5e-3, "changed");

    world.remove_cloth(id).unwrap();
    world.step(1).unwrap();
    assert_eq!(world.stats(), cost);
}

#[test]
fn an_edge_length_that_cannot_be_had_is_refused_by_name() {
    for length in [0.0, -0.1, f32::NAN, f32::INFINITY, 1e-30, 1e-4] {
        let cloth = at_length(banner(3), length);
        for error in [cloth.validate().unwrap_err(), calm().add_cloth(&cloth).unwrap_err()] {
            assert!(error.to_string().contains("edge length"), "{error}");
        }
    }
}
