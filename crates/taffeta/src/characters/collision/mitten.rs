//! A smooth cover for a hand. Fingers hook cloth, and their small triangles are many.

use crate::Mesh;
use crate::characters::joints::Parts;
use crate::characters::rig::Rig;
use crate::characters::skin::Tied;
use crate::matrix::{cholesky, outer, trace};
use crate::mesh::Topology;
use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};
use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::FRAC_PI_8;
use std::sync::LazyLock;

/// A mitten's size over its hand's. Knuckles would poke through the flat faces of a tight one.
const ROOM: f32 = 1.08;

/// A ball of radius 1, facing out: a cube of 4 × 4 cells a side, rounded.
pub(super) static BALL: LazyLock<Topology> = LazyLock::new(|| {
    let mut mesh = Mesh::default();
    let spaced = |step: i32| {
        if step.abs() == 2 { step as f32 / 2.0 } else { (step as f32 * FRAC_PI_8).tan() }
    };
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
        for (u, v) in (-2..2).flat_map(|u| (-2..2).map(move |v| (u, v))) {
            let first = mesh.positions.len() as u32;
            for [u, v] in [[u, v], [u + 1, v], [u + 1, v + 1], [u, v + 1]] {
                let mut corner = [2 * side, u * side, v].map(spaced);
                corner.rotate_right(axis);
                mesh.positions.push(corner);
            }
            mesh.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|own| own.map(|at| first + at)));
        }
    }
    let mut ball = Topology::new(&mesh);
    ball.nodes.iter_mut().for_each(|node| *node = node.normalize());
    ball
});

pub(super) struct Mitten {
    wrist: usize,
    /// The outermost vertices of each bone.
    outline: Vec<Tied>,
}

impl Mitten {
    /// Over these nodes of a body.
    pub fn new(rig: &Rig, body: &Topology, wrist: usize, nodes: &[u32]) -> Self {
        let mut bones = BTreeMap::<_, Vec<u32>>::new();
        for &node in nodes {
            bones.entry(rig.joint_of(body.vertex_of[node as usize])).or_default().push(node);
        }
        let mut outermost = BTreeSet::new();
        for bone in bones.values() {
            outermost.extend(BALL.nodes.iter().filter_map(|&direction| {
                let height = |node: u32| body.nodes[node as usize].dot(direction);
                bone.iter().copied().max_by(|&a, &b| height(a).total_cmp(&height(b)))
            }));
        }
        let tied = |node: u32| rig.tied(body.vertex_of[node as usize]);
        Self { wrist, outline: outermost.into_iter().map(tied).collect() }
    }

    /// Where the nodes of [`BALL`] go, for these joints and their palette.
    pub fn nodes(&self, joints: &[DAffine3], palette: &[DAffine3]) -> Vec<Vec3> {
        let points: Vec<_> = self.outline.iter().map(|it| it.at(palette).as_dvec3()).collect();
        wrap(&points, Parts::of_matrix(joints[self.wrist]).rotation)
    }
}

/// Draws the ball in to the points' convex hull. Its nodes keep their directions in a frame that
/// turns with the points, and in which those are round, so it changes as smoothly as they do.
fn wrap(points: &[DVec3], turn: DQuat) -> Vec<Vec3> {
    let centre = points.iter().sum::<DVec3>() / points.len() as f64;
    let turn = DMat3::from_quat(turn);
    let frame = turn * spread(points.iter().map(|&at| turn.transpose() * (at - centre)));
    let inverse = frame.inverse();
    let round: Vec<_> = points.iter().map(|&at| (inverse * (at - centre)).as_vec3()).collect();
    let plane =
        |&normal: &Vec3| normal / round.iter().map(|at| at.dot(normal)).fold(1e-6, f32::max);
    let planes: Vec<_> = BALL.nodes.iter().map(plane).collect();
    let node = |&direction: &Vec3| {
        let nearness = planes.iter().map(|plane| plane.dot(direction)).fold(0.0, f32::max);
        (centre + frame * (direction / nearness * ROOM).as_dvec3()).as_vec3()
    };
    BALL.nodes.iter().map(node).collect()
}

/// The Cholesky factor of the offsets' moments, padded so that a flat hand has an inverse too.
fn spread(offsets: impl Iterator<Item = DVec3>) -> DMat3 {
    let moments: DMat3 = offsets.map(|at| outer(at, at)).sum();
    let padded = moments + DMat3::IDENTITY * (1e-3 * trace(moments) + 1e-24);
    let scale = trace(padded);
    let [x, y, z] = cholesky(padded / scale);
    DMat3::from_cols(x, y, z) * scale.sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::geometry::facing;

    #[test]
    fn the_ball_is_closed_and_faces_out() {
        assert_eq!((BALL.nodes.len(), BALL.edges.boundary, BALL.edges.non_manifold), (98, 0, 0));
        for triangle in 0..BALL.triangles.len() {
            let corners = BALL.corners(triangle).map(Vec3::as_dvec3);
            assert!(facing(corners).normalize().dot(corners[0]) > 0.9);
        }
    }

    #[test]
    fn a_wrap_fits_any_ellipsoid_and_turns_with_it() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut within_one = || DVec3::from([(); 3].map(|()| 2.0 * random.f64() - 1.0));
        for _ in 0..20 {
            let turn = DQuat::from_scaled_axis(within_one());
            let radii = 0.06 + 0.05 * within_one();
            let form = DAffine3::from_scale_rotation_translation(radii, turn, within_one());
            let points: Vec<_> =
                (0..2000).map(|_| form.transform_point3(within_one().normalize())).collect();
            let still = wrap(&points, DQuat::IDENTITY);
            let turned = wrap(&Vec::from_iter(points.iter().map(|&at| turn * at)), turn);
            for (node, turned) in still.into_iter().zip(turned) {
                let radius = form.inverse().transform_point3(node.as_dvec3()).length();
                assert!((1.02..1.1).contains(&radius), "{radius}");
                assert!((turn * node.as_dvec3()).distance(turned.as_dvec3()) < 1e-6);
            }
        }
    }

    #[test]
    fn a_hand_that_is_flat_or_scaled_to_nothing_has_a_wrap() {
        let square = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::X + DVec3::Y];
        for points in [square, [DVec3::X; 4]] {
            let is_near = |node: &Vec3| node.z.abs() < 1e-3 && node.length() < 1.6;
            assert!(wrap(&points, DQuat::IDENTITY).iter().all(is_near));
        }
    }
}
