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
    /// The pinned nodes, or `NONE`, that a node must stay within reach of.
    pub(super) struct Tether {
        anchors: [u32; 2],
        reach: [f32; 2],
    }
}

shared_struct! {
    /// A triangle at rest. Its hinges are numbered by the corner that they face.
    pub(super) struct Element {
        /// The unit warp (xy) and weft (zw), as multiples of the edges from corner 0.
        weave: [f32; 4],
        rest_angles: [f32; 3],
        /// The most in-plane stiffness that it can be given, in N/m.
        cap: f32,
        /// The diagonal of the matrix that turns its hinges' angles into moments.
        bending: [f32; 3],
        /// Where a squashed triangle's levers would make it stiffer than this, its bending fades.
        bending_limit: f32,
        /// The rest of that matrix: each entry joins the two other hinges.
        coupling: [f32; 3],
        /// The fabric's internal damping, or as much as is stable, in s.
        lag: f32,
    }
}

shared_struct! {
    /// A triangle in a patch. Corners and wings are three 10-bit numbers of the patch's nodes.
    pub(super) struct Slot {
        element: u32,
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
        first_element: u32,
        first_core: u32,
        core: u32,
        first_halo: u32,
        /// Core and halo.
        nodes: u32,
        first_slot: u32,
        slots: u32,
        /// Impulses are summed as integers of this many N·s, so their order does not matter.
        impulse_unit: f32,
        /// How many slots still matter to the core with 1, 2, … substeps to go.
        live_slots: [u32; 8],
    }
}

pub(super) fn wgsl() -> String {
    let structs =
        [Piece::wgsl(), Node::wgsl(), Tether::wgsl(), Element::wgsl(), Slot::wgsl(), Patch::wgsl()];
    structs.concat() + &format!("const TWIN = {TWIN}u;\n") + include_str!("layout.wgsl")
}
