//! Tearing: a node whose threads are stretched past their limit splits in two.
//!
//! The cloth's published triangles say how it is torn. A split gives a new vertex, a *copy*, to the corners on one
//! side of the node, and all else is derived from that. So a restart needs nothing but the surface, and a reset only
//! has to write the triangles again. Pairs of triangles are never parted, so a tear in a grid follows its threads.
//!
//! Each patch has spare nodes in its core, and spare places in its halos. Before each slice of a tick:
//!
//! | Stage | Job |
//! | --- | --- |
//! | `tear_find` | Each patch chooses its most overstretched node, and the sides of that |
//! | `tear_split` | Makes the copies, and shares the mass out by area |
//! | `tear_relist` | Gives the patches' halos, cells and slots the new nodes |
//! | `tear_faces` | Likewise for the points and faces of contact |
//!
//! Such a cloth has no tethers and no coarse level, which would both reach across a tear. Triangles at a split node
//! lose their bending, and as much of their stretch as its smaller mass could not carry.

mod table;

pub(super) use table::{Lister, Spares, reduced};

use super::layout::TornPatch;
use crate::error::{self, Result};
use crate::gpu::Shared;

/// The least and the most strain that a cloth may tear at.
const STRAINS: [f32; 2] = [0.01, 10.0];
/// A halo with fewer spare places is full: each patch around it may add one at once.
const HALO_MARGIN: u32 = 16;

pub(crate) fn wgsl() -> String {
    TornPatch::wgsl() + &format!("const HALO_MARGIN = {HALO_MARGIN}u;\n")
}

impl super::Cloth {
    pub(crate) fn can_tear(&self) -> bool {
        self.tear_strain.is_some() || self.regions.iter().any(|it| it.tear_strain.is_some())
    }

    /// The vertices that tears may add to it.
    pub(crate) fn room_for_copies(&self) -> usize {
        if self.can_tear() { self.mesh.positions.len() / 2 + 32 } else { 0 }
    }

    pub(super) fn check_tearing(&self) -> Result<()> {
        let strains = self.regions.iter().flat_map(|it| it.tear_strain).chain(self.tear_strain);
        strains
            .into_iter()
            .try_for_each(|it| error::within("tear_strain", it, STRAINS[0]..=STRAINS[1]))?;
        let expected = "false, for cloth that can tear";
        error::require(!(self.can_tear() && self.trapped_gas), "trapped_gas", true, expected)
    }
}
