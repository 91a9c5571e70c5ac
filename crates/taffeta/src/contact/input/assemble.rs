//! Lays the points and faces of a world's collision meshes out, end to end.

use super::collision_mesh::Role;
use super::prepared::PreparedMesh;
use crate::contact::layout::{CHAINS, Placement, Setup};
use crate::mesh::bounds;

/// Each mesh's faces start at a multiple of a power of four between these, so that the boxes of the tree
/// hold the clusters that it was prepared with, and few span two meshes.
const ALIGNMENTS: [u32; 2] = [16, 1024];
/// The meetings of two faces that one search may take. It keeps a crushed world from hanging a GPU.
const MOST_MEETINGS: u32 = 1 << 26;

fn alignment(faces: u32) -> u32 {
    1 << ((faces / 4).clamp(ALIGNMENTS[0], ALIGNMENTS[1]).ilog2() / 2 * 2)
}

/// The most faces that this many triangles of this many meshes take, with the gaps between them.
pub(in crate::contact) fn most_faces(triangles: u64, meshes: u64) -> u64 {
    let [least, most] = ALIGNMENTS.map(|alignment| meshes * u64::from(alignment));
    triangles + most.min(least + triangles / 4)
}

/// The meshes are those of cloths, particles and colliders, in that order. The setup has all that
/// follows from them.
pub(in crate::contact) fn assemble(meshes: &[PreparedMesh]) -> (Setup, Vec<Placement>) {
    let mut placements = Vec::from_iter(meshes.iter().map(|mesh| mesh.placement));
    let mut faces = 0_u32;
    let [_, self_colliding_leaves, first_collider_leaf, first_ball_face] =
        [Role::Cloth, Role::WithoutSelfCollision, Role::Collider, Role::Balls].map(|role| {
            let first = faces;
            for (_, own) in meshes.iter().zip(&mut placements).filter(|it| it.0.role == role) {
                own.first_face = faces.next_multiple_of(alignment(own.faces));
                faces = own.first_face + own.faces;
            }
            first
        });
    let points_of = |role| {
        let own = meshes.iter().filter(|mesh| mesh.role == role);
        own.map(|mesh| mesh.placement.points).sum::<u32>()
    };
    let first_ball_point = points_of(Role::Cloth) + points_of(Role::WithoutSelfCollision);
    let first_collider_point = first_ball_point + points_of(Role::Balls);
    let points = first_collider_point + points_of(Role::Collider);
    let cloths = meshes.iter().filter(|mesh| mesh.cloth.is_some());
    let [low, high] = bounds(cloths.clone().flat_map(|mesh| mesh.bounds));
    let cloths = cloths.count() as u32;
    let first_verdict = (1 + 2 * CHAINS) * points + 2 * faces;
    let first_fan = first_verdict + 2 * cloths;

    let movers = meshes.iter().filter(|mesh| mesh.role != Role::Collider);
    let least_skin = movers.map(|mesh| mesh.placement.skin).fold(f32::MAX, f32::min);
    let (mut first_point, mut fan_entries) = (0, 0);
    for (mesh, own) in meshes.iter().zip(&mut placements) {
        (own.first_point, own.first_entry) = (first_point, first_fan + points + 1 + fan_entries);
        (first_point, fan_entries) = (first_point + own.points, fan_entries + own.entries);
        if mesh.role == Role::Collider {
            own.skin = least_skin;
        }
    }

    let can_meet = meshes.iter().any(|mesh| mesh.role != Role::WithoutSelfCollision);
    let leaves = if can_meet { first_ball_face } else { 0 };
    let setup = Setup {
        // Whole multiples of 4 m leave most scenes at the true origin.
        origin: ((low.midpoint(high) / 4.0).round() * 4.0).into(),
        bodies: meshes.len() as u32,
        cloths,
        points,
        first_ball_point,
        first_collider_point,
        faces,
        self_colliding_leaves,
        first_collider_leaf,
        first_ball_face,
        leaves,
        depth: leaves.max(256).next_power_of_two().ilog2().div_ceil(2),
        most_leaves: (MOST_MEETINGS / faces).max(1024),
        first_due: points,
        first_stamp: points + faces,
        first_chain: points + 2 * faces,
        first_verdict,
        first_fan,
        fan_entries,
        first_ignored: first_fan + points + 1 + 2 * fan_entries,
        ..Setup::default()
    };
    (setup, placements)
}
