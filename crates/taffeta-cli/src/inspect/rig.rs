//! The joints and clips of a model or an animation, and how those of the two are matched.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use taffeta::Clip;
use taffeta_scene::{Animation, JointMatch, JointPlace};

use super::layout::{section, table};

#[derive(Serialize)]
pub struct RigFacts {
    joints: Vec<String>,
    joint_places: Vec<JointFacts>,
    clips: Vec<ClipFacts>,
    #[serde(skip)]
    unit: &'static str,
}

#[derive(Serialize)]
struct JointFacts {
    name: String,
    /// At rest.
    position: [f32; 3],
    humanoid: Option<String>,
}

#[derive(Serialize)]
struct ClipFacts {
    name: String,
    seconds: f32,
}

#[derive(Serialize)]
pub struct AnimationFacts {
    #[serde(flatten)]
    rig: RigFacts,
    files: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct MatchFacts {
    file: String,
    joints: Vec<PairFacts>,
}

#[derive(Serialize)]
struct PairFacts {
    joint: String,
    source: Option<String>,
    by: Option<&'static str>,
}

impl RigFacts {
    pub fn new(places: Vec<JointPlace>, clips: &[Clip], unit: &'static str) -> Self {
        let clip = |clip: &Clip| ClipFacts { name: clip.name.clone(), seconds: clip.duration() };
        let joint =
            |JointPlace { name, position, humanoid, .. }| JointFacts { name, position, humanoid };
        Self {
            joints: places.iter().map(|place| place.name.clone()).collect(),
            joint_places: places.into_iter().map(joint).collect(),
            clips: clips.iter().map(clip).collect(),
            unit,
        }
    }
}

impl AnimationFacts {
    pub fn of(animation: &Animation) -> Self {
        Self {
            // BVH states none, and retargeting needs none.
            rig: RigFacts::new(animation.joint_places(), animation.clips(), ""),
            files: animation.files().iter().map(|file| file.display().to_string()).collect(),
            warnings: animation.warnings().to_vec(),
        }
    }
}

impl MatchFacts {
    pub fn new(file: &str, matches: &[JointMatch]) -> Self {
        let pair = |found: &JointMatch| {
            let (source, by) = found.source.clone().unzip();
            PairFacts { joint: found.joint.clone(), source, by }
        };
        Self { file: file.into(), joints: matches.iter().map(pair).collect() }
    }
}

impl Display for RigFacts {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let joints = self.joint_places.iter().map(|joint| {
            // Without a sign on what rounds to 0.
            let [x, y, z] = joint.position.map(|it| if it.abs() < 5e-4 { 0.0 } else { it });
            let bone = joint.humanoid.as_ref().map(|bone| format!("  {bone}")).unwrap_or_default();
            (&joint.name, format!("[{x:6.3}, {y:6.3}, {z:6.3}]{}{bone}", self.unit))
        });
        table(f, "joints", joints)?;
        table(f, "clips", self.clips.iter().map(|it| (&it.name, format!("{:.2} s", it.seconds))))
    }
}

impl Display for AnimationFacts {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "It has no surface. Give it to a [[character]] as its `animation`.")?;
        self.rig.fmt(f)?;
        section(f, "warnings", &self.warnings)
    }
}

impl Display for MatchFacts {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let driven = self.joints.iter().filter(|pair| pair.source.is_some()).count();
        let summary = format!("{}: it drives {driven} of {} joints", self.file, self.joints.len());
        section(f, "animation", &[summary])?;
        let rows = self.joints.iter().map(|pair| match pair.source.as_ref().zip(pair.by) {
            Some((source, by)) => (&pair.joint, format!("follows {source} ({by})")),
            None => (&pair.joint, "stays at rest".into()),
        });
        table(f, "joints", rows)
    }
}
