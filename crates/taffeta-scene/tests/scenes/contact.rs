//! What each key of contact means, and the built-in scenes that have it.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use taffeta::{Collider, Ending, Fabric, Keyframe, Motion, Pin, Shape};
use taffeta_scene::Scene;

use crate::{assert_near, fabric_cloth, fixture, open, spring_cloth};

fn version_1() -> Scene {
    open(fixture("version-1-contact.toml"), &[]).unwrap()
}

#[test]
fn version_1_cloth_and_particles() {
    let scene = version_1();
    let (fabric, springs) = (fabric_cloth(&scene, 0), spring_cloth(&scene, 1));
    assert_eq!(
        (fabric.thickness, fabric.friction, fabric.self_collision),
        (Some(0.002), 0.25, true)
    );
    assert_eq!((springs.thickness, springs.friction), (Some(0.004), 0.75));
    assert!(!springs.self_collision);
    let from_rest = vec![Keyframe::default(), Keyframe::new(2.0, [1.0, 0.0, 0.0], [0.0; 3])];
    assert_eq!(fabric.pins, [Pin::vertices([0]).with_motion(Motion::new(from_rest, Ending::Hold))]);

    let [balls, ghosts] = scene.particles() else { panic!("expected two sets") };
    assert_eq!((balls.half_size, balls.mass, balls.friction), ([0.05; 3], 0.5, 0.125));
    assert_eq!(balls.start_box, Some([[0.0; 3], [0.5; 3]]));
    assert_eq!([balls.collide, ghosts.collide], [true, false]);
    assert_eq!(scene.look.ground, Some(-2.0));
}

#[test]
fn version_1_colliders() {
    let scene = version_1();
    let [floor, wall, sphere, capsule, cylinder, cuboid, mesh] = scene.colliders() else {
        panic!("expected seven colliders");
    };
    let up = |collider: &Collider| (Quat::from_array(collider.pose.rotation) * Vec3::Y).to_array();
    assert_eq!(*floor, Collider::plane([0.0; 3], [0.0, 1.0, 0.0]));
    assert_eq!((wall.pose.position, wall.friction), ([0.0, 0.0, -3.0], 1.0));
    assert_near(up(wall), [0.0, 0.0, 1.0]);
    assert_eq!(scene.look.collider_color(1, &wall.shape), [0.0, 0.0, 1.0]);

    assert_eq!(sphere.shape, Shape::Sphere { radius: 0.5 });
    assert_near(sphere.pose.position, [0.0, 2.0, 5.0]);
    let last = sphere.motion.as_ref().unwrap().keyframes[1];
    assert_eq!((last.time, last.translation), (3.0, [1.0, 2.0, 3.0]));
    assert_near(last.rotation, [0.0, 2.0 * TAU, 0.0]);
    let endings = [sphere, capsule, cylinder].map(|it| it.motion.as_ref().unwrap().ending);
    assert_eq!(endings, [Ending::Continue, Ending::Repeat, Ending::Hold]);

    assert_eq!(capsule.shape, Shape::Capsule { radius: 0.5, length: 2.0 });
    assert_eq!(cylinder.shape, Shape::Cylinder { radius: 0.125, length: 2.0 });
    assert_near(up(cylinder), [1.0, 0.0, 0.0]);
    assert_eq!(*cuboid, Collider::aligned_box([0.0, 0.0, 0.0], [2.0, 4.0, 6.0]));
    let Shape::Mesh(panel) = &mesh.shape else { panic!("expected a mesh") };
    assert_eq!((panel.positions[2], mesh.pose.position), ([3.0, 3.0, 0.0], [0.0, 7.0, 0.0]));
}

#[test]
fn contact_is_on_unless_a_scene_turns_it_off() {
    let text = b"version = 1\n[[cloth]]\ngrid = {}\n[[particles]]\ncount = 1";
    let scene = Scene::from_bytes("a.toml", text).unwrap();
    assert!(fabric_cloth(&scene, 0).self_collision && scene.particles()[0].collide);
    assert!(!fabric_cloth(&open("sheet", &[]).unwrap(), 0).self_collision);
    assert!(!spring_cloth(&open("curtain", &[]).unwrap(), 0).self_collision);
    assert!(!open("bounce", &[]).unwrap().particles()[0].collide);
}

#[test]
fn the_drape_is_the_benchmarks() {
    let scene = open("drape", &[]).unwrap();
    let (cloth, [floor, sphere]) = (fabric_cloth(&scene, 0), scene.colliders()) else {
        panic!("expected a floor and a sphere");
    };
    assert_eq!((cloth.fabric, cloth.quality, cloth.thickness), (Fabric::SILK, 1.0, None));
    assert_near(cloth.mesh.positions[0], [-0.75, 0.75, -0.75]);
    assert_eq!([cloth.friction, floor.friction, sphere.friction], [0.5; 3]);
    assert_eq!(
        (&sphere.shape, sphere.pose.position),
        (&Shape::Sphere { radius: 0.25 }, [0.0, 0.4, 0.0])
    );
    let [from, to] = sphere.motion.as_ref().unwrap().keyframes[..] else { panic!() };
    assert_near([from.time, to.rotation[1] / (to.time - from.time)], [1.0, 3.0]);
}
