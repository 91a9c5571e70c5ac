//! Cloth meets each kind of collider, still, moving and deforming.

use glam::{Quat, Vec3, Vec3Swizzles};
use taffeta::{Collider, Mesh, Pose, Shape, VertexCache, Wind};

use super::*;
use crate::support::{
    airless, assert_same_bits, assert_within, calm, centre, gap, positions, troubles,
};

/// Negative inside. For a solid that has not moved.
fn distance_to(collider: &Collider, point: Vec3) -> f32 {
    let Pose { position, rotation, .. } = collider.pose;
    let at = Quat::from_array(rotation).inverse() * (point - Vec3::from(position));
    let beyond = match collider.shape {
        Shape::Plane => return at.y,
        Shape::Sphere { radius } => return at.length() - radius,
        Shape::Capsule { radius, length } => {
            return at.with_y((at.y.abs() - length / 2.0).max(0.0)).length() - radius;
        }
        Shape::Cylinder { radius, length } => {
            Vec3::new(at.xz().length() - radius, at.y.abs() - length / 2.0, -1.0)
        }
        Shape::Box { size } => at.abs() - Vec3::from(size) / 2.0,
        _ => unreachable!(),
    };
    beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0)
}

fn clearance(world: &mut World, cloth: ClothId, collider: &Collider) -> f32 {
    all_over(world, cloth).into_iter().map(|at| distance_to(collider, at)).fold(f32::MAX, f32::min)
}

fn on_its_corner() -> Collider {
    let upright = Quat::from_rotation_arc(Vec3::ONE.normalize(), Vec3::Y);
    Collider::new(Shape::Box { size: [0.2; 3] }, Pose::new([0.01, -0.173, 0.02], upright.into()))
}

fn spike() -> Mesh {
    let base = [[-0.03, -0.5, 0.0], [0.05, -0.5, -0.02], [0.01, -0.5, 0.06]];
    Mesh::new([&[[0.01, 0.0, 0.02]], &base[..]].concat(), vec![[0, 1, 2], [0, 2, 3], [0, 3, 1]])
}

#[test]
fn both_models_land_on_every_solid_and_no_part_of_them_enters_it() {
    let solids = [
        floor(),
        Collider::sphere([0.0, -0.12, 0.0], 0.12),
        Collider::capsule([-0.3, -0.01, 0.0], [0.3, -0.01, 0.0], 0.01),
        Collider::cylinder([0.0, -0.3, 0.0], [0.0, 0.0, 0.0], 0.12),
        Collider::aligned_box([-0.12, -0.2, -0.08], [0.12, 0.0, 0.08]),
        on_its_corner(),
    ];
    for (model, add) in MODELS {
        for solid in &solids {
            let mut world = airless();
            let cloth = add(&mut world, [0.0, 0.05, 0.0]);
            world.add_collider(solid).unwrap();
            let case = format!("{model} on {:?}", solid.shape);
            for _ in 0..8 {
                world.step(3).unwrap();
                assert!(clearance(&mut world, cloth, solid) > 0.0, "{case}");
            }
            assert!(clearance(&mut world, cloth, solid) < 2.0 * THICKNESS, "{case} floats");
            assert!(highest(&positions(&mut world, cloth)) > -0.1, "{case} fell");
            assert_eq!(troubles(&mut world), [], "{case}");
        }
    }
}

#[test]
fn cloth_lies_half_its_thickness_over_the_floor_however_far_from_the_origin() {
    for (thickness, place) in [(0.001, 0.0), (0.02, 0.0), (0.02, 1000.0)] {
        let mut world = airless();
        let mut cloth = square(0.5, 4, [place, 0.03, place]);
        cloth.thickness = Some(thickness);
        let cloth = world.add_cloth(&cloth).unwrap();
        world.add_collider(&floor()).unwrap();
        world.step(20).unwrap();
        let lying = positions(&mut world, cloth);
        for height in [lowest(&lying), highest(&lying)] {
            assert!((height / (thickness / 2.0) - 1.0).abs() < 0.02, "{height} for {thickness}");
        }
    }
}

#[test]
fn a_spike_does_not_poke_between_vertices() {
    let mut world = airless();
    let mut cloth = square(0.6, 4, [0.0, 0.05, 0.0]);
    cloth.friction = 1.0;
    let cloth = world.add_cloth(&cloth).unwrap();
    world.add_collider(&Collider::mesh(spike())).unwrap();
    step_uncrossed(&mut world, 30, &[&spike()], "on a spike");
    assert!(highest(&positions(&mut world, cloth)) > -0.1);
}

