//! A model's joints, skin and clips.

mod bind_pose;
pub(super) mod morphs;
mod pose;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use glam::DAffine3;
use taffeta::{Bind, Character, Clip, Joint, Mesh, MorphTarget, Skin, Transform, Weights};

pub(super) use bind_pose::{is_near, largest};
pub(super) use pose::{WeightLimiter, inverse_of, palette};

use super::Model;
use super::humanoid::{Bone, Humanoid};
use super::nodes::Nodes;
use super::parts::kept;
use crate::error::Error;
use crate::names;

/// A rig as a file has it, in whichever pose it was saved in.
pub(super) struct Saved {
    pub joints: Vec<Joint>,
    /// The joints that a skin binds.
    pub skinning: Vec<u32>,
    /// Each joint's matrix when it was bound, where the file tells.
    pub bound: Vec<Option<DAffine3>>,
    pub clips: Vec<Clip>,
    pub morph_targets: Vec<MorphTarget>,
    pub humanoid: Option<Humanoid>,
}

impl Saved {
    /// The rig, and the vertices in the saved pose.
    pub fn rig(
        mut self,
        nodes: &Nodes,
        skin: Skin,
        unposed: Vec<[f32; 3]>,
    ) -> Result<(Rig, Vec<[f32; 3]>), Error> {
        let posed = |globals| pose::posed(&unposed, &skin.weights, &palette(&skin.binds, globals));
        let positions = posed(&nodes.globals)?;
        let moved = self.clips.iter().flat_map(|clip| &clip.channels).map(|it| it.joint);
        let bones = Vec::from_iter(BTreeSet::from_iter(self.skinning.into_iter().chain(moved)));
        let mut joints = self.joints.clone();
        let bound = bind_pose::assume(&mut joints, nodes, &self.bound);
        let bind_pose = bound.as_deref().map(posed).transpose()?;
        bind_pose::hold_saved_pose(&mut self.clips, &self.joints, &joints)?;
        let (clips, declared) = (named_apart(self.clips), self.humanoid);
        let morph_targets = self.morph_targets;
        Ok((
            Rig { joints, bones, clips, morph_targets, skin, unposed, bind_pose, declared },
            positions,
        ))
    }

    pub fn without_skin(self, nodes: &Nodes) -> Result<Rig, Error> {
        Ok(self.rig(nodes, Skin::default(), Vec::new())?.0)
    }
}

/// The clips, each with a name of its own.
pub(super) fn named_apart(mut clips: Vec<Clip>) -> Arc<[Clip]> {
    let mut names = HashSet::new();
    for (index, clip) in clips.iter_mut().enumerate() {
        while !names.insert(clip.name.clone()) {
            clip.name = format!("{}_{index}", clip.name);
        }
    }
    clips.into()
}

#[derive(Clone, Debug)]
pub(super) struct Rig {
    /// At rest they stand in the bind pose.
    pub joints: Vec<Joint>,
    /// The joints that a skin binds or a clip moves.
    pub bones: Vec<u32>,
    pub clips: Arc<[Clip]>,
    pub morph_targets: Vec<MorphTarget>,
    pub skin: Skin,
    /// The vertices as the skin takes them, each in the frame of its own part.
    pub unposed: Vec<[f32; 3]>,
    /// The vertices in the bind pose, where the mesh stands in another.
    pub bind_pose: Option<Vec<[f32; 3]>>,
    /// The bones that the file itself names as a humanoid's.
    pub declared: Option<Humanoid>,
}

impl Rig {
    /// One whose joints are all bones, and stand at rest in the bind pose.
    pub fn new(joints: Vec<Joint>, clips: Vec<Clip>, skin: Skin, unposed: Vec<[f32; 3]>) -> Self {
        let (bones, clips) = ((0..joints.len() as u32).collect(), clips.into());
        Self {
            joints,
            bones,
            clips,
            morph_targets: Vec::new(),
            skin,
            unposed,
            bind_pose: None,
            declared: None,
        }
    }

    pub fn humanoid(&self) -> Option<Humanoid> {
        self.declared.clone().or_else(|| Humanoid::recognized(&self.joints))
    }

    /// A joint by its own name, or else by that of its bone of the `humanoid`.
    pub fn joint_named(
        &self,
        what: &'static str,
        name: &str,
        humanoid: Option<&Humanoid>,
    ) -> Result<usize, Error> {
        let known = Vec::from_iter(self.joints.iter().map(|joint| joint.name.as_str()));
        let as_bone = || humanoid?.joint(Bone::named(name)?);
        names::place_of(what, name, &known).or_else(|error| as_bone().ok_or(error))
    }

