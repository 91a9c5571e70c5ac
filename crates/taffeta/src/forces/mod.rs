//! The forces on pins and colliders: the impulses of a tick, over its length.
//!
//! Each stage that moves cloth against something that cannot move has a `forces.wgsl` beside it, which
//! adds the opposite impulse to the sums here. None of that changes how anything moves.

use crate::error::{Error, Result};
use crate::gpu::{Gpu, Named, Recorder, Stage, wgsl};
use crate::{ClothId, ColliderId, error};
use glam::DVec3;

/// Of each collider's sums.
const COPIES: u32 = 8;
/// How many of a sum's high word make 1 N·s.
const HIGH_UNITS: f64 = 256.0;

/// A vector of three sums, each as its low word and its high one.
pub(crate) type Sum = [[u32; 2]; 3];

pub(crate) fn wgsl() -> String {
    format!("const COPIES = {COPIES}u;\nconst HIGH_UNITS = {HIGH_UNITS:?};\n")
}

/// Those of the fabric's nodes, then of the colliders in contact's rows, then in the planes' rows.
pub(crate) struct ForceSums {
    pub buffer: wgpu::Buffer,
    nodes: u32,
    colliders: u32,
    clear: Stage,
}

impl ForceSums {
    pub fn new(gpu: &Gpu, nodes: u32, colliders: u32) -> Self {
        let entries = u64::from(nodes + 4 * COPIES * colliders);
        let buffer = gpu.storage("force sums", entries * size_of::<Sum>() as u64);
        let clear = gpu.kernel(wgsl!(forces::sums), "forces_clear");
        Self { clear: clear.bind(gpu, &[("force_sums", &buffer)]), buffer, nodes, colliders }
    }

    pub fn named(&self) -> Named<'_> {
        ("force_sums", &self.buffer)
    }

    pub fn first_of_contact(&self) -> u32 {
        self.nodes
    }

    pub fn first_of_planes(&self) -> u32 {
        self.nodes + 2 * COPIES * self.colliders
    }

    pub fn clear(&self, recorder: &mut Recorder) {
        recorder.each(&self.clear, self.nodes + 4 * COPIES * self.colliders);
    }

    /// In N·s.
    pub fn value(sum: &Sum) -> DVec3 {
        let whole = |[low, high]: [u32; 2]| f64::from(high as i32) + f64::from(low) / 2f64.powi(32);
        DVec3::from(sum.map(whole)) / HIGH_UNITS
    }

    /// The impulse on the collider of a row, and its moment.
    pub fn of_collider(sums: &[Sum], first: u32, row: u32) -> [DVec3; 2] {
        let own = &sums[(first + 2 * COPIES * row) as usize..][..2 * COPIES as usize];
        [0, 1].map(|part| own[part..].iter().step_by(2).map(Self::value).sum())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ClothForces {
    pub on_pins: Vec<[f32; 3]>,
    pub held: Vec<u32>,
    pub on_held: Vec<[f32; 3]>,
}

/// The mean forces of one tick, in N, from [`World::read_forces`](crate::World::read_forces).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Forces {
    /// In the order of their ids, as are the colliders. Spring cloth has none.
    pub(crate) cloths: Vec<(ClothId, Option<ClothForces>)>,
    /// Each with its force and its torque.
    pub(crate) colliders: Vec<(ColliderId, [[f32; 3]; 2])>,
}

impl Forces {
    /// What a piece of fabric exerts on each of [`ClothInfo::pinned`](crate::ClothInfo::pinned), with the
    /// weight of that vertex. Of vertices that are welded, the first has it all.
    pub fn pin_forces(&self, cloth: ClothId) -> Result<&[[f32; 3]]> {
        Ok(&self.of_cloth(cloth)?.on_pins)
    }

    /// The vertices that pins which can [let go](crate::World::let_go) hold, and the force on each.
    pub fn held_forces(&self, cloth: ClothId) -> Result<(&[u32], &[[f32; 3]])> {
        self.of_cloth(cloth).map(|own| (&own.held[..], &own.on_held[..]))
    }

    /// What cloth and particles exert on a collider, by contact and through the pins that follow it.
    pub fn force(&self, collider: ColliderId) -> Result<[f32; 3]> {
        Ok(self.of_collider(collider)?[0])
    }

    /// The torque of that about the collider's position, in N·m, along the world's axes.
    pub fn torque(&self, collider: ColliderId) -> Result<[f32; 3]> {
        Ok(self.of_collider(collider)?[1])
    }

    fn of_cloth(&self, cloth: ClothId) -> Result<&ClothForces> {
        let at = self.cloths.binary_search_by_key(&cloth, |it| it.0).map_err(|_| Error::Removed)?;
        let of_springs = || error::invalid("the cloth's model", "springs", "fabric for its forces");
        self.cloths[at].1.as_ref().ok_or_else(of_springs)
    }

    fn of_collider(&self, collider: ColliderId) -> Result<[[f32; 3]; 2]> {
        let at = self.colliders.binary_search_by_key(&collider, |it| it.0);
        at.map(|at| self.colliders[at].1).map_err(|_| Error::Removed)
    }
}
