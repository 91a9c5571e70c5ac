//! What makes up for the differences between two skeletons at rest.
//!
//! A joint of the character gets the rotation
//!
//! ```text
//! T(t) = W · S(t) · K,    K = S₀⁻¹ · B⁻¹ · C · T₀
//! ```
//!
//! in the model's frame, where S(t) is its source's rotation, and S₀ and T₀ are the two at rest. B
//! turns the source's body at rest to stand and face as the character's does, and W does the same
//! for the world that it moves in. C swings each limb of the character from its own rest pose into
//! the source's, such as from an A to a T, so that the two then point alike in every frame.

use glam::{DMat3, DQuat, DVec3, Vec3};
use taffeta::Clip;

use super::matching::Matches;
use super::skeleton::{Pose, Skeleton};
use crate::model::humanoid::{Bone, Humanoid, Side};

/// In radians: how far a bone may point from its source's, each in its parent's frame, in two
/// exports of one skeleton.
const SAME_DIRECTION: f32 = 0.05;
/// Of the bones. The rest may have been moved by the pose that a file was saved in.
const SAME_SHARE: f64 = 0.9;
/// How many poses of a clip tell which way is up in it.
const GLANCES: u16 = 16;

pub(super) struct Calibration {
    /// W.
    pub world: DQuat,
    /// K, for each joint of the character.
    pub offsets: Vec<DQuat>,
    /// The character's size over the source's.
    pub ratio: f64,
    /// Whether the two are one skeleton, whose rotations carry over whatever pose either rests in.
    pub is_same_skeleton: bool,
    /// The character's axis that points up.
    pub up: DVec3,
}

impl Calibration {
    pub fn new(target: &Skeleton, source: &Skeleton, matches: &Matches, clip: &Clip) -> Self {
        let mut it = Self {
            world: DQuat::IDENTITY,
            offsets: vec![DQuat::IDENTITY; matches.sources.len()],
            ratio: size_ratio(target, source, matches),
            is_same_skeleton: is_same_skeleton(target, source, matches),
            up: DVec3::Y,
        };
        if it.is_same_skeleton {
            return it;
        }
        let (mut body, mut swings) = (DQuat::IDENTITY, it.offsets.clone());
        let (mut reference, first) = (&source.rest, source.pose(clip, 0.0));
        if let Some([own, drivers]) = &matches.humanoids {
            // Some motion capture rests with all its bones along one axis.
            if !stands(reference, drivers) {
                reference = &first;
            }
            let stance = orientation(&target.rest, own, None);
            let resting = orientation(reference, drivers, None);
            let moving =
                match is_upright_in_y(source, drivers, clip) && (resting * DVec3::Y).y < 0.5 {
                    true => orientation(&first, drivers, Some(DVec3::Y)),
                    false => resting,
                };
            (body, it.world) = (stance * resting.inverse(), stance * moving.inverse());
            it.up = stance * DVec3::Y;
            swings = limb_swings(target, own, |from, to| {
                Some(body * reference.reach(drivers.joint(from)?, drivers.joint(to)?))
            });
        }
        for (joint, driver) in matches.pairs() {
            let posed = swings[joint] * target.rest.rotations[joint];
            it.offsets[joint] = (body * reference.rotations[driver]).inverse() * posed;
        }
        it
    }
}

/// The joints that hang from one another in both skeletons.
fn linked<'a>(
    target: &'a Skeleton,
    source: &'a Skeleton,
    matches: &'a Matches,
) -> impl Iterator<Item = (usize, usize)> {
    matches.pairs().filter(|&(joint, driver)| are_linked(target, source, matches, joint, driver))
}

pub(super) fn are_linked(
    target: &Skeleton,
    source: &Skeleton,
    matches: &Matches,
    joint: usize,
    driver: usize,
) -> bool {
    let driver_of_parent = target.nodes.parents[joint].and_then(|parent| matches.sources[parent]);
    driver_of_parent.is_some() && driver_of_parent == source.nodes.parents[driver]
}

fn is_same_skeleton(target: &Skeleton, source: &Skeleton, matches: &Matches) -> bool {
    let offset = |it: &Skeleton, joint: usize| Vec3::from(it.rest.locals[joint].translation);
    let agreements = linked(target, source, matches).filter_map(|(joint, driver)| {
        let [own, theirs] =
            [offset(target, joint), offset(source, driver)].map(Vec3::try_normalize);
        Some(own?.angle_between(theirs?) < SAME_DIRECTION)
    });
    let agreements = Vec::from_iter(agreements);
    let agreeing = agreements.iter().filter(|&&agrees| agrees).count();
    // Bones that all lie along their parents' axis agree in any two rigs, but then names differ.
    matches.is_by_name()
        && !agreements.is_empty()
        && agreeing as f64 >= SAME_SHARE * agreements.len() as f64
}

