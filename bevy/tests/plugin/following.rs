//! Cloth goes where its entities do, and meets their colliders.

use bevy::prelude::*;
use taffeta_bevy::taffeta::{MaxDistance, Shape};
use taffeta_bevy::{Cloth, Collider};

use crate::support::*;

const CORNER: Vec3 = Vec3::new(-0.5, 0.0, -0.5);

#[test]
fn pins_follow_the_transform_or_the_skin_and_the_rest_falls() {
    let app = &mut app(false, |_| {});
    let mesh = add(app, sheet().with_generated_tangents().unwrap());
    let place = Transform::from_xyz(3.0, 0.0, 0.0).with_scale(Vec3::new(-1.0, 2.0, 0.5));
    let (plain, twin) = (spawn(app, (mesh.clone(), hanging(), place)), spawn(app, mesh));
    let joints = [-7.0, 0.0].map(|x| spawn(app, Transform::from_xyz(x, 0.0, 0.0)));
    let skin = skinned(app, sheet(), &joints);
    let skin = spawn(app, (skin, hanging(), Transform::from_xyz(0.0, 50.0, 0.0)));
    run(app, 1);
    assert_near(Vec3::from_slice(&vertices(app, plain)[0][3..]), Vec3::Y);
    for _ in 0..20 {
        transform(app, plain).rotate_y(0.01);
        transform(app, joints[0]).rotate_z(0.1);
        transform(app, joints[1]).translation.x += 0.01;
        run(app, 1);
    }
    assert_near(drawn(app, plain)[0], transform(app, plain).transform_point(CORNER));
    assert_near(drawn(app, skin)[0], CORNER + 0.2 * Vec3::X);
    assert!(hem(app, plain) < -0.1 && hem(app, skin) < -0.1);
    assert_eq!(hem(app, twin), 0.0, "it shares the mesh, but is not cloth");

    // Position, normal, UV and tangent. The tangent runs along the rows.
    let all = vertices(app, plain);
    let [at, normal, tangent] = [0, 3, 8].map(|offset| Vec3::from_slice(&all[7][offset..]));
    let [along, down] = [8, 7 + SIDE].map(|to| (Vec3::from_slice(&all[to]) - at).normalize());
    assert!(tangent.dot(along) > 0.98 && normal.dot(down.cross(along)) > 0.95 && normal.y < 0.99);
    assert_eq!(all[7][6..8], [0.5, 0.25]);
}

#[test]
fn cloth_meets_solids_and_meshes_as_they_move_and_grow() {
    let app = &mut app(false, |_| {});
    let mut free = Cloth::default();
    free.self_collision = false;
    let mesh = add(app, sheet());
    let [on_solid, on_mesh] = [0.0, 5.0]
        .map(|x| spawn(app, (mesh.clone(), free.clone(), Transform::from_xyz(x, 0.12, 0.0))));
    let solid = spawn(app, Collider::new(Shape::Box { size: [2.0, 0.2, 2.0] }));
    let slab = add(app, Cuboid::new(2.0, 0.1, 2.0).into());
    let place = Transform::from_xyz(5.0, 0.0, 0.0).with_scale(Vec3::new(1.0, 2.0, 1.0));
    let slab = spawn(app, (slab, Collider::mesh(), place));
    run(app, 10);
    for _ in 0..10 {
        transform(app, solid).translation.y += 0.005;
        transform(app, slab).scale.y += 0.1;
        run(app, 1);
    }
    run(app, 10);
    for cloth in [on_solid, on_mesh] {
        assert!((0.149..0.16).contains(&hem(app, cloth)), "{}", hem(app, cloth));
    }
    app.world_mut().despawn(solid);
    app.world_mut().entity_mut(slab).remove::<Collider>();
    run(app, 15);
    assert!(hem(app, on_solid) < 0.1 && hem(app, on_mesh) < 0.1);
}

#[test]
fn a_body_in_centimetres_wears_skinned_and_plain_cloth() {
    let app = &mut app(false, |_| {});
    let start = Transform::from_xyz(2.0, 1.0, 0.0).with_rotation(Quat::from_rotation_y(1.0));
    let joint = spawn(app, start.with_scale(Vec3::splat(0.01)));
    let body = Mesh::from(Cuboid::new(40.0, 80.0, 20.0)).translated_by(-70.0 * Vec3::Z);
    let body = skinned(app, body, &[joint]);
    let body = spawn(app, (body, Collider::mesh()));
    let mut worn = hanging();
    (worn.worn_by, worn.max_distance) = (Some(body), MaxDistance::Graded(0.1));
    let skin = skinned(app, sheet().scaled_by(Vec3::splat(100.0)), &[joint]);
    let (skin, mesh) = (spawn(app, (skin, worn.clone())), add(app, sheet()));
    let plain = spawn(app, (mesh, worn, start));
    run(app, 1);
    for _ in 0..25 {
        transform(app, joint).translation.x += 0.01;
        run(app, 1);
    }
    for cloth in [skin, plain] {
        assert_near(drawn(app, cloth)[0], start.transform_point(CORNER) + 0.25 * Vec3::X);
        assert!((0.88..0.97).contains(&hem(app, cloth)), "{}", hem(app, cloth));
    }

    app.world_mut().despawn(joint);
    run(app, 2);
    assert!(error(app, body).unwrap().contains("is gone"));
    assert!(error(app, plain).unwrap().contains("which wears it"));
}
