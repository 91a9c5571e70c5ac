// A run of substeps of stretch, shear, gravity, collision planes and attachments, for one patch, without leaving
// the workgroup. Each line with a dollar sign is repeated, with the numbers of the lane's nodes and cells for it.

import fabric::coarse::shared;
import fabric::creep;
import fabric::forces;
import fabric::membrane;
import fabric::patch;
import fabric::press;
import fabric::shared;
import host::fabric::layout;
import surface::shared;

var<storage, read> cells: array<vec4u>;
var<storage, read> weaves: array<Weaves>;

struct Point {
    x: f32,
    y: f32,
    z: f32,
}

// Where each node will be a moment from now.
var<workgroup> ahead: array<Point, PATCH_NODES>;

// A node, in the registers of the lane that moves it.
struct Mover {
    position: vec3f,
    // Without the impulses, which stay summed in the workgroup's memory.
    velocity: vec3f,
    // The velocity that a unit of impulse gives it.
    response: f32,
    fine_share: f32,
    // Those parts of `velocity` that came from no impulse, and from planes and attachments.
    coasting: vec3f,
    pressed: vec3f,
    // Their first row, or NONE. Few nodes have any in reach, so they are not worth registers.
    planes: u32,
    // The velocity that an attachment keeps it at, with 1 if one does.
    hold: vec4f,
}

// A cell, in the registers of the lane that stretches it.
struct Quad {
    corners: vec4u,
    first: Triangle,
    second: Triangle,
}

fn load_cell(index: u32) -> Cell {
    let row = cells[index];
    return Cell(row.xy, row.z, row.w);
}

fn position(node: u32) -> vec3f {
    let point = ahead[node];
    return vec3f(point.x, point.y, point.z);
}

fn publish(node: u32, point: vec3f) {
    ahead[node] = Point(point.x, point.y, point.z);
}

fn start(local: u32, node: Node, origin: Node, piece: Piece, unit: f32) -> Mover {
    let position = vec3f(node.position - origin.position) * piece.quantum;
    let velocity = node.velocity - origin.velocity;
    publish(local, position + LOOKAHEAD * piece.substep * velocity);
    clear_impulse(local);
    return Mover(position, velocity, node.inverse_mass * unit, node.fine_share, velocity, vec3f(), NONE, vec4f());
}

fn triangle(weave: vec4f, cap: f32, creep: vec3f, gain: f32, piece: Piece) -> Triangle {
    let share = select(cap, min(1.0, -cap / (piece.stiffest * (1.0 - piece.creep_share))), cap < 0.0);
    let area = 0.5 / abs(weave.x * weave.w - weave.y * weave.z);
    return Triangle(weave, area * share * gain, creep);
}

fn quad(cell: Cell, both: Weaves, creep: mat2x3f, gain: f32, piece: Piece) -> Quad {
    return Quad(
        vec4u(cell.corners, cell.corners >> vec2u(16u)) & vec4u(PATCH_MASK),
        triangle(both.first, bitcast<f32>(cell.caps << 16u), creep[0], gain, piece),
        triangle(both.second, bitcast<f32>(cell.caps & 0xffff0000u), creep[1], gain, piece),
    );
}

fn apply_stretch(was: Quad, piece: Piece, relaxation: f32) -> Quad {
    var quad = was;
    let base = position(quad.corners.x);
    let diagonal = beside(position(quad.corners.z), base, piece.quantum) - base;
    let first = membrane(beside(position(quad.corners.y), base, piece.quantum) - base, diagonal, quad.first, piece, relaxation);
    let second = membrane(beside(position(quad.corners.w), base, piece.quantum) - base, diagonal, quad.second, piece, relaxation);
    let on_first = vec3i(first.impulses[0]);
    let on_second = vec3i(second.impulses[0]);
    let on_diagonal = vec3i(first.impulses[1] + second.impulses[1]);
    apply_impulse(quad.corners.x, -on_first - on_second - on_diagonal);
    apply_impulse(quad.corners.y, on_first);
    apply_impulse(quad.corners.z, on_diagonal);
    apply_impulse(quad.corners.w, on_second);
    quad.first.creep = first.creep;
    quad.second.creep = second.creep;
    return quad;
}

