//! Crossed starts, overflow and bad values.

use glam::Vec3;
use taffeta::{Collider, Fabric, Pin, Pose, Shape, Warning, Wind};

use super::*;
use crate::support::{
    airless, assert_within, banner, calm, centre, gap, pins_moved_by, positions, spring_banner,
    troubles, upright, worst_strain,
};

fn fastest(world: &mut World, cloth: ClothId) -> f32 {
    let before = positions(world, cloth);
    world.step(1).unwrap();
    60.0 * gap(&before, &positions(world, cloth))
}

#[test]
fn cloth_that_starts_through_cloth_gets_a_warning_and_stays_calm() {
    let mut world = calm();
    world.set_gravity([0.0; 3]).unwrap();
    let meshes = [level(0.4, 6, [0.013, 0.021, 0.017]), upright(0.3, 5)];
    let cloths = meshes.map(|mesh| world.add_cloth(&Cloth::new(mesh)).unwrap());
    let at_start = crossings_in(&mut world, &[]);
    world.step(120).unwrap();
    let counted = |warning| match warning {
        Warning::StartsCrossed { cloth, crossings, .. } => (cloth, crossings as usize),
        other => panic!("{other}"),
    };
    let warned: Vec<_> = troubles(&mut world).into_iter().map(counted).collect();
    assert_eq!(warned, cloths.map(|cloth| (cloth, at_start)));
    for cloth in cloths {
        let (speed, strain) = (fastest(&mut world, cloth), worst_strain(&mut world, cloth));
        assert!(speed < 0.1 && strain < 0.01, "{speed} m/s, strained by {strain}");
    }
}

#[test]
fn cloth_that_starts_exactly_on_a_mesh_gets_a_warning_and_just_over_it_none() {
    for (height, warnings) in [(0.0, 1), (1e-4, 0)] {
        let mut world = airless();
        world.add_cloth(&square(0.3, 3, [0.0, height, 0.0])).unwrap();
        world.add_collider(&Collider::mesh(level(1.0, 2, [0.0; 3]))).unwrap();
        world.step(1).unwrap();
        assert_eq!(troubles(&mut world).len(), warnings, "{height} m over it");
    }
}

#[test]
fn cloth_that_starts_inside_a_solid_gets_a_warning_and_is_eased_out() {
    let mut world = airless();
    let cloth = world.add_cloth(&square(0.3, 4, [0.0, -0.05, 0.0])).unwrap();
    world.add_collider(&floor()).unwrap();
    for _ in 0..60 {
        assert!(fastest(&mut world, cloth) < 0.6);
    }
    let lying = positions(&mut world, cloth);
    assert!(lowest(&lying) > 0.0 && highest(&lying) < THICKNESS);
    assert!(matches!(troubles(&mut world)[..], [Warning::StartsCrossed { .. }]));
}

#[test]
fn overflow_is_reported_and_the_room_grows_and_nothing_crosses() {
    let mut world = airless();
    world.add_cloth(&square(0.1, 3, [0.0, 0.004, 0.0])).unwrap();
    // Each triangle of the cloth lies on hundreds of these.
    let fine = level(0.12, 40, [0.0; 3]);
    world.add_collider(&Collider::mesh(fine.clone())).unwrap();
    world.step(1).unwrap();
    let bytes = world.stats().gpu_bytes;
    step_uncrossed(&mut world, 5, &[&fine], "overflowing");
    assert!(matches!(troubles(&mut world)[..], [Warning::ContactOverflow { .. }]));
    assert!(world.stats().gpu_bytes > bytes);
    step_uncrossed(&mut world, 3, &[&fine], "grown");
    assert_eq!(troubles(&mut world), []);
}

