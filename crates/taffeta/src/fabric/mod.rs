//! The fabric solver, for any triangle mesh.
//!
//! Each triangle is a piece of woven cloth. With u and v its deformed warp and weft, its energy an
//! area is ½·k_warp·(|u| − 1)² + ½·k_weft·(|v| − 1)² + ½·G·γ² + ½·B·‖S − S₀‖². The shear γ is u·v,
//! scaled so that it stays bounded, and S is the curvature that the folds at its three edges give
//! it (the triangle-averaged shape operator of Grinspun and others, 2006).
//!
//! The forces are integrated explicitly, in many small substeps. That gives exact statics and
//! conserves momentum, and lets a workgroup take several substeps without hearing from the others.
//! A cloth has one stiffness throughout, and takes the substeps that carry it. Nodes that would need
//! many more than the rest get inertia from a `coarse` level instead.
//!
//! Internal damping in the plane is a standard linear solid. Each strain ε has a creep e, which
//! relaxes toward ε·r/(1 + r) in a time τ, and the stress is (1 + r)·k·(ε − e). At rest that is k·ε,
//! and a slow motion lags by r·τ. Folds have a plain dashpot, as far as that is stable.
//!
//! | Module | Job |
//! | --- | --- |
//! | `prepared` | The mesh that is solved: the user's, or a simulation mesh |
//! | `regions` | Values that differ from node to node |
//! | `rest` | Each triangle's shape at rest |
//! | `model` | Masses, `tethers`, and each triangle's `elements`, after `calibration` |
//! | `pressure` | The air inside it |
//! | `stability` | A bound on how fast each node can vibrate |
//! | `loads` | What a cloth must bear, and the stiffness that that takes |
//! | `sizing` | What it gets under a load, with the `plan` of its substeps |
//! | `coarse` | Selective mass scaling |
//! | `patches` | The pieces that fit a workgroup's `capacity`, with their `halos`, of triangles in `pairs` |
//! | `rope` | Strands of the same nodes, with rods in place of triangles |
//! | `tearing` | Nodes that split |
//! | `upload` | All of that in the shaders' `layout`, by way of `encode` and `banks` |
//! | `solver` | All cloths, with their `buffers` and the `schedule` of dispatches |

mod banks;
mod buffers;
mod calibration;
mod capacity;
mod coarse;
mod elements;
mod encode;
mod halos;
pub(crate) mod layout;
mod loads;
mod material;
mod member;
mod model;
mod pairs;
mod patches;
mod plan;
mod prepared;
mod pressure;
mod regions;
mod rest;
pub(crate) mod rope;
mod schedule;
mod sizing;
mod solver;
mod stability;
pub(crate) mod tearing;
mod tethers;
#[cfg(test)]
mod twin;
mod upload;
mod variants;

pub(crate) use buffers::Room;
pub(crate) use loads::{Demands, Held, Surroundings};
pub use material::Fabric;
pub(crate) use prepared::PreparedCloth;
pub use regions::Region;
pub use rope::Rope;
pub(crate) use solver::FabricSolver;
pub(crate) use tethers::distances_to_pins;
pub(crate) use upload::Upload;

use crate::contact::ContactMaterial;
use crate::error::{self, Error, Result};
use crate::friction::DEFAULT_FRICTION;
use crate::mesh::{NONE, SimulationMesh, Topology};
use crate::pins::PinTrack;
use crate::{Mesh, Pin};
use rest::RestTriangles;

/// The curvature that a cloth springs back to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestShape {
    /// That of the mesh or the [`rest_mesh`](Cloth::rest_mesh), so that modelled pleats and collars
    /// keep their shape.
    #[default]
    Mesh,
    /// None, as cloth from the roll.
    Flat,
}

/// How much of its fabric's stiffness a cloth gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stiffness {
    /// Enough for its loads: its weight, wind, particles, and the motion of its pins and its wearer.
    /// It follows them as they change, so a light load is cheap.
    #[default]
    Auto,
    /// All of it, whatever substeps that takes.
    Real,
}

