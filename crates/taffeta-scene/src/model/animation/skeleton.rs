//! A rig, with what retargeting asks of it again and again.

use glam::{DAffine3, DQuat, DVec3};
use taffeta::{Clip, Transform};

use crate::model::nodes::{Nodes, composed, rotation};
use crate::model::rig::Rig;

pub(super) struct Skeleton<'a> {
    pub rig: &'a Rig,
    pub nodes: Nodes,
    pub rest: Pose,
}

pub(super) struct Pose {
    pub locals: Vec<Transform>,
    /// In the model's frame, as are the rotations.
    pub globals: Vec<DAffine3>,
    /// Kept apart from the matrices, from which a mirror or an uneven scale would not return them.
    pub rotations: Vec<DQuat>,
}

impl Pose {
    pub fn new(nodes: &Nodes, locals: Vec<Transform>) -> Self {
        Self {
            globals: nodes.accumulated(locals.iter().copied().map(composed).collect()),
            rotations: nodes.accumulated(locals.iter().map(rotation).collect()),
            locals,
        }
    }

    pub fn position(&self, joint: usize) -> DVec3 {
        self.globals[joint].translation
    }

    /// From one joint to another.
    pub fn reach(&self, from: usize, to: usize) -> DVec3 {
        self.position(to) - self.position(from)
    }
}

impl<'a> Skeleton<'a> {
    pub fn new(rig: &'a Rig) -> Self {
        let nodes = Nodes::of(&rig.joints);
        let rest = Pose::new(&nodes, rig.joints.iter().map(|joint| joint.rest).collect());
        Self { rig, nodes, rest }
    }

    pub fn name(&self, joint: usize) -> &'a str {
        &self.rig.joints[joint].name
    }

    pub fn bones(&self) -> impl Iterator<Item = usize> + Clone {
        self.rig.bones.iter().map(|&bone| bone as usize)
    }

    pub fn pose(&self, clip: &Clip, seconds: f32) -> Pose {
        let mut locals = self.rest.locals.clone();
        clip.sample(seconds, &mut locals);
        Pose::new(&self.nodes, locals)
    }

    /// The matrix of the frame that a joint's transform is in.
    pub fn parent_matrix(&self, pose: &Pose, joint: usize) -> DAffine3 {
        self.nodes.parents[joint].map_or(DAffine3::IDENTITY, |parent| pose.globals[parent])
    }
}
