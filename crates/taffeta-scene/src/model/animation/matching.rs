//! Which joint of an animation drives which joint of a character.

use std::collections::HashMap;

use super::JointMatch;
use super::skeleton::Skeleton;
use crate::error::{Error, Result, excerpt, listed};
use crate::model::humanoid::{Bone, Humanoid, plain_name};

/// For each joint of the character, a joint of the animation.
type Sources = Vec<Option<usize>>;

pub(super) struct Matches {
    pub sources: Sources,
    reasons: Vec<&'static str>,
    /// The character's humanoid, and the joints that drive its bones, if all that it needs have one.
    pub humanoids: Option<[Humanoid; 2]>,
}

impl Matches {
    pub fn new(target: &Skeleton, source: &Skeleton, map: &[(&str, Option<&str>)]) -> Result<Self> {
        let [own, theirs] = [target, source].map(|skeleton| skeleton.rig.humanoid());
        let count = target.rig.joints.len();
        let mut ways = vec![("name", by_name(target, source, own.as_ref()))];
        if let Some((own, theirs)) = own.as_ref().zip(theirs.as_ref()) {
            // Between rigs of different makers, a shared name such as `shoulder` means little.
            let names_agree = Bone::required().all(|bone| ways[0].1[own[bone]].is_some());
            ways.insert(usize::from(names_agree), ("humanoid", by_bone(own, theirs, count)));
        }
        let first = |joint: usize| ways.iter().find_map(|way| Some((Some(way.1[joint]?), way.0)));
        let (mut sources, mut reasons): (Sources, Vec<_>) =
            (0..count).map(|joint| first(joint).unwrap_or_default()).unzip();
        for &(joint, driver) in map {
            let joint = target.rig.joint_named("joint of the character", joint, own.as_ref())?;
            let driver = driver.map(|it| source.rig.joint_named("joint", it, theirs.as_ref()));
            (sources[joint], reasons[joint]) = (driver.transpose()?, "map");
        }

        let driven_by = |driver| sources.iter().position(|&source| source == Some(driver));
        let own = own.or_else(|| Some(theirs?.through(driven_by)));
        let humanoids = own.map(|own| [own.clone(), own.through(|joint| sources[joint])]);
        let humanoids = humanoids.filter(|[_, drivers]| drivers.has_legs());
        let matches = Self { sources, reasons, humanoids };
        if map.is_empty() {
            matches.require_enough(target, source)?;
        }
        Ok(matches)
    }

    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.sources.iter().enumerate().filter_map(|(joint, source)| Some((joint, (*source)?)))
    }

    /// Whether most joints bear the names of their sources.
    pub fn is_by_name(&self) -> bool {
        let named = self.reasons.iter().filter(|&&reason| reason == "name").count();
        2 * named > self.pairs().count()
    }

    /// A whole humanoid is enough, and so is half of the smaller skeleton.
    fn require_enough(&self, target: &Skeleton, source: &Skeleton) -> Result<()> {
        let (found, bones) = (self.pairs().count(), target.bones().count());
        if self.humanoids.as_ref().is_some_and(|[_, drivers]| drivers.is_whole())
            || (found > 0 && 2 * found >= bones.min(source.bones().count()))
        {
            return Ok(());
        }
        let mut is_used = vec![false; source.rig.joints.len()];
        self.pairs().for_each(|(_, driver)| is_used[driver] = true);
        let own = target.bones().filter(|&joint| self.sources[joint].is_none());
        let theirs = source.bones().filter(|&joint| !is_used[joint]);
        let matched = match found {
            0 => String::new(),
            _ => format!(" ({})", listed(self.pairs().map(|pair| target.name(pair.0)))),
        };
        Err(Error::invalid(format!(
            "too few joints match: {found} of the character's {bones}{matched}. Pair the others in \
             `joint_map`. The character has {}. The animation has {}",
            listed(own.map(|joint| target.name(joint))),
            listed(theirs.map(|joint| source.name(joint))),
        )))
    }

    pub fn report(&self, target: &Skeleton, source: &Skeleton) -> Vec<JointMatch> {
        let mut is_listed = Vec::from_iter(self.sources.iter().map(Option::is_some));
        target.bones().for_each(|bone| is_listed[bone] = true);
        let entry = |joint: usize| JointMatch {
            joint: excerpt(target.name(joint)),
            source: self.sources[joint].map(|it| (excerpt(source.name(it)), self.reasons[joint])),
        };
        (0..is_listed.len()).filter(|&joint| is_listed[joint]).map(entry).collect()
    }
}

/// Of the character, only bones are matched: its other nodes hold meshes, or set its axes.
fn by_name(target: &Skeleton, source: &Skeleton, humanoid: Option<&Humanoid>) -> Sources {
    let (mut exact, mut plain) = (HashMap::new(), HashMap::new());
    // A mesh may bear a bone's name, so bones come first.
    for joint in source.bones().chain(0..source.rig.joints.len()) {
        exact.entry(source.name(joint)).or_insert(joint);
        plain.entry(plain_name(source.name(joint))).or_insert(joint);
    }
    exact.remove("");
    plain.remove("");
    let mut sources = vec![None; target.rig.joints.len()];
    for joint in target.bones().chain(humanoid.into_iter().flat_map(Humanoid::joints)) {
        let name = target.name(joint);
        sources[joint] = exact.get(name).or_else(|| plain.get(&plain_name(name))).copied();
    }
    sources
}

fn by_bone(own: &Humanoid, theirs: &Humanoid, count: usize) -> Sources {
    let mut sources = vec![None; count];
    own.iter().for_each(|(bone, joint)| sources[joint] = theirs.joint(bone));
    // Backs have from one to three bones. The top one carries the arms in each.
    let [back, drivers] = [own, theirs]
        .map(|it| Vec::from_iter(Bone::BACK.into_iter().filter_map(|bone| it.joint(bone))));
    for (place, &joint) in back.iter().enumerate() {
        let reached = ((place + 1) * drivers.len() + back.len() / 2) / back.len();
        sources[joint] = drivers.get(reached.saturating_sub(1)).copied();
    }
    sources
}
