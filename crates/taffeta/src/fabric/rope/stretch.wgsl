// A run of substeps for a patch of rope. A lane has one node, which moves as those of cloth do, and the segment
// after it. Lanes form a ring: the core, the halo after it, and last the halo before it.

import fabric::rope::frames;
import fabric::stretch;

// Each segment's frame a moment from now, and its spin.
var<workgroup> frames_ahead: array<vec4f, PATCH_NODES>;
var<workgroup> spins: array<vec4f, PATCH_NODES>;

// Where two segments meet.
struct Joint {
    // The second's frame at rest, in the first's.
    rest: vec4f,
    // In N·m, and in N·m·s.
    stiffness: f32,
    damping: f32,
}

// In the registers of its lane.
struct Segment {
    frame: vec4f,
    spin: vec3f,
    creep: f32,
    // Zero if the patch does not have its end.
    length: f32,
    stiff_length: f32,
    // Zero for a clamp.
    inverse_inertia: f32,
    before: Joint,
    after: Joint,
}

fn inertia_of(length: f32, piece: Piece) -> f32 {
    return INERTIA_SHARE * piece.density * piece.width * length * length * length;
}

// Between the segments of two rods. Its damping is cut to what a substep can bear.
fn joint(first: u32, second: u32, is_there: bool, piece: Piece) -> Joint {
    let stiffness = select(0.0, rods[second].bending, is_there);
    let lighter = inertia_of(min(rods[first].stiff_length, rods[second].stiff_length), piece);
    return Joint(rods[second].rest, stiffness, min(stiffness * piece.lag, 0.1 * lighter / piece.substep));
}

// On the first of two segments, which have these frames and whose spins differ by this much.
fn moment_of(own: Joint, first: vec4f, second: vec4f, parting: vec3f) -> vec3f {
    let turn = product(second, conjugate(product(first, own.rest)));
    return turn.xyz * select(2.0, -2.0, turn.w < 0.0) * own.stiffness + parting * own.damping;
}

fn spun(frame: vec4f, turn: vec3f) -> vec4f {
    return normalize(frame + product(vec4f(0.5 * turn, 0.0), frame));
}

fn publish_frame(lane: u32, segment: Segment, piece: Piece) {
    frames_ahead[lane] = spun(segment.frame, segment.spin * (LOOKAHEAD * piece.substep));
    spins[lane] = vec4f(segment.spin, 0.0);
}

// `unit` is that of impulses.
fn apply_rod(lane: u32, was: Segment, piece: Piece, relaxation: f32, unit: f32) -> Segment {
    var segment = was;
    let last = (lane + PATCH_MASK) & PATCH_MASK;
    let next = (lane + 1u) & PATCH_MASK;
    let span = position(next) - position(lane);
    let square = dot(span, span) + 1e-24;
    let inverse_length = inverseSqrt(square);
    let tangent = span * inverse_length;
    let strain = square * inverse_length / segment.length - 1.0;
    segment.creep += relaxation * (piece.creep_share * strain - segment.creep);
    let stretch = piece.stiffest * piece.width;
    let tension = stretch * (strain - segment.creep) * (segment.length / segment.stiff_length);

    let frame = frames_ahead[lane];
    let axis = axis_of(frame);
    // It fades in a segment that is squashed, whose lever is short.
    let shear = max(0.125 * stretch * segment.stiff_length, LEAST_SHEAR * piece.bend / segment.stiff_length)
        * min(1.0, square / (segment.stiff_length * segment.stiff_length));
    let on_end = (axis - tangent * dot(axis, tangent)) * (shear * inverse_length) - tension * tangent;
    let impulse = vec3i(on_end * (piece.substep / unit));
    apply_impulse(lane, -impulse);
    apply_impulse(next, impulse);

    let moment = shear * cross(axis, tangent)
        + moment_of(segment.after, frame, frames_ahead[next], spins[next].xyz - segment.spin)
        - moment_of(segment.before, frames_ahead[last], frame, segment.spin - spins[last].xyz);
    if segment.inverse_inertia > 0.0 {
        segment.spin = (segment.spin + moment * (segment.inverse_inertia * piece.substep)) * (1.0 - piece.velocity_lost);
    }
    segment.frame = spun(segment.frame, segment.spin * piece.substep);
    return segment;
}