fn velocity_of(local: u32, mover: Mover) -> vec3f {
    return mover.velocity + impulse_on(local) * mover.response;
}

// What all nodes of a patch share in a run.
struct Run {
    // The node that it is measured from.
    origin: Node,
    // What gravity adds in a substep.
    fall: vec3f,
    // Of its impulses.
    unit: f32,
    // When it starts, in s of the tick.
    start: f32,
    // How many of its nodes have their forces measured: the core, or none.
    measured: u32,
}

// The substep starts this many seconds into the run.
fn advance(local: u32, was: Mover, run: Run, piece: Piece, meets_planes: bool, has_holds: bool, seconds: f32) -> Mover {
    var mover = was;
    let pushed = velocity_of(local, mover);
    let is_free = f32(mover.response > 0.0);
    let damped = (pushed + run.origin.velocity) * piece.velocity_lost;
    var change = (run.fall * mover.fine_share - damped) * is_free;
    var recovery = vec3f();
    if has_holds && mover.hold.w * is_free > 0.0 {
        mover.coasting -= damped;
        let wanted = (mover.hold.xyz - run.origin.velocity - mover.coasting) * mover.fine_share - (pushed + change - mover.coasting);
        mover.pressed += wanted;
        change += wanted;
    } else if meets_planes && mover.planes != NONE {
        mover.coasting -= damped * is_free;
        let inverse_mass = mover.response / (run.unit * mover.fine_share);
        // As with its true mass: the coarse level has yet to add its share of the run's impulses.
        let velocity = mover.coasting + (pushed + change - mover.coasting) / mover.fine_share;
        let first = press(Pressed(), surface_of(mover.planes, inverse_mass, run.origin, piece, run.start), mover.position, velocity, seconds, piece.substep);
        let both = press(first, surface_of(mover.planes + PLANE_ROWS / 2u, inverse_mass, run.origin, piece, run.start), mover.position, velocity, seconds, piece.substep);
        mover.pressed += both.change * mover.fine_share;
        change += both.change * mover.fine_share;
        recovery = both.recovery;
        if local < run.measured && inverse_mass > 0.0 {
            let index = (mover.planes - piece.first_plane_row) / PLANE_ROWS;
            add_to_tally(piece, index, FROM_PLANES, first.change / inverse_mass);
            add_to_tally(piece, index, FROM_PLANES + 1u, (both.change - first.change) / inverse_mass);
        }
    }
    let displacement = (pushed + change + recovery) * piece.substep;
    mover.position += displacement;
    mover.velocity += change;
    publish(local, mover.position + LOOKAHEAD * displacement);
    return mover;
}

fn finish(index: u32, local: u32, mover: Mover, origin: Node, piece: Piece, unit: f32) {
    var node = load(index);
    if has_coarse_level(piece) {
        set_impulse_given(index, piece, impulse_given(index, piece) + impulse_on(local) * unit + impulse_for(node, mover.pressed / node.fine_share));
    }
    if measures_forces(piece) {
        let holding = impulse_for(node, mover.pressed / node.fine_share) * f32(mover.hold.w > 0.0);
        add_to_tally(piece, index, ON_HOLDER, select(-holding, impulse_on(local) * unit, is_pinned(node)));
    }
    let moved = mover.position - vec3f(node.position - origin.position) * piece.quantum;
    let seconds = piece.substep * f32(piece.substeps);
    node.position += displacement_in_quanta(select(moved + origin.velocity * seconds, node.velocity * seconds, is_pinned(node)), piece.quantum);
    node.velocity = select(velocity_of(local, mover) + origin.velocity, node.velocity, is_pinned(node));
    store(index, node);
}

