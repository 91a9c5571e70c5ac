//! Characters: skinned, animated bodies, and the cloth that they wear.
//!
//! | Module | Job |
//! | --- | --- |
//! | `joints`, `skin`, `morph`, `clip` | What the user describes |
//! | `rig` | A valid character: its poses, and blends of them |
//! | `limbs` | Which of its joints are arms and legs |
//! | `posture`, `playback`, `actor` | Its joints at each tick, from a clip or from the program. A collider carries them |
//! | `skinning` | Its body on the GPU, for contact and for drawing, and the pins of what it wears |
//! | `wear` | Fitting a cloth to it: the cloth's weights and limits |
//! | `skin_constraints` | Keeping cloth within those limits |

mod actor;
mod clip;
mod joints;
mod limbs;
mod morph;
mod playback;
mod posture;
mod rig;
mod skin;
pub(crate) mod skin_constraints;
pub(crate) mod skinning;
pub(crate) mod wear;

pub(crate) use actor::{Actor, Dressing};
pub(crate) use limbs::Limb;
pub(crate) use morph::MorphOffsets;
pub(crate) use posture::Posture;
pub(crate) use rig::Rig;
pub(crate) use skin::{Tied, palette};
pub(crate) use skin_constraints::SkinConstraints;
pub(crate) use wear::worn::{Limit, Markers, Worn, link};

pub use clip::{Channel, Clip, Interpolation, MorphChannel, Values};
pub use joints::{Joint, Transform};
pub use morph::MorphTarget;
pub use skin::{Bind, Skin, Weights};

use crate::Mesh;
use crate::colliders::check_pressure;
use crate::error::{self, Result};
use crate::matrix;
use glam::{DAffine3, Vec3};
use joints::{Parts, Skeleton};

/// A body that joints move, to give to [`Collider::character`](crate::Collider::character). Rigid
/// parts and animated props are characters too, whose vertices each follow one joint.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Character {
    /// In any order.
    pub joints: Vec<Joint>,
    /// The body, as its skin binds it. Like any mesh collider it may be open, and overlap itself.
    pub mesh: Mesh,
    /// How the body follows the joints.
    pub skin: Skin,
    /// None by default. What it wears follows them as the nearest skin does.
    pub morph_targets: Vec<MorphTarget>,
    /// None by default.
    pub clips: Vec<Clip>,
    /// The place among them of the one that plays from the start. By default it stands at rest.
    pub clip: Option<usize>,
    /// Whether that clip repeats, or holds its last pose; true by default.
    pub looping: bool,
    /// The seconds of a clip that pass in a simulated second, from 0 to 100; 1 by default.
    pub speed: f32,
    /// How long it stands at rest before it fades into that clip, in s; 0 by default.
    pub delay: f32,
    /// The metres in one of its own units; 1 by default.
    pub scale: f32,
}

impl Character {
    /// The most joints that a character may have, and the most binds of a skin.
    #[doc(hidden)]
    pub const MAX_JOINTS: usize = 1 << 16;

    /// A character without clips.
    pub fn new(joints: Vec<Joint>, mesh: Mesh, skin: Skin) -> Self {
        let clips = Vec::new();
        Self {
            joints,
            mesh,
            skin,
            morph_targets: Vec::new(),
            clips,
            clip: None,
            looping: true,
            speed: 1.0,
            delay: 0.0,
            scale: 1.0,
        }
    }

