//! A cloth, once it is tied to its wearer's joints.

use super::Bind;
use super::skin::{Tied, palette};
use glam::{DAffine3, Vec3};

/// What keeps one free vertex near its skinned position. Lengths are in m, and may be infinite.
pub(crate) struct Limit {
    pub vertex: u32,
    pub reach: f32,
    pub backstop: f32,
    /// Away from the body, in the frame that the vertex is bound in.
    pub outward: Vec3,
}

/// Its vertices are those of the mesh that is solved, which starts with the user's.
pub(crate) struct Worn {
    pub binds: Vec<Bind>,
    pub vertices: Vec<Tied>,
    pub limits: Vec<Limit>,
}

impl Worn {
    /// The skinned positions of some vertices.
    pub fn skinned(&self, joints: &[DAffine3], vertices: impl Iterator<Item = u32>) -> Vec<Vec3> {
        let palette = palette(&self.binds, joints);
        vertices.map(|vertex| self.vertices[vertex as usize].at(&palette)).collect()
    }
}
