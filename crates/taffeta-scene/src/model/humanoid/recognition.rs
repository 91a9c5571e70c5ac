//! Finds the humanoid in a skeleton that does not declare one.
//!
//! Rigs disagree on what a `shoulder` or a `leg` is, but not on hands, feet and heads. So only
//! those are found by name, and the other bones by where they lie between them.

use std::collections::HashSet;

use taffeta::Joint;

use super::words::Words;
use super::{Bone, Finger, Humanoid, Side};
use crate::model::nodes::Nodes;

const HANDS: &[&str] = &["hand", "wrist"];
const FEET: &[&str] = &["foot", "ankle"];
const TOES: &[&str] = &["toe", "toes", "toebase", "ball", "foot"];
const HIPS: &[&str] = &["hips", "hip", "pelvis"];
/// How many joints of each name are tried as the ends of a pair of limbs.
const MOST_CANDIDATES: usize = 4;

struct Skeleton {
    nodes: Nodes,
    words: Vec<Words>,
}

/// Two arms or two legs.
struct Pair {
    /// The joint that both hang from.
    fork: usize,
    /// The joints of each, from its end up.
    limbs: [Vec<usize>; 2],
}

impl Humanoid {
    pub fn recognized(joints: &[Joint]) -> Option<Self> {
        let words = joints.iter().map(|joint| Words::of(&joint.name)).collect();
        let skeleton = Skeleton { nodes: Nodes::of(joints), words };
        let (arms, legs) = (skeleton.pair(HANDS)?, skeleton.pair(FEET)?);
        let mut humanoid = Self::default();
        skeleton.find_trunk(&mut humanoid, arms.fork, legs.fork)?;
        for (side, (arm, leg)) in Side::BOTH.into_iter().zip(arms.limbs.iter().zip(&legs.limbs)) {
            let arm_bones = side.arm().into_iter().rev().chain([Bone::Shoulder(side)]);
            let bones = arm_bones.zip(arm).chain(side.leg().into_iter().rev().zip(leg));
            bones.for_each(|(bone, &joint)| humanoid.insert(bone, joint));
            if let Some(toes) = skeleton.under(leg[0], TOES).next() {
                humanoid.insert(Bone::Toes(side), toes);
            }
            for finger in Finger::ALL {
                let joints = skeleton.under(arm[0], names_of(finger));
                let is_in_palm = |&joint: &usize| {
                    finger != Finger::Thumb && skeleton.words[joint].has(&["metacarpal"])
                };
                for (place, joint) in (0..3).zip(joints.filter(|joint| !is_in_palm(joint))) {
                    humanoid.insert(Bone::Finger(side, finger, place), joint);
                }
            }
        }
        Some(humanoid)
    }
}

fn names_of(finger: Finger) -> &'static [&'static str] {
    match finger {
        Finger::Thumb => &["thumb"],
        Finger::Index => &["index"],
        Finger::Middle => &["middle", "mid"],
        Finger::Ring => &["ring"],
        Finger::Little => &["little", "pinky", "pinkie"],
    }
}

impl Skeleton {
    /// From the top down.
    fn bones(&self) -> impl Iterator<Item = usize> {
        self.nodes.order.iter().copied().filter(|&joint| !self.words[joint].is_helper())
    }

    /// The joints below `top` that have one of these names.
    fn under(&self, top: usize, names: &[&str]) -> impl Iterator<Item = usize> {
        let branch = self.nodes.branch(top);
        self.bones().filter(move |&it| it != top && branch[it] && self.words[it].has(names))
    }

    fn fork(&self, first: usize, second: usize) -> Option<usize> {
        let above: HashSet<usize> = self.nodes.lineage(first).collect();
        self.nodes.lineage(second).find(|joint| above.contains(joint))
    }

    /// From `low` up to just under `high`.
    fn between(&self, low: usize, high: usize) -> Vec<usize> {
        let joints = self.nodes.lineage(low).take_while(|&joint| joint != high);
        joints.filter(|&joint| !self.words[joint].is_helper()).collect()
    }

    fn pair(&self, ends: &[&str]) -> Option<Pair> {
        let [lefts, rights] = Side::BOTH.map(|side| {
            let named = self.bones().filter(|&joint| self.words[joint].has_on(side, ends));
            Vec::from_iter(named.take(MOST_CANDIDATES))
        });
        let pair = |left: usize, right: usize| {
            let fork = self.fork(left, right)?;
            Some(Pair { fork, limbs: [self.limb(left, fork)?, self.limb(right, fork)?] })
        };
        lefts.iter().find_map(|&left| rights.iter().find_map(|&right| pair(left, right)))
    }

    fn limb(&self, end: usize, fork: usize) -> Option<Vec<usize>> {
        let joints = self.between(end, fork);
        // A bone may come in numbered segments, of which the first turns it.
        let segments = joints.chunk_by(|&a, &b| self.words[a] == self.words[b]);
        let bones: Vec<usize> = segments.map(|run| run[run.len() - 1]).collect();
        [bones, joints].into_iter().find(|limb| limb.len() >= 3)
    }

    /// Rigify counts the neck and the head as the last joints of the spine.
    fn top_of_spine(&self, chest: usize) -> Option<usize> {
        self.under(chest, &["spine"]).last()
    }

    fn find_trunk(&self, humanoid: &mut Humanoid, arms: usize, legs: usize) -> Option<()> {
        let fork = self.fork(arms, legs)?;
        let is_hips = |&it: &usize| self.words[it].has(HIPS) && !self.words[it].is_helper();
        let hips = self.nodes.lineage(fork).find(is_hips).unwrap_or(fork);
        let head = self.under(hips, &["head"]).next().or_else(|| self.top_of_spine(arms))?;
        humanoid.insert(Bone::Hips, hips);
        humanoid.insert(Bone::Head, head);

        // Some rigs hang the arms from the neck.
        let carries_arms: HashSet<usize> = self.nodes.lineage(arms).collect();
        let is_back = |it: &usize| carries_arms.contains(it) && !self.words[*it].has(&["neck"]);
        let column = self.between(head, hips).into_iter().skip(1).rev();
        let (back, neck): (Vec<usize>, Vec<usize>) = column.partition(is_back);
        let back = match back[..] {
            [first, _, _, .., last] => vec![first, back[back.len() / 2], last],
            _ => back,
        };
        let bones = Bone::BACK.into_iter().zip(back).chain([Bone::Neck].into_iter().zip(neck));
        bones.for_each(|(bone, joint)| humanoid.insert(bone, joint));
        Some(())
    }
}
