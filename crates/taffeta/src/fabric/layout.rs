//! The fabric solver's data, as host and shaders share it.

use super::coarse::CATCH_UP;
use super::plan::LOOKAHEAD;
use super::pressure::{ATMOSPHERE, GAS_LIMIT};
use crate::gpu::{Shared, shared_struct};

/// Marks a source that copies a node which an earlier vertex already stands for.
pub(super) const TWIN: u32 = 1 << 31;
/// The rows that a node's two collision planes take.
pub(crate) const PLANE_ROWS: u32 = 6;
/// Those that its tallies of forces take.
pub(super) const FORCE_ROWS: u32 = 4;
/// In m, for no limit: shaders need not handle infinity.
pub(crate) const ENDLESS: f32 = 1e30;

shared_struct! {
    /// One cloth, under its present load.
    pub(crate) struct Piece {
        /// Along the warp and the weft, and in shear, as shares of `stiffest`.
        stiffness: [f32; 3],
        /// Against a sudden stretch, in N/m.
        stiffest: f32,
        /// The share of a lasting strain that the threads take up by creep.
        creep_share: f32,
        /// The share of the way to that which they go in a substep.
        relaxation: f32,
        density: f32,
        drag: f32,
        lift: f32,
        /// How long folds should lag behind their moments, in s.
        lag: f32,
        /// The time between kicks, in s.
        step: f32,
        /// In s.
        substep: f32,
        /// Substeps in a dispatch.
        substeps: u32,
        /// The share of velocity that damping takes in a substep.
        velocity_lost: f32,
        /// The share that it leaves of what was gained evenly over a step.
        gain_kept: f32,
        /// What tethers' lengths are multiplied by.
        tether_stretch: f32,
        /// The unit of a node's position, in m.
        quantum: f32,
        grab_radius: f32,
        /// The most that a grab accelerates the nodes that it holds, in m/s².
        grab_strength: f32,
        body: u32,
        /// Its place among the pieces.
        row: u32,
        /// 1 if a slice of the tick leaves its nodes in the second buffer.
        ends_odd: u32,
        first_node: u32,
        first_source: u32,
        sources: u32,
        first_weaves: u32,
        first_folds: u32,
        first_creep: u32,
        patches: u32,
        pairs: u32,
        /// `NONE` without a coarse level.
        first_transfer: u32,
        first_coarse_node: u32,
        first_child: u32,
        /// The unit of the longest lag in `Folds`, in s.
        lag_unit: f32,
        nodes: u32,
        /// Of the collision planes of the world's first node, in `transfers`. `NONE` without any.
        first_plane_row: u32,
        /// How far a slice of the tick takes it, in s.
        slice: f32,
        /// How many it takes. None, in a patch whose dispatches are not those of this variant.
        slices: u32,
        /// A name for the steps and runs of a slice.
        dispatches: u32,
        first_variant: u32,
        triangles: u32,
        /// Of its pressures, in `folds`. `NONE` without any.
        first_pressure: u32,
        /// That its trapped gas starts with, in m³ and in Pa. The volume is 0 without any.
        gas_volume: f32,
        gas_pressure: f32,
        /// In `transfers`, as are the next two. `NONE` if it feels all of its wearer's motion.
        first_frame_row: u32,
        /// The tallies of the world's first node. `NONE` if forces are not measured.
        first_force_row: u32,
        /// 1, or 0 while it is weightless.
        weight: f32,
        /// How attachments hold the world's first node. `NONE` without any.
        first_hold_row: u32,
        /// `NONE` unless it is a rope.
        first_rod: u32,
        /// A rope's, in m and in N·m².
        width: f32,
        bend: f32,
        can_tear: u32,
    }
}

/// The frame that worn cloth moves in for one tick. Arms are measured from its centre.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct ClothFrame {
    /// The rows of the maps from a node's velocity, and from its arm, whose sum is its new velocity.
    pub from_velocity: [[f32; 4]; 3],
    pub from_arm: [[f32; 4]; 3],
    pub centre: [f32; 4],
    /// Of calm air there, in m/s and in rad/s.
    pub medium_velocity: [f32; 4],
    pub medium_spin: [f32; 4],
}

pub(super) const FRAME_ROWS: u32 = size_of::<ClothFrame>() as u32 / 16;

shared_struct! {
    /// The state of a welded vertex.
    pub(super) struct Node {
        /// In quanta, wrapping around. Differences are exact however far the cloth travels.
        position: [i32; 3],
        /// With any inertia that was added. Zero where it is pinned.
        inverse_mass: f32,
        velocity: [f32; 3],
        /// Its true mass over that: the share of an impulse that it takes by itself. The coarse
        /// level takes the rest.
        fine_share: f32,
    }
}

shared_struct! {
    /// What a vertex of the mesh stands for.
    pub(super) struct Source {
        /// Perhaps marked as a `TWIN`; or `NONE`.
        node: u32,
        /// That node's place in the cloth's list of pins, or `NONE`.
        pin: u32,
    }
}

shared_struct! {
    /// The pinned nodes that a node must stay within reach of. Without one, the reach is `ENDLESS`.
    pub(super) struct Tether {
        anchors: [u32; 2],
        /// Over the unstretched cloth, in m.
        reach: [f32; 2],
    }
}

