// The stages that act on a patch once a step, as one impulse. They share this dispatch: `bending`,
// `air` and `pressure` for each triangle, then `grab` and `tether` for each node. Each line with a dollar sign
// is repeated, with the numbers of the lane's nodes for it.

import fabric::air;
import fabric::bending;
import fabric::coarse::shared;
import fabric::forces;
import fabric::frame;
import fabric::grab;
import fabric::patch;
import fabric::pressure;
import fabric::shared;
import fabric::tether;
import host::fabric::layout;
import host::surface::layout;
import surface::shared;

var<storage, read> slots: array<Slot>;
var<storage, read> tethers: array<vec4u>;

// A node's position and velocity, partly as halves: enough for damping and air.
struct State {
    x: f32,
    y: f32,
    z: f32,
    level_velocity: u32,
    rising: f32,
}

var<workgroup> states: array<State, PATCH_NODES>;

fn load_folds(index: u32) -> Folds {
    let first = folds[index][0];
    let second = folds[index][1];
    return Folds(first.xyz, bitcast<f32>(first.w), second.xy, bitcast<f32>(second.z), bitcast<f32>(second.w));
}

fn load_tether(index: u32) -> Tether {
    let row = tethers[index];
    return Tether(row.xy, bitcast<vec2f>(row.zw));
}

fn share(local: u32, node: Node, origin: Node, quantum: f32) {
    let at = vec3f(node.position - origin.position) * quantum;
    let velocity = node.velocity - origin.velocity;
    let level = pack2x16float(clamp(velocity.xz, vec2f(-6e4), vec2f(6e4)));
    states[local] = State(at.x, at.y, at.z, level, velocity.y);
    clear_impulse(local);
}

fn position(node: u32) -> vec3f {
    return vec3f(states[node].x, states[node].y, states[node].z);
}

fn velocity(node: u32) -> vec3f {
    return vec3f(unpack2x16float(states[node].level_velocity), states[node].rising).xzy;
}

fn positions(nodes: vec3u, near: vec3f, quantum: f32) -> mat3x3f {
    return mat3x3f(beside(position(nodes.x), near, quantum), beside(position(nodes.y), near, quantum), beside(position(nodes.z), near, quantum));
}

fn velocities(nodes: vec3u) -> mat3x3f {
    return mat3x3f(velocity(nodes.x), velocity(nodes.y), velocity(nodes.z));
}

fn unpack(three: u32) -> vec3u {
    return vec3u(three, three >> 10u, three >> 20u) & vec3u(PATCH_MASK);
}

// The patch is measured from `origin`.
fn apply_bending_and_air(slot: Slot, rest: Folds, piece: Piece, unit: f32, origin: Node) {
    let corners = unpack(slot.corners);
    let wings = unpack(slot.wings);
    let first = position(corners.x);
    let at = Stencil(positions(corners, first, piece.quantum), positions(wings, first, piece.quantum));
    let moving = Stencil(velocities(corners), velocities(wings));
    var blown = vec3i();
    if tick.air_density > 0.0 {
        let third = vec3f(1.0 / 3.0);
        let middle = at.corners * third;
        var flow = wind_at(vec3f(origin.position) * piece.quantum + middle) - origin.velocity - moving.corners * third;
        if has_frame(piece) {
            flow += medium_velocity(arm_in_frame(origin.position, piece) + middle, piece);
        }
        blown = vec3i(round(air(at.corners, flow, piece, piece.step) * (piece.density * rest.area / (3.0 * unit))));
    }
    if piece.first_pressure != NONE {
        blown += vec3i(round(pressure_force(at.corners, slot.folds, rest.area, piece) * (piece.step / unit)));
    }
    let bent = bending(at, moving, rest, piece, piece.step / unit);
    let on = array(
        vec3i(bent.corners[1]), vec3i(bent.corners[2]),
        vec3i(bent.wings[0]), vec3i(bent.wings[1]), vec3i(bent.wings[2]),
    );
    // The first corner takes what balances the rest, so that momentum is kept exactly.
    apply_impulse(corners.x, blown - on[0] - on[1] - on[2] - on[3] - on[4]);
    apply_impulse(corners.y, blown + on[0]);
    apply_impulse(corners.z, blown + on[1]);
    apply_impulse(wings.x, on[2]);
    apply_impulse(wings.y, on[3]);
    apply_impulse(wings.z, on[4]);
}

