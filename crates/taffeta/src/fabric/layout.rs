//! The fabric solver's data, as host and shaders share it.

use crate::gpu::{Shared, shared_struct};

/// Marks a source that copies a node which an earlier vertex already stands for.
pub(super) const TWIN: u32 = 1 << 31;

shared_struct! {
    /// One cloth.
    pub(super) struct Piece {
        stretch: [f32; 2],
        shear: f32,
        density: f32,
        drag: f32,
        lift: f32,
        internal_damping: f32,
        /// The time between kicks, in s.
        step: f32,
        /// In s.
        substep: f32,
        /// Substeps in a dispatch.
        substeps: u32,
        /// The share of velocity that damping takes in a substep.
        velocity_lost: f32,
        /// The unit of a node's position, in m.
        quantum: f32,
        grab_radius: f32,
        /// The most that a grab accelerates the nodes that it holds, in m/s².
        grab_strength: f32,
        body: u32,
        first_node: u32,
        first_source: u32,
        sources: u32,
        /// Its place among the pieces.
        row: u32,
        /// 1 if a slice of the tick leaves its nodes in the second buffer.
        ends_odd: u32,
    }
}

shared_struct! {
    /// The state of a welded vertex.
    pub(super) struct Node {
        /// In quanta, wrapping around. Differences are exact however far the cloth travels.
        position: [i32; 3],
        /// Zero where it is pinned.
        inverse_mass: f32,
        velocity: [f32; 3],
        /// Its place in the cloth's list of pins.
        pin: u32,
    }
}

shared_struct! {
    /// The pinned nodes that a node must stay within reach of. Without one, the reach is endless.
    pub(super) struct Tether {
        anchors: [u32; 2],
        reach: [f32; 2],
    }
}

shared_struct! {
    /// The threads of two triangles that share a diagonal: for each, the unit warp (xy) and weft
    /// (zw), as multiples of its side and of the diagonal.
    pub(super) struct Weaves {
        first: [f32; 4],
        second: [f32; 4],
    }
}

shared_struct! {
    /// Such a pair of triangles in a patch.
    pub(super) struct Cell {
        /// Numbers of the patch's nodes. The low halves are the base and the first side's end; the
        /// high halves are the diagonal's end and the second side's.
        corners: [u32; 2],
        weaves: u32,
        /// The most stiffness that each may be given, in N/m: the high halves of two floats.
        caps: u32,
    }
}

shared_struct! {
    /// How a triangle resists folding at its hinges, which are numbered by the corner they face.
    pub(super) struct Folds {
        /// As six halves, the Cholesky root of the matrix that turns angles into moments.
        root: [u32; 3],
        /// Of that matrix, in N·m.
        scale: f32,
        /// As signed 16-bit fractions: the three rest angles, of π, and the share of the fabric's
        /// internal damping that is stable.
        angles_and_lag: [u32; 2],
        /// Where a squashed triangle's levers would make it stiffer than this, its bending fades.
        limit: f32,
        area: f32,
    }
}

shared_struct! {
    /// A triangle in a patch. Corners and wings are three 10-bit numbers of the patch's nodes.
    pub(super) struct Slot {
        folds: u32,
        corners: u32,
        /// The far corner across each hinge; on a free edge, the triangle's own.
        wings: u32,
    }
}

shared_struct! {
    /// What one workgroup takes: a core of nodes that it owns, and a halo that it only reads.
    pub(super) struct Patch {
        piece: u32,
        first_node: u32,
        first_core: u32,
        core: u32,
        /// The impulses that count as 1 in each stage, in N·s.
        kick_unit: f32,
        stretch_unit: f32,
        first_kick_halo: u32,
        /// Core and halo.
        kick_nodes: u32,
        first_slot: u32,
        slots: u32,
        first_folds: u32,
        first_stretch_halo: u32,
        /// Core and halo.
        stretch_nodes: u32,
        first_cell: u32,
        cells: u32,
        first_weaves: u32,
        /// How many cells and nodes still matter to the core with 1, 2, … substeps to go.
        live_cells: [u32; 8],
        live_nodes: [u32; 8],
    }
}

pub(super) fn wgsl() -> String {
    let state = [Piece::wgsl(), Node::wgsl(), Tether::wgsl(), Patch::wgsl()];
    let rest = [Weaves::wgsl(), Cell::wgsl(), Folds::wgsl(), Slot::wgsl()];
    state.concat()
        + &rest.concat()
        + &format!("const TWIN = {TWIN}u;\n")
        + include_str!("layout.wgsl")
}
