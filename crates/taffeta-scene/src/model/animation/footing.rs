//! Where a humanoid's hips go. They follow the source's, scaled by the length of the legs. Thighs,
//! shins and feet have their own proportions, so the hips are then raised or lowered until the
//! character's soles are as far from the floor as the source's.

use glam::{DVec3, Vec3};

use super::calibration::{Calibration, leg_length, middle};
use super::skeleton::{Pose, Skeleton};
use crate::model::humanoid::{Bone, Humanoid, Side};

/// In lengths of the leg. With its feet this far up, a body is in the air or on its back, and they
/// no longer tell where its hips should be.
const AIRBORNE: f64 = 0.3;
/// Even a runner has a foot on the floor in this share of the frames.
const GROUNDED_SHARE: f64 = 0.25;

/// The parts of the feet that can touch the floor.
const CONTACTS: [fn(Side) -> Bone; 2] = [Bone::Foot, Bone::Toes];

pub(super) struct Footing<'a> {
    calibration: &'a Calibration,
    own: &'a Humanoid,
    drivers: &'a Humanoid,
    /// How high the source's ankles and toes are when it stands, in the character's unit.
    standing: [Option<f64>; 2],
    /// How far the source starts from the character's place, along the floor.
    start: DVec3,
    /// The outermost points of the character's feet, each in the frame of its joint.
    soles: Vec<(usize, DVec3)>,
    /// The heights of the character's ankles and soles at rest, and the length of its legs.
    ankles: f64,
    floor: f64,
    legs: f64,
}

impl<'a> Footing<'a> {
    /// `vertices` are the character's at rest. `stances` are poses of the source that are mostly on
    /// the floor, and `first` is the one that it starts in.
    pub fn new(
        target: &Skeleton,
        vertices: &[[f32; 3]],
        [own, drivers]: &'a [Humanoid; 2],
        calibration: &'a Calibration,
        first: &Pose,
        stances: impl Iterator<Item = Pose>,
    ) -> Self {
        let up = calibration.up;
        let mut it = Self {
            calibration,
            own,
            drivers,
            standing: [None; 2],
            start: DVec3::ZERO,
            soles: soles(target, vertices, own),
            ankles: middle(&target.rest, own, Bone::Foot).dot(up),
            floor: 0.0,
            legs: leg_length(&target.rest, own),
        };
        it.floor = it.sole_height(&target.rest);
        let hips = it.carried(middle(first, drivers, Bone::UpperLeg));
        it.start = (hips - middle(&target.rest, own, Bone::UpperLeg)).reject_from(up);
        let heights = Vec::from_iter(stances.map(|pose| it.contact_heights(&pose)));
        it.standing = [0, 1].map(|contact| {
            let mut heights = Vec::from_iter(heights.iter().filter_map(|both| both[contact]));
            heights.sort_by(f64::total_cmp);
            heights.get((heights.len() as f64 * GROUNDED_SHARE) as usize).copied()
        });
        it
    }

    /// How far to move a character that is `posed` as the source is, wherever it is.
    pub fn shift(&self, source: &Pose, posed: &Pose) -> DVec3 {
        let up = self.calibration.up;
        let lift = self.ankles - self.standing[0].unwrap_or_default();
        let hips = self.carried(middle(source, self.drivers, Bone::UpperLeg)) - self.start;
        let shift = hips + up * lift - middle(posed, self.own, Bone::UpperLeg);

        let contacts = self.contact_heights(source).into_iter().zip(self.standing);
        let clearances = contacts.filter_map(|(now, standing)| Some(now? - standing?));
        let wanted = clearances.fold(f64::INFINITY, f64::min).max(0.0);
        let found = self.sole_height(posed) + shift.dot(up) - self.floor;
        let grounded = (1.0 - wanted / (AIRBORNE * self.legs)).max(0.0);
        shift + up * ((wanted - found) * grounded).max(-found)
    }

    /// A place in the source's world, in the character's.
    fn carried(&self, position: DVec3) -> DVec3 {
        self.calibration.world * position * self.calibration.ratio
    }

    /// Of the source's lower ankle, and of its lower toes.
    fn contact_heights(&self, source: &Pose) -> [Option<f64>; 2] {
        CONTACTS.map(|contact| {
            let joints =
                Side::BOTH.into_iter().filter_map(|side| self.drivers.joint(contact(side)));
            let height = |joint| self.carried(source.position(joint)).dot(self.calibration.up);
            joints.map(height).reduce(f64::min)
        })
    }

    fn sole_height(&self, pose: &Pose) -> f64 {
        let points = self.soles.iter().map(|&(joint, at)| pose.globals[joint].transform_point3(at));
        points.map(|point| point.dot(self.calibration.up)).fold(f64::INFINITY, f64::min)
    }
}

/// The ankles, and for each joint of the feet, its vertices that lie furthest in 26 directions.
fn soles(target: &Skeleton, vertices: &[[f32; 3]], own: &Humanoid) -> Vec<(usize, DVec3)> {
    let ankles = Side::BOTH.map(|side| own[Bone::Foot(side)]);
    let [left, right] = ankles.map(|ankle| target.nodes.branch(ankle));
    let skin = &target.rig.skin;
    let mut owned = vec![Vec::new(); left.len()];
    for (weights, &vertex) in skin.weights.iter().zip(vertices) {
        let joint = weights.main_joint(&skin.binds);
        if left[joint] || right[joint] {
            owned[joint].push(Vec3::from(vertex).as_dvec3());
        }
    }
    let directions =
        (0..27).map(|at| DVec3::from([at % 3, at / 3 % 3, at / 9].map(f64::from)) - 1.0);
    let mut soles = Vec::from(ankles.map(|ankle| (ankle, DVec3::ZERO)));
    for (joint, points) in owned.iter().enumerate().filter(|it| !it.1.is_empty()) {
        let furthest = |way: DVec3| points.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
        let to_joint = target.rest.globals[joint].inverse();
        let outermost = directions.clone().filter_map(furthest);
        soles.extend(outermost.map(|&point| (joint, to_joint.transform_point3(point))));
    }
    soles
}
