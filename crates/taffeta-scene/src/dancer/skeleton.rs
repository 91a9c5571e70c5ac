//! The dancer's joints. At rest none is turned: she stands with level arms, and faces +z.

use glam::Vec3;
use taffeta::{Joint, Transform};

pub(super) const ROOT: u32 = 0;
pub(super) const HIPS: u32 = 1;
pub(super) const SPINE: u32 = 2;
pub(super) const CHEST: u32 = 3;
pub(super) const HEAD: u32 = 4;

/// Names, and places in the figure, in m. Each hangs from the one before.
const TRUNK: [(&str, [f32; 3]); 5] = [
    ("root", [0.0, 0.0, 0.0]),
    ("hips", [0.0, 1.0, 0.0]),
    ("spine", [0.0, 1.16, 0.0]),
    ("chest", [0.0, 1.27, 0.0]),
    ("head", [0.0, 1.53, 0.0]),
];
pub(super) const ARM: [(&str, [f32; 3]); 3] = [
    ("shoulder", [0.16, 1.395, 0.0]),
    ("elbow", [0.43, 1.395, 0.0]),
    ("wrist", [0.67, 1.395, 0.0]),
];
pub(super) const LEG: [(&str, [f32; 3]); 3] =
    [("thigh", [0.075, 0.94, 0.0]), ("knee", [0.075, 0.51, 0.0]), ("ankle", [0.075, 0.08, 0.0])];

/// Her own left is +x.
#[derive(Clone, Copy)]
pub(super) enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn sign(self) -> f32 {
        [1.0, -1.0][self as usize]
    }

    /// A place on her left, brought to this side.
    pub fn mirror(self, [x, y, z]: [f32; 3]) -> Vec3 {
        Vec3::new(self.sign() * x, y, z)
    }

    pub fn arm(self) -> [u32; 3] {
        [0, 1, 2].map(|joint| TRUNK.len() as u32 + 6 * self as u32 + joint)
    }

    pub fn leg(self) -> [u32; 3] {
        self.arm().map(|joint| joint + 3)
    }
}

pub(super) fn place_in_trunk(joint: u32) -> Vec3 {
    TRUNK[joint as usize].1.into()
}

pub(super) fn joints() -> Vec<Joint> {
    let mut joints = Vec::new();
    let mut add_chain = |chain: &[(&str, [f32; 3])], mut parent: Option<u32>, side, suffix| {
        let mut before = parent.map_or(Vec3::ZERO, place_in_trunk);
        for &(name, place) in chain {
            let place = Side::mirror(side, place);
            let rest = Transform::at((place - before).into());
            joints.push(Joint::new(format!("{name}{suffix}"), parent, rest));
            (parent, before) = (Some(joints.len() as u32 - 1), place);
        }
    };
    add_chain(&TRUNK, None, Side::Left, "");
    for (side, suffix) in Side::BOTH.into_iter().zip([".l", ".r"]) {
        add_chain(&ARM, Some(CHEST), side, suffix);
        add_chain(&LEG, Some(HIPS), side, suffix);
    }
    joints
}