#[test]
fn a_collider_that_forces_its_way_through_pinned_cloth_is_let_through_with_a_warning() {
    let corners = || vec![Pin::vertices([0, 7, 56, 63])];
    let (mut fabric, mut springs) =
        (square(0.5, 8, [0.0; 3]), SpringCloth::new([0.5; 2], [8; 2]).unwrap());
    (fabric.pins, springs.pins) = (corners(), corners());
    springs.positions.clone_from(&fabric.mesh.positions);
    let shapes = [Shape::Sphere { radius: 0.1 }, Shape::Mesh(level(0.2, 2, [0.0; 3]))];
    for (shape, is_fabric) in shapes.iter().flat_map(|shape| [(shape, true), (shape, false)]) {
        let mut world = calm();
        let cloth =
            if is_fabric { world.add_cloth(&fabric) } else { world.add_spring_cloth(&springs) };
        let mut ram = Collider::new(shape.clone(), Pose::at([0.0, -0.2, 0.0]));
        ram.motion = Some(steadily([0.0, 3.0, 0.0], [0.0; 3]));
        world.add_collider(&ram).unwrap();
        let (cloth, case) = (cloth.unwrap(), format!("{shape:?}, fabric: {is_fabric}"));
        for _ in 0..60 {
            world.step(1).unwrap();
            let strayed = gap(&positions(&mut world, cloth), &fabric.mesh.positions);
            assert!(strayed < 1.0, "{case}: {strayed} m");
        }
        let strain = worst_strain(&mut world, cloth);
        assert!(strain < 0.3, "{case}: strained by {strain}");
        assert!(matches!(troubles(&mut world)[..], [Warning::ContactOverload { .. }]), "{case}");
    }
}

#[test]
fn pins_that_drag_cloth_through_the_floor_blow_nothing_up() {
    let mut world = airless();
    let mut cloth = square(0.5, 6, [0.0, 0.01, 0.0]);
    let keyframes = vec![Keyframe::default(), Keyframe::new(0.3, [0.0, -0.2, 0.0], [0.0; 3])];
    cloth.pins.push(Pin::vertices([14]).with_motion(Motion::new(keyframes, Ending::Hold)));
    cloth.damping = 4.0;
    let cloth = world.add_cloth(&cloth).unwrap();
    world.add_collider(&floor()).unwrap();
    world.step(45).unwrap();
    assert!(positions(&mut world, cloth).iter().all(|&at| Vec3::from(at).length() < 0.5));
    assert!(fastest(&mut world, cloth) < 1.0);
}

#[test]
fn a_gale_folds_flags_of_both_models_and_they_never_cross() {
    let (mut fabric, mut springs) = (banner(8), spring_banner(8));
    (fabric.self_collision, springs.self_collision, springs.springs.drag) = (true, true, 0.1);
    springs.positions = moved_by(&springs.positions, Vec3::new(0.03, 0.0, 0.05));
    let mut world = calm();
    world.add_cloth(&fabric).unwrap();
    world.add_spring_cloth(&springs).unwrap();
    for heading in [[20.0, 0.0, 50.0], [-40.0, 0.0, -40.0]] {
        let mut gale = Wind::steady(heading);
        gale.gust = 0.5;
        world.set_wind(gale).unwrap();
        step_uncrossed(&mut world, 20, &[], "in a gale");
    }
    assert_eq!(troubles(&mut world), []);
}

#[test]
fn contact_goes_on_after_a_rollback_a_change_of_fabric_and_a_removal() {
    let mut world = airless();
    let [under, over, passing] = [0.01, 0.03, 0.05].map(|y| MODELS[0].1(&mut world, [y, y, 0.0]));
    world.add_collider(&floor()).unwrap();
    world.step(10).unwrap();
    world.set_gravity([f32::MAX; 3]).unwrap();
    world.step(2).unwrap();
    world.set_gravity([0.0, -9.81, 0.0]).unwrap();
    assert!(troubles(&mut world).iter().all(|it| matches!(it, Warning::RolledBack { .. })));
    step_uncrossed(&mut world, 3, &[], "after a rollback");
    world.set_fabric(under, Fabric::DENIM).unwrap();
    step_uncrossed(&mut world, 3, &[], "after a change");
    world.remove_cloth(passing).unwrap();
    step_uncrossed(&mut world, 3, &[], "after a removal");
    let heights = [under, over].map(|cloth| centre(&positions(&mut world, cloth)).y / THICKNESS);
    assert!((heights[0] - 0.5).abs() < 0.2 && (heights[1] - 1.5).abs() < 0.3, "{heights:?}");
    assert_eq!(troubles(&mut world), []);
}

