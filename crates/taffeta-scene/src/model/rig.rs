//! A model's joints, skin and clips.

use std::sync::Arc;

use taffeta::{Bind, Character, Clip, Joint, Mesh, Skin, Transform, Weights};

use super::Model;
use super::parts::kept;
use crate::error::Error;

#[derive(Clone, Debug)]
pub(super) struct Rig {
    /// At rest they stand in the bind pose.
    pub joints: Vec<Joint>,
    /// The joints that a skin binds or a clip moves.
    pub bones: Vec<u32>,
    pub clips: Arc<[Clip]>,
    pub skin: Skin,
    /// The vertices as the skin takes them, each in the frame of its own part.
    pub unposed: Vec<[f32; 3]>,
    /// The vertices in the bind pose, where the mesh stands in another.
    pub bind_pose: Option<Vec<[f32; 3]>>,
}

impl Rig {
    pub fn with_vertices(&self, keeps: &[bool]) -> Self {
        Self {
            joints: self.joints.clone(),
            bones: self.bones.clone(),
            clips: self.clips.clone(),
            skin: Skin::new(self.skin.binds.clone(), kept(&self.skin.weights, keeps)),
            unposed: kept(&self.unposed, keeps),
            bind_pose: self.bind_pose.as_ref().map(|positions| kept(positions, keeps)),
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

impl Model {
    /// The model as a body that its clips move, at rest in its bind pose.
    ///
    /// Each node of a glTF is the joint with the same index, whichever parts are chosen. So the skin
    /// of one selection, such as a cape, fits the joints of another. An OBJ has one joint.
    pub fn character(&self) -> Result<Character, Error> {
        let character = match &self.rig {
            Some(rig) => {
                let mut mesh: Mesh = self.mesh.clone();
                mesh.positions.clone_from(&rig.unposed);
                let mut character = Character::new(rig.joints.clone(), mesh, rig.skin.clone());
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
