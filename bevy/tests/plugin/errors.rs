//! What cannot be simulated says why, and harms nothing else.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use taffeta_bevy::taffeta::{Pin, Shape};
use taffeta_bevy::{Cloth, ClothError, Collider};

use crate::support::*;

#[test]
fn each_refusal_names_its_cause() {
    let app = &mut app(false, |_| {});
    let mesh = add(app, sheet());
    let mut sent = sheet();
    sent.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let sent = add(app, sent);
    let sound = spawn(app, (mesh.clone(), hanging()));
    run(app, 2);

    let mut cases = vec![("left the main world", spawn(app, (sent, hanging())))];
    let mut compressed = sheet();
    compressed.compress_normals().unwrap();
    let points = Mesh::new(PrimitiveTopology::PointList, default());
    for (cause, mesh) in [
        ("needs Vertex_Normal as Float32x3", compressed),
        ("is a PointList", points.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![Vec3::X])),
        ("the index 99", sheet().with_inserted_indices(Indices::U16(vec![0, 1, 99]))),
        ("no triangle", sheet().with_inserted_indices(Indices::U16(vec![0, 1, 1]))),
    ] {
        let mesh = add(app, mesh);
        cases.push((cause, spawn(app, (mesh, hanging()))));
    }
    type Change<'a> = &'a dyn Fn(&mut Cloth);
    let changes: [(&str, Change); 4] = [
        ("quality is NaN", &|cloth| cloth.quality = f32::NAN),
        ("vertex 999", &|cloth| cloth.pins.push(Pin::vertices([999]))),
        ("need worn_by", &|cloth| cloth.backstop = Some(0.1)),
        ("which wears it", &|cloth| cloth.worn_by = Some(sound)),
    ];
    for (cause, change) in changes {
        let mut cloth = hanging();
        change(&mut cloth);
        cases.push((cause, spawn(app, (mesh.clone(), cloth))));
    }
    let (handle, mut skin) = skinned(app, sheet(), &[sound, sound]);
    skin.joints.pop();
    let flat = Transform::from_scale(Vec3::ZERO);
    cases.extend([
        ("but there are 1", spawn(app, (handle, skin.clone(), hanging()))),
        ("needs Vertex_JointIndex", spawn(app, (mesh.clone(), skin, hanging()))),
        ("no Mesh3d", spawn(app, hanging())),
        ("no Mesh3d", spawn(app, Collider::mesh())),
        ("radius is -1", spawn(app, Collider::new(Shape::Sphere { radius: -1.0 }))),
        ("its scale is", spawn(app, (Collider::new(Shape::Plane), flat))),
        ("both Cloth and", spawn(app, (mesh.clone(), hanging(), Collider::mesh()))),
    ]);
    run(app, 12);
    for (cause, entity) in cases {
        let error = error(app, entity).unwrap_or_default();
        assert!(error.contains(cause), "{cause}: {error:?}");
    }
    assert!(hem(app, sound) < -0.05);
}

#[test]
fn a_failure_gives_the_mesh_back_until_it_is_tried_again() {
    let app = &mut app(false, |_| {});
    let mesh = add(app, sheet());
    let cloth = spawn(app, (mesh.clone(), hanging()));
    run(app, 2);
    transform(app, cloth).translation.x = f32::NAN;
    run(app, 1);
    transform(app, cloth).translation.x = 0.0;
    run(app, 2);
    assert!(error(app, cloth).unwrap().contains("NaN"));
    assert_eq!(app.world().get(cloth), Some(&mesh));

    app.world_mut().entity_mut(cloth).remove::<ClothError>();
    run(app, 12);
    assert!(hem(app, cloth) < -0.05);
}
