//! A skinned figure that runs in a circle. It stands in for a model of your own, and knows no cloth.

use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

/// Of its track, in m.
const RADIUS: f32 = 4.0;
/// In m/s.
const SPEED: f32 = 3.0;

/// A joint swings about x, by `mean + amplitude · sin(stride + phase)`.
#[derive(Component, Clone, Copy)]
pub struct Swing([f32; 3]);

#[derive(Component)]
pub struct Runner;

/// Each bone's parent, its ends in the bind pose, its radius and its swing.
fn bones() -> Vec<(Option<usize>, [Vec3; 2], f32, Swing)> {
    let line = |x, from, to| [Vec3::new(x, from, 0.0), Vec3::new(x, to, 0.0)];
    let mut bones = vec![
        (None, line(0.0, 1.0, 1.34), 0.15, Swing([0.12, 0.0, 0.0])),
        (Some(0), line(0.0, 1.58, 1.64), 0.1, Swing([0.0; 3])),
    ];
    for side in [-1.0, 1.0] {
        let first = bones.len();
        bones.extend([
            (Some(0), line(0.08 * side, 0.92, 0.52), 0.07, Swing([-0.3, 0.6 * side, 0.0])),
            (Some(first), line(0.08 * side, 0.5, 0.08), 0.055, Swing([0.6, 0.55 * side, -1.3])),
            (Some(0), line(0.19 * side, 1.38, 1.12), 0.045, Swing([-0.1, -0.5 * side, 0.0])),
            (Some(first + 2), line(0.19 * side, 1.1, 0.86), 0.04, Swing([-1.4, 0.0, 0.0])),
        ]);
    }
    bones
}

/// It faces +z. Returns its root, and what draws its body.
pub fn spawn(
    commands: &mut Commands,
    meshes: &mut Assets<Mesh>,
    bind_poses: &mut Assets<SkinnedMeshInverseBindposes>,
) -> (Entity, (Mesh3d, SkinnedMesh)) {
    let root = commands.spawn((Runner, Transform::default(), Visibility::default())).id();
    let (bones, mut joints, mut parts) = (bones(), Vec::new(), Vec::new());
    for (index, &(parent, [from, to], radius, swing)) in (0..).zip(&bones) {
        let (parent, origin) = parent.map_or((root, Vec3::ZERO), |at| (joints[at], bones[at].1[0]));
        let rest = Transform::from_translation(from - origin);
        joints.push(commands.spawn((rest, swing, ChildOf(parent))).id());

        let capsule = Capsule3d::new(radius, from.distance(to)).mesh().longitudes(12).latitudes(6);
        let mut part = capsule.build().translated_by(from.midpoint(to));
        let count = part.count_vertices();
        let indices = VertexAttributeValues::Uint16x4(vec![[index, 0, 0, 0]; count]);
        part.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, indices);
        part.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0, 0.0, 0.0, 0.0]; count]);
        parts.push(part);
    }
    let mut body = parts.remove(0);
    parts.iter().for_each(|part| body.merge(part).expect("all have the same attributes"));
    let inverses = Vec::from_iter(bones.iter().map(|bone| Mat4::from_translation(-bone.1[0])));
    let skin = SkinnedMesh { inverse_bindposes: bind_poses.add(inverses), joints };
    (root, (Mesh3d(meshes.add(body)), skin))
}

pub fn run(
    time: Res<Time>,
    mut runner: Single<&mut Transform, With<Runner>>,
    mut joints: Query<(&mut Transform, &Swing), Without<Runner>>,
) {
    // It gathers speed from a standstill.
    let effort = 1.0 - (-3.0 * time.elapsed_secs()).exp();
    let distance = SPEED * (time.elapsed_secs() - effort / 3.0);
    let stride = 2.8 * distance;
    runner.rotation = Quat::from_rotation_y(distance / RADIUS);
    runner.translation = RADIUS * (Vec3::X - runner.rotation * Vec3::X);
    runner.translation.y = 0.04 * effort * stride.sin().powi(2);
    for (mut joint, &Swing([mean, amplitude, phase])) in &mut joints {
        joint.rotation =
            Quat::from_rotation_x(effort * (mean + amplitude * (stride + phase).sin()));
    }
}
