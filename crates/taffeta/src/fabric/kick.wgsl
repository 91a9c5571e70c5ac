// What acts on a patch once a step, as an impulse: bending, air, the grab and the tethers.

@group(0) @binding(13) var<storage, read> slots: array<Slot>;
@group(0) @binding(14) var<storage, read> folds: array<Folds>;
@group(0) @binding(15) var<storage, read> tethers: array<Tether>;

// A node's position and velocity, partly as halves: enough for damping and air.
struct State {
    x: f32,
    y: f32,
    z: f32,
    level_velocity: u32,
    rising: f32,
}

var<workgroup> states: array<State, PATCH_NODES>;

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

fn positions(nodes: vec3u) -> mat3x3f {
    return mat3x3f(position(nodes.x), position(nodes.y), position(nodes.z));
}

fn velocities(nodes: vec3u) -> mat3x3f {
    return mat3x3f(velocity(nodes.x), velocity(nodes.y), velocity(nodes.z));
}

fn unpack(three: u32) -> vec3u {
    return vec3u(three, three >> 10u, three >> 20u) & vec3u(PATCH_MASK);
}

// `place` and `drift` are the position and velocity that the patch is measured from.
fn bend_and_blow(slot: Slot, rest: Folds, piece: Piece, unit: f32, place: vec3f, drift: vec3f) {
    let corners = unpack(slot.corners);
    let wings = unpack(slot.wings);
    let at = Stencil(positions(corners), positions(wings));
    let moving = Stencil(velocities(corners), velocities(wings));
    var blown = vec3i();
    if tick.air_density > 0.0 {
        let third = vec3f(1.0 / 3.0);
        let flow = wind_at(place + at.corners * third) - drift - moving.corners * third;
        blown = vec3i(air(at.corners, flow, piece, piece.step) * (piece.density * rest.area / (3.0 * unit)));
    }
    let bent = bending(at, moving, rest, piece.internal_damping, piece.step / unit);
    let on = array(
        vec3i(bent.corners[1]), vec3i(bent.corners[2]),
        vec3i(bent.wings[0]), vec3i(bent.wings[1]), vec3i(bent.wings[2]),
    );
    // The first corner takes what balances the rest, so that momentum is kept exactly.
    push(corners.x, blown - on[0] - on[1] - on[2] - on[3] - on[4]);
    push(corners.y, blown + on[0]);
    push(corners.z, blown + on[1]);
    push(wings.x, on[2]);
    push(wings.y, on[3]);
    push(wings.z, on[4]);
}

// The change in velocity that the grab gives a node.
fn grab(node: Node, piece: Piece) -> vec3f {
    let held = before[piece.first_node + tick.grab_node].position;
    let distance = length(vec3f(node.position - held)) * piece.quantum;
    let gap = vec3f(to_quanta(tick.grab_target, piece.quantum) - held) * piece.quantum;
    let change = grab_velocity(gap) - node.velocity;
    let most = piece.grab_strength * piece.step;
    return change * saturate(1.0 - distance / piece.grab_radius) * min(1.0, most / (length(change) + 1e-9));
}

// Pulls a node back within reach of a pin, and stops it moving away. It adds no speed, so a cloth
// that is reeled in from far is not flung.
fn tether(node: Node, anchor: Node, reach: f32, piece: Piece) -> Node {
    let span = vec3f(node.position - anchor.position) * piece.quantum;
    let distance = length(span);
    var held = node;
    if distance > reach {
        let outward = span / distance;
        let leaving = dot(node.velocity - anchor.velocity, outward);
        held.position -= way_in_quanta(outward * (distance - reach), piece.quantum);
        held.velocity -= outward * clamp(leaving, 0.0, (distance - reach) / piece.step);
    }
    return held;
}

fn kicked(was: Node, impulse: vec3f, ties: Tether, piece: Piece) -> Node {
    var node = was;
    let first = before[piece.first_node + ties.anchors.x];
    let second = before[piece.first_node + ties.anchors.y];
    if node.pin == NONE {
        node.velocity += impulse * node.inverse_mass;
        if tick.grab_body == piece.body && tick.grab_node != NONE {
            node.velocity += grab(node, piece);
        }
        node = tether(tether(node, first, ties.reach.x, piece), second, ties.reach.y, piece);
    }
    return node;
}

@compute @workgroup_size(PATCH_LANES)
fn fabric_kick(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    let own = &patches[group.x];
    let piece = pieces[(*own).piece];
    let unit = (*own).kick_unit;
    let first_core = (*own).first_node + (*own).first_core;
    let origin = before[first_core];
    let last_slot = (*own).slots - 1u;
    var slot = slots[(*own).first_slot + min(lane, last_slot)];

    let local$ = lane + $u * PATCH_LANES;
    let node$ = before[index_of(group.x, (*own).first_kick_halo, min(local$, (*own).kick_nodes - 1u))];
    share(local$, node$, origin, piece.quantum);
    workgroupBarrier();

    let place = vec3f(origin.position) * piece.quantum;
    for (var at = lane; at <= last_slot; at += PATCH_LANES) {
        let next = slots[(*own).first_slot + min(at + PATCH_LANES, last_slot)];
        bend_and_blow(slot, folds[(*own).first_folds + slot.folds], piece, unit, place, origin.velocity);
        slot = next;
    }
    workgroupBarrier();

    for (var local = lane; local < (*own).core; local += PATCH_LANES) {
        let index = first_core + local;
        store(index, kicked(before[index], impulse_on(local) * unit, tethers[index], piece));
    }
}