impl Tether {
    pub const SLACK: Self = Self { anchors: [0; 2], reach: [ENDLESS; 2] };
}

shared_struct! {
    /// A node of the coarse level.
    pub(super) struct CoarseNode {
        first_child: u32,
        children: u32,
        /// Of its share of the impulses, in 1/kg.
        inverse_mass: f32,
        /// That, times the mass of its children.
        gravity_share: f32,
    }
}

shared_struct! {
    /// A node that a coarse node moves.
    pub(super) struct Child {
        node: u32,
        weight: f32,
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
        /// The high halves of two floats. Each is a share of the cloth's stiffness, which is less than 1
        /// only for a sliver; or, negated, the most that a softer region has, in N/m.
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
        /// The three rest angles, as signed 16-bit fractions of π. Then, as a half, the longest
        /// lag of its folds that is stable.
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
        /// A copy, since a stage may bind only eight buffers.
        piece: Piece,
        /// Its place among its cloth's patches.
        number: u32,
        first_core: u32,
        core: u32,
        /// The impulse that counts as 1 in a kick, for each m/s that its sums must hold; in kg.
        kick_unit: f32,
        /// That in a run, for each N/m of stiffness and second of a substep; in m.
        stretch_unit: f32,
        first_kick_halo: u32,
        /// Core and halo.
        kick_nodes: u32,
        first_slot: u32,
        slots: u32,
        first_stretch_halo: u32,
        /// Core and halo.
        stretch_nodes: u32,
        first_cell: u32,
        cells: u32,
        /// Its share of the coarse level's nodes.
        first_coarse_node: u32,
        coarse_nodes: u32,
        /// Those that it is listed for, as in its piece.
        dispatches: u32,
        /// How many lanes sum the children of each coarse node: a power of four.
        restrict_lanes: u32,
        padding: u32,
        /// Of a rope: how many nodes before its core it reads, and how many after.
        halo: [u32; 2],
        /// How many cells and nodes still matter to the core with 1, 2, … substeps to go.
        live_cells: [u32; 8],
        live_nodes: [u32; 8],
    }
}

/// The workgroup size of `fabric_restrict`: a power of four.
pub(super) const RESTRICT_LANES: u32 = 256;

shared_struct! {
    /// The segment of a rope from a node to the next.
    pub(super) struct Rod {
        /// Its frame at rest, in that of the segment before; for the first, where it starts.
        rest: [f32; 4],
        /// In m; 0 at the end of a strand.
        length: f32,
        /// That which its stiffness and its inertia go by.
        stiff_length: f32,
        /// Against the turn from the segment before, in N·m.
        bending: f32,
        /// `NONE`, or both its ends are pinned. Its x axis then faces this node, which may be its own.
        reference: u32,
        /// Two copies, as of creep. Each is its frame, and then its spin with its creep.
        first_state: [[f32; 4]; 2],
        second_state: [[f32; 4]; 2],
    }
}

shared_struct! {
    /// A patch of a cloth that can tear, with what the stages need of that cloth.
    pub(super) struct TornPatch {
        /// Of its kick and of its runs: where each halo starts, its nodes before any tear, and its room.
        first_halo: [u32; 2],
        whole_halo: [u32; 2],
        halo: [u32; 2],
        number: u32,
        patches: u32,
        first_core: u32,
        whole_core: u32,
        core: u32,
        first_cell: u32,
        cells: u32,
        first_slot: u32,
        slots: u32,
        /// The cloth's first row in `tears`. The next four count from that.
        first_row: u32,
        first_link: u32,
        first_corner: u32,
        first_element: u32,
        first_pair: u32,
        /// As in its piece.
        row: u32,
        body: u32,
        first_node: u32,
        first_source: u32,
        first_folds: u32,
        first_plane_row: u32,
        quantum: f32,
        nodes: u32,
        /// On the surface.
        first_vertex: u32,
        first_triangle: u32,
        /// The user's, and the room for copies.
        vertices: u32,
        triangles: u32,
        copies: u32,
        /// In contact, with the row of the first among the prepared.
        first_face: u32,
        faces: u32,
        first_prepared_face: u32,
    }
}

pub(crate) fn wgsl() -> String {
    let state = [Piece::wgsl(), Node::wgsl(), Source::wgsl(), Tether::wgsl()];
    let rest = [Weaves::wgsl(), Cell::wgsl(), Folds::wgsl(), Slot::wgsl(), Patch::wgsl()];
    let coarse = [CoarseNode::wgsl(), Child::wgsl()];
    [state.concat(), rest.concat(), coarse.concat()].concat()
        + &format!("const TWIN = {TWIN}u;\nconst ENDLESS = {ENDLESS:e}f;\n")
        + &format!("const PLANE_ROWS = {PLANE_ROWS}u;\nconst FORCE_ROWS = {FORCE_ROWS}u;\n")
        + &format!("const ATMOSPHERE = {ATMOSPHERE:?};\nconst GAS_LIMIT = {GAS_LIMIT:?};\n")
        + &format!("const CATCH_UP = {CATCH_UP:?};\n")
        + &format!("const RESTRICT_LANES = {RESTRICT_LANES}u;\n")
        + &format!("const LOOKAHEAD = {LOOKAHEAD:?};\n")
}
