//! Contact's data, as host and shaders share it.

use super::input::collision_mesh::{LEAST_SKIN, SKIN_IN_EDGES};
use crate::gpu::{Shared, rows, shared_struct};

/// The chains that a point's contacts are spread over, to be found again in the next step.
pub(super) const CHAINS: u32 = 4;
/// The workgroup size of the stages whose invocations go different ways.
pub(super) const FEW_LANES: u32 = 64;

/// The sizes of the structs of atomics, which only WGSL declares.
pub(super) const CONTROL_BYTES: u64 = 4 * 19;
pub(super) const ISLAND_BYTES: u64 = 4 * 26;
pub(super) const TALLY_BYTES: u64 = 4 * 32;
pub(super) const BOX_BYTES: u64 = 48;
/// In each half of the list.
pub(super) const PAIR_BYTES: u64 = 16;

/// What a face stands for. Each vertex and edge belongs to one of the faces that share it.
pub(super) const OWNS_FIRST_VERTEX: u32 = 1;
pub(super) const OWNS_FIRST_EDGE: u32 = 1 << 3;
pub(super) const OWNS_FACE: u32 = 1 << 6;

/// The traits of a body. Colliders and particles can press layers of cloth together.
pub(super) const SELF_COLLIDING: u32 = 1;
pub(super) const PRESSES: u32 = 2;
/// Of a mesh that does not move in this tick.
pub(super) const STILL: u32 = 4;
/// Of a cloth with stitches or attachments.
pub(super) const CONSTRAINED: u32 = 8;
/// Of a cloth near a collider that gives way.
const MEETS_PLANES: u32 = 16;
pub(super) const RIGID: u32 = 32;

/// A sphere is a capsule without length, and a mesh's form is in its points.
pub(super) const PLANE: u32 = 0;
pub(super) const CAPSULE: u32 = 1;
pub(super) const CYLINDER: u32 = 2;
pub(super) const BOX: u32 = 3;

/// The lines of the report. Each cloth then has one, for the crossings that it starts with.
pub(super) const PEAK_PAIRS: usize = 0;
pub(super) const PEAK_CONTACTS: usize = 1;
pub(super) const OVERFLOWS: usize = 2;
pub(super) const OVERLOADS: usize = 3;
/// The most rounds of merging that a step of the last tick had work for.
pub(super) const ROUNDS: usize = 4;
pub(super) const FIRST_CROSSINGS: usize = 5;

shared_struct! {
    /// Points are those of fabric, springs, particles, rigid bodies and mesh colliders, in that order. Faces are
    /// those of cloth with self-collision, of cloth without, of colliders, and of particles.
    pub(super) struct Setup {
        /// Points are measured from here, so that contact is as fine anywhere.
        origin: [f32; 3],
        tick_seconds: f32,
        /// As in the world's slicing.
        slices: u32,
        segments: u32,
        /// Cloths, sets of particles, rigid bodies and mesh colliders, in that order.
        bodies: u32,
        cloths: u32,
        /// Those that are no mesh; they come first.
        solids: u32,
        points: u32,
        first_spring_point: u32,
        first_ball_point: u32,
        first_collider_point: u32,
        faces: u32,
        self_colliding_leaves: u32,
        first_collider_leaf: u32,
        first_ball_face: u32,
        /// The faces in the tree: all triangles, or none if no two features can meet.
        leaves: u32,
        /// Its levels under the root.
        depth: u32,
        /// The height over the leaves at which a walk starts.
        top: u32,
        /// The faces that a workgroup searches for at once. It divides `FEW_LANES`.
        seekers: u32,
        /// How many leaves one face may meet before it gives up.
        most_leaves: u32,
        /// The parts of `lists` after the zoned points: due faces, faces' stamps, the heads of
        /// chains, points' fans.
        first_due: u32,
        first_stamp: u32,
        first_chain: u32,
        first_fan: u32,
        most_pairs: u32,
        most_contacts: u32,
        /// The rounds of merging that have dispatches of their own.
        spread_rounds: u32,
        /// After this many faces of fans, `lists` has for each the corner that follows the fan's point.
        fan_entries: u32,
        /// After the faces, their buffer has each body's `Scope`. Then it has this many words for each cloth,
        /// with a bit for each collider that it does not meet.
        ignored_words: u32,
        /// Unless this is `NONE`, `lists` ends in four words for each point of cloth, as `sewn_place` gives them.
        first_seam: u32,
        constraints: u32,
        has_hard_planes_in_substeps: u32,
        rigid_bodies: u32,
        first_rigid_point: u32,
        /// What one invocation may spend on checking faces again, in one dispatch.
        most_effort: u32,
        padding: u32,
        paddings: [u32; 2],
    }
}

shared_struct! {
    /// A cloth, a set of particles, a rigid body or a mesh collider.
    pub(super) struct ContactBody {
        /// Those that it needs in the tick, as in `Needs`.
        steps: [u32; 3],
        traits: u32,
        first_point: u32,
        /// A collider's, or `NONE`.
        row: u32,
        /// How far from its points it can touch, in m.
        range: f32,
        /// Of a cloth, in m.
        typical_edge: f32,
        /// A point that is always in its island.
        sewn_to: u32,
        environment: u32,
        paddings: [u32; 2],
    }
}

/// What a body can meet, each as its first and its end: the leaves of cloth with self-collision, of cloth
/// without and of mesh colliders, and the rows of solids.
pub(super) type Scope = [[u32; 2]; 4];