// The spin that takes a clamp to where its pins will have it after some seconds.
fn spin_of_clamp(index: u32, reference: u32, frame: vec4f, piece: Piece, seconds: f32) -> vec3f {
    let start = load(index);
    let side = span_between(start, load(piece.first_node + reference), piece.quantum, seconds);
    let turn = product(laid_along(frame, span_between(start, load(index + 1u), piece.quantum, seconds), side), conjugate(frame));
    return turn.xyz * (select(2.0, -2.0, turn.w < 0.0) / seconds);
}

@compute @workgroup_size(PATCH_LANES)
fn rope_stretch(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    let own = &patches[group.x];
    let piece = (*own).piece;
    if !takes_slice(piece) {
        return;
    }
    let unit = (*own).stretch_unit * piece.stiffest * piece.substep;
    let first_core = piece.first_node + (*own).first_core;
    let origin = load(first_core);
    let note = note_of(piece, (*own).number);
    let run_seconds = f32(piece.substeps) * piece.substep;
    let end = (*own).core + (*own).halo.y;
    let first = PATCH_NODES - (*own).halo.x;
    let index = first_core + select(select(0u, lane - PATCH_NODES, lane >= first), lane, lane < end);
    let node = load(index);
    var mover = start(lane, node, origin, piece, unit);
    if piece.first_plane_row != NONE {
        mover.planes = planes_in_reach(index, node, piece, vec2f(f32(note.runs), 1.0) * run_seconds);
    }
    if piece.first_hold_row != NONE {
        mover.hold = bitcast<vec4f>(transfers[piece.first_hold_row + index]);
    }

    let rod = rod_of(index, piece);
    let has_end = (lane + 1u < end || lane >= first) && rods[rod].length > 0.0;
    var state = rods[rod].first_state;
    if note.newer_copy == 2u {
        state = rods[rod].second_state;
    }
    var segment = Segment(
        select(vec4f(0.0, 0.0, 0.0, 1.0), state[0], has_end), state[1].xyz, state[1].w,
        select(0.0, rods[rod].length, has_end), rods[rod].stiff_length, 0.0,
        joint(max(rod, 1u) - 1u, rod, lane != first, piece), joint(rod, rod + u32(has_end), has_end, piece),
    );
    if has_end && rods[rod].reference != NONE {
        segment.spin = spin_of_clamp(index, rods[rod].reference, segment.frame, piece, run_seconds);
    } else if has_end {
        segment.inverse_inertia = 1.0 / inertia_of(segment.stiff_length, piece);
    }
    publish_frame(lane, segment, piece);

    let run = Run(origin, tick.gravity * piece.substep * (1.0 - piece.velocity_lost), unit, f32(note.runs) * run_seconds, select(0u, (*own).core, measures_forces(piece)));
    var relaxation = select(piece.relaxation, 1.0, note.newer_copy == 0u);
    for (var substep = 0u; substep < piece.substeps; substep++) {
        workgroupBarrier();
        if has_end {
            segment = apply_rod(lane, segment, piece, relaxation, unit);
        }
        workgroupBarrier();
        mover = advance(lane, mover, run, piece, true, true, f32(substep) * piece.substep);
        publish_frame(lane, segment, piece);
        relaxation = piece.relaxation;
    }

    if lane < (*own).core {
        state = mat2x4f(segment.frame, vec4f(segment.spin, segment.creep));
        if note.newer_copy == 2u {
            rods[rod].first_state = state;
        } else {
            rods[rod].second_state = state;
        }
        finish(index, lane, mover, origin, piece, unit);
    }
    if lane == 0u {
        end_run(piece, (*own).number, note, run_seconds);
    }
}
