//! The kernel that moves drawn vertices, against the same sums on the CPU.

use super::NormalFans;
use super::follow::seat;
use crate::mesh::geometry::nearest;
use crate::mesh::{SimulationMesh, Topology};
use crate::{Cloth, Gpu, Mesh, Pin, Settings, World};
use glam::Vec3;

#[test]
fn drawn_vertices_follow_crumpled_cloth_as_on_the_cpu() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut cloth = Cloth::new(Mesh::grid([1.0; 2], [20; 2]).unwrap());
    cloth.mesh.positions.iter_mut().for_each(|at| at[1] = 0.02 * random.f32());
    cloth.mesh.triangles.iter_mut().step_by(3).for_each(|triangle| triangle.swap(0, 1));
    (cloth.edge_length, cloth.self_collision) = (Some(0.15), false);
    cloth.pins.push(Pin::vertices([210]));
    let mut world = World::new(&Gpu::with_default_limits().unwrap(), Settings::default()).unwrap();
    // The second does not start its buffers.
    let [_, id] = [(); 2].map(|()| world.add_cloth(&cloth).unwrap());
    world.step(30).unwrap();

    let simulation =
        SimulationMesh::new(&cloth.mesh, &Topology::new(&cloth.mesh), 0.15, &[210]).unwrap();
    let (rest, fans) = (&simulation.mesh, NormalFans::welded(&simulation.topology()));
    let mut frame = world.read().unwrap().wait().unwrap();
    frame.cloths.entry(id).and_modify(|run| run.end = run.start + rest.positions.len());
    let now = frame.positions(id).unwrap();
    assert!(now[0][1] < -0.3, "{:?}", now[0]);
    let place = |of: &[[f32; 3]], vertex: u32| Vec3::from(of[vertex as usize]).as_dvec3();
    for (vertex, &carrier) in (0..).zip(&simulation.carriers) {
        let (corners, start) = (rest.triangles[carrier as usize], place(&rest.positions, vertex));
        let weights = nearest(corners.map(|at| place(&rest.positions, at)), start);
        let [from, to] = [&rest.positions[..], now]
            .map(|at| seat(at, (&fans, &rest.triangles), corners, weights));
        let gap = place(now, vertex).distance(to.0 + to.1 * from.1.inverse() * (start - from.0));
        assert!(gap < 2e-6, "vertex {vertex} is {gap} m off");
    }
}

#[test]
fn the_facets_of_a_coarse_tube_are_drawn_round() {
    let mut tube = Mesh::grid([1.0; 2], [13, 5]).unwrap();
    for (vertex, at) in tube.positions.iter_mut().enumerate() {
        let (sin, cos) = ((vertex % 13 % 12) as f32 * 30.0).to_radians().sin_cos();
        *at = [cos, at[2], sin];
    }
    let fans = NormalFans::welded(&Topology::new(&tube));
    let weights = glam::DVec3::new(0.5, 0.0, 0.5);
    let (point, frame) =
        seat(&tube.positions, (&fans, &tube.triangles), tube.triangles[30], weights);
    // The flat facet is 0.034 inside.
    let outward = point.with_y(0.0);
    assert!((outward.length() - 1.0).abs() < 0.005, "{point}");
    assert!(frame.z_axis.cross(outward).length() < 1e-5, "{frame}");
}
