//! A cloth, once it is tied to its wearer's joints.

use crate::characters::joints::affine;
use crate::characters::skin::{Tied, palette};
use crate::characters::{Bind, MorphOffsets, Posture, Weights, skinning};
use crate::maps::distinct;
use crate::mesh::Topology;
use glam::{DAffine3, DVec3, Vec3};

/// What keeps one free vertex near its skinned position. Lengths are in m, and may be infinite.
pub(crate) struct Limit {
    pub vertex: u32,
    pub reach: f32,
    pub backstop: f32,
    /// Away from the body, in the frame that the vertex is bound in.
    pub outward: Vec3,
    /// The places of the limits that share an edge with it.
    pub neighbours: Vec<u32>,
    /// Its shortest edge.
    pub spacing: f32,
}

/// Tells limits, which are in the order of their nodes, of their neighbours.
pub(crate) fn link(limits: &mut [Limit], topology: &Topology) {
    let nodes: Vec<u32> = limits.iter().map(|it| topology.node_of[it.vertex as usize]).collect();
    for (limit, &node) in limits.iter_mut().zip(&nodes) {
        let ring = distinct(topology.ring(node));
        let edge =
            |&other: &u32| topology.nodes[other as usize].distance(topology.nodes[node as usize]);
        limit.spacing = ring.iter().map(edge).fold(f32::MAX, f32::min);
        let places = ring.iter().filter_map(|other| nodes.binary_search(other).ok());
        limit.neighbours = places.map(|place| place as u32).collect();
    }
}

/// Some points that are fixed to a wearer's joints, beside vertices of a garment. They tell the host how
/// those move, well enough for loads and for drawing, and it skins nothing.
#[derive(Default)]
pub(crate) struct Markers(Vec<(u32, DVec3)>);

impl Markers {
    const MOST: usize = 32;

    /// At some of these vertices.
    pub fn among(binds: &[Bind], vertices: &[Tied]) -> Self {
        let marker = |tied: &Tied| {
            let bind = binds[Weights::strongest(tied.weights.each()).binds[0] as usize];
            (bind.joint, affine(&bind.inverse).transform_point3(tied.position))
        };
        Self(
            vertices
                .iter()
                .step_by(vertices.len().div_ceil(Self::MOST).max(1))
                .map(marker)
                .collect(),
        )
    }

    /// Where each is, in two poses.
    pub fn between(&self, poses: [&[DAffine3]; 2]) -> impl Iterator<Item = [Vec3; 2]> {
        self.0.iter().map(move |&(joint, at)| {
            poses.map(|it| it[joint as usize].transform_point3(at).as_vec3())
        })
    }
}

/// Its vertices are those of the mesh that is solved, which starts with the user's.
pub(crate) struct Worn {
    /// Names what is prepared from it. It changes with its vertices, and with its cloth's nodes.
    pub id: u64,
    pub binds: Vec<Bind>,
    pub vertices: Vec<Tied>,
    /// How its wearer's morph targets move those.
    pub offsets: MorphOffsets,
    pub limits: Vec<Limit>,
    /// As in its wear.
    pub blend: f32,
    /// The shoulder of the arm that wears each vertex, or `NONE`.
    pub sleeves: Vec<u32>,
    /// How little each follows its own weights while it sleeps, from 0 to 1.
    pub looseness: Vec<f32>,
    /// Among its pins, and among all its vertices.
    pub markers: [Markers; 2],
}

impl Worn {
    /// The one that most of these vertices follow most.
    pub fn main_joint(&self, vertices: &[u32]) -> u32 {
        let joint = |&at: &u32| self.vertices[at as usize].weights.main_joint(&self.binds) as u32;
        let mut joints = Vec::from_iter(vertices.iter().map(joint));
        joints.sort_unstable();
        joints.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or(0, |same| same[0])
    }

    /// A bind of the joint that these pinned vertices follow most or, without any, that all do.
    pub fn carrier(&self, pinned: &[u32]) -> u32 {
        let all = Vec::from_iter(0..self.vertices.len() as u32);
        let joint = self.main_joint(if pinned.is_empty() { &all } else { pinned });
        self.binds.iter().position(|bind| bind.joint == joint).unwrap_or(0) as u32
    }

    /// The skinned positions of some vertices.
    pub fn skinned(&self, posture: &Posture, vertices: impl Iterator<Item = u32>) -> Vec<Vec3> {
        let palette = palette(&self.binds, posture);
        let morphed =
            |at: u32| self.vertices[at as usize].morphed(self.offsets.sum(at, &posture.morphs));
        vertices.map(|vertex| morphed(vertex).at(&palette)).collect()
    }

    /// What its skin takes on the GPU.
    pub fn skin_bytes(&self) -> u64 {
        skinning::bytes(self.vertices.len(), &self.offsets)
    }
}