/// Of the legs, which set the stride, or else of all the bones that the two share.
fn size_ratio(target: &Skeleton, source: &Skeleton, matches: &Matches) -> f64 {
    let [own, theirs] = match &matches.humanoids {
        Some([own, drivers]) => [leg_length(&target.rest, own), leg_length(&source.rest, drivers)],
        None => linked(target, source, matches).fold([0.0; 2], |[own, theirs], (joint, driver)| {
            let length = |it: &Skeleton, joint: usize| {
                it.parent_matrix(&it.rest, joint).translation.distance(it.rest.position(joint))
            };
            [own + length(target, joint), theirs + length(source, driver)]
        }),
    };
    Some(own / theirs).filter(|ratio| ratio.is_normal()).unwrap_or(1.0)
}

/// From hip joint to ankle, when straight.
pub(super) fn leg_length(pose: &Pose, humanoid: &Humanoid) -> f64 {
    let length = |side: Side| {
        let [hip, knee, ankle] = side.leg().map(|bone| humanoid[bone]);
        pose.reach(hip, knee).length() + pose.reach(knee, ankle).length()
    };
    (length(Side::Left) + length(Side::Right)) / 2.0
}

/// The middle of a bone's left joint and its right one.
pub(super) fn middle(pose: &Pose, humanoid: &Humanoid, bone: fn(Side) -> Bone) -> DVec3 {
    let [left, right] = Side::BOTH.map(|side| pose.position(humanoid[bone(side)]));
    left.midpoint(right)
}

fn upward(pose: &Pose, humanoid: &Humanoid) -> DVec3 {
    middle(pose, humanoid, Bone::UpperLeg) - middle(pose, humanoid, Bone::Foot)
}

/// Whether the head is over the feet, and the legs are side by side.
fn stands(pose: &Pose, humanoid: &Humanoid) -> bool {
    let (up, hips) = (upward(pose, humanoid), middle(pose, humanoid, Bone::UpperLeg));
    let head = humanoid.joint(Bone::Head).map_or(up, |head| pose.position(head) - hips);
    up.length() > leg_length(pose, humanoid) / 2.0 && head.dot(up) > 0.0
}

fn is_upright_in_y(source: &Skeleton, humanoid: &Humanoid, clip: &Clip) -> bool {
    let time = |glance: u16| clip.duration() * f32::from(glance) / f32::from(GLANCES);
    let ups = (0..GLANCES).map(|glance| upward(&source.pose(clip, time(glance)), humanoid));
    nearest_axis(ups.sum()) == DVec3::Y
}

fn nearest_axis(direction: DVec3) -> DVec3 {
    let axis = direction.abs().max_position();
    DVec3::AXES[axis] * direction[axis].signum()
}

/// From a body that stands along +y with its left toward +x, to this one.
fn orientation(pose: &Pose, humanoid: &Humanoid, up: Option<DVec3>) -> DQuat {
    let up = up.unwrap_or_else(|| nearest_axis(upward(pose, humanoid)));
    let [left, right] = Side::BOTH.map(|side| humanoid[Bone::UpperLeg(side)]);
    let across = pose.reach(right, left).reject_from(up).normalize_or(up.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(across, up, across.cross(up)))
}

/// C, for each joint. Hands, feet and all else go along with the limb that they hang from.
fn limb_swings(
    target: &Skeleton,
    own: &Humanoid,
    direction: impl Fn(Bone, Bone) -> Option<DVec3>,
) -> Vec<DQuat> {
    let mut aims = vec![None; target.rig.joints.len()];
    for (from, to) in Bone::limbs().flat_map(|[upper, lower, end]| [(upper, lower), (lower, end)]) {
        if let Some((joint, next)) = own.joint(from).zip(own.joint(to)) {
            let wanted = direction(from, to).and_then(DVec3::try_normalize);
            aims[joint] = target.rest.reach(joint, next).try_normalize().zip(wanted);
        }
    }
    let mut swings = vec![DQuat::IDENTITY; aims.len()];
    for &joint in &target.nodes.order {
        let swing = target.nodes.parents[joint].map_or(DQuat::IDENTITY, |parent| swings[parent]);
        let aimed = aims[joint].map(|(own, wanted)| DQuat::from_rotation_arc(swing * own, wanted));
        swings[joint] = aimed.unwrap_or_default() * swing;
    }
    swings
}
