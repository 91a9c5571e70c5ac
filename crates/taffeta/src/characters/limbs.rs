//! Finds a character's arms and legs by its shape at rest. Names play no part, since every tool has
//! its own.

use super::rig::Rig;
use crate::mesh::Topology;
use glam::{DVec3, Vec3Swizzles};

/// As shares of the body's height. A limb is at least this long,
const SHORTEST_LIMB: f64 = 0.15;
/// and a leg ends this near the ground.
const ANKLE_HEIGHT: f64 = 0.08;
/// A hip and a shoulder are at least this far from the upright through the middle of the body. A
/// collarbone starts nearer.
const HIP_OFFSET: f64 = 0.02;
const SHOULDER_OFFSET: f64 = 0.06;
/// Of the body's area. What carries more is its trunk, however that leans.
const LARGEST_LIMB: f64 = 0.3;

/// An arm or a leg. A wing or a long tail counts as an arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Limb {
    /// Its shoulder or its hip.
    pub root: u32,
    pub is_arm: bool,
}

/// The skin that a joint and all under it move.
#[derive(Clone, Copy)]
struct Branch {
    area: f64,
    low: DVec3,
    high: DVec3,
}

impl Branch {
    const BARE: Self = Self { area: 0.0, low: DVec3::MAX, high: DVec3::MIN };

    fn join(&mut self, other: Self) {
        self.area += other.area;
        (self.low, self.high) = (self.low.min(other.low), self.high.max(other.high));
    }
}

/// The limb of each joint. What does not stand on two legs or more, such as a prop, has none.
pub(super) fn find_limbs(rig: &Rig, body: &Topology) -> Vec<Option<Limb>> {
    let (order, parents) = (&rig.skeleton.order, &rig.skeleton.parents);
    let (mut branches, mut whole) = (vec![Branch::BARE; order.len()], Branch::BARE);
    let mut moment = DVec3::ZERO;
    for (triangle, corners) in body.triangles.iter().enumerate() {
        let area = body.area(triangle) / 3.0;
        for node in corners.map(|node| node as usize) {
            let at = body.nodes[node].as_dvec3();
            let corner = Branch { area, low: at, high: at };
            branches[rig.joint_of(body.vertex_of[node])].join(corner);
            whole.join(corner);
            moment += area * at;
        }
    }
    for &joint in order.iter().rev() {
        if let (Some(parent), branch) = (parents[joint], branches[joint]) {
            branches[parent].join(branch);
        }
    }

    let (middle, height) = (moment / whole.area, whole.high.y - whole.low.y);
    let rest = rig.posture(&rig.stance(None, 0.0));
    let limb_from = |joint: usize| {
        let Branch { area, low, high } = branches[joint];
        let is_arm = low.y - whole.low.y > ANKLE_HEIGHT * height;
        let offset = (rest[joint].translation - middle).xz().length();
        let is_limb = area > 0.0
            && area <= LARGEST_LIMB * whole.area
            && (high - low).length() >= SHORTEST_LIMB * height
            && offset >= if is_arm { SHOULDER_OFFSET } else { HIP_OFFSET } * height;
        is_limb.then_some(Limb { root: joint as u32, is_arm })
    };
    let mut limbs = vec![None; order.len()];
    for &joint in order {
        limbs[joint] = parents[joint].and_then(|parent| limbs[parent]).or_else(|| limb_from(joint));
    }
    let is_hip = |&(root, limb): &(u32, &Option<Limb>)| *limb == Some(Limb { root, is_arm: false });
    if (0..).zip(&limbs).filter(is_hip).count() < 2 {
        limbs.fill(None);
    }
    limbs
}