#[test]
fn a_thin_collider_at_60_metres_a_second_does_not_tunnel() {
    let shapes = [
        Shape::Box { size: [2.0, 0.001, 2.0] },
        Shape::Cylinder { radius: 1.0, length: 0.001 },
        Shape::Mesh(level(2.0, 2, [0.0; 3])),
    ];
    for (model, add) in MODELS {
        for (shape, is_keyframed) in shapes.iter().zip([true, false, true]) {
            let mut world = airless();
            let cloth = add(&mut world, [0.0, 0.37, 0.0]);
            let mut plate = Collider::new(shape.clone(), Pose::default());
            plate.motion = is_keyframed.then(|| steadily([0.0, 60.0, 0.0], [0.0; 3]));
            let plate = world.add_collider(&plate).unwrap();
            for height in [1.0, 2.0, 3.0] {
                if !is_keyframed {
                    world.move_collider(plate, Pose::at([0.0, height, 0.0])).unwrap();
                }
                world.step(1).unwrap();
                assert!(lowest(&positions(&mut world, cloth)) > height, "{model}, {shape:?}");
            }
        }
    }
}

#[test]
fn a_bullet_smaller_than_a_triangle_is_caught() {
    let mut world = vacuum_with_gravity(Vec3::ZERO);
    let cloth = world.add_cloth(&square(0.3, 4, [0.0, 0.1, 0.0])).unwrap();
    let mut bullet = Collider::sphere([0.01, 0.0, 0.02], 0.004);
    (bullet.motion, bullet.friction) = (Some(steadily([0.0, 20.0, 0.0], [0.0; 3])), 4.0);
    world.add_collider(&bullet).unwrap();
    world.step(2).unwrap();
    assert!(highest(&positions(&mut world, cloth)) > 0.6);
}

#[test]
fn fast_cloth_does_not_tunnel_through_an_open_mesh() {
    let mut world = vacuum_with_gravity(Vec3::NEG_Y * 600.0);
    let cloth = world.add_cloth(&square(0.5, 5, [0.0, 2.0, 0.0])).unwrap();
    let sheet = level(2.0, 3, [0.0; 3]);
    world.add_collider(&Collider::mesh(sheet.clone())).unwrap();
    step_uncrossed(&mut world, 8, &[&sheet], "at 49 m/s");
    assert!((0.0..0.05).contains(&lowest(&positions(&mut world, cloth))));
}

#[test]
fn a_deforming_mesh_lifts_the_cloth_on_it() {
    let mut world = airless();
    let cloth = world.add_cloth(&square(0.5, 6, [0.0, 0.01, 0.0])).unwrap();
    let mut ground = level(1.0, 3, [0.0; 3]);
    let collider = world.add_collider(&Collider::mesh(ground.clone())).unwrap();
    for tick in 1..=20_u8 {
        ground.positions[4][1] = 0.01 * f32::from(tick.min(12));
        world.deform_collider(collider, &ground.positions).unwrap();
        step_uncrossed(&mut world, 1, &[&ground], "on a rising mesh");
    }
    assert!((0.08..0.2).contains(&highest(&positions(&mut world, cloth))));
}

/// A floor whose middle is at these heights, ten times a second.
fn heaving(heights: &[f32]) -> Collider {
    let mut collider = Collider::mesh(level(1.0, 3, [0.0; 3]));
    let frame = |&height: &f32| {
        let mut positions = level(1.0, 3, [0.0; 3]).positions;
        positions[4][1] = height;
        positions
    };
    collider.cache = Some(VertexCache::new(Vec::from_iter(heights.iter().flat_map(frame)), 10.0));
    collider
}

