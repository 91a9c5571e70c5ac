//! Each triangle's rest shape: where its threads run, and how it resists folding.

use super::stability::Stencil;
use super::{Cloth, RestTriangles};
use crate::matrix::outer;
use crate::mesh::geometry::{blend, weights_at};
use crate::mesh::{NONE, Topology};
use glam::{DMat2, DMat3, DVec2, DVec3, Mat3, Vec3};

/// The stencil of an in-plane stiffness of 1 N/m. Its gradients' x and y are each corner's share in
/// the unit warp and weft.
pub(super) fn membrane(
    cloth: &Cloth,
    topology: &Topology,
    rest: &RestTriangles,
    triangle: usize,
) -> Stencil<3> {
    let corners @ [a, b, c] = rest.corners(triangle);
    let edges = [b - a, c - a];
    let normal = edges[0].cross(edges[1]).normalize();
    let mut warp = starting_warp(cloth, topology, triangle);
    if rest.differs() {
        let start = topology.corners(triangle).map(|corner| corner.as_dvec3());
        warp = (blend(corners, weights_at(start, start[0] + warp)) - a).normalize();
    }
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
        stiffness: Mat3::from_diagonal(Vec3::splat(rest.area(triangle) as f32)),
    }
}

fn starting_warp(cloth: &Cloth, topology: &Topology, triangle: usize) -> DVec3 {
    let [a, b, c] = topology.corners(triangle).map(|corner| corner.as_dvec3());
    let edges = [b - a, c - a];
    let normal = edges[0].cross(edges[1]).normalize();
    let uvs = cloth.mesh.uvs.as_ref().map(|uvs| uvs[topology.origins[triangle] as usize]);
    uvs.and_then(|uvs| along_u(edges, uvs)).unwrap_or_else(|| {
        let choices = [Vec3::from(cloth.warp).as_dvec3().normalize(), DVec3::X, DVec3::Z];
        let mut in_plane = choices.into_iter().map(|way| way.reject_from_normalized(normal));
        in_plane.find(|way| way.length() > 0.01).unwrap_or(edges[0]).normalize()
    })
}

/// The direction in which u grows, unless the texture coordinates have no area.
fn along_u(edges: [DVec3; 2], uvs: [[f32; 2]; 3]) -> Option<DVec3> {
    let [a, b, c] = uvs.map(|uv| glam::Vec2::from(uv).as_dvec2());
    ((edges[0] * (c - a).y - edges[1] * (b - a).y) / (b - a).perp_dot(c - a)).try_normalize()
}

/// Turns a triangle's shares of its three folds into its curvature along the warp, along the weft,
/// and √2 times its twist.
pub(super) fn curvature_of_folds(membrane: &Stencil<3>) -> DMat3 {
    let column = |gradient: Vec3| {
        let DVec3 { x, y, .. } = gradient.as_dvec3();
        DVec3::new(x * x, y * y, std::f64::consts::SQRT_2 * x * y) * 2.0 / x.hypot(y)
    };
    DMat3::from_cols_array_2d(&membrane.gradients.map(|gradient| column(gradient).into()))
}

/// The stiffness of its hinges, for a `rigidity` on the curvatures of [`curvature_of_folds`]. Of a
/// fold beside a clamp, all is its neighbour's.
pub(super) fn bending_stiffness(
    topology: &Topology,
    areas: &[f64],
    membrane: &Stencil<3>,
    rigidity: DMat3,
    is_clamp: impl Fn(usize) -> bool,
    triangle: usize,
) -> Mat3 {
    let free_area = |triangle| if is_clamp(triangle) { 0.0 } else { areas[triangle] };
    let (curvature, area) = (curvature_of_folds(membrane), free_area(triangle));
    let mut stiffness = curvature.transpose() * rigidity * curvature * area;
    let mut shares = DVec3::ZERO;
    for (hinge, other) in topology.across[triangle].into_iter().enumerate() {
        if other == NONE {
            // A free edge takes whatever slope leaves it without a moment.
            let column = stiffness.col(hinge);
            stiffness -= outer(column, column / column[hinge].max(f64::MIN_POSITIVE));
        } else if area > 0.0 {
            shares[hinge] = area / (area + free_area(other as usize));
        }
    }
    let shares = DMat3::from_diagonal(shares);
    (shares * stiffness * shares).as_mat3()
}

/// The rest angles of its hinges, and their stencil: corners, then wings.
pub(super) fn hinges(
    topology: &Topology,
    rest: &RestTriangles,
    stiffness: Mat3,
    triangle: usize,
) -> ([f32; 3], Stencil<6>) {
    let (own, wings) = (topology.triangles[triangle], topology.wings(triangle));
    let mut angles = [0.0; 3];
    let mut gradients = [Vec3::ZERO; 6];
    for hinge in (0..3).filter(|&hinge| wings[hinge] != NONE) {
        angles[hinge] = rest.fold(triangle, hinge, wings[hinge]) as f32;
        let other = topology.across[triangle][hinge] as usize;
        for (node, side, apex) in [(hinge, triangle, own[hinge]), (3 + hinge, other, wings[hinge])]
        {
            let [start, end, apex] = [own[(hinge + 1) % 3], own[(hinge + 2) % 3], apex]
                .map(|at| rest.corner_at(side, at));
            let (edge, arm) = (end - start, apex - start);
            let (slope, along) =
                (edge.length() / arm.cross(edge).length(), arm.dot(edge) / edge.length_squared());
            gradients[node][hinge] += slope as f32;
            gradients[(hinge + 1) % 3][hinge] -= (slope * (1.0 - along)) as f32;
            gradients[(hinge + 2) % 3][hinge] -= (slope * along) as f32;
        }
    }
    let wing = |at: usize| if wings[at] == NONE { own[at] } else { wings[at] };
    let nodes = [own[0], own[1], own[2], wing(0), wing(1), wing(2)];
    (angles, Stencil { nodes, gradients, stiffness })
}
