//! Cloth that starts through cloth or a mesh works itself free.

use glam::Vec3;
use taffeta::{Cloth, Collider, Mesh, Pin};

use super::*;
use crate::support::{calm, centre, positions, worst_strain};

/// Closed eight-sided shells around these points, which may overlap.
fn shells(centres: &[Point], radius: f32) -> Mesh {
    let mut mesh = Mesh::default();
    for &centre in centres {
        let first = mesh.positions.len() as u32;
        let tips = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        mesh.positions.extend(tips.map(|tip| (Vec3::from(centre) + radius * tip).to_array()));
        mesh.triangles.extend((0..8u32).map(|octant| {
            let [x, y, z] = [0, 1, 2].map(|axis| first + 2 * axis + (octant >> axis & 1));
            if octant.count_ones() % 2 == 0 { [x, y, z] } else { [x, z, y] }
        }));
    }
    mesh
}

fn inside_out(mut mesh: Mesh) -> Mesh {
    mesh.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    mesh
}

#[test]
fn cloth_that_starts_partly_inside_a_body_comes_out_and_lies_on_it() {
    let one = shells(&[[0.0; 3]], 0.3);
    let two = shells(&[[0.0; 3], [0.02, 0.01, 0.015]], 0.3);
    for (name, body) in [("one", one.clone()), ("inside out", inside_out(one)), ("two", two)] {
        let mut world = calm();
        let mut cloth = square(0.3, 9, [0.004, 0.25, 0.003]);
        cloth.friction = 2.0;
        let cloth = world.add_cloth(&cloth).unwrap();
        world.add_collider(&Collider::mesh(body.clone())).unwrap();
        let own = crossings::count(&[(&body.positions, &body.triangles)]);
        assert!(crossings_in(&mut world, &[&body]) > own + 8);
        world.step(30).unwrap();
        assert_eq!(crossings_in(&mut world, &[&body]), own, "{name}");
        let top = highest(&positions(&mut world, cloth));
        assert!((0.29..0.35).contains(&top) && worst_strain(&mut world, cloth) < 0.1, "{top} m");
    }
}

#[test]
fn cloth_that_pokes_out_of_a_room_is_not_drawn_out_of_it() {
    let mut world = calm();
    world.set_gravity([0.0; 3]).unwrap();
    let cloth = square(0.3, 5, [0.05, 0.011, 0.0]);
    let id = world.add_cloth(&cloth).unwrap();
    let room = shells(&[[0.0; 3]], 0.34);
    world.add_collider(&Collider::mesh(room.clone())).unwrap();
    assert!(crossings_in(&mut world, &[&room]) > 0);
    world.step(20).unwrap();
    let outward = centre(&positions(&mut world, id)).x - centre(&cloth.mesh.positions).x;
    assert!(outward < 0.002, "{outward} m");
}

#[test]
fn a_layer_that_bulges_through_another_goes_back_to_its_side() {
    let mut world = calm();
    world.set_gravity([0.0; 3]).unwrap();
    let mut flat = square(0.3, 7, [0.0; 3]);
    flat.pins.push(Pin::vertices([0, 6, 42, 48]));
    let mut bowl = level(0.24, 7, [0.011, 0.0, 0.007]);
    bowl.positions.iter_mut().for_each(|[x, y, z]| *y = 2.0 * (*x * *x + *z * *z) - 0.006);
    world.add_cloth(&flat).unwrap();
    let bowl = world.add_cloth(&Cloth::new(bowl)).unwrap();
    assert!(crossings_in(&mut world, &[]) > 8);
    world.step(30).unwrap();
    step_uncrossed(&mut world, 3, &[], "parted");
    assert!(lowest(&positions(&mut world, bowl)) > -0.004);
}
