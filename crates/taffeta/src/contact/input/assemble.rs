//! Lays the points and faces of a world's collision meshes out, end to end.

use super::collision_mesh::{CollisionMesh, Role};
use crate::contact::layout::{
    CHAINS, Face, OWNS_FACE, OWNS_FIRST_EDGE, OWNS_FIRST_VERTEX, Point, Setup,
};
use crate::mesh::{Fans, NONE, bounds};
use glam::Vec3;
use rayon::prelude::*;

/// Each mesh's faces start at a multiple of this, so that few boxes span two that drift apart.
pub(in crate::contact) const FACE_BLOCK: usize = 16;
/// The meetings of two faces that one search may take. It keeps a crushed world from hanging a GPU.
const MOST_MEETINGS: u32 = 1 << 26;

pub(in crate::contact) struct Assembly {
    /// With all that follows from the meshes.
    pub setup: Setup,
    pub points: Vec<Point>,
    pub faces: Vec<Face>,
    /// Where in `lists` each point's faces start and the last one's end, then the faces, then the
    /// point's neighbour in each.
    pub fans: Vec<u32>,
    /// Of each mesh.
    pub first_points: Vec<u32>,
}

/// The meshes are those of cloths, particles and colliders, in that order.
pub(in crate::contact) fn assemble(collision_meshes: &[CollisionMesh]) -> Assembly {
    let first_points = starts(collision_meshes.iter().map(|mesh| mesh.points));
    let mut by_role: Vec<usize> = (0..collision_meshes.len()).collect();
    by_role.sort_by_key(|&mesh| collision_meshes[mesh].role);
    let first_faces = starts(by_role.iter().map(|&mesh| face_count(&collision_meshes[mesh])));
    let faces: Vec<Face> = (by_role.par_iter().zip(&first_faces))
        .flat_map_iter(|(&mesh, &first)| faces(&collision_meshes[mesh], first_points[mesh], first))
        .collect();

    let count = first_points[collision_meshes.len()];
    let spare = |face: &Face| face.corners.map(|corner| corner.min(count));
    let fans = Fans::new(count as usize + 1, &faces.iter().map(spare).collect::<Vec<_>>());
    let mut points = Vec::with_capacity(count as usize);
    for (body, mesh) in (0..).zip(collision_meshes) {
        let alike = Point {
            radius: mesh.radius,
            skin: mesh.skin,
            friction: mesh.friction,
            restitution: mesh.restitution,
            body: if mesh.role == Role::Collider { NONE } else { body },
            loose_for: if mesh.is_pinned { 0 } else { NONE },
            ..Point::default()
        };
        for own in 0..mesh.points {
            let rest = mesh.rest.get(own).copied().unwrap_or_default().into();
            points.push(Point { rest, ..alike });
        }
    }

    let first_face =
        |role| first_faces[by_role.partition_point(|&mesh| collision_meshes[mesh].role < role)];
    let first_point = |roles: &[Role]| {
        first_points[collision_meshes
            .iter()
            .position(|mesh| roles.contains(&mesh.role))
            .unwrap_or(collision_meshes.len())]
    };
    let has = |role| collision_meshes.iter().any(|mesh| mesh.role == role);
    let can_meet = has(Role::Cloth) || has(Role::Collider) || has(Role::Balls);
    let leaves = if can_meet { first_face(Role::Balls) } else { 0 };
    let cloths = || collision_meshes.iter().filter(|mesh| mesh.cloth.is_some());
    let [low, high] = bounds(cloths().flat_map(|mesh| mesh.rest.iter().copied()));
    let face_count = faces.len() as u32;
    let first_verdict = (1 + 2 * CHAINS) * count + 2 * face_count;
    let setup = Setup {
        // Whole multiples of 4 m leave most scenes at the true origin.
        origin: ((low.midpoint(high) / 4.0).round() * 4.0).into(),
        cloths: cloths().count() as u32,
        points: count,
        first_ball_point: first_point(&[Role::Balls, Role::Collider]),
        first_collider_point: first_point(&[Role::Collider]),
        faces: face_count,
        self_colliding_leaves: first_face(Role::WithoutSelfCollision),
        first_collider_leaf: first_face(Role::Collider),
        first_ball_face: first_face(Role::Balls),
        leaves,
        depth: leaves.max(256).next_power_of_two().ilog2().div_ceil(2),
        most_leaves: (MOST_MEETINGS / face_count).max(1024),
        first_due: count,
        first_stamp: count + face_count,
        first_chain: count + 2 * face_count,
        first_verdict,
        first_fan: first_verdict + 2 * cloths().count() as u32,
        fan_entries: fans.starts[count as usize],
        ..Setup::default()
    };
    let first_entry = setup.first_fan + count + 1;
    let starts = fans.starts[..=count as usize].iter().map(|start| first_entry + start);
    let entries =
        || (0..count).flat_map(|point| fans.around(point).iter().map(move |&it| (point, it)));
    let neighbour = |(point, face): (u32, u32)| {
        let [a, b, c] = faces[face as usize].corners;
        if point == a {
            b
        } else if point == b {
            c
        } else {
            a
        }
    };
    let fans =
        starts.chain(entries().map(|entry| entry.1)).chain(entries().map(neighbour)).collect();
    Assembly { setup, points, faces, fans, first_points }
}

