//! The host's copy of what a world shows.

use crate::{ClothId, ColliderId, Error, ParticlesId, Pose, Result, Torn};
use litemap::LiteMap;
use std::ops::Range;

/// The positions and normals that a world showed at one time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub(crate) time: f64,
    pub(crate) cloths: LiteMap<ClothId, Range<usize>>,
    pub(crate) tears: LiteMap<ClothId, Torn>,
    /// In the order of their ids.
    pub(crate) poses: Vec<(ColliderId, Pose)>,
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    particles: LiteMap<ParticlesId, Vec<[f32; 3]>>,
}

impl Frame {
    /// The simulated time shown, in s.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// A cloth's vertices, in the order of its mesh, in m. Any that tears have added come after those.
    pub fn positions(&self, cloth: ClothId) -> Result<&[[f32; 3]]> {
        Ok(&self.positions[self.range(cloth)?])
    }

    /// A unit normal for each of a cloth's vertices.
    pub fn normals(&self, cloth: ClothId) -> Result<&[[f32; 3]]> {
        Ok(&self.normals[self.range(cloth)?])
    }

    /// How a cloth is torn, if it [can tear](crate::Cloth::tear_strain).
    pub fn torn(&self, cloth: ClothId) -> Result<Option<&Torn>> {
        self.range(cloth).map(|_| self.tears.get(&cloth))
    }

    /// A set's particles, in m. In two dimensions z is 0.
    pub fn particles(&self, particles: ParticlesId) -> Result<&[[f32; 3]]> {
        self.particles.get(&particles).map(Vec::as_slice).ok_or(Error::Removed)
    }

    /// Where a collider is. That of a character is the origin.
    pub fn pose(&self, collider: ColliderId) -> Result<Pose> {
        let found = self.poses.binary_search_by_key(&collider, |it| it.0);
        found.map(|at| self.poses[at].1).map_err(|_| Error::Removed)
    }

    fn range(&self, cloth: ClothId) -> Result<Range<usize>> {
        self.cloths.get(&cloth).cloned().ok_or(Error::Removed)
    }

    pub(crate) fn fill(&mut self, part: Part, floats: &[f32]) {
        let points = |stride: usize| {
            let z = move |point: &[f32]| point.get(2).copied().unwrap_or(0.0);
            floats.chunks_exact(stride).map(move |point| [point[0], point[1], z(point)])
        };
        match part {
            Part::Positions => self.positions = points(4).collect(),
            Part::Normals => self.normals = points(4).collect(),
            Part::Particles { set, components } => {
                self.particles.insert(set, points(components).collect());
            }
            Part::EarlierParticles { set, components, share } => {
                let newest = self.particles.get_mut(&set).into_iter().flatten();
                for (point, earlier) in newest.zip(points(components)) {
                    (0..3).for_each(|axis| point[axis] += (earlier[axis] - point[axis]) * share);
                }
            }
        }
    }
}

/// What one staging buffer of a readback holds.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Positions,
    Normals,
    Particles {
        set: ParticlesId,
        components: usize,
    },
    /// The tick before, to blend in by this share.
    EarlierParticles {
        set: ParticlesId,
        components: usize,
        share: f32,
    },
}
