//! Entities, assets, settings and devices that come, change and go.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use bevy::render::renderer::RenderDevice;
use taffeta_bevy::taffeta::Fabric;
use taffeta_bevy::taffeta::interop::wgpu;
use taffeta_bevy::{Cloth, ClothSettings};

use crate::support::*;

#[test]
fn a_change_starts_its_cloth_again_and_leaves_the_others() {
    let app = &mut app(false, |_| {});
    let (own, other) = (add(app, sheet()), add(app, sheet()));
    let cloth = spawn(app, (own.clone(), hanging()));
    let bystander = spawn(app, (other.clone(), hanging()));
    let changes: [&dyn Fn(&mut World); 3] = [
        &|world| world.get_mut::<Cloth>(cloth).unwrap().fabric = Fabric::DENIM,
        &|world| world.resource_mut::<Assets<Mesh>>().get_mut(&own).unwrap().translate_by(Vec3::X),
        &|world| _ = world.entity_mut(cloth).insert(other.clone()),
    ];
    for (change, x) in changes.into_iter().zip([-0.5, 0.5, -0.5]) {
        run(app, 12);
        app.world_mut().get_mut::<Cloth>(cloth).unwrap().set_changed();
        run(app, 1);
        assert!(hem(app, cloth) < -0.05, "a write of the same value is no change");
        change(app.world_mut());
        run(app, 2);
        assert!(hem(app, cloth) > -0.01 && hem(app, bystander) < -0.05);
        assert_near(drawn(app, cloth)[0], Vec3::new(x, 0.0, -0.5));
    }

    app.world_mut().entity_mut(cloth).remove::<Cloth>();
    app.world_mut().entity_mut(bystander).insert(Disabled);
    run(app, 1);
    assert!([cloth, bystander].iter().all(|&it| app.world().get(it) == Some(&other)));
    run(app, 3);
    let meshes = app.world().resource::<Assets<Mesh>>().len();
    app.world_mut().entity_mut(bystander).remove::<Disabled>();
    run(app, 12);
    assert!(hem(app, bystander) < -0.05);
    app.world_mut().despawn(bystander);
    run(app, 3);
    assert_eq!(app.world().resource::<Assets<Mesh>>().len(), meshes, "its copy is freed");
}

#[test]
fn cloth_waits_for_its_mesh_and_obeys_time_and_the_settings() {
    let app = &mut app(false, |_| {});
    let handle = app.world().resource::<Assets<Mesh>>().reserve_handle();
    let cloth = spawn(app, (Mesh3d(handle.clone()), hanging()));
    run(app, 2);
    assert_eq!(error(app, cloth), None);
    app.world_mut().resource_mut::<Assets<Mesh>>().insert(&handle, sheet()).unwrap();
    app.world_mut().resource_mut::<ClothSettings>().gravity = [0.0, 9.0, 0.0];
    run(app, 12);
    let risen = hem(app, cloth);
    assert!(risen > 0.05);

    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    app.world_mut().resource_mut::<ClothSettings>().wind.velocity = [1.0, 0.0, 0.0];
    run(app, 3);
    assert_eq!(hem(app, cloth), risen);

    app.world_mut().resource_mut::<ClothSettings>().tick_rate = 0;
    run(app, 1);
    assert!(error(app, cloth).unwrap().contains("tick_rate is 0"));
    app.world_mut().resource_mut::<ClothSettings>().tick_rate = 120;
    run(app, 1);
    assert!(hem(app, cloth).abs() < 1e-4);
}

#[test]
fn cloth_starts_again_when_bevy_recovers_on_a_new_device() {
    let recover =
        RenderErrorHandler(|_, _, _| RenderErrorPolicy::Recover(device_settings().into()));
    let app = &mut app(false, |app| _ = app.insert_resource(recover));
    let mesh = add(app, sheet());
    let cloth = spawn(app, (mesh, hanging()));
    run(app, 3);
    let device = app.world().resource::<RenderDevice>().wgpu_device().clone();
    device.destroy();
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    run(app, 20);
    assert!(hem(app, cloth) < -0.05);
}
