//! A valid character, and what follows from it: its trunk, its size, and blends of its poses.

use super::joints::{Parts, Skeleton};
use super::limbs::{Limb, find_limbs};
use super::skin::{Tied, palette};
use super::{Character, MorphOffsets, Posture, Weights, morph};
use crate::Mesh;
use crate::error::{self, Error, Result};
use crate::mesh::{Topology, bounds};
use crate::pose::Place;
use crate::snapshot::Tape;
use glam::{DAffine3, DVec3, Vec3};
use std::collections::HashMap;

/// The trunk is the last joint that carries this share of the body's area: the hips, and no limb.
const TRUNK_SHARE: f64 = 0.75;
/// How many vertices stand for the body where two poses are compared.
const SAMPLES: usize = 512;

/// A pose that can be blended with another.
#[derive(Clone)]
pub(crate) struct Stance {
    locals: Vec<Parts>,
    pub(super) morphs: Vec<f32>,
    /// Where the trunk is. The whole body is moved to put it there.
    pub(super) trunk: Place,
}

impl Stance {
    /// Starts and ends gently.
    pub(super) fn toward(&self, other: Self, share: f64) -> Self {
        if share >= 1.0 {
            return other;
        }
        let share = share * share * (3.0 - 2.0 * share);
        let pairs = self.locals.iter().zip(&other.locals);
        Self {
            locals: pairs.map(|(from, to)| from.toward(to, share)).collect(),
            morphs: morph::between(&self.morphs, &other.morphs, share as f32),
            trunk: self.trunk.toward(other.trunk, share as f32),
        }
    }

    pub(super) fn walk(&mut self, tape: &mut Tape) {
        self.trunk.walk(tape);
        for Parts { translation, rotation, scale } in &mut self.locals {
            tape.double(translation);
            tape.double(rotation);
            tape.double(scale);
        }
    }

    pub(super) fn with_trunk(self, trunk: Place) -> Self {
        Self { trunk, ..self }
    }
}

/// Its joints' matrices are in the character's own frame, in m.
pub(crate) struct Rig {
    pub character: Character,
    pub(super) skeleton: Skeleton,
    pub offsets: MorphOffsets,
    /// A joint, and the body's centre in its frame.
    trunk: Option<(usize, DVec3)>,
    samples: Vec<Tied>,
    /// Of each joint.
    pub limbs: Vec<Option<Limb>>,
    /// The longest side of the body's box at rest, in m.
    pub size: f64,
}

impl Rig {
    /// With the surface of the body at rest.
    pub fn new(character: &Character) -> Result<(Self, Topology)> {
        let skeleton = character.skeleton()?;
        let mut rig = Self {
            character: character.clone(),
            skeleton,
            offsets: MorphOffsets::new(&character.morph_targets, character.mesh.positions.len()),
            trunk: None,
            samples: Vec::new(),
            limbs: Vec::new(),
            size: 0.0,
        };
        let rest = rig.posture(&rig.stance(None, 0.0));
        let mut posed = rig.body(&rest);
        error::points("the character's posed vertex", &posed, "m")?;
        part_unlike_twins(&mut posed, &character.skin.weights);
        let topology = Topology::new(&Mesh::new(posed, character.mesh.triangles.clone()));
        if topology.triangles.is_empty() {
            return Err(Error::EmptyMesh);
        }
        let [low, high] = bounds(topology.nodes.iter().copied());
        let centre = low.midpoint(high).as_dvec3();
        let stride = topology.nodes.len().div_ceil(SAMPLES);
        rig.samples = topology.vertex_of.iter().step_by(stride).map(|&at| rig.tied(at)).collect();
        rig.size = (high - low).max_element().into();
        let trunk = rig.find_trunk(&topology);
        let trunk = trunk.map(|joint| (joint, rest[joint].inverse().transform_point3(centre)));
        rig.trunk = trunk.filter(|trunk| trunk.1.is_finite());
        rig.limbs = find_limbs(&rig, &topology);
        Ok((rig, topology))
    }

    fn find_trunk(&self, topology: &Topology) -> Option<usize> {
        let mut carried = vec![0.0; self.skeleton.order.len()];
        for (triangle, corners) in topology.triangles.iter().enumerate() {
            let weights = corners.map(|node| self.tied(topology.vertex_of[node as usize]).weights);
            for (bind, share) in weights.into_iter().flat_map(Weights::each) {
                let joint = self.character.skin.binds[bind as usize].joint as usize;
                carried[joint] += f64::from(share) * topology.area(triangle);
            }
        }
        let enough = TRUNK_SHARE * carried.iter().sum::<f64>();
        self.skeleton.order.iter().rev().copied().find(|&joint| {
            if let Some(parent) = self.skeleton.parents[joint] {
                carried[parent] += carried[joint];
            }
            carried[joint] >= enough
        })
    }

