//! Stick figures, written as glTF and as BVH.

use glam::{EulerRot, Mat4, Quat, Vec3};
use serde_json::{Value, json};

use crate::models::builder::{File, U8};

/// Of the trunk, then of the left arm and leg, with `?` for the side.
pub type Names = [&'static str; 9];

pub const MIXAMO: Names = [
    "mixamorig:Hips",
    "mixamorig:Spine",
    "mixamorig:Head",
    "mixamorig:?Arm",
    "mixamorig:?ForeArm",
    "mixamorig:?Hand",
    "mixamorig:?UpLeg",
    "mixamorig:?Leg",
    "mixamorig:?Foot",
];
pub const UNREAL: Names = [
    "pelvis",
    "spine_01",
    "head",
    "upperarm_?",
    "lowerarm_?",
    "hand_?",
    "thigh_?",
    "calf_?",
    "foot_?",
];

pub const HIPS: usize = 0;
pub const HEAD: usize = 2;
/// The first joint of each: the left arm and leg, and the right.
pub const LIMBS: [usize; 4] = [3, 6, 9, 12];
const PARENTS: [usize; 15] = [0, 0, 1, 1, 3, 4, 0, 6, 7, 1, 9, 10, 0, 12, 13];

#[derive(Clone, Debug)]
pub struct Figure {
    pub names: Vec<String>,
    /// At rest.
    pub places: Vec<Vec3>,
    /// Each joint's own axes at rest, which only a glTF can turn.
    pub axes: Vec<Quat>,
}

/// The hips' place, and each joint's turn in its parent's frame, as if no axes were turned.
#[derive(Clone, Debug)]
pub struct Pose {
    pub hips: Vec3,
    pub turns: Vec<Quat>,
}

impl Figure {
    /// It stands on y = 0 and faces +z. Its arms hang by `droop` radians.
    pub fn new(names: Names, [thigh, shin]: [f32; 2], droop: f32) -> Self {
        let sides = if names == MIXAMO { ["Left", "Right"] } else { ["l", "r"] };
        let limbs = sides.map(|side| names[3..].iter().map(move |name| name.replace('?', side)));
        let names = names[..3].iter().map(|&name| name.into()).chain(limbs.into_iter().flatten());
        let (hips, arm) = (0.1 + shin + thigh, Vec3::new(droop.cos(), -droop.sin(), 0.0));
        let shoulder = Vec3::new(0.2, hips + 0.5, 0.0);
        let leg = [hips, 0.1 + shin, 0.1].map(|y| Vec3::new(0.1, y, 0.0));
        let left = [[0.0, 0.3, 0.55].map(|along| shoulder + along * arm), leg].concat();
        let right = left.iter().map(|place| place.with_x(-place.x)).collect();
        let trunk = [0.05, 0.2, 0.65].map(|up| Vec3::Y * (hips + up)).into();
        let places = [trunk, left, right].concat();
        Self { names: names.collect(), places, axes: vec![Quat::IDENTITY; PARENTS.len()] }
    }

    pub fn rest(&self) -> Pose {
        Pose { hips: self.places[HIPS], turns: vec![Quat::IDENTITY; PARENTS.len()] }
    }

    pub fn posed(&self, pose: &Pose) -> Vec<Vec3> {
        let (mut places, mut turns) = (vec![pose.hips], vec![pose.turns[HIPS]]);
        for (joint, &parent) in PARENTS.iter().enumerate().skip(1) {
            places
                .push(places[parent] + turns[parent] * (self.places[joint] - self.places[parent]));
            turns.push(turns[parent] * pose.turns[joint]);
        }
        places
    }

    fn children(joint: usize) -> impl Iterator<Item = usize> {
        (1..PARENTS.len()).filter(move |&child| PARENTS[child] == joint)
    }

    fn matrix(&self, joint: usize) -> Mat4 {
        Mat4::from_rotation_translation(self.axes[joint], self.places[joint])
    }

    /// Skinned with a level triangle for each joint, which for a foot is its sole. Each of the
    /// `poses` is a key, a second after the last.
    pub fn gltf(&self, poses: &[Pose]) -> File {
        let mut file = File::square();
        let joints = 0..PARENTS.len();
        let node = |joint: usize| {
            let parent = if joint == HIPS { Mat4::IDENTITY } else { self.matrix(PARENTS[joint]) };
            let (_, turn, place) =
                (parent.inverse() * self.matrix(joint)).to_scale_rotation_translation();
            json!({"name": self.names[joint], "translation": place.to_array(), "rotation": turn.to_array(),
                "children": Vec::from_iter(Self::children(joint))})
        };
        let nodes = joints.clone().map(node).chain([json!({"mesh": 0, "skin": 0})]);
        let corners = joints.clone().flat_map(|joint| {
            let sole = if [8, 14].contains(&joint) { -0.1 * Vec3::Y } else { Vec3::ZERO };
            let shape = [Vec3::Z * 0.15, Vec3::new(0.04, 0.0, -0.05), Vec3::new(-0.04, 0.0, -0.05)];
            shape.map(|corner| (self.places[joint] + sole + corner).to_array())
        });
        let binds = Vec::from_iter(joints.clone().flat_map(|joint| [[joint as u8, 0, 0, 0]; 3]));
        let attributes = json!({
            "POSITION": file.floats(&Vec::from_iter(corners)),
            "JOINTS_0": file.accessor(binds.as_flattened(), U8, 4, binds.len()),
            "WEIGHTS_0": file.floats(&vec![[1.0, 0.0, 0.0, 0.0]; binds.len()]),
        });
        *file.primitive() = json!({"attributes": attributes});
        let inverses = joints.clone().map(|joint| self.matrix(joint).inverse().to_cols_array());
        let inverses = file.floats(&Vec::from_iter(inverses));
        file.push(
            "skins",
            json!({"joints": Vec::from_iter(joints), "inverseBindMatrices": inverses}),
        );
        if !poses.is_empty() {
            self.animate(&mut file, poses);
        }
        file.with_nodes(Value::from_iter(nodes))
    }

    fn animate(&self, file: &mut File, poses: &[Pose]) {
        let times = file.floats(&Vec::from_iter((0..poses.len()).map(|key| [key as f32])));
        let path = file.floats(&Vec::from_iter(poses.iter().map(|pose| pose.hips.to_array())));
        let mut tracks = vec![(HIPS, "translation", path)];
        for (joint, &parent) in PARENTS.iter().enumerate() {
            let parent = if joint == HIPS { Quat::IDENTITY } else { self.axes[parent] };
            let turn =
                |pose: &Pose| (parent.inverse() * pose.turns[joint] * self.axes[joint]).to_array();
            tracks.push((joint, "rotation", file.floats(&Vec::from_iter(poses.iter().map(turn)))));
        }
        let channel = |(at, track): (usize, &(usize, &str, usize))| json!({"sampler": at, "target": {"node": track.0, "path": track.1}});
        let samplers =
            Value::from_iter(tracks.iter().map(|it| json!({"input": times, "output": it.2})));
        let channels = Value::from_iter(tracks.iter().enumerate().map(channel));
        file.push("animations", json!({"samplers": samplers, "channels": channels}));
    }

    /// In a unit of which a metre has `unit`, with a frame a second.
    pub fn bvh(&self, poses: &[Pose], unit: f32) -> String {
        let (mut text, mut order) = (String::from("HIERARCHY\n"), Vec::new());
        self.write_joint(HIPS, unit, &mut text, &mut order);
        text += &format!("MOTION\nFrames: {}\nFrame Time: 1\n", poses.len());
        for pose in poses {
            let angles = order
                .iter()
                .flat_map(|&joint| <[f32; 3]>::from(pose.turns[joint].to_euler(EulerRot::ZXY)));
            let numbers =
                (pose.hips * unit).to_array().into_iter().chain(angles.map(f32::to_degrees));
            text += &(Vec::from_iter(numbers.map(|number| number.to_string())).join(" ") + "\n");
        }
        text
    }

    fn write_joint(&self, joint: usize, unit: f32, text: &mut String, order: &mut Vec<usize>) {
        let [x, y, z] = ((self.places[joint] - self.places[PARENTS[joint]]) * unit).to_array();
        let (kind, channels) = if joint == HIPS {
            ("ROOT", "6 Xposition Yposition Zposition")
        } else {
            ("JOINT", "3")
        };
        *text += &format!(
            "{kind} {}\n{{\nOFFSET {x} {y} {z}\nCHANNELS {channels} Zrotation Xrotation Yrotation\n",
            self.names[joint]
        );
        order.push(joint);
        Self::children(joint).for_each(|child| self.write_joint(child, unit, text, order));
        if Self::children(joint).next().is_none() {
            *text += "End Site\n{\nOFFSET 0 0 1\n}\n";
        }
        *text += "}\n";
    }
}
