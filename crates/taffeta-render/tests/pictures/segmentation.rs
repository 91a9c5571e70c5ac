//! Depth and mask, against rays that are traced exactly.

use glam::{Mat3, Vec3};
use taffeta::{
    Bind, Character, Cloth, Collider, Dimensions, Joint, Mesh, ParticleStart, Particles, Skin,
    Transform, Weights,
};
use taffeta_render::{Camera, Look, Offscreen};

use crate::world;

const SIZE: [u32; 2] = [97, 61];

/// How far along a ray a thing is met.
type Hit = Box<dyn Fn(Vec3, Vec3) -> Option<f32>>;

/// A level square, or with an infinite side a plane.
fn level(middle: [f32; 3], side: f32) -> Hit {
    Box::new(move |eye, ray| {
        let depth = (middle[1] - eye.y) / ray.y;
        let offset = eye + depth * ray - Vec3::from(middle);
        (depth > 0.0 && offset.abs().max_element() < side / 2.0).then_some(depth)
    })
}

fn ball(middle: [f32; 3], radius: f32) -> Hit {
    Box::new(move |eye, ray| {
        let (arm, square) = (Vec3::from(middle) - eye, ray.length_squared());
        let inside = radius * radius - arm.reject_from(ray).length_squared();
        (inside > 0.0).then(|| arm.dot(ray) / square - (inside / square).sqrt())
    })
}

fn square([x, y, z]: [f32; 3], side: f32) -> Mesh {
    let mut mesh = Mesh::grid([side; 2], [3; 2]).unwrap();
    mesh.positions.iter_mut().for_each(|at| *at = [at[0] + x, y, at[2] + z]);
    mesh
}

#[test]
fn each_pixel_has_the_depth_and_the_label_of_the_first_thing_on_its_ray() {
    let mut world = world();
    let mut cloth = Cloth::new(square([0.0, 0.5, 0.0], 1.0));
    cloth.self_collision = false;
    world.add_cloth(&cloth).unwrap();
    world.add_collider(&Collider::sphere([-0.7, 0.2, 0.3], 0.3)).unwrap();
    let mesh = world.add_collider(&Collider::mesh(square([0.0, 9.0, 0.0], 0.6))).unwrap();
    let skin = Skin::new(vec![Bind::rigid(0)], vec![Weights::whole(0); 9]);
    let joints = vec![Joint::new("root", None, Transform::at([0.0, 0.3, 0.0]))];
    world
        .add_collider(&Collider::character(Character::new(
            joints,
            square([0.2, 0.0, 0.8], 0.5),
            skin,
        )))
        .unwrap();
    let plane = world.add_collider(&Collider::plane([0.0, -0.2, 0.0], [0.0, 1.0, 0.0])).unwrap();
    let mut balls = Particles::new(
        Dimensions::Three,
        ParticleStart::Given { positions: vec![[1.3, 0.8, 0.2]], velocities: vec![[0.0; 3]] },
    );
    (balls.half_size, balls.walls) = ([0.25; 3], [[-9.0; 3], [9.0; 3]]);
    world.add_particles(&balls).unwrap();

    let (mut camera, mut look) = (Camera::default(), Look::default());
    (camera.target, camera.yaw, camera.pitch) = ([0.1, 0.3, 0.0], 0.3, 0.35);
    look.camera = Some(camera);
    let mut offscreen = Offscreen::new(world.gpu(), SIZE).unwrap();
    assert!(!offscreen.segmentation(&mut world, &look).unwrap().mask.contains(&3));
    world.deform_collider(mesh, &square([0.8, 0.1, -0.2], 0.6).positions).unwrap();
    let found = offscreen.segmentation(&mut world, &look).unwrap();

    let things = [
        level([0.0, 0.5, 0.0], 1.0),
        ball([-0.7, 0.2, 0.3], 0.3),
        level([0.8, 0.1, -0.2], 0.6),
        level([0.2, 0.3, 0.8], 0.5),
        level([0.0, -0.2, 0.0], f32::INFINITY),
        ball([1.3, 0.8, 0.2], 0.25),
    ];
    let turn = Mat3::from_rotation_y(camera.yaw) * Mat3::from_rotation_x(-camera.pitch);
    let eye = Vec3::from(camera.target) + turn.z_axis * camera.distance;
    let focal = SIZE[1] as f32 / 2.0 / (camera.field_of_view / 2.0).tan();
    let mut agreed = [0; 7];
    for (pixel, (&depth, &label)) in (0..).zip(found.depth.iter().zip(&found.mask)) {
        let [x, y] = [(pixel % SIZE[0], 0), (pixel / SIZE[0], 1)]
            .map(|(at, axis)| at as f32 + 0.5 - SIZE[axis] as f32 / 2.0);
        let ray = turn * Vec3::new(x / focal, -y / focal, -1.0);
        let hits = (1..).zip(&things).filter_map(|(label, hit)| Some((label, hit(eye, ray)?)));
        let (exact_label, exact) =
            hits.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f32::INFINITY));
        if label == exact_label {
            agreed[label as usize] += 1;
            // The solid sphere is drawn as triangles.
            let share = if label == 2 { 2e-3 } else { 2e-4 };
            assert!(
                depth == exact || (depth / exact - 1.0).abs() < share,
                "{label}: {depth} is not {exact}"
            );
        }
    }
    assert!(agreed.iter().all(|&count| count > 15), "{agreed:?}");
    assert!(agreed.iter().sum::<u32>() + 3 >= SIZE[0] * SIZE[1], "{agreed:?}");

    world.remove_collider(plane).unwrap();
    look.ground = Some(-0.2);
    let on_ground = offscreen.segmentation(&mut world, &look).unwrap();
    assert_eq!(on_ground.depth, found.depth);
    assert_eq!(
        on_ground.mask.iter().filter(|&&label| label == 5).count(),
        found.mask.iter().filter(|&&label| label == 6).count()
    );
}