    /// A vertex of the body.
    pub fn tied(&self, vertex: u32) -> Tied {
        let Character { mesh, skin, .. } = &self.character;
        let position = Vec3::from(mesh.positions[vertex as usize]).as_dvec3();
        Tied { position, weights: skin.weights[vertex as usize] }
    }

    /// The joint that a vertex of the body follows most.
    pub fn joint_of(&self, vertex: u32) -> usize {
        let skin = &self.character.skin;
        skin.weights[vertex as usize].main_joint(&skin.binds)
    }

    /// A value for each joint: its own, or else that of the nearest joint over it that has one.
    pub fn inherited<T: Copy>(&self, mut values: Vec<Option<T>>) -> Vec<Option<T>> {
        for &joint in &self.skeleton.order {
            values[joint] = values[joint].or_else(|| values[self.skeleton.parents[joint]?]);
        }
        values
    }

    /// Every vertex of the body.
    pub fn body(&self, posture: &Posture) -> Vec<[f32; 3]> {
        let palette = palette(&self.character.skin.binds, posture);
        let posed =
            |at| self.tied(at).morphed(self.offsets.sum(at, &posture.morphs)).at(&palette).into();
        (0..self.character.mesh.positions.len() as u32).map(posed).collect()
    }

    /// At a time of a clip, in s, or else at rest.
    pub fn stance(&self, clip: Option<usize>, seconds: f64) -> Stance {
        let locals = self.character.locals(&self.skeleton, clip, seconds);
        let morphs = self.character.morphs(clip, seconds);
        Stance { trunk: self.trunk_of(&self.scaled(&locals)), locals, morphs }
    }

    /// The stance of a posture, but for any shear.
    pub fn stance_of(&self, Posture { joints, morphs }: &Posture) -> Stance {
        let local = |(joint, parent): (usize, &Option<usize>)| {
            let local =
                parent.map_or(self.scale(), |parent| joints[parent]).inverse() * joints[joint];
            if local.is_finite() { Parts::of_matrix(local) } else { self.skeleton.rest[joint] }
        };
        let locals = self.skeleton.parents.iter().enumerate().map(local).collect();
        Stance { locals, morphs: morphs.clone(), trunk: self.trunk_of(joints) }
    }

    pub fn posture(&self, stance: &Stance) -> Posture {
        let posture =
            Posture { joints: self.scaled(&stance.locals), morphs: stance.morphs.clone() };
        match self.trunk_of(&posture) {
            trunk if trunk == stance.trunk => posture,
            trunk => posture.moved(trunk.way_to(stance.trunk)),
        }
    }

    pub fn scale(&self) -> DAffine3 {
        DAffine3::from_scale(DVec3::splat(self.character.scale.into()))
    }

    fn scaled(&self, locals: &[Parts]) -> Vec<DAffine3> {
        let scale = self.scale();
        self.skeleton.globals(locals).into_iter().map(|joint| scale * joint).collect()
    }

    pub fn trunk_of(&self, joints: &[DAffine3]) -> Place {
        self.trunk.map_or(Place::ORIGIN, |(joint, centre)| Place {
            position: joints[joint].transform_point3(centre),
            rotation: Parts::of_matrix(joints[joint]).rotation,
        })
    }

    /// About the farthest that any part of the body is moved from one stance to another, as a
    /// share of its size.
    pub fn difference(&self, stances: [&Stance; 2]) -> f64 {
        let [from, to] = stances.map(|it| palette(&self.character.skin.binds, &self.posture(it)));
        let ways = self.samples.iter().map(|sample| sample.at(&from).distance(sample.at(&to)));
        f64::from(ways.fold(0.0, f32::max)) / self.size
    }
}

/// Keeps parts that only touch in this pose from being welded, by the least steps that a float has.
fn part_unlike_twins(positions: &mut [[f32; 3]], weights: &[Weights]) {
    let (mut kinds, mut ranks) = (HashMap::new(), HashMap::new());
    for (position, weights) in positions.iter_mut().zip(weights) {
        let place = position.map(|part| (part + 0.0).to_bits());
        let own = Weights::strongest(weights.each());
        let kinds: &mut u32 = kinds.entry(place).or_default();
        let rank = *ranks
            .entry((place, own.packed_binds(), own.shares.map(f32::to_bits)))
            .or_insert(*kinds);
        *kinds = (*kinds).max(rank + 1);
        position[0] = f32::from_bits(place[0] + rank);
    }
}