    /// Its bones, and any other joint that is part of the humanoid.
    pub fn places(&self) -> Vec<JointPlace> {
        let (nodes, humanoid) = (Nodes::of(&self.joints), self.humanoid().unwrap_or_default());
        let mut listed = BTreeSet::from_iter(self.bones.iter().map(|&bone| bone as usize));
        listed.extend(humanoid.joints());
        let place = |joint: usize| JointPlace {
            joint,
            name: self.joints[joint].name.clone(),
            position: nodes.globals[joint].translation.as_vec3().into(),
            humanoid: humanoid.bone_of(joint).map(|bone| bone.to_string()),
        };
        listed.into_iter().map(place).collect()
    }

    pub fn with_vertices(&self, keeps: &[bool]) -> Self {
        Self {
            joints: self.joints.clone(),
            bones: self.bones.clone(),
            clips: self.clips.clone(),
            morph_targets: morphs::with_vertices(&self.morph_targets, keeps),
            skin: Skin::new(self.skin.binds.clone(), kept(&self.skin.weights, keeps)),
            unposed: kept(&self.unposed, keeps),
            bind_pose: self.bind_pose.as_ref().map(|positions| kept(positions, keeps)),
            declared: self.declared.clone(),
        }
    }

    /// Hangs every joint under a new last one, which so carries the clips too.
    pub fn add_root(&mut self, transform: Transform) {
        let root = self.joints.len() as u32;
        for joint in &mut self.joints {
            joint.parent.get_or_insert(root);
        }
        self.joints.push(Joint::new("", None, transform));
    }
}

/// Where a joint stands at rest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JointPlace {
    /// Its place among the joints of [`Model::character`].
    pub joint: usize,
    /// Its name in the file.
    pub name: String,
    /// In the model's frame.
    pub position: [f32; 3],
    /// The bone of a humanoid that it is, as VRM 1.0 names it.
    pub humanoid: Option<String>,
}

impl Model {
    /// Where its [`joints`](Self::joints) stand at rest.
    #[doc(hidden)]
    pub fn joint_places(&self) -> Vec<JointPlace> {
        self.rig.as_ref().map(Rig::places).unwrap_or_default()
    }

    /// The vertices in the pose that it was skinned in.
    pub(super) fn bind_positions(&self) -> &[[f32; 3]] {
        self.rig.as_ref().and_then(|rig| rig.bind_pose.as_ref()).unwrap_or(&self.mesh.positions)
    }

    /// The place of a joint, by its own name or by that of its bone of a humanoid.
    pub(crate) fn joint_named(&self, name: &str) -> Result<usize, Error> {
        match &self.rig {
            Some(rig) => rig.joint_named("joint", name, rig.humanoid().as_ref()),
            None => names::place_of("joint", name, &[]),
        }
    }

    /// Whether the file says that it is a humanoid, as a VRM does.
    pub(crate) fn is_avatar(&self) -> bool {
        self.rig.as_ref().is_some_and(|rig| rig.declared.is_some())
    }

    /// The model as a body that its clips move, at rest in its bind pose.
    ///
    /// Each node of a glTF or an FBX is the joint with the same index, whichever parts are chosen. So the skin
    /// of one selection, such as a cape, fits the joints of another. An OBJ has one joint.
    pub fn character(&self) -> Result<Character, Error> {
        let character = match &self.rig {
            Some(rig) => {
                let mut mesh: Mesh = self.mesh.clone();
                mesh.positions.clone_from(&rig.unposed);
                let mut character = Character::new(rig.joints.clone(), mesh, rig.skin.clone());
                character.morph_targets.clone_from(&rig.morph_targets);
                character.clips = rig.clips.to_vec();
                character
            }
            None => {
                let joints = vec![Joint::new("", None, Transform::default())];
                let weights = vec![Weights::whole(0); self.mesh.positions.len()];
                Character::new(joints, self.mesh.clone(), Skin::new(vec![Bind::rigid(0)], weights))
            }
        };
        character.validate().map_err(|error| Error::from(error).in_file(&self.file))?;
        Ok(character)
    }

    /// The model with its [`mesh`](Self::mesh) in the pose that it was skinned in, which is the one
    /// that garments are made for. A file may save its nodes in any other.
    pub fn at_rest(mut self) -> Self {
        if let Some(positions) = self.rig.as_mut().and_then(|rig| rig.bind_pose.take()) {
            self.mesh.positions = positions;
        }
        self
    }

    /// The names of the joints that a skin binds or a clip moves.
    pub fn joints(&self) -> impl Iterator<Item = &str> {
        let rig = self.rig.iter();
        rig.flat_map(|rig| rig.bones.iter().map(|&bone| rig.joints[bone as usize].name.as_str()))
    }

    /// Its animations, each with a name of its own.
    pub fn clips(&self) -> &[Clip] {
        self.rig.as_ref().map_or(&[], |rig| &rig.clips)
    }
}
