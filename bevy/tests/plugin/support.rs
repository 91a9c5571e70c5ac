//! An app to test in, and a way to see the vertices that Bevy draws.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::log::LogPlugin;
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::settings::{WgpuSettings, WgpuSettingsPriority};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use taffeta_bevy::taffeta::interop::wgpu;
use taffeta_bevy::taffeta::{Fabric, Pin};
use taffeta_bevy::{Cloth, ClothError, TaffetaPlugin};

/// The vertices along a side of the [`sheet`]. Its first row is at -z.
pub const SIDE: usize = 5;

/// WebGPU's default limits, the least that the plugin must do with.
pub fn device_settings() -> WgpuSettings {
    let (priority, limits) = (WgpuSettingsPriority::WebGPU, wgpu::Limits::default());
    WgpuSettings { priority, limits, features: wgpu::Features::empty(), ..default() }
}

/// A frame takes 1/60 s. Unless it is `pipelined`, each is rendered before `update` returns.
pub fn app(pipelined: bool, more: impl FnOnce(&mut App)) -> App {
    let exit_condition = ExitCondition::DontExit;
    let render_creation = device_settings().into();
    let mut plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition, ..default() })
        .set(RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() })
        .disable::<WinitPlugin>();
    // A process can have one logger.
    if !pipelined {
        plugins = plugins.disable::<PipelinedRenderingPlugin>().disable::<LogPlugin>();
    }
    let mut app = App::new();
    app.add_plugins((plugins, TaffetaPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_nanos(16_666_667)));
    more(&mut app);
    app.finish();
    app.cleanup();
    app
}

pub fn run(app: &mut App, frames: u32) {
    for _ in 0..frames {
        app.update();
        // Bevy quits on any error of the GPU.
        assert_eq!(app.should_exit(), None);
    }
}

/// A level square metre.
pub fn sheet() -> Mesh {
    Plane3d::new(Vec3::Y, Vec2::splat(0.5)).mesh().subdivisions(SIDE as u32 - 2).build()
}

/// Held by its first row.
pub fn hanging() -> Cloth {
    let mut cloth = Cloth::new(Fabric::COTTON, [Pin::vertices(0..SIDE as u32)]);
    cloth.self_collision = false;
    cloth
}

pub fn add(app: &mut App, mesh: Mesh) -> Mesh3d {
    Mesh3d(app.world_mut().resource_mut::<Assets<Mesh>>().add(mesh))
}

pub fn spawn(app: &mut App, bundle: impl Bundle) -> Entity {
    app.world_mut().spawn(bundle).id()
}

/// All of the mesh follows the last of these joints, which were bound at the origin.
pub fn skinned(app: &mut App, mut mesh: Mesh, joints: &[Entity]) -> (Mesh3d, SkinnedMesh) {
    let (count, last) = (mesh.count_vertices(), joints.len() as u16 - 1);
    let indices = VertexAttributeValues::Uint16x4(vec![[last, 0, 0, 0]; count]);
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, indices);
    mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0, 0.0, 0.0, 0.0]; count]);
    let mut bind_poses = app.world_mut().resource_mut::<Assets<SkinnedMeshInverseBindposes>>();
    let inverse_bindposes = bind_poses.add(vec![Mat4::IDENTITY; joints.len()]);
    (add(app, mesh), SkinnedMesh { inverse_bindposes, joints: joints.into() })
}

pub fn transform(app: &mut App, entity: Entity) -> Mut<'_, Transform> {
    app.world_mut().get_mut(entity).unwrap()
}

pub fn error(app: &App, entity: Entity) -> Option<String> {
    app.world().get::<ClothError>(entity).map(ClothError::to_string)
}

/// The floats of each vertex in Bevy's own buffer.
pub fn vertices(app: &App, entity: Entity) -> Vec<Vec<f32>> {
    let id = app.world().get::<Mesh3d>(entity).unwrap().id();
    let mesh = app.world().resource::<Assets<Mesh>>().get(id).unwrap();
    let (render, stride) = (app.sub_app(RenderApp).world(), mesh.get_vertex_size());
    let slice = render.resource::<MeshAllocator>().mesh_vertex_slice(&id).unwrap();
    let (device, all) =
        (render.resource::<RenderDevice>().wgpu_device(), Arc::new(Mutex::new(None)));
    let start = u64::from(slice.range.start) * stride;
    let range =
        wgpu::Buffer::slice(slice.buffer, start..start + mesh.get_vertex_buffer_size() as u64);
    let (queue, sink) = (render.resource::<RenderQueue>(), all.clone());
    wgpu::util::DownloadBuffer::read_buffer(device, queue, &range, move |bytes| {
        *sink.lock().unwrap() = Some(bytemuck::cast_slice::<u8, f32>(&bytes.unwrap()).to_vec());
    });
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let all = all.lock().unwrap().take().unwrap();
    all.chunks(stride as usize / 4).map(<[f32]>::to_vec).collect()
}

/// Where Bevy draws the vertices of a mesh without a skin, or of one that follows its first joint.
pub fn drawn(app: &App, entity: Entity) -> Vec<Vec3> {
    assert_eq!(error(app, entity), None);
    let frame = app.world().get::<SkinnedMesh>(entity).map_or(entity, |skin| skin.joints[0]);
    let frame = app.world().get::<GlobalTransform>(frame).unwrap();
    vertices(app, entity).iter().map(|it| frame.transform_point(Vec3::from_slice(it))).collect()
}

/// The height of the sheet's last corner.
pub fn hem(app: &App, entity: Entity) -> f32 {
    drawn(app, entity).last().unwrap().y
}

#[track_caller]
pub fn assert_near(got: Vec3, wanted: Vec3) {
    assert!(got.distance(wanted) < 1e-3, "{got} is not at {wanted}");
}