#[test]
fn a_cache_is_shown_evenly_between_its_frames_and_then_holds_or_loops() {
    for (looping, expected) in
        [(false, [0.1, 0.15, 0.4, 0.4, 0.4]), (true, [0.1, 0.15, 0.4, 0.25, 0.3])]
    {
        let (mut world, mut collider) = (airless(), heaving(&[0.1, 0.2, 0.4]));
        collider.cache.as_mut().unwrap().looping = looping;
        let id = world.add_collider(&collider).unwrap();
        let heights = [0.0, 0.05, 0.2, 0.25, 0.45].map(|seconds| {
            world.advance_to(seconds).unwrap();
            world.collider_positions(id).unwrap()[4]
        });
        assert_within(&heights, &expected.map(|y| [0.0, y, 0.0]), 1e-6, "its middle");
        world.reset().unwrap();
        assert_eq!(world.collider_positions(id).unwrap()[4][1], 0.1);
        assert!(
            world.deform_collider(id, &[[0.0; 3]; 9]).unwrap_err().to_string().contains("cache")
        );
    }
}

#[test]
fn a_cache_lifts_cloth_alike_at_any_frame_rate_and_across_a_snapshot() {
    let start = || {
        let mut world = airless();
        let cloth = world.add_cloth(&square(0.5, 6, [0.0, 0.01, 0.0])).unwrap();
        world.add_collider(&heaving(&[0.0, 0.06, 0.12])).unwrap();
        (world, cloth)
    };
    let [(mut whole, cloth), (mut first, _), (mut second, resumed)] = [(); 3].map(|()| start());
    whole.step(20).unwrap();
    let lifted = positions(&mut whole, cloth);
    assert!((0.08..0.2).contains(&highest(&lifted)));
    first.advance_to(0.07).unwrap();
    first.step(2).unwrap();
    second.resume(&first.snapshot().unwrap().wait().unwrap()).unwrap();
    second.step(20 - first.ticks() as u32).unwrap();
    assert_same_bits(&positions(&mut second, resumed), &lifted, "in two runs");
}

#[test]
fn a_teleported_or_removed_collider_takes_nothing_along() {
    let mut world = airless();
    let cloth = world.add_cloth(&square(0.5, 4, [0.0, THICKNESS / 2.0, 0.0])).unwrap();
    let ground = world.add_collider(&floor()).unwrap();
    let plate =
        world.add_collider(&Collider::aligned_box([-1.0, -1.05, -1.0], [1.0, -0.95, 1.0])).unwrap();
    world.step(2).unwrap();
    world.move_collider(plate, Pose::at([0.0, 50.0, 0.0])).unwrap();
    world.step(2).unwrap();
    assert!(highest(&positions(&mut world, cloth)) < THICKNESS);
    world.remove_collider(ground).unwrap();
    world.step(12).unwrap();
    assert!((centre(&positions(&mut world, cloth)).y + 0.196).abs() < 0.01);
}

#[test]
fn resting_cloth_is_still_and_yet_answers_wind_and_a_collider() {
    for by_wind in [true, false] {
        let mut world = calm();
        let mut cloth = square(0.6, 8, [0.0, 0.02, 0.0]);
        cloth.damping = 8.0;
        let cloth = world.add_cloth(&cloth).unwrap();
        let table = world.add_collider(&Collider::aligned_box([-0.2, -1.0, -0.5], [0.2, 0.0, 0.5]));
        world.step(180).unwrap();
        let resting = positions(&mut world, cloth);
        world.step(1).unwrap();
        let speed = 60.0 * gap(&resting, &positions(&mut world, cloth));
        assert!(speed < 0.001, "{speed} m/s");

        if by_wind {
            world.set_wind(Wind::steady([3.0, 0.0, 0.0])).unwrap();
        } else {
            world.move_collider(table.unwrap(), Pose::at([0.0, -0.5, 0.05])).unwrap();
        }
        world.step(20).unwrap();
        assert!(gap(&resting, &positions(&mut world, cloth)) > 0.02, "by wind: {by_wind}");
    }
}

#[test]
fn self_collision_leaves_contact_with_colliders_as_good_as_before() {
    let ball = Collider::sphere([0.0, -0.15, 0.0], 0.15);
    let [without, with] = [false, true].map(|self_collision| {
        let mut world = airless();
        let mut cloth = square(0.6, 8, [0.0, 0.05, 0.0]);
        (cloth.self_collision, cloth.damping) = (self_collision, 4.0);
        let cloth = world.add_cloth(&cloth).unwrap();
        world.add_collider(&ball).unwrap();
        world.step(45).unwrap();
        clearance(&mut world, cloth, &ball)
    });
    assert!(without > 0.4 * THICKNESS && (with / without - 1.0).abs() < 0.1, "{with}, {without}");
}
