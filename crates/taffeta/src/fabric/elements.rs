//! Each triangle's rest shape: where its threads run, and how it resists folding.

use super::stability::Stencil;
use super::{Cloth, RestShape};
use crate::mesh::{NONE, Topology};
use glam::{DMat2, DMat3, DVec2, DVec3, Mat3, Vec3};

/// The stencil of an in-plane stiffness of 1 N/m. Its gradients' x and y are each corner's share in
/// the unit warp and weft.
pub(super) fn membrane(cloth: &Cloth, topology: &Topology, triangle: usize) -> Stencil<3> {
    let [a, b, c] = topology.corners(triangle).map(|corner| corner.as_dvec3());
    let edges = [b - a, c - a];
    let normal = edges[0].cross(edges[1]).normalize();
    let uvs = cloth.mesh.uvs.as_ref().map(|uvs| uvs[topology.origins[triangle] as usize]);
    let warp = uvs.and_then(|uvs| along_u(edges, uvs)).unwrap_or_else(|| {
        let choices = [Vec3::from(cloth.warp).as_dvec3().normalize(), DVec3::X, DVec3::Z];
        let mut in_plane = choices.into_iter().map(|way| way.reject_from_normalized(normal));
        in_plane.find(|way| way.length() > 0.01).unwrap_or(edges[0]).normalize()
    });
    let weft = normal.cross(warp);
    let [first, second] = edges.map(|edge| DVec2::new(edge.dot(warp), edge.dot(weft)));
    let weave = DMat2::from_cols(first, second).inverse().as_mat2().to_cols_array();
    let [u1, u2, v1, v2] = weave;
    Stencil {
        nodes: topology.triangles[triangle],
        gradients: [
            Vec3::new(-u1 - u2, -v1 - v2, 0.0),
            Vec3::new(u1, v1, 0.0),
            Vec3::new(u2, v2, 0.0),
        ],
        stiffness: Mat3::from_diagonal(Vec3::splat(topology.area(triangle) as f32)),
    }
}

/// The direction in which u grows, unless the texture coordinates have no area.
fn along_u(edges: [DVec3; 2], uvs: [[f32; 2]; 3]) -> Option<DVec3> {
    let [a, b, c] = uvs.map(|uv| glam::Vec2::from(uv).as_dvec2());
    ((edges[0] * (c - a).y - edges[1] * (b - a).y) / (b - a).perp_dot(c - a)).try_normalize()
}

/// The rest angles of its hinges, and the stencil of a bending rigidity of 1 N·m: corners, then
/// wings.
pub(super) fn bending(
    cloth: &Cloth,
    topology: &Topology,
    pinned: impl Fn(u32) -> bool,
    triangle: usize,
) -> ([f32; 3], Stencil<6>) {
    // A triangle pinned at every corner is a clamp: all of a fold beside it is its neighbour's.
    let free_area = |triangle: usize| match topology.triangles[triangle].into_iter().all(&pinned) {
        true => 0.0,
        false => topology.area(triangle),
    };
    let (own, wings) = (topology.triangles[triangle], topology.wings(triangle));
    let corners = topology.corners(triangle).map(|corner| corner.as_dvec3());
    let edges = [0, 1, 2].map(|at| corners[(at + 2) % 3] - corners[(at + 1) % 3]);
    let normal = edges[0].cross(edges[1]);

    let area = topology.area(triangle);
    let entry = |a: DVec3, b: DVec3| a.dot(b).powi(2) / (a.length() * b.length() * area);
    let mut stiffness = DMat3::from_cols_array_2d(&edges.map(|a| edges.map(|b| entry(a, b))));
    let mut shares = DVec3::ZERO;
    let mut angles = [0.0; 3];
    let mut gradients = [Vec3::ZERO; 6];
    for hinge in 0..3 {
        if wings[hinge] == NONE {
            // A free edge takes whatever slope leaves it without a moment.
            let column = stiffness.col(hinge);
            let scaled = column / column[hinge].max(f64::MIN_POSITIVE);
            stiffness -= DMat3::from_cols(column * scaled.x, column * scaled.y, column * scaled.z);
            continue;
        }
        let both = free_area(triangle) + free_area(topology.across[triangle][hinge] as usize);
        shares[hinge] = if both > 0.0 { free_area(triangle) / both } else { 0.0 };

        let (edge, start) = (edges[hinge], corners[(hinge + 1) % 3]);
        let wing = topology.nodes[wings[hinge] as usize].as_dvec3() - start;
        if cloth.rest_shape == RestShape::Mesh {
            angles[hinge] =
                (edge.length() * normal.dot(wing)).atan2(normal.dot(wing.cross(edge))) as f32;
        }
        for (node, arm) in [(hinge, corners[hinge] - start), (3 + hinge, wing)] {
            let (slope, along) =
                (edge.length() / arm.cross(edge).length(), arm.dot(edge) / edge.length_squared());
            gradients[node][hinge] += slope as f32;
            gradients[(hinge + 1) % 3][hinge] -= (slope * (1.0 - along)) as f32;
            gradients[(hinge + 2) % 3][hinge] -= (slope * along) as f32;
        }
    }
    let shares = DMat3::from_diagonal(shares);
    let wing = |at: usize| if wings[at] == NONE { own[at] } else { wings[at] };
    let nodes = [own[0], own[1], own[2], wing(0), wing(1), wing(2)];
    (angles, Stencil { nodes, gradients, stiffness: (shares * stiffness * shares).as_mat3() })
}
