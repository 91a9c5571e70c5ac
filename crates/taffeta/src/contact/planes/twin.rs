//! The search for planes, against trying every triangle.

use super::layout::Probe;
use crate::gpu::Mapping;
use crate::mesh::geometry::{blend, nearest};
use crate::mesh::{Nearest, Topology};
use crate::{Cloth, Collider, Gpu, Mesh, Pin, Pose, Settings, World};
use glam::{Quat, Vec3};
use std::f32::consts::{PI, TAU};

/// A closed ball of about 10 cm in radius, with bumps and dents.
fn lump(random: &mut fastrand::Rng) -> Mesh {
    let mut mesh = Mesh::grid([1.0; 2], [17, 13]).unwrap();
    let radii: Vec<f32> = (0..16 * 13).map(|_| 0.095 + 0.01 * random.f32()).collect();
    for (vertex, at) in mesh.positions.iter_mut().enumerate() {
        let (column, row) = (vertex % 17 % 16, vertex / 17);
        let (around, down) = (TAU * column as f32 / 16.0, PI * row as f32 / 12.0);
        let way = Vec3::new(down.sin() * around.cos(), down.cos(), down.sin() * around.sin());
        let pole = Vec3::Y * 0.1 * down.cos().signum();
        *at = if row % 12 == 0 { pole } else { way * radii[16 * row + column] }.into();
    }
    mesh
}

#[test]
fn each_probe_finds_the_signed_distance_to_a_mesh_that_moves_and_deforms() {
    let gpu = Gpu::with_default_limits().unwrap();
    let mut random = fastrand::Rng::with_seed(4);
    let [from, to] = [(); 2].map(|()| lump(&mut random));
    let mut world = World::new(&gpu, Settings::default()).unwrap();
    let mut cloud = Mesh::default();
    for first in (0..600).step_by(3) {
        let at = Vec3::from([(); 3].map(|()| 0.3 * random.f32() - 0.15));
        cloud.positions.extend(Vec3::AXES.map(|axis| (at + 0.01 * axis).to_array()));
        cloud.triangles.push([first, first + 1, first + 2]);
    }
    let mut cloth = Cloth::new(cloud);
    (cloth.pins, cloth.self_collision) = (vec![Pin::vertices(0..600)], false);
    world.add_cloth(&cloth).unwrap();
    let mut collider = Collider::mesh(from.clone());
    collider.max_pressure = Some(1.0);
    let collider = world.add_collider(&collider).unwrap();
    world.step(1).unwrap();
    let (shift, turn) = (Vec3::new(0.02, -0.01, 0.03), Vec3::new(0.1, 0.2, -0.1));
    world
        .move_collider(collider, Pose::new(shift.into(), Quat::from_scaled_axis(turn).into()))
        .unwrap();
    world.deform_collider(collider, &to.positions).unwrap();
    world.step(1).unwrap();

    // Where it was at the last of the tick's searches.
    let share = 5.0 / 6.0;
    let placed = |(&from, &to): (&[f32; 3], &[f32; 3])| {
        let own = Vec3::from(from).lerp(to.into(), share);
        (shift * share + Quat::from_scaled_axis(turn * share) * own).to_array()
    };
    let positions = from.positions.iter().zip(&to.positions).map(placed).collect();
    let body = Topology::new(&Mesh::new(positions, from.triangles.clone()));
    let planes = world.planes.as_ref().unwrap();
    let (mut inside, mut missed, mut kept) = (0, 0, 0);
    for probe in &Mapping::read_now::<Probe>(&gpu, &planes.buffers[1])[..600] {
        let at = Vec3::from(probe.start).as_dvec3();
        let distance = |triangle| {
            let corners = body.corners(triangle).map(Vec3::as_dvec3);
            blend(corners, nearest(corners, at)).distance(at) as f32
        };
        let distance = (0..body.triangles.len()).map(distance).fold(f32::MAX, f32::min);
        let is_inside = Nearest::new(&body).encloses(at.as_vec3(), 1.0);
        let exact = if is_inside { -distance } else { distance } - probe.radius;
        inside += u32::from(is_inside);
        if probe.gap < 1.0 && probe.slides != [0.0; 2] {
            // It kept a plane of an earlier search.
            let slide = probe.slides[0].max(probe.slides[1]);
            assert!(slide < 0.002 + 0.25 * probe.gap.max(0.0), "it slid {slide} m");
            assert!((probe.gap - exact).abs() < slide, "{} m for {exact}", probe.gap);
            kept += 1;
        } else if probe.gap < 1.0 {
            assert!((probe.gap - exact).abs() < 5e-5, "{} m for {exact}", probe.gap);
        } else {
            assert!(is_inside || exact > 0.999 * planes.search.range, "none at {exact} m");
            missed += u32::from(is_inside);
        }
    }
    assert!(inside > 50 && 20 * missed < inside, "{missed} of {inside} inside were missed");
    assert!(kept > 0);
}