/// Where each run starts, and then where the last ends.
fn starts(lengths: impl Iterator<Item = usize>) -> Vec<u32> {
    let ends = lengths.scan(0, |sum, length| {
        *sum += length as u32;
        Some(*sum)
    });
    std::iter::once(0).chain(ends).collect()
}

fn face_count(mesh: &CollisionMesh) -> usize {
    match mesh.role {
        Role::Balls => mesh.points,
        _ => mesh.triangles.len().next_multiple_of(FACE_BLOCK),
    }
}

fn faces(mesh: &CollisionMesh, first_point: u32, first_face: u32) -> Vec<Face> {
    if mesh.role == Role::Balls {
        let ball = |point| Face { corners: [first_point + point; 3], owns: OWNS_FIRST_VERTEX };
        return (0..mesh.points as u32).map(ball).collect();
    }
    let centre = |corners: [u32; 3]| corners.map(|at| mesh.rest[at as usize]).iter().sum();
    let mut placed: Vec<_> = mesh.triangles.iter().map(|&own| (centre(own), own)).collect();
    cluster(&mut placed, first_face as usize);
    let triangles: Vec<[u32; 3]> = placed.into_iter().map(|entry| entry.1).collect();

    let fans = Fans::new(mesh.points, &triangles);
    let face = |(number, corners): (u32, &[u32; 3])| {
        let mut owns = OWNS_FACE;
        for corner in 0..3 {
            let ends = [corners[corner], corners[(corner + 1) % 3]];
            // Searching the shorter fan keeps a many-sided cap from costing its square.
            let short = usize::from(fans.around(ends[1]).len() < fans.around(ends[0]).len());
            let shares = |&&other: &&u32| triangles[other as usize].contains(&ends[1 - short]);
            let has_edge = fans.around(ends[short]).iter().find(shares) == Some(&number);
            let has_vertex = fans.around(ends[0])[0] == number;
            let own =
                u32::from(has_vertex) * OWNS_FIRST_VERTEX + u32::from(has_edge) * OWNS_FIRST_EDGE;
            owns |= own << corner;
        }
        Face { corners: corners.map(|corner| first_point + corner), owns }
    };
    let mut faces: Vec<Face> = (0..).zip(&triangles).map(face).collect();
    faces.resize(face_count(mesh), Face { corners: [NONE; 3], owns: 0 });
    faces
}

/// Orders triangles so that those under each node of the tree lie together. `first` is the leaf
/// that the first of them becomes.
fn cluster(triangles: &mut [(Vec3, [u32; 3])], first: usize) {
    if triangles.len() < 2 {
        return;
    }
    let last = first + triangles.len() - 1;
    let split = (last >> (first ^ last).ilog2() << (first ^ last).ilog2()) - first;
    let [low, high] = bounds(triangles.iter().map(|entry| entry.0));
    let axis = (high - low).max_position();
    triangles
        .select_nth_unstable_by(split, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    let (left, right) = triangles.split_at_mut(split);
    if split > 4096 {
        rayon::join(|| cluster(left, first), || cluster(right, first + split));
    } else {
        cluster(left, first);
        cluster(right, first + split);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Mesh;
    use crate::mesh::Topology;
    use std::collections::BTreeSet;

    #[test]
    fn every_vertex_and_edge_has_exactly_one_owner() {
        let mut mesh = Mesh::grid([1.0; 2], [7, 5]).unwrap();
        mesh.positions.push([0.0, 1.0, 0.0]);
        mesh.triangles.push([8, 9, 35]);
        let mesh = Topology::new(&mesh);
        let faces =
            faces(&CollisionMesh::collider((&mesh.nodes, &mesh.triangles), 0.0, 0.0), 0, 48);
        let owned = |bit: u32| {
            let features = faces.iter().flat_map(|face| (0..3).map(move |corner| (face, corner)));
            features.filter(move |(face, corner)| face.owns & bit << corner != 0)
        };
        let vertices: Vec<_> =
            owned(OWNS_FIRST_VERTEX).map(|(face, at)| face.corners[at]).collect();
        let edges: Vec<_> = owned(OWNS_FIRST_EDGE)
            .map(|(face, at)| BTreeSet::from([face.corners[at], face.corners[(at + 1) % 3]]))
            .collect();
        assert_eq!([vertices.len(), BTreeSet::from_iter(vertices).len()], [36; 2]);
        assert_eq!([edges.len(), BTreeSet::from_iter(edges).len()], [6 * 5 + 7 * 4 + 24 + 2; 2]);
    }
}