#[test]
fn a_teleported_cloth_passes_through_what_is_in_the_way() {
    let mut world = calm();
    let mut cloth = banner(5);
    cloth.self_collision = true;
    let cloth = world.add_cloth(&cloth).unwrap();
    world.add_collider(&Collider::aligned_box([-4.5, -4.5, 45.5], [4.5, 4.5, 54.5])).unwrap();
    world.step(3).unwrap();
    let (before, jump) = (positions(&mut world, cloth), Vec3::Z * 100.0);
    world.move_pins(cloth, &pins_moved_by(&world, cloth, jump)).unwrap();
    world.step(3).unwrap();
    assert_within(&positions(&mut world, cloth), &moved_by(&before, jump), 0.01, "teleported");
}

#[test]
fn every_kind_of_thing_meets_in_one_world() {
    let mut world = calm();
    let cloths = [0, 1].map(|at| MODELS[at].1(&mut world, [0.0, 0.05 + 0.02 * at as f32, 0.0]));
    world.add_collider(&Collider::mesh(level(2.0, 2, [0.0; 3]))).unwrap();
    let ball = world.add_particles(&balls::dropped(&[[0.0, 0.2, 0.0]])).unwrap();
    step_uncrossed(&mut world, 20, &[], "all kinds");
    assert!(cloths.iter().all(|&cloth| lowest(&positions(&mut world, cloth)) > 0.0));
    assert!(lowest(read(&mut world).particles(ball).unwrap()) > 0.02);
}

#[test]
fn bad_values_are_refused_by_name_and_leave_the_world_usable() {
    let mut world = airless();
    let moving = |keyframes| {
        let mut collider = floor();
        collider.motion = Some(Motion::new(keyframes, Ending::Hold));
        collider
    };
    let mut slippery = floor();
    slippery.friction = -1.0;
    let late = Keyframe::new(0.001, [9.0; 3], [0.0; 3]);
    let colliders = [
        (Collider::sphere([0.0; 3], 0.0), "radius"),
        (Collider::sphere([f32::NAN; 3], 1.0), "position"),
        (Collider::plane([0.0; 3], [0.0; 3]), "normal"),
        (Collider::cylinder([1.0; 3], [1.0; 3], 1.0), "length"),
        (Collider::aligned_box([-0.5, 0.5, -0.5], [0.5, -0.5, 0.5]), "size"),
        (Collider::mesh(Mesh::new(vec![[0.0; 3]; 3], vec![[0, 1, 3]])), "3"),
        (slippery, "friction"),
        (moving(Vec::new()), "keyframes"),
        (moving(vec![late, Keyframe::default()]), "time"),
        (moving(vec![Keyframe::default(), late]), "speed"),
    ];
    for (collider, cause) in colliders {
        let message = world.add_collider(&collider).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let mut cloth = square(0.3, 3, [0.0, 0.01, 0.0]);
    cloth.thickness = Some(0.0);
    assert!(world.add_cloth(&cloth).unwrap_err().to_string().contains("thickness"));

    let ground = world.add_collider(&floor()).unwrap();
    assert!(world.move_collider(ground, Pose::at([f32::INFINITY; 3])).is_err());
    assert!(world.deform_collider(ground, &[]).unwrap_err().to_string().contains("mesh"));
    cloth.thickness = None;
    let cloth = world.add_cloth(&cloth).unwrap();
    world.step(10).unwrap();
    assert!(lowest(&positions(&mut world, cloth)) > 0.0);
}
