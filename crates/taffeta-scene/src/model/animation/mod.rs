//! Clips from one file, played by the character of another.
//!
//! | Module | Job |
//! | --- | --- |
//! | `bvh` | Reads motion capture |
//! | `matching` | Which joint of the animation drives which of the character |
//! | `calibration` | What makes up for their different rest poses and sizes |
//! | `footing` | Where a humanoid's hips go, so that its feet meet the floor |
//! | `retarget` | Makes the character's own clips of all that |

mod bvh;
mod calibration;
mod footing;
mod matching;
mod retarget;
mod skeleton;

use std::path::{Path, PathBuf};

use taffeta::Clip;

use super::references::References;
use super::rig::{JointPlace, Rig, morphs, named_apart};
use super::{Model, fbx, gltf};
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::source::{self, Format};
use crate::store::{self, Disk, Store};
use matching::Matches;
use skeleton::Skeleton;

/// The skeleton and clips of a glTF, GLB, VRMA, FBX or BVH file, for [`Model::animated`].
#[derive(Clone, Debug)]
pub struct Animation {
    file: String,
    rig: Rig,
    /// BVH's rest pose stands anywhere, so only its motion tells where the floor is.
    rests_on_floor: bool,
    files: Vec<PathBuf>,
    warnings: Vec<String>,
}

/// A joint of a character, and the joint of an animation that drives it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct JointMatch {
    /// The character's.
    pub joint: String,
    /// The animation's, and why it was chosen: by `name`, as a `humanoid`, or by the `map`.
    pub source: Option<(String, &'static str)>,
}

impl Animation {
    /// Reads a file, and the local files that it refers to.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_from(&Disk, path.as_ref())
    }

    pub(crate) fn open_from(store: &dyn Store, path: &Path) -> Result<Self> {
        let mut animation = store::read(store, path, &limits::MESH_FILE)
            .and_then(|bytes| Self::read(path, &bytes, References::new(store, path.parent())))
            .map_err(|error| error.in_file(path.display()))?;
        animation.files.insert(0, path.into());
        Ok(animation)
    }

    /// Reads a file that is already in memory, and no other. `file_name` tells its format.
    pub fn from_bytes(file_name: &str, bytes: &[u8]) -> Result<Self> {
        Self::read(Path::new(file_name), bytes, References::new(&Disk, None))
            .map_err(|error| error.in_file(file_name))
    }

    fn read(path: &Path, bytes: &[u8], mut references: References) -> Result<Self> {
        source::refuse_pointer(bytes)?;
        let format = Format::of(path);
        let mut rig = match format {
            Some(Format::Gltf) => gltf::read_rig(bytes, &mut references)?,
            Some(Format::Fbx) => fbx::read_rig(bytes, &mut references)?,
            Some(Format::Bvh) => bvh::read(&source::decode(bytes, &limits::MESH_FILE)?)?,
            _ => {
                let others = "an animation format other than glTF, GLB, VRMA, FBX and BVH";
                return Err(ErrorKind::Unsupported(others).into());
            }
        };
        if rig.clips.is_empty() {
            return Err(Error::invalid("the file has no animation"));
        }
        // Exporters call a lone clip `mixamo.com` or `Take 001`, and people know it by its file.
        if let [clip] = &rig.clips[..] {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let mut clip = clip.clone();
            clip.name = name.into();
            rig.clips = [clip].into();
        }
        rig.clips.iter().try_for_each(|clip| clip.validate(rig.joints.len()))?;
        let file = path.display().to_string();
        let (files, warnings) = references.finish(&file);
        Ok(Self {
            file,
            rig,
            rests_on_floor: !matches!(format, Some(Format::Bvh)),
            files,
            warnings,
        })
    }

    /// Its clips, which move its own joints. If it has only one, that is named after the file.
    pub fn clips(&self) -> &[Clip] {
        &self.rig.clips
    }

    /// Where its joints stand at rest.
    #[doc(hidden)]
    pub fn joint_places(&self) -> Vec<JointPlace> {
        self.rig.places()
    }

    /// Every file that was read: its own, then its buffers.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What was left out. Each is one sentence that names the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl Model {
    /// The model with an animation's clips in front of its own, made to fit its skeleton.
    ///
    /// Joints are matched by name, and otherwise as the bones of a humanoid. Each entry of
    /// `joint_map` overrides that for one of the model's joints: it follows the named joint of the
    /// animation, or none. Too few matches are an error.
    ///
    /// ```no_run
    /// use taffeta_scene::{Animation, Model};
    ///
    /// let walk = Animation::open("walk.bvh")?;
    /// let avatar = Model::open("avatar.vrm")?.animated(&walk, &[("tail", None)])?;
    /// let mut character = avatar.character()?;
    /// character.clip = character.clip_named("walk");
    /// # Ok::<(), taffeta_scene::Error>(())
    /// ```
    pub fn animated(
        mut self,
        animation: &Animation,
        joint_map: &[(&str, Option<&str>)],
    ) -> Result<Self> {
        self.animate(animation, joint_map)?;
        Ok(self)
    }

    /// Like [`animated`](Self::animated), and tells how its joints were matched.
    pub(crate) fn animate(
        &mut self,
        animation: &Animation,
        joint_map: &[(&str, Option<&str>)],
    ) -> Result<Vec<JointMatch>> {
        let rest = self.bind_positions().to_vec();
        let Some(rig) = self.rig.as_mut() else {
            return Err(Error::invalid("it has no joints to animate").in_file(&self.file));
        };
        let (target, source) = (Skeleton::new(rig), Skeleton::new(&animation.rig));
        let blame = |error: Error| error.in_file(&animation.file);
        let matches = Matches::new(&target, &source, joint_map).map_err(blame)?;
        let mut clips =
            retarget::clips(&target, &rest, &source, &matches, animation.rests_on_floor)
                .map_err(blame)?;
        for (clip, given) in clips.iter_mut().zip(animation.clips()) {
            clip.morph_channels =
                morphs::matched(given, &animation.rig.morph_targets, &rig.morph_targets);
        }
        let report = matches.report(&target, &source);
        clips.extend(rig.clips.iter().cloned());
        let channels = clips.iter().flat_map(|clip| &clip.channels);
        limits::KEYS.check(channels.map(|it| it.times.len()).sum::<usize>()).map_err(blame)?;
        rig.clips = named_apart(clips);
        Ok(report)
    }
}