/// A piece of fabric, to give to [`World::add_cloth`](crate::World::add_cloth).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cloth {
    /// Where it starts, and by default its shape at rest.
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
    /// Enough for its loads by default.
    pub stiffness: Stiffness,
    /// The direction of the warp where the mesh has no texture coordinates; +y by default. On
    /// triangles that face this way, the warp runs along x, or else z.
    pub warp: [f32; 3],
    /// The mesh's own by default.
    pub rest_shape: RestShape,
    /// Its shape at rest, if that is not `mesh`: a position for each of its vertices, in m. Those
    /// that start in one place may rest apart, as the two sides of a seam do. The longer side is
    /// then gathered onto the shorter.
    pub rest_mesh: Option<Vec<[f32; 3]>>,
    /// Makes the mesh's texture coordinates its shape at rest, with this many metres in a unit.
    pub rest_uvs: Option<f32>,
    /// What its lengths at rest are multiplied by, from 0.25 to 4; 1 by default.
    pub rest_scale: f32,
    /// In Pa over the air outside; 0 by default. It pushes each triangle toward its front, from which
    /// its corners run counter-clockwise.
    pub pressure: f32,
    /// Whether the mesh, which must then be closed, holds the air that it starts with. That has the
    /// `pressure` at first, and more when it is squashed. False by default.
    pub trapped_gas: bool,
    /// The world's time before which gravity does not pull on it, in s; 0 by default. Panels stay at
    /// their height while stitches draw them shut.
    pub weightless_until: f32,
    /// The strain of its warp or its weft at which it tears, from 0.01 to 10. By default it cannot.
    /// Tears add vertices, which [`Frame::torn`](crate::Frame::torn) tells of.
    pub tear_strain: Option<f32>,
    /// None by default.
    pub regions: Vec<Region>,
    /// How far apart contact keeps two layers of it, in m. By default a quarter of its typical
    /// edge, up to 5 mm.
    pub thickness: Option<f32>,
    /// 0.4 by default. Two surfaces meet with the geometric mean of their values.
    pub friction: f32,
    /// Whether it meets itself; true by default. Two cloths meet unless both have this off.
    pub self_collision: bool,
    /// Simulates a mesh of its own with edges about this long, in m, finer or coarser than `mesh`,
    /// which follows it. By default, or if it has such edges already, `mesh` itself is simulated.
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
            stiffness: Stiffness::default(),
            warp: [0.0, 1.0, 0.0],
            rest_shape: RestShape::default(),
            rest_mesh: None,
            rest_uvs: None,
            rest_scale: 1.0,
            pressure: 0.0,
            trapped_gas: false,
            weightless_until: 0.0,
            tear_strain: None,
            regions: Vec::new(),
            thickness: None,
            friction: DEFAULT_FRICTION,
            self_collision: true,
            edge_length: None,
        }
    }

    /// Checks every value, as adding it to a world does, but without a GPU.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        let (topology, _) = self.analyse()?;
        // A simulation mesh has no hubs.
        self.edge_length.map_or_else(|| patches::check_hubs(&topology), |_| Ok(()))
    }

    pub(crate) fn contact_material(&self) -> ContactMaterial {
        let Self { thickness, friction, self_collision, .. } = *self;
        // What can tear need not slip from what pulls it from its pins.
        let is_pinned = !self.pins.is_empty() && !self.can_tear();
        ContactMaterial { thickness, friction, self_collision, is_pinned }
    }

    /// The values that a rope has too.
    fn check_solving(&self) -> Result<()> {
        self.contact_material().validate()?;
        error::not_negative("damping", self.damping, "1/s")?;
        error::not_negative("weightless_until", self.weightless_until, "s")?;
        error::within("quality", self.quality, 0.1..=16.0)
    }

    pub(crate) fn analyse(&self) -> Result<(Topology, PinTrack)> {
        self.fabric.validate()?;
        self.check_solving()?;
        self.check_tearing()?;
        let has_direction = glam::Vec3::from(self.warp).try_normalize().is_some();
        error::require(has_direction, "warp", self.warp, "a finite direction, not zero")?;
        self.mesh.validate()?;
        let topology = Topology::new(&self.mesh);
        if topology.triangles.is_empty() {
            return Err(Error::EmptyMesh);
        }
        self.regions.iter().enumerate().try_for_each(|(number, it)| it.validate(number, self))?;
        RestTriangles::check(self, &topology)?;
        pressure::Pressure::check(self, &topology)?;
        self.edge_length.iter().try_for_each(|&length| SimulationMesh::check(&topology, length))?;
        let in_use = |vertex| topology.node_of[vertex as usize] != NONE;
        let pins = PinTrack::new(&self.pins, &self.mesh.positions, in_use)?;
        Ok((topology, pins))
    }
}
