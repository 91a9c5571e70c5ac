//! Garments over garments.

use glam::Vec3Swizzles;

use super::*;
use crate::contact::crossings;

/// A cone from the waist, with pleats this deep.
fn cone(around: u32, [waist, hem]: [f32; 2], pleats: f32) -> Cloth {
    let ring =
        |row: u8| [1.05 - 0.1 * f32::from(row), waist + (hem - waist) * f32::from(row) / 3.0];
    let mut mesh = tube(0.0, around, &[0, 1, 2, 3].map(ring));
    for at in mesh.positions.iter_mut().step_by(2) {
        [at[0], at[2]] = [at[0], at[2]].map(|along| along * (1.0 + pleats));
    }
    let mut cloth = Cloth::new(mesh);
    cloth.pins.push(Pin::vertices(0..around));
    cloth
}

/// The crossings between two garments of these layers, and which is wider, after some ticks.
fn worn(cloths: [&Cloth; 2], layers: [u32; 2], ticks: u32) -> (usize, usize) {
    let mut world = airless();
    let wearer = world.add_collider(&Collider::character(figure(None))).unwrap();
    let ids = [0, 1].map(|at| {
        let mut wear = Wear::default();
        wear.layer = layers[at];
        world.add_worn_cloth(cloths[at], wearer, &wear).unwrap()
    });
    world.step(ticks).unwrap();
    let now = ids.map(|id| positions(&mut world, id));
    let radius = |all: &Vec<Point>| {
        all.iter().map(|&at| Vec3::from(at).xz().length()).sum::<f32>() / all.len() as f32
    };
    let meshes = [0, 1].map(|at| (&now[at][..], &cloths[at].mesh.triangles[..]));
    (crossings::count(&meshes), usize::from(radius(&now[1]) > radius(&now[0])))
}

#[test]
fn garments_that_start_crossed_are_sorted_by_their_layers() {
    let (flared, straight) = (cone(20, [0.17, 0.25], 0.06), cone(14, [0.19, 0.21], 0.0));
    let mut inside_out = straight.clone();
    inside_out.mesh.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    assert!(worn([&flared, &straight], [0, 0], 0).0 > 20);
    for ticks in [0, 12] {
        assert_eq!(worn([&flared, &straight], [0, 1], ticks), (0, 1));
        assert_eq!(worn([&flared, &inside_out], [2, 1], ticks), (0, 0));
    }
}

#[test]
fn a_higher_layer_that_is_made_inside_a_lower_goes_outside_and_equal_layers_keep_their_order() {
    let (narrow, wide) = (cone(16, [0.17, 0.22], 0.0), cone(16, [0.18, 0.23], 0.0));
    assert_eq!(worn([&narrow, &wide], [1, 1], 6), (0, 1));
    assert_eq!(worn([&narrow, &wide], [1, 0], 6), (0, 0));
}