    /// Checks every value.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        Rig::new(self).map(drop)
    }

    /// The place of the first clip with this name.
    pub fn clip_named(&self, name: &str) -> Option<usize> {
        self.clips.iter().position(|clip| clip.name == name)
    }

    /// The place of the first joint with this name.
    pub fn joint_named(&self, name: &str) -> Option<u32> {
        self.joints.iter().position(|joint| joint.name == name).map(|at| at as u32)
    }

    /// A bind to a joint, for a mesh that is modelled around the joints as they stand at rest.
    pub fn bind_at_rest(&self, joint: u32) -> Result<Bind> {
        error::index("the joint", joint as usize, self.joints.len(), "joints")?;
        let inverse = matrix::columns(self.globals(None, 0.0)?[joint as usize].inverse());
        skin::check_matrix("the inverse of the joint's matrix", &inverse)?;
        Ok(Bind::new(joint, inverse))
    }

    /// The columns of each joint's matrix in the character's own frame and unit, at a time of a
    /// clip, in s, or else at rest. Past its end a clip holds.
    pub fn joint_matrices(&self, clip: Option<usize>, seconds: f32) -> Result<Vec<[[f32; 4]; 4]>> {
        Ok(self.globals(clip, seconds)?.into_iter().map(matrix::columns).collect())
    }

    /// The body's vertices in that pose, in the collider's own frame, in m.
    pub fn positions(&self, clip: Option<usize>, seconds: f32) -> Result<Vec<[f32; 3]>> {
        let mut positions = self.mesh.positions.clone();
        MorphTarget::validate_all(&self.morph_targets, positions.len())?;
        for (target, weight) in self.morph_targets.iter().zip(self.morph_weights(clip, seconds)?) {
            for &(vertex, offset) in &target.offsets {
                let at = &mut positions[vertex as usize];
                *at = (Vec3::from(*at) + weight * Vec3::from(offset)).into();
            }
        }
        self.skinned(&self.skin, &positions, clip, seconds)
    }

    /// The weight of each morph target at a time of a clip, in s, or else at rest.
    pub fn morph_weights(&self, clip: Option<usize>, seconds: f32) -> Result<Vec<f32>> {
        self.check_time(clip, seconds)?;
        Ok(self.morphs(clip, seconds.into()))
    }

    fn morphs(&self, clip: Option<usize>, seconds: f64) -> Vec<f32> {
        let mut weights = vec![0.0; self.morph_targets.len()];
        clip.iter().for_each(|&clip| self.clips[clip].apply_morphs(seconds, &mut weights));
        weights
    }

    fn check_time(&self, clip: Option<usize>, seconds: f32) -> Result<()> {
        self.check_clip(clip)?;
        clip.iter().try_for_each(|&clip| self.validate_clip(&self.clips[clip]))?;
        error::finite("the time in the clip", &[seconds], "s")
    }

    fn validate_clip(&self, clip: &Clip) -> Result<()> {
        clip.validate(self.joints.len())?;
        clip.validate_morphs(self.morph_targets.len())
    }

    /// Like [`positions`](Self::positions), for other vertices with a skin of their own.
    #[doc(hidden)]
    pub fn skinned(
        &self,
        skin: &Skin,
        positions: &[[f32; 3]],
        clip: Option<usize>,
        seconds: f32,
    ) -> Result<Vec<[f32; 3]>> {
        skin.validate(self.joints.len(), positions.len())?;
        let palette = skin::palette(&skin.binds, &self.globals(clip, seconds)?);
        let posed = |(weights, &at): (&Weights, &[f32; 3])| {
            let at = weights.blend(&palette).transform_point3(Vec3::from(at).as_dvec3());
            (at * f64::from(self.scale)).as_vec3().into()
        };
        Ok(skin.weights.iter().zip(positions).map(posed).collect())
    }

    fn globals(&self, clip: Option<usize>, seconds: f32) -> Result<Vec<DAffine3>> {
        self.check_time(clip, seconds)?;
        let skeleton = Skeleton::new(&self.joints)?;
        Ok(skeleton.globals(&self.locals(&skeleton, clip, seconds.into())))
    }

    fn locals(&self, skeleton: &Skeleton, clip: Option<usize>, seconds: f64) -> Vec<Parts> {
        let mut locals = skeleton.rest.clone();
        clip.iter().for_each(|&clip| self.clips[clip].apply(seconds, &mut locals));
        locals
    }

    fn check_clip(&self, clip: Option<usize>) -> Result<()> {
        clip.map_or(Ok(()), |clip| error::index("the clip", clip, self.clips.len(), "clips"))
    }

    fn skeleton(&self) -> Result<Skeleton> {
        let most = Self::MAX_JOINTS as u64;
        error::at_most("the joints of a character", self.joints.len() as u64, most)?;
        error::positive("the character's scale", self.scale, "m in its own unit")?;
        error::within("the character's speed", self.speed, 0.0..=100.0)?;
        error::not_negative("the character's delay", self.delay, "s")?;
        for Joint { name, max_pressure, .. } in &self.joints {
            let check = |bound| check_pressure(&format!("max_pressure of {name:?}"), bound);
            max_pressure.map_or(Ok(()), check)?;
        }
        self.mesh.validate()?;
        self.skin.validate(self.joints.len(), self.mesh.positions.len())?;
        MorphTarget::validate_all(&self.morph_targets, self.mesh.positions.len())?;
        self.clips.iter().try_for_each(|clip| self.validate_clip(clip))?;
        self.check_clip(self.clip)?;
        Skeleton::new(&self.joints)
    }
}
