//! Lays the points and faces of a world's collision meshes out, end to end.

use super::collision_mesh::Role;
use super::prepared::PreparedMesh;
use crate::contact::layout::{CHAINS, Placement, Scope, Setup};
use crate::environments::run_of;
use crate::mesh::bounds;

/// Each mesh's faces start at a multiple of a power of four between these, so that the boxes of the tree
/// hold the clusters that it was prepared with, and few span two meshes.
const ALIGNMENTS: [u32; 2] = [16, 1024];
/// The meetings of two faces that one search may take. It keeps a crushed world from hanging a GPU.
const MOST_MEETINGS: u32 = 1 << 26;
/// In faces looked at, roughly. Windows resets a GPU that spends 2 s on one dispatch.
const MOST_EFFORT: u32 = 1 << 15;

fn alignment(faces: u32) -> u32 {
    1 << ((faces / 4).clamp(ALIGNMENTS[0], ALIGNMENTS[1]).ilog2() / 2 * 2)
}

/// The most faces that this many triangles of this many meshes take, with the gaps between them.
pub(in crate::contact) fn most_faces(triangles: u64, meshes: u64) -> u64 {
    let [least, most] = ALIGNMENTS.map(|alignment| meshes * u64::from(alignment));
    triangles + most.min(least + triangles / 4)
}

/// The meshes are those of cloths, particles, rigid bodies and colliders, in that order. The setup has all that
/// follows from them.
pub(in crate::contact) fn assemble(meshes: &[PreparedMesh]) -> (Setup, Vec<Placement>) {
    let mut placements = Vec::from_iter(meshes.iter().map(|mesh| mesh.placement));
    // Fabric comes before springs among the bodies, but the faces of an environment must lie together.
    let mut order = Vec::from_iter(meshes.iter().zip(0..).map(|(it, body)| [it.environment, body]));
    order.sort_unstable();
    let mut faces = 0_u32;
    let [_, self_colliding_leaves, first_collider_leaf, first_ball_face] =
        [Role::Cloth, Role::WithoutSelfCollision, Role::Collider, Role::Balls].map(|role| {
            let first = faces;
            for &[_, body] in order.iter().filter(|it| meshes[it[1] as usize].role == role) {
                let own = &mut placements[body as usize];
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
    let first_rigid_point = first_ball_point + points_of(Role::Balls);
    let first_collider_point = first_rigid_point + points_of(Role::Rigid);
    let points = first_collider_point + points_of(Role::Collider);
    let cloths = meshes.iter().filter(|mesh| mesh.cloth.is_some());
    let [low, high] = bounds(cloths.clone().flat_map(|mesh| mesh.bounds));
    let cloths = cloths.count() as u32;
    let first_fan = (1 + 2 * CHAINS) * points + 2 * faces;

    let mut least_skins = vec![f32::MAX; order.last().map_or(0, |it| it[0] as usize + 1)];
    for mesh in meshes.iter().filter(|mesh| !matches!(mesh.role, Role::Collider | Role::Rigid)) {
        let least = &mut least_skins[mesh.environment as usize];
        *least = least.min(mesh.placement.skin);
    }
    let (mut first_point, mut fan_entries) = (0, 0);
    for (mesh, own) in meshes.iter().zip(&mut placements) {
        (own.first_point, own.first_entry) = (first_point, first_fan + points + 1 + fan_entries);
        (first_point, fan_entries) = (first_point + own.points, fan_entries + own.entries);
        if mesh.role == Role::Collider {
            // One that nothing can meet must not swell the boxes over it.
            own.skin = Some(least_skins[mesh.environment as usize])
                .filter(|&it| it < f32::MAX)
                .unwrap_or(0.0);
        }
    }

    let can_meet =
        meshes.iter().any(|mesh| !matches!(mesh.role, Role::WithoutSelfCollision | Role::Rigid));
    let leaves = if can_meet { first_ball_face } else { 0 };
    let setup = Setup {
        // Whole multiples of 4 m leave most scenes at the true origin.
        origin: ((low.midpoint(high) / 4.0).round() * 4.0).into(),
        bodies: meshes.len() as u32,
        cloths,
        points,
        first_ball_point,
        first_rigid_point,
        rigid_bodies: points_of(Role::Rigid) / 2,
        first_collider_point,
        faces,
        self_colliding_leaves,
        first_collider_leaf,
        first_ball_face,
        leaves,
        depth: leaves.max(256).next_power_of_two().ilog2().div_ceil(2),
        most_leaves: (MOST_MEETINGS / faces.max(1)).max(1024),
        first_due: points,
        first_stamp: points + faces,
        first_chain: points + 2 * faces,
        first_fan,
        fan_entries,
        most_effort: MOST_EFFORT,
        ..Setup::default()
    };
    (setup, placements)
}

/// That of each body. `solids` has the environment of each.
pub(in crate::contact) fn scopes(
    meshes: &[PreparedMesh],
    placements: &[Placement],
    setup: &Setup,
    solids: &[u32],
) -> Vec<Scope> {
    let roles = [Role::Cloth, Role::WithoutSelfCollision, Role::Collider];
    let count = meshes.iter().map(|mesh| mesh.environment as usize + 1).max().unwrap_or(0);
    let mut leaves = vec![[[0; 2]; 3]; count];
    for (mesh, own) in meshes.iter().zip(placements).filter(|_| setup.leaves > 0) {
        if let Some(role) = roles.iter().position(|&role| role == mesh.role) {
            let [first, end] = &mut leaves[mesh.environment as usize][role];
            *first = if *end == 0 { own.first_face } else { *first };
            *end = own.first_face + own.faces;
        }
    }
    let scope = |mesh: &PreparedMesh| {
        let [with, without, colliders] = leaves[mesh.environment as usize];
        let without = if mesh.role == Role::WithoutSelfCollision { [0; 2] } else { without };
        let rows = run_of(mesh.environment, solids);
        [with, without, colliders, [rows.start as u32, rows.end as u32]]
    };
    meshes.iter().map(scope).collect()
}
