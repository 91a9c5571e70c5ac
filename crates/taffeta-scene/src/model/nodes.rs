//! A tree of nodes, and where each stands.

use glam::{DAffine3, DQuat, Mat4, Quat, Vec3};
use taffeta::{Joint, Transform};

pub(super) struct Nodes {
    pub parents: Vec<Option<usize>>,
    /// Every node, after its parent.
    pub order: Vec<usize>,
    pub locals: Vec<DAffine3>,
    pub globals: Vec<DAffine3>,
}

impl Nodes {
    pub fn new(parents: Vec<Option<usize>>, order: Vec<usize>, locals: Vec<DAffine3>) -> Self {
        let mut nodes = Self { parents, order, locals, globals: Vec::new() };
        nodes.globals = nodes.accumulated(nodes.locals.clone());
        nodes
    }

    /// The joints of a file that has been read, at rest.
    pub fn of(joints: &[Joint]) -> Self {
        let parents = Vec::from_iter(joints.iter().map(|it| it.parent.map(|at| at as usize)));
        let (mut children, mut order) = (vec![Vec::new(); joints.len()], Vec::new());
        for (joint, parent) in parents.iter().enumerate() {
            parent.map_or(&mut order, |parent| &mut children[parent]).push(joint);
        }
        let mut next = 0;
        while let Some(&joint) = order.get(next) {
            order.append(&mut children[joint]);
            next += 1;
        }
        Self::new(parents, order, joints.iter().map(|joint| composed(joint.rest)).collect())
    }

    /// Each node's matrix or rotation in the model's frame, from that in its parent's.
    pub fn accumulated<T: Copy + std::ops::Mul<Output = T>>(&self, mut locals: Vec<T>) -> Vec<T> {
        for &node in &self.order {
            if let Some(parent) = self.parents[node] {
                locals[node] = locals[parent] * locals[node];
            }
        }
        locals
    }

    /// The node, its parent, and so on to the top.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }

    /// Whether each node is `top`, or hangs from it.
    pub fn branch(&self, top: usize) -> Vec<bool> {
        let mut is_in = vec![false; self.parents.len()];
        for &node in &self.order {
            is_in[node] = node == top || self.parents[node].is_some_and(|parent| is_in[parent]);
        }
        is_in
    }
}

pub(super) fn rotation(transform: &Transform) -> DQuat {
    let rotation = Quat::from_array(transform.rotation).as_dquat();
    rotation / rotation.length()
}

pub(super) fn composed(transform: Transform) -> DAffine3 {
    let [scale, translation] =
        [transform.scale, transform.translation].map(|vector| Vec3::from(vector).as_dvec3());
    DAffine3::from_scale_rotation_translation(scale, rotation(&transform), translation)
}

pub(super) fn affine(matrix: Mat4) -> DAffine3 {
    DAffine3::from_mat4(matrix.as_dmat4())
}

pub(super) fn columns(matrix: DAffine3) -> [[f32; 4]; 4] {
    glam::DMat4::from(matrix).as_mat4().to_cols_array_2d()
}
