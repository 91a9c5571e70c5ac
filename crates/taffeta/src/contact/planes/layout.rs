//! The data of collision planes, as host and shaders share it.

use crate::colliders::UNBOUNDED;
use crate::contact::layout::wgsl_constants;
use crate::gpu::{Shared, shared_struct};
use crate::mesh::NONE;

/// Of a face's flags. An edge is numbered by the corner that it faces.
pub(super) const FIRST_BORDER_EDGE: u32 = 1;
pub(super) const FIRST_BORDER_CORNER: u32 = 1 << 3;
/// Over those is the number of its kind.
pub(super) const FIRST_KIND: u32 = 1 << 6;
/// The bits that number a node of a part's tree, and the faces that that leaves room for.
const NODE_BITS: u32 = 20;
pub(super) const MOST_FACES: usize = 1 << (NODE_BITS - 1);
/// More than a character has joints.
pub(super) const LIMBS: u32 = 1 << 16;
/// In place of where a cloth's ignored faces of a collider are in the table.
pub(super) const IGNORES_ALL: u32 = NONE - 1;

shared_struct! {
    /// What one search for planes is told.
    pub(super) struct Search {
        /// That of the tick which it comes before, and how many there are.
        segment: u32,
        segments: u32,
        /// How far beyond touching it looks, in m.
        range: f32,
        /// That share a probe. It divides `FEW_LANES`.
        lanes: u32,
        colliders: u32,
        parts: u32,
        boxes: u32,
        /// Those of the fabric's nodes come first.
        probes: u32,
        nodes: u32,
        /// Where the planes start in the fabric's `transfers`.
        first_row: u32,
        cloths: u32,
        /// Where its colliders start among the sums of forces.
        first_sum: u32,
    }
}

shared_struct! {
    /// A part of one collider's mesh. Its boxes are a heap, with its faces last.
    pub(super) struct Part {
        first_box: u32,
        branches: u32,
        /// In the table.
        first_face: u32,
        faces: u32,
        /// That face's place among those of the collider.
        first_own_face: u32,
        /// Of the collider's nodes.
        first_shape: u32,
        /// Of its mesh, in the table.
        first_kind: u32,
        /// How far behind it a point can be in it, in m.
        depth: f32,
    }
}

shared_struct! {
    /// A point of cloth that looks for planes: a node, or a sample between some.
    pub(super) struct Probe {
        /// Where a node started the tick: in the world, and in its own quanta.
        start: [f32; 3],
        radius: f32,
        start_in_quanta: [i32; 3],
        quantum: f32,
        /// The nodes that it lies between. Some may be the same.
        corners: [u32; 3],
        friction: f32,
        /// Of the second and the third, as 16-bit fractions.
        shares: u32,
        /// To its nearest plane, as last found, in m.
        gap: f32,
        /// `LIMBS` times the row of its wearer, plus the root of the limb that wears it.
        sleeve: u32,
        /// Those that a node takes in this tick.
        steps: u32,
        /// Where the table lists the samples around a node, in words.
        samples: [u32; 2],
        /// A node's, in m².
        area: f32,
        /// `NONE`, or where the table has a word for each collider: `NONE` if the cloth meets all of
        /// it, `IGNORES_ALL`, or where a bit for each face says whether the cloth ignores that.
        ignored: u32,
        /// 1 for a tick in which pins leave a node no room outside a hard plane.
        is_buried: u32,
        /// The rows of the colliders that its two planes are of, in its halves.
        owners: u32,
        /// The rows of its environment's solids, and of its meshes: the first, and in the high half the end.
        scope: [u32; 2],
        /// Of each plane: twice the part that it is of, plus one if it is firm; or `NONE`.
        parts: [u32; 2],
        /// How far it has slid along each since that was found, in m.
        slides: [f32; 2],
    }
}

shared_struct! {
    /// Where a cloth's prepared probes and lists are, and where they go.
    pub(super) struct ProbePlacement {
        first_prepared: u32,
        probes: u32,
        nodes: u32,
        first_node: u32,
        first_sample: u32,
        /// In the table.
        first_prepared_word: u32,
        first_listed: u32,
        /// As in its probes.
        ignored: u32,
        /// Its row, or `NONE`.
        wearer: u32,
        padding: u32,
        /// As in its probes.
        scope: [u32; 2],
    }
}

pub(crate) fn wgsl() -> String {
    let numbers = [
        ("FIRST_BORDER_EDGE", FIRST_BORDER_EDGE),
        ("FIRST_BORDER_CORNER", FIRST_BORDER_CORNER),
        ("FIRST_KIND", FIRST_KIND),
        ("NODE_MASK", (1 << NODE_BITS) - 1),
        ("LIMBS", LIMBS),
        ("IGNORES_ALL", IGNORES_ALL),
    ];
    let probes = Probe::wgsl() + &ProbePlacement::wgsl();
    [
        wgsl_constants(&numbers),
        format!("const UNBOUNDED = {UNBOUNDED:e};\n"),
        Search::wgsl(),
        Part::wgsl(),
        probes,
    ]
    .concat()
}
