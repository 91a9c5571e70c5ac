//! Each body's collision mesh, prepared once and kept on the GPU.
//!
//! Its rows count from its own first point and face. For each point they have its rest position and
//! where its fan starts; then the faces; then the entries of the fans, two to a row, each a face and the
//! point's neighbour in that.

use super::collision_mesh::{CollisionMesh, MeshSource, Role};
use crate::ClothId;
use crate::contact::layout::{Face, OWNS_FACE, OWNS_FIRST_EDGE, OWNS_FIRST_VERTEX, Placement};
use crate::environments::Environments;
use crate::gpu::{Cache, Gpu, in_rows_of_four};
use crate::mesh::{Fans, NONE, bounds};
use crate::parallel;
use crate::parallel::map_in_parallel;
use glam::Vec3;

/// What the host keeps of one.
#[derive(Clone, Copy)]
pub(in crate::contact) struct PreparedMesh {
    id: u64,
    pub role: Role,
    pub environment: u32,
    pub cloth: Option<ClothId>,
    /// Of its rest positions.
    pub bounds: [Vec3; 2],
    /// But for its places.
    pub placement: Placement,
}

pub(in crate::contact) struct PreparedMeshes {
    /// In the order of their bodies.
    pub list: Vec<PreparedMesh>,
    pub rows: Cache,
}

impl PreparedMeshes {
    pub fn new(gpu: &Gpu) -> Self {
        Self { list: Vec::new(), rows: Cache::new(gpu, "prepared collision meshes") }
    }

    /// Makes them those of these sources, and prepares the new ones on all cores.
    pub fn update(&mut self, gpu: &Gpu, sources: &[MeshSource], environments: &Environments) {
        self.rows.keep_only(&Vec::from_iter(sources.iter().map(|source| source.id)));
        let new = Vec::from_iter(sources.iter().filter(|source| !self.rows.has(source.id)));
        let mut known = std::mem::take(&mut self.list);
        for (mesh, rows) in map_in_parallel(new.iter().copied(), 1, prepare) {
            self.rows.insert(mesh.id, rows);
            known.push(mesh);
        }
        self.rows.upload(gpu);
        // Both are in the order of their bodies, but that the new ones come last.
        let (old, new) = known.split_at(known.len() - new.len());
        let (mut old, mut new) = (old.iter(), new.iter().peekable());
        for &MeshSource { id, .. } in sources {
            let mesh = new.next_if(|mesh| mesh.id == id).or_else(|| old.find(|mesh| mesh.id == id));
            self.list.extend(mesh.map(|&mesh| PreparedMesh {
                placement: Placement { first_row: self.rows.first(id), ..mesh.placement },
                environment: environments.number_of(mesh.cloth.map_or(id, |cloth| cloth.0)),
                ..mesh
            }));
        }
    }
}

fn prepare(source: &MeshSource) -> (PreparedMesh, Vec<[u32; 4]>) {
    let mesh = (source.make)();
    let faces = faces(&mesh);
    let fans = Fans::new(mesh.points, &Vec::from_iter(faces.iter().map(|face| face.corners)));
    let entry = |point: u32, face: u32| {
        let corners = faces[face as usize].corners;
        [face, corners[(corners.iter().position(|&it| it == point).unwrap_or(0) + 1) % 3]]
    };
    let (mut rows, mut entries) = (Vec::new(), Vec::new());
    for point in 0..mesh.points as u32 {
        let [x, y, z] =
            mesh.rest.get(point as usize).copied().unwrap_or_default().to_array().map(f32::to_bits);
        rows.push([x, y, z, entries.len() as u32]);
        entries.extend(fans.around(point).iter().map(|&face| entry(point, face)));
        // A spare node has room to name the one that it comes to be a copy of.
        entries
            .extend((mesh.cloth.is_some() && fans.around(point).is_empty()).then_some([0, point]));
    }
    rows.extend([in_rows_of_four(&faces), in_rows_of_four(&entries)].into_iter().flatten());

    let CollisionMesh { role, cloth, radius, skin, friction, restitution, .. } = mesh;
    let placement = Placement {
        points: mesh.points as u32,
        faces: faces.len() as u32,
        entries: entries.len() as u32,
        radius,
        skin,
        friction,
        restitution,
        loose_for: if mesh.is_pinned { 0 } else { NONE },
        ..Placement::default()
    };
    let bounds = bounds(mesh.rest.iter().copied());
    (PreparedMesh { id: source.id, role, environment: 0, cloth, bounds, placement }, rows)
}

fn faces(mesh: &CollisionMesh) -> Vec<Face> {
    if mesh.role == Role::Balls {
        let ball = |point| Face { corners: [point; 3], owns: OWNS_FIRST_VERTEX };
        return (0..mesh.points as u32).map(ball).collect();
    }
    let centre = |corners: [u32; 3]| corners.map(|at| mesh.rest[at as usize]).iter().sum();
    let mut placed: Vec<_> = mesh.triangles.iter().map(|&own| (centre(own), own)).collect();
    cluster(&mut placed, 0);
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
        if corners[0] == corners[2] {
            owns &= 3 * OWNS_FIRST_VERTEX + OWNS_FIRST_EDGE;
        }
        Face { corners: *corners, owns }
    };
    (0..).zip(&triangles).map(face).collect()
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
        parallel::join(|| cluster(left, first), || cluster(right, first + split));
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
        let faces = faces(&CollisionMesh::collider((&mesh.nodes, &mesh.triangles), 0.0));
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