fn apply_grab_and_tethers(index: u32, was: Node, ties: Tether, impulse: vec3f, piece: Piece, is_first: bool) {
    var node = was;
    let first = load(piece.first_node + ties.anchors.x);
    let second = load(piece.first_node + ties.anchors.y);
    node.velocity += impulse * node.inverse_mass;
    if has_frame(piece) && !is_pinned(node) {
        // The substeps damp it toward the world's rest. This makes up the difference, half a step early.
        let gain = medium_velocity(arm_in_frame(node.position, piece), piece) * (piece.velocity_lost * piece.step / piece.substep);
        node.velocity += gain;
        node.position -= displacement_in_quanta(0.5 * piece.step * gain, piece.quantum);
    }
    var held = node;
    if !is_pinned(node) {
        if tick.grab_body == piece.body && tick.grab_node != NONE {
            held.velocity += grab(node, load(piece.first_node + tick.grab_node), piece);
        }
        let free = held.velocity;
        let half_held = tether(held, first, ties.reach.x, piece);
        held = tether(half_held, second, ties.reach.y, piece);
        if measures_forces(piece) {
            let pulls = vec3f(distance(free, half_held.velocity), distance(half_held.velocity, held.velocity), 0.0);
            add_to_tally(piece, index, FROM_TETHERS, impulse_for(node, pulls));
        }
    } else if measures_forces(piece) {
        add_to_tally(piece, index, ON_HOLDER, impulse);
    }
    if has_coarse_level(piece) {
        // Only a slice's first step has the corrections of the last to add to.
        var earlier = vec3f();
        if is_first { earlier = impulse_given(index, piece); }
        set_impulse_given(index, piece, earlier + impulse + impulse_for(node, held.velocity - node.velocity));
        held.velocity = node.velocity + node.fine_share * (held.velocity - node.velocity);
    }
    store(index, held);
}

fn kick(lane: u32, group: u32, prolongs: bool) {
    let own = &patches[group];
    let piece = (*own).piece;
    if !takes_slice(piece) {
        return;
    }
    // As fine as leaves the sums room for the drag of a gale.
    let unit = (*own).kick_unit * min(1e6 * piece.step, 2000.0);
    let first_core = piece.first_node + (*own).first_core;
    let origin = load(first_core);
    let last_slot = (*own).slots - 1u;
    var slot = slots[(*own).first_slot + min(lane, last_slot)];

    let local$ = lane + $u * PATCH_LANES;
    let index$ = index_of(group, (*own).first_kick_halo, min(local$, (*own).kick_nodes - 1u));
    var node$ = load(index$);
    if prolongs { node$ = prolonged(index$, node$, piece); }
    share(local$, node$, origin, piece.quantum);
    workgroupBarrier();

    for (var at = lane; at <= last_slot; at += PATCH_LANES) {
        let next = slots[(*own).first_slot + min(at + PATCH_LANES, last_slot)];
        apply_bending_and_air(slot, load_folds(piece.first_folds + slot.folds), piece, unit, origin);
        slot = next;
    }
    let ties$ = load_tether(first_core + min(local$, (*own).core - 1u));
    workgroupBarrier();

    if local$ < (*own).core { apply_grab_and_tethers(index$, node$, ties$, impulse_on(local$) * unit, piece, !prolongs); }
}

@compute @workgroup_size(PATCH_LANES)
fn fabric_kick(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    kick(lane, group.x, false);
}

// After a step whose coarse level has yet to be prolonged.
@compute @workgroup_size(PATCH_LANES)
fn fabric_prolong_and_kick(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    kick(lane, group.x, true);
}