// Of a patch that began it with this note.
fn end_run(piece: Piece, number: u32, note: Note, seconds: f32) {
    let runs = note.runs + 1u;
    let has_ended = (f32(runs) + 0.5) * seconds > tick.seconds;
    set_note(piece, number, Note(select(2u, 1u, note.newer_copy == 2u), select(runs, 0u, has_ended)));
}

fn stretch(lane: u32, group: u32, meets_planes: bool, has_holds: bool) {
    let own = &patches[group];
    let piece = (*own).piece;
    if !takes_slice(piece) {
        return;
    }
    let gain = 1.0 / (*own).stretch_unit;
    let unit = (*own).stretch_unit * piece.stiffest * piece.substep;
    let first_core = piece.first_node + (*own).first_core;
    let origin = load(first_core);
    let note = note_of(piece, (*own).number);
    let run_seconds = f32(piece.substeps) * piece.substep;
    let newer = note.newer_copy;
    let older = select(2u, 1u, newer == 2u);

    let local$ = lane + $u * PATCH_LANES;
    let index$ = index_of(group, (*own).first_stretch_halo, min(local$, (*own).stretch_nodes - 1u));
    let cell$ = load_cell((*own).first_cell + min(local$, (*own).cells - 1u));
    let node$ = load(index$);
    var quad$ = quad(cell$, weaves[piece.first_weaves + cell$.weaves], load_creep(piece, newer, cell$.weaves), gain, piece);
    var mover$ = start(local$, node$, origin, piece, unit);
    if meets_planes { mover$.planes = planes_in_reach(index$, node$, piece, vec2f(f32(note.runs), 1.0) * run_seconds); }
    if has_holds { mover$.hold = bitcast<vec4f>(transfers[piece.first_hold_row + index$]); }

    // Damping takes its share of gravity as of every force, so that it leaves rest where it is.
    let run = Run(origin, tick.gravity * (piece.weight * piece.substep) * (1.0 - piece.velocity_lost), unit, f32(note.runs) * run_seconds, select(0u, (*own).core, measures_forces(piece)));
    // Cloth that restarts is taken to have long had the strain that it has.
    var relaxation = select(piece.relaxation, 1.0, newer == 0u);
    for (var left = piece.substeps; left > 0u; left--) {
        // Only a whole cloth, with no halo, takes more substeps than there are counts.
        let ring = min(left, 8u) - 1u;
        let cells_live = (*own).live_cells[ring];
        let nodes_live = (*own).live_nodes[ring];
        workgroupBarrier();
        if local$ < cells_live { quad$ = apply_stretch(quad$, piece, relaxation); }
        workgroupBarrier();
        if local$ < nodes_live { mover$ = advance(local$, mover$, run, piece, meets_planes, has_holds, f32(piece.substeps - left) * piece.substep); }
        relaxation = piece.relaxation;
    }
    // A pair is the patch's own if its base is in the core.
    if local$ < (*own).cells && quad$.corners.x < (*own).core { store_creep(piece, older, cell$.weaves, mat2x3f(quad$.first.creep, quad$.second.creep)); }
    if local$ < (*own).core { finish(first_core + local$, local$, mover$, origin, piece, unit); }
    if lane == 0u {
        end_run(piece, (*own).number, note, run_seconds);
    }
}

@compute @workgroup_size(PATCH_LANES)
fn fabric_stretch(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    stretch(lane, group.x, false, false);
}

// In a world with colliders that give way.
@compute @workgroup_size(PATCH_LANES)
fn fabric_stretch_and_press(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    stretch(lane, group.x, true, false);
}

// In a world with constraints.
@compute @workgroup_size(PATCH_LANES)
fn fabric_stretch_and_hold(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    stretch(lane, group.x, patches[group.x].piece.first_plane_row != NONE, true);
}
