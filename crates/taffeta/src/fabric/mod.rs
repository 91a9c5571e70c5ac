//! The fabric solver, for any triangle mesh.
//!
//! Each triangle is a piece of woven cloth. With u and v its deformed warp and weft, its energy an
//! area is ½·k_warp·(|u| − 1)² + ½·k_weft·(|v| − 1)² + ½·G·γ² + ½·B·‖S − S₀‖². The shear γ is u·v,
//! scaled so that it stays bounded, and S is the curvature that the folds at its three edges give
//! it (the triangle-averaged shape operator of Grinspun and others, 2006).
//!
//! The forces are integrated explicitly, in many small substeps. That gives exact statics and
//! conserves momentum, and lets a workgroup take several substeps without hearing from the others.
//! It is stable because no triangle is given more stiffness than the substep can carry.
//!
//! | Module | Job |
//! | --- | --- |
//! | `pattern` | The mesh that is solved: the user's, or a simulation mesh |
//! | `model` | Masses, `tethers`, and each triangle's `elements`, after `calibration` |
//! | `stability` | A bound on how fast each triangle can make the cloth vibrate |
//! | `plan` | The substeps, and from them each triangle's cap on stiffness |
//! | `patches` | The pieces that fit a workgroup's `capacity`, with their `halos`, of triangles in `pairs` |
//! | `prepare` | All of that in the shaders' `layout`, by way of `encode` and `banks` |
//! | `solver` | The buffers, and the `schedule` of dispatches |
//! | `leash` | The limits that keep worn cloth near its skinned positions |

mod banks;
mod calibration;
mod capacity;
mod elements;
mod encode;
mod halos;
mod layout;
mod leash;
#[cfg(test)]
mod leash_twin;
mod material;
mod model;
mod pairs;
mod patches;
mod pattern;
mod plan;
mod prepare;
mod schedule;
mod solver;
mod stability;
mod tethers;
#[cfg(test)]
mod twin;

pub(crate) use leash::Leashes;
pub use material::Fabric;
pub(crate) use pattern::Pattern;
pub(crate) use solver::FabricSolver;
pub(crate) use tethers::distances_to_pins;

use crate::contact::Coat;
use crate::error::{self, Error, Result};
use crate::friction::DEFAULT_FRICTION;
use crate::mesh::{NONE, SimulationMesh, Topology};
use crate::pins::PinTrack;
use crate::{Mesh, Pin};

/// Fewer triangles than this are prepared sooner than another thread could be woken.
const BATCH: usize = 4096;

/// The curvature that a cloth springs back to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestShape {
    /// The mesh's own, so that modelled pleats and collars keep their shape.
    #[default]
    Mesh,
    /// None, as cloth from the roll.
    Flat,
}

/// A piece of fabric, to give to [`World::add_cloth`](crate::World::add_cloth).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cloth {
    /// Its shape at rest, and where it starts.
    pub mesh: Mesh,
    /// Cotton by default.
    pub fabric: Fabric,
    /// None by default.
    pub pins: Vec<Pin>,
    /// The rate at which all velocity decays, in 1/s; 0 by default. Unlike the fabric's
    /// [`internal_damping`](Fabric::internal_damping), it slows a fall.
    pub damping: f32,
    /// Trades time for stretch, from 0.1 to 16; 1 by default. Twice the quality takes twice the
    /// substeps and is four times as stiff, until the fabric's own stiffness is reached.
    pub quality: f32,
    /// The direction of the warp where the mesh has no texture coordinates; +y by default. On
    /// triangles that face this way, the warp runs along x, or else z.
    pub warp: [f32; 3],
    /// The mesh's own by default.
    pub rest_shape: RestShape,
    /// How far apart contact keeps two layers of it, in m. By default a quarter of its typical
    /// edge, up to 5 mm.
    pub thickness: Option<f32>,
    /// 0.4 by default. Two surfaces meet with the geometric mean of their values.
    pub friction: f32,
    /// Whether it meets itself; true by default. Two cloths meet unless both have this off.
    pub self_collision: bool,
    /// Simulates a mesh of its own with edges about this long, in m, finer or coarser than `mesh`,
    /// which follows it. By default `mesh` itself is simulated.
    pub edge_length: Option<f32>,
}

impl Cloth {
    /// Unpinned cotton in this shape.
    pub fn new(mesh: Mesh) -> Self {
        Self {
            mesh,
            fabric: Fabric::default(),
            pins: Vec::new(),
            damping: 0.0,
            quality: 1.0,
            warp: [0.0, 1.0, 0.0],
            rest_shape: RestShape::default(),
            thickness: None,
            friction: DEFAULT_FRICTION,
            self_collision: true,
            edge_length: None,
        }
    }

    /// Checks every value, as adding it to a world does, but without a GPU.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        self.analyse().map(drop)
    }

    pub(crate) fn coat(&self) -> Coat {
        let Self { thickness, friction, self_collision, .. } = *self;
        Coat { thickness, friction, self_collision, is_pinned: !self.pins.is_empty() }
    }

    pub(crate) fn analyse(&self) -> Result<(Topology, PinTrack)> {
        self.fabric.validate()?;
        self.coat().validate()?;
        error::not_negative("damping", self.damping, "1/s")?;
        error::within("quality", self.quality, 0.1..=16.0)?;
        let has_direction = glam::Vec3::from(self.warp).try_normalize().is_some();
        error::require(has_direction, "warp", self.warp, "a finite direction, not zero")?;
        self.mesh.validate()?;
        let topology = Topology::new(&self.mesh);
        if topology.triangles.is_empty() {
            return Err(Error::EmptyMesh);
        }
        self.edge_length.iter().try_for_each(|&length| SimulationMesh::check(&topology, length))?;
        let in_use = |vertex| topology.node_of[vertex as usize] != NONE;
        let pins = PinTrack::new(&self.pins, &self.mesh.positions, in_use)?;
        Ok((topology, pins))
    }
}