shared_struct! {
    /// Where a body's prepared mesh is and where it goes, and what all its points have.
    pub(super) struct Placement {
        first_row: u32,
        points: u32,
        faces: u32,
        /// Of its fans.
        entries: u32,
        first_point: u32,
        first_face: u32,
        /// In `lists`.
        first_entry: u32,
        owner: u32,
        radius: f32,
        /// For a typical edge.
        skin: f32,
        friction: f32,
        restitution: f32,
        loose_for: u32,
        padding: u32,
        paddings: [u32; 2],
    }
}

shared_struct! {
    /// A vertex or a particle.
    pub(super) struct Point {
        /// At the start of the step.
        at: [f32; 3],
        /// Half of a cloth's thickness.
        radius: f32,
        /// How far it goes in the step. It is kept apart, where floats are fine enough for friction.
        displacement: [f32; 3],
        /// Zero where contact cannot move it.
        inverse_mass: f32,
        /// How far it is expected to go in each step, within its leeway of its displacement: what rests is
        /// pushed back every time.
        predicted: [f32; 3],
        /// How far beyond touching its pairs are looked for.
        skin: f32,
        /// The straight path that the pairs were found for.
        path_start: [f32; 3],
        friction: f32,
        path_predicted: [f32; 3],
        restitution: f32,
        rest: [f32; 3],
        /// The number of its cloth, set of particles or mesh collider.
        body: u32,
        /// Where it started the step, as its mover keeps positions.
        mark: [i32; 3],
        /// Its mover's number for what it is part of.
        owner: u32,
        /// What contact added to its displacement.
        pushed: [f32; 3],
        /// For how many more steps it meets nothing. `NONE` for what is never let go.
        loose_for: u32,
    }
}

shared_struct! {
    /// A triangle; a segment, with its first corner again as its last; or a particle as all three.
    pub(super) struct Face {
        corners: [u32; 3],
        owns: u32,
    }
}

shared_struct! {
    /// A collider at the start of the tick.
    pub(crate) struct Solid {
        rotation: [f32; 4],
        position: [f32; 3],
        shape: u32,
        /// Half of its sides, or its radius and half of its length.
        size: [f32; 3],
        friction: f32,
        /// How far it moves in the tick.
        shift: [f32; 3],
        /// In Pa. Only collision planes read it.
        max_pressure: f32,
        /// How far it turns in the tick, as an axis of that length in rad.
        turn: [f32; 3],
        /// How far a rigid body may stray from that way before its pairs are listed again, in m.
        leeway: f32,
        /// Where a mesh's parts start and end. Only collision planes read it.
        parts: [u32; 2],
        /// Its place among those, or `NONE`.
        rigid_body: u32,
        padding: u32,
    }
}

shared_struct! {
    /// A pair that touches in this step.
    pub(super) struct Contact {
        pair: [u32; 4],
        weights: [f32; 4],
        /// The weights, over their points' masses.
        weighted_inverse_masses: [f32; 4],
        normal: [f32; 3],
        /// How far within their reach the two would end the step.
        depth: f32,
        /// How far they would have slid, with what they slipped before.
        slide: [f32; 3],
        friction: f32,
        impulse: [f32; 3],
        /// The inverse of the mass that it got: in the last step, until the first pass.
        inverse_effective_mass: f32,
        reach: f32,
        /// The next in its chain, plus one.
        next: u32,
        /// On its points' mass.
        claim: f32,
        /// 1 while its island takes no step.
        is_waiting: u32,
    }
}

pub(super) fn wgsl_constants(numbers: &[(&str, u32)]) -> String {
    numbers.iter().map(|(name, value)| format!("const {name} = {value}u;\n")).collect()
}

pub(crate) fn wgsl() -> String {
    let numbers = [
        ("FEW_LANES", FEW_LANES),
        ("BATCH", rows::BATCH as u32),
        ("CHAINS", CHAINS),
        ("OWNS_VERTICES", OWNS_FIRST_EDGE - 1),
        ("OWNS_ALL", 2 * OWNS_FACE - 1),
        ("SELF_COLLIDING", SELF_COLLIDING),
        ("PRESSES", PRESSES),
        ("STILL", STILL),
        ("CONSTRAINED", CONSTRAINED),
        ("MEETS_PLANES", MEETS_PLANES),
        ("RIGID", RIGID),
        ("PLANE", PLANE),
        ("CAPSULE", CAPSULE),
        ("CYLINDER", CYLINDER),
        ("BOX", BOX),
        ("PEAK_PAIRS", PEAK_PAIRS as u32),
        ("PEAK_CONTACTS", PEAK_CONTACTS as u32),
        ("OVERFLOWS", OVERFLOWS as u32),
        ("OVERLOADS", OVERLOADS as u32),
        ("ROUNDS", ROUNDS as u32),
        ("FIRST_CROSSINGS", FIRST_CROSSINGS as u32),
    ];
    let constants = wgsl_constants(&numbers)
        + &format!(
            "const SKIN_IN_EDGES = {SKIN_IN_EDGES:?};\nconst LEAST_SKIN = {LEAST_SKIN:?};\n"
        );
    let in_rows = rows::wgsl::<Point>() + &rows::wgsl::<Contact>();
    let bodies = ContactBody::wgsl() + &Placement::wgsl();
    [constants, Setup::wgsl(), bodies, Face::wgsl(), Solid::wgsl(), in_rows].concat()
}
