//! A hierarchy of joints, and the poses that it takes.

use crate::error::{self, Result};
use crate::matrix::columns;
use glam::{DAffine3, DQuat, DVec3, Mat4, Quat, Vec3, Vec4};

/// Scales, then turns, then moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// In the character's own unit.
    pub translation: [f32; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// Along each axis.
    pub scale: [f32; 3],
}

impl Transform {
    /// A transform with these fields.
    pub fn new(translation: [f32; 3], rotation: [f32; 4], scale: [f32; 3]) -> Self {
        Self { translation, rotation, scale }
    }

    /// One that only moves.
    pub fn at(translation: [f32; 3]) -> Self {
        Self::new(translation, Quat::IDENTITY.into(), [1.0; 3])
    }

    /// From the columns of a matrix. Any shear is lost.
    pub fn from_matrix(columns: [[f32; 4]; 4]) -> Self {
        let Parts { translation, rotation, scale } = Parts::of_matrix(affine(&columns));
        Self::new(translation.as_vec3().into(), rotation.as_quat().into(), scale.as_vec3().into())
    }

    /// The columns of its matrix.
    pub fn matrix(&self) -> [[f32; 4]; 4] {
        columns(Parts::of(self).matrix())
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::at([0.0; 3])
    }
}

/// A bone of a [`Character`](crate::Character), or any other node that carries a part of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// For people; it may be empty, or shared.
    pub name: String,
    /// Its place among the joints, before or after this one.
    pub parent: Option<u32>,
    /// Relative to its parent, where no clip moves it.
    pub rest: Transform,
    /// The most that its skin presses on any cloth, in Pa, in place of what follows from its collider's
    /// [`max_pressure`](crate::Collider::max_pressure). It holds for the joints under it too, unless
    /// they have their own.
    pub max_pressure: Option<f32>,
}

impl Joint {
    /// A joint with these fields.
    pub fn new(name: impl Into<String>, parent: Option<u32>, rest: Transform) -> Self {
        Self { name: name.into(), parent, rest, max_pressure: None }
    }
}

pub(super) fn affine(columns: &[[f32; 4]; 4]) -> DAffine3 {
    DAffine3::from_mat4(Mat4::from_cols_array_2d(columns).as_dmat4())
}

/// A transform, in the types that do arithmetic.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Parts {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Parts {
    pub fn of(transform: &Transform) -> Self {
        Self {
            translation: Vec3::from(transform.translation).as_dvec3(),
            rotation: Quat::from_array(transform.rotation).as_dquat().normalize(),
            scale: Vec3::from(transform.scale).as_dvec3(),
        }
    }

    pub fn of_matrix(matrix: DAffine3) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        // A scale of zero, which hides a part, leaves no turn to find.
        let rotation = Some(rotation.normalize()).filter(|turn| turn.is_finite());
        Self { translation, rotation: rotation.unwrap_or_default(), scale }
    }

    pub fn toward(&self, other: &Self, share: f64) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: self.rotation.slerp(other.rotation, share),
            scale: self.scale.lerp(other.scale, share),
        }
    }

    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// Valid joints, ready to pose.
pub(super) struct Skeleton {
    pub parents: Vec<Option<usize>>,
    /// Parents first.
    pub order: Vec<usize>,
    pub rest: Vec<Parts>,
}

impl Skeleton {
    pub fn new(joints: &[Joint]) -> Result<Self> {
        let mut children = vec![Vec::new(); joints.len()];
        let mut order = Vec::with_capacity(joints.len());
        for (number, joint) in joints.iter().enumerate() {
            let name = |field| format!("the {field} of joint {number} ({:?})", joint.name);
            let Transform { translation, rotation, scale } = joint.rest;
            let is_near = translation.iter().chain(&scale).all(|part| part.abs() <= 1e9);
            error::require(is_near, &name("transform"), joint.rest, "finite and within ±1e9")?;
            let turns = Vec4::from(rotation).try_normalize().is_some();
            error::require(turns, &name("rotation"), rotation, "finite and not zero")?;
            match joint.parent {
                Some(parent) => {
                    error::index(&name("parent"), parent as usize, joints.len(), "joints")?;
                    children[parent as usize].push(number);
                }
                None => order.push(number),
            }
        }
        let mut next = 0;
        while let Some(&joint) = order.get(next) {
            order.append(&mut children[joint]);
            next += 1;
        }
        if let Some(&stray) = children.iter().flatten().next() {
            let name = format!("the line of parents of joint {stray} ({:?})", joints[stray].name);
            return Err(error::invalid(&name, format_args!("a circle"), "one that ends"));
        }
        Ok(Self {
            parents: joints.iter().map(|joint| joint.parent.map(|at| at as usize)).collect(),
            order,
            rest: joints.iter().map(|joint| Parts::of(&joint.rest)).collect(),
        })
    }

    /// Each joint's matrix in the character's frame, from its transform in its parent's.
    pub fn globals(&self, locals: &[Parts]) -> Vec<DAffine3> {
        let mut globals: Vec<_> = locals.iter().map(Parts::matrix).collect();
        for &joint in &self.order {
            if let Some(parent) = self.parents[joint] {
                globals[joint] = globals[parent] * globals[joint];
            }
        }
        globals
    }
}
