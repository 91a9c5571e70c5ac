//! Which joint of a skeleton is which bone of a human. The bones are those of VRM 1.0.

mod recognition;
mod words;

use std::collections::BTreeMap;
use std::fmt;

pub(super) use words::plain_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finger {
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bone {
    Hips,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    Shoulder(Side),
    UpperArm(Side),
    LowerArm(Side),
    Hand(Side),
    UpperLeg(Side),
    LowerLeg(Side),
    Foot(Side),
    Toes(Side),
    /// With its place from the hand, up to 2.
    Finger(Side, Finger, usize),
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn arm(self) -> [Bone; 3] {
        [Bone::UpperArm(self), Bone::LowerArm(self), Bone::Hand(self)]
    }

    pub fn leg(self) -> [Bone; 3] {
        [Bone::UpperLeg(self), Bone::LowerLeg(self), Bone::Foot(self)]
    }
}

impl Finger {
    const ALL: [Self; 5] = [Self::Thumb, Self::Index, Self::Middle, Self::Ring, Self::Little];
}

impl Bone {
    /// From the hips up.
    pub const BACK: [Self; 3] = [Self::Spine, Self::Chest, Self::UpperChest];

    /// Both arms and both legs.
    pub fn limbs() -> impl Iterator<Item = [Self; 3]> {
        Side::BOTH.into_iter().flat_map(|side| [side.arm(), side.leg()])
    }

    /// Those that every humanoid has.
    pub fn required() -> impl Iterator<Item = Self> {
        [Self::Hips, Self::Head].into_iter().chain(Self::limbs().flatten())
    }

    pub fn named(name: &str) -> Option<Self> {
        let sided = Side::BOTH.into_iter().flat_map(|side| {
            let finger = move |finger| (0..3).map(move |place| Self::Finger(side, finger, place));
            Finger::ALL.into_iter().flat_map(finger).chain([Self::Shoulder(side), Self::Toes(side)])
        });
        let mut all = Self::required().chain(Self::BACK).chain([Self::Neck]).chain(sided);
        all.find(|bone| bone.to_string().eq_ignore_ascii_case(name.trim()))
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["left", "right"][*self as usize])
    }
}

impl fmt::Display for Bone {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const PHALANGES: [&str; 3] = ["Proximal", "Intermediate", "Distal"];
        const OF_THE_THUMB: [&str; 3] = ["Metacarpal", "Proximal", "Distal"];
        match *self {
            Self::Hips => f.write_str("hips"),
            Self::Spine => f.write_str("spine"),
            Self::Chest => f.write_str("chest"),
            Self::UpperChest => f.write_str("upperChest"),
            Self::Neck => f.write_str("neck"),
            Self::Head => f.write_str("head"),
            Self::Shoulder(side) => write!(f, "{side}Shoulder"),
            Self::UpperArm(side) => write!(f, "{side}UpperArm"),
            Self::LowerArm(side) => write!(f, "{side}LowerArm"),
            Self::Hand(side) => write!(f, "{side}Hand"),
            Self::UpperLeg(side) => write!(f, "{side}UpperLeg"),
            Self::LowerLeg(side) => write!(f, "{side}LowerLeg"),
            Self::Foot(side) => write!(f, "{side}Foot"),
            Self::Toes(side) => write!(f, "{side}Toes"),
            Self::Finger(side, Finger::Thumb, at) => write!(f, "{side}Thumb{}", OF_THE_THUMB[at]),
            Self::Finger(side, finger, at) => write!(f, "{side}{finger:?}{}", PHALANGES[at]),
        }
    }
}

/// The joint of each bone that a skeleton has.
#[derive(Clone, Debug, Default)]
pub(super) struct Humanoid(BTreeMap<Bone, usize>);

impl Humanoid {
    pub fn insert(&mut self, bone: Bone, joint: usize) {
        self.0.insert(bone, joint);
    }

    pub fn joint(&self, bone: Bone) -> Option<usize> {
        self.0.get(&bone).copied()
    }

    pub fn bone_of(&self, joint: usize) -> Option<Bone> {
        self.iter().find(|pair| pair.1 == joint).map(|pair| pair.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Bone, usize)> {
        self.0.iter().map(|(&bone, &joint)| (bone, joint))
    }

    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.0.values().copied()
    }

    pub fn is_whole(&self) -> bool {
        Bone::required().all(|bone| self.0.contains_key(&bone))
    }

    /// Whether it has what it takes to stand.
    pub fn has_legs(&self) -> bool {
        let legs = Side::BOTH.into_iter().flat_map(Side::leg);
        legs.chain([Bone::Hips]).all(|bone| self.0.contains_key(&bone))
    }

    /// The same bones in another skeleton, where `counterpart` gives a joint for them.
    pub fn through(&self, counterpart: impl Fn(usize) -> Option<usize>) -> Self {
        Self(self.iter().filter_map(|(bone, joint)| Some((bone, counterpart(joint)?))).collect())
    }
}

impl std::ops::Index<Bone> for Humanoid {
    type Output = usize;

    fn index(&self, bone: Bone) -> &usize {
        &self.0[&bone]
    }
}
