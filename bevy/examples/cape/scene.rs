//! The cape, its wearer and the ground.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::view::Tonemapping;
use taffeta_bevy::taffeta::{self, Fabric, Pin, RestShape, Shape};
use taffeta_bevy::{Cloth, Collider};

use super::figure;

const COLUMNS: u32 = 17;
const ROWS: u32 = 21;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb(0.7, 0.8, 0.9)))
        .add_systems(Startup, spawn)
        .add_systems(Update, figure::run);
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut bind_poses: ResMut<Assets<SkinnedMeshInverseBindposes>>,
) {
    let mut paint = |red, green, blue| {
        MeshMaterial3d(materials.add(StandardMaterial {
            base_color: Color::srgb(red, green, blue),
            perceptual_roughness: 0.8,
            double_sided: true,
            cull_mode: None,
            ..default()
        }))
    };
    let (runner, body) = figure::spawn(&mut commands, &mut meshes, &mut bind_poses);
    let body = (body, paint(0.15, 0.3, 0.8), NoFrustumCulling, ChildOf(runner));
    let body = commands.spawn((body, Collider::mesh())).id();

    let mut cloth = Cloth::new(Fabric::COTTON, [Pin::vertices(0..COLUMNS)]);
    cloth.worn_by = Some(body);
    cloth.rest_shape = RestShape::Flat;
    commands.spawn((Mesh3d(meshes.add(cape())), paint(0.8, 0.05, 0.08), cloth, ChildOf(runner)));

    let ground = Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(30.0))));
    commands.spawn((ground, paint(0.6, 0.62, 0.58), Collider::new(Shape::Plane)));

    let sun = DirectionalLight { illuminance: 3500.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(-3.0, 4.0, -1.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let eye = Transform::from_xyz(-2.3, 1.6, -1.6).looking_at(Vec3::new(0.0, 0.95, -0.2), Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::Linear, eye, ChildOf(runner)));
}

/// Its first row is the collar. It spreads over the shoulders, and hangs behind the arms.
fn cape() -> Mesh {
    let grid = taffeta::Mesh::grid([1.0; 2], [COLUMNS, ROWS]).expect("its size is valid");
    let point = |&[across, _, down]: &[f32; 3]| {
        let down = down + 0.5;
        let spread = 1.0 - (-8.0 * down).exp();
        let (radius, angle) = (0.1 + 0.13 * spread + 0.24 * down, across * (3.2 - spread));
        [radius * angle.sin(), 1.53 - 0.95 * down.powf(1.15), -radius * angle.cos()]
    };
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            Vec::from_iter(grid.positions.iter().map(point)),
        )
        .with_inserted_indices(Indices::U32(grid.triangles.into_flattened()))
}
