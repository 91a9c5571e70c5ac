//! A smooth surface through the vertices of a mesh: a cubic patch on each triangle, after Vlachos
//! and others, "Curved PN triangles" (2001).

use super::geometry::facing;
use super::{CREASE, Mesh, NONE, Topology};
use glam::{DVec3, Vec3};

pub(super) struct Rounding<'a> {
    mesh: &'a Mesh,
    topology: Topology,
    /// Zero at a crease, which keeps the edges there straight.
    normals: Vec<DVec3>,
}

impl<'a> Rounding<'a> {
    pub fn new(mesh: &'a Mesh) -> Self {
        let topology = Topology::new(mesh);
        let backward = topology.wound_backward();
        let corners = |triangle: usize| topology.corners(triangle).map(Vec3::as_dvec3);
        let normal = |triangle: usize| {
            facing(corners(triangle)).normalize() * if backward[triangle] { -1.0 } else { 1.0 }
        };
        let mut normals = vec![DVec3::ZERO; topology.nodes.len()];
        let mut is_sharp = vec![false; normals.len()];
        for (triangle, nodes) in topology.triangles.iter().enumerate() {
            for corner in 0..3 {
                let turned = [0, 1, 2].map(|step| (corner + step) % 3);
                let [own, next, last] = turned.map(|at| corners(triangle)[at]);
                let angle = (next - own).angle_between(last - own);
                normals[nodes[corner] as usize] += normal(triangle) * angle;
                if topology.across[triangle][corner] != NONE
                    && topology.fold(triangle, corner) > CREASE
                {
                    turned[1..].iter().for_each(|&end| is_sharp[nodes[end] as usize] = true);
                }
            }
        }
        for (node, own) in normals.iter_mut().enumerate() {
            *own = own.normalize_or_zero();
            // The tip of a cone, or where three sheets meet, has no one normal either.
            let strays = |&t: &u32| normal(t as usize).dot(*own) < CREASE.cos();
            if is_sharp[node] || topology.fans.around(node as u32).iter().any(strays) {
                *own = DVec3::ZERO;
            }
        }
        Self { mesh, topology, normals }
    }

    /// From a point of a triangle to the smooth surface. On an edge, it has the same bits from
    /// either side, so that split seams still weld.
    pub fn lift(&self, triangle: usize, weights: DVec3) -> DVec3 {
        let vertices = self.mesh.triangles[triangle].map(|vertex| vertex as usize);
        let at = vertices.map(|vertex| Vec3::from(self.mesh.positions[vertex]).as_dvec3());
        let normal = |vertex: usize| self.normals.get(self.topology.node_of[vertex] as usize);
        let normals = vertices.map(|vertex| normal(vertex).copied().unwrap_or_default());
        let bow = |from: usize, to: usize| {
            let share = weights[from] + weights[3 - from - to] / 2.0;
            let rise = (at[from] - at[to]).dot(normals[from]);
            normals[from] * (rise * (weights[from] * weights[to] * share))
        };
        [[0, 1], [1, 2], [2, 0]].map(|[a, b]| bow(a, b) + bow(b, a)).iter().sum()
    }
}
