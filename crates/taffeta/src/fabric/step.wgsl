// One step of one patch: bending and air once, some substeps of the membrane, then the tethers.
// Lengths and velocities are measured from the patch's first node, where floats are finest.

@group(0) @binding(9) var<storage, read> patches: array<Patch>;
@group(0) @binding(10) var<storage, read> halos: array<u32>;
@group(0) @binding(11) var<storage, read> slots: array<Slot>;
@group(0) @binding(12) var<storage, read> elements: array<Element>;
@group(0) @binding(13) var<storage, read> tethers: array<Tether>;
@group(0) @binding(14) var<storage, read> before: array<Node>;
@group(0) @binding(15) var<storage, read_write> after: array<Node>;

const LANE_NODES = PATCH_NODES / PATCH_LANES;
const LANE_SLOTS = 2u * LANE_NODES;

// Where each node will be a moment from now.
var<workgroup> ahead: array<f32, 3u * PATCH_NODES>;
// Each node's velocity at the start of the step, as halves: enough for damping and air.
var<workgroup> motion: array<vec2u, PATCH_NODES>;
var<workgroup> impulses: array<atomic<i32>, 3u * PATCH_NODES>;

// A node, in the registers of the lane that moves it.
struct Mover {
    start: vec3f,
    moved: vec3f,
    velocity: vec3f,
    // The velocity that a unit of impulse gives it.
    response: f32,
}

// A triangle, in the registers of the lane that stretches it.
struct Cell {
    corners: u32,
    weave: vec4f,
    stiffness: vec3f,
}

fn unpack(three: u32) -> vec3u {
    return vec3u(three, three >> 10u, three >> 20u) & vec3u(1023u);
}

fn position(node: u32) -> vec3f {
    return vec3f(ahead[3u * node], ahead[3u * node + 1u], ahead[3u * node + 2u]);
}

fn positions(nodes: vec3u) -> mat3x3f {
    return mat3x3f(position(nodes.x), position(nodes.y), position(nodes.z));
}

fn velocity(node: u32) -> vec3f {
    let halves = motion[node];
    return vec3f(unpack2x16float(halves.x), bitcast<f32>(halves.y));
}

fn velocities(nodes: vec3u) -> mat3x3f {
    return mat3x3f(velocity(nodes.x), velocity(nodes.y), velocity(nodes.z));
}

fn publish(node: u32, mover: Mover, substep: f32) {
    let point = mover.start + (mover.moved + LOOKAHEAD * substep * mover.velocity);
    ahead[3u * node] = point.x;
    ahead[3u * node + 1u] = point.y;
    ahead[3u * node + 2u] = point.z;
}

fn push(node: u32, impulse: vec3i) {
    atomicAdd(&impulses[3u * node], impulse.x);
    atomicAdd(&impulses[3u * node + 1u], impulse.y);
    atomicAdd(&impulses[3u * node + 2u], impulse.z);
}

fn take_impulse(node: u32) -> vec3f {
    return vec3f(vec3i(
        atomicExchange(&impulses[3u * node], 0),
        atomicExchange(&impulses[3u * node + 1u], 0),
        atomicExchange(&impulses[3u * node + 2u], 0),
    ));
}

// Gives a triangle its impulses of bending and air for the whole step, and returns its membrane.
fn kick(slot: Slot, element: Element, piece: Piece, unit: f32, place: vec3f, drift: vec3f) -> Cell {
    let seconds = piece.substep * f32(piece.substeps);
    let corners = unpack(slot.corners);
    let wings = unpack(slot.wings);
    let at = Stencil(positions(corners), positions(wings));
    let moving = Stencil(velocities(corners), velocities(wings));
    let area = 0.5 / abs(element.weave.x * element.weave.w - element.weave.y * element.weave.z);
    var blown = vec3f();
    if tick.air_density > 0.0 {
        let third = vec3f(1.0 / 3.0);
        let flow = wind_at(place + at.corners * third) - drift - moving.corners * third;
        blown = air(at.corners, flow, piece, seconds) * (piece.density * area / (3.0 * unit));
    }
    let forces = bending(at, moving, element);
    let scale = seconds / unit;
    push(corners.x, vec3i(round(forces.corners[0] * scale + blown)));
    push(corners.y, vec3i(round(forces.corners[1] * scale + blown)));
    push(corners.z, vec3i(round(forces.corners[2] * scale + blown)));
    push(wings.x, vec3i(round(forces.wings[0] * scale)));
    push(wings.y, vec3i(round(forces.wings[1] * scale)));
    push(wings.z, vec3i(round(forces.wings[2] * scale)));

    let stiffness = min(vec3f(piece.stretch, piece.shear), vec3f(1.0, 1.0, 0.5) * element.cap);
    return Cell(slot.corners, element.weave, stiffness * (area * piece.substep / unit));
}

fn stretch(cell: Cell) {
    let corners = unpack(cell.corners);
    let impulse = membrane(positions(corners), cell.weave, cell.stiffness);
    let first = vec3i(impulse[0]);
    let second = vec3i(impulse[1]);
    push(corners.x, -first - second);
    push(corners.y, first);
    push(corners.z, second);
}

// Pulls a node back within reach of a pin, and stops it moving away. It adds no speed, so a cloth
// that is reeled in from far is not flung.
fn tether(start: vec3i, mover: Mover, anchor: Node, reach: f32, piece: Piece) -> Mover {
    let seconds = piece.substep * f32(piece.substeps);
    let span = vec3f(start - anchor.position) * piece.quantum + mover.moved - anchor.velocity * seconds;
    let distance = length(span);
    var held = mover;
    if distance > reach {
        let outward = span / distance;
        let leaving = dot(mover.velocity - anchor.velocity, outward);
        held.moved -= outward * (distance - reach);
        held.velocity -= outward * clamp(leaving, 0.0, (distance - reach) / seconds);
    }
    return held;
}

// The change in velocity that the grab gives a node in a step.
fn grab(node: Node, velocity: vec3f, piece: Piece) -> vec3f {
    let held = before[piece.first_node + tick.grab_node].position;
    let distance = length(vec3f(node.position - held)) * piece.quantum;
    let gap = vec3f(to_quanta(tick.grab_target, piece.quantum) - held) * piece.quantum;
    let change = grab_velocity(gap) - velocity;
    let most = piece.grab_strength * piece.substep * f32(piece.substeps);
    return change * saturate(1.0 - distance / piece.grab_radius) * min(1.0, most / (length(change) + 1e-9));
}

fn finish(index: u32, relative: Mover, piece: Piece, drift: vec3f) {
    var node = before[index];
    var mover = relative;
    mover.moved += drift * (piece.substep * f32(piece.substeps));
    mover.velocity += drift;
    if node.pin == NONE {
        if tick.grab_body == piece.body && tick.grab_node != NONE {
            mover.velocity += grab(node, mover.velocity, piece);
        }
        let ties = tethers[index];
        if ties.anchors.x != NONE {
            mover = tether(node.position, mover, before[piece.first_node + ties.anchors.x], ties.reach.x, piece);
        }
        if ties.anchors.y != NONE {
            mover = tether(node.position, mover, before[piece.first_node + ties.anchors.y], ties.reach.y, piece);
        }
        node.velocity = mover.velocity;
    }
    node.position += to_quanta(mover.moved, piece.quantum);
    after[index] = node;
}

@compute @workgroup_size(PATCH_LANES)
fn fabric_step(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    let own = &patches[group.x];
    let piece = pieces[(*own).piece];
    let first_node = (*own).first_node;
    let first_core = first_node + (*own).first_core;
    let core = (*own).core;
    let nodes = (*own).nodes;
    let unit = (*own).impulse_unit;
    let origin = before[first_core];

    var movers: array<Mover, LANE_NODES>;
    for (var k = 0u; k < LANE_NODES; k++) {
        let local = lane + k * PATCH_LANES;
        if local < nodes {
            var index = first_core + local;
            if local >= core {
                index = first_node + halos[(*own).first_halo + local - core];
            }
            let node = before[index];
            let start = vec3f(node.position - origin.position) * piece.quantum;
            let velocity = node.velocity - origin.velocity;
            movers[k] = Mover(start, vec3f(), velocity, node.inverse_mass * unit);
            publish(local, movers[k], piece.substep);
            motion[local] = vec2u(pack2x16float(clamp(velocity.xy, vec2f(-6e4), vec2f(6e4))), bitcast<u32>(velocity.z));
            take_impulse(local);
        }
    }
    workgroupBarrier();

    // Gusts are laid out from the cloth's first node, since positions wrap around.
    let place = vec3f(origin.position - before[first_node].position) * piece.quantum;
    var cells: array<Cell, LANE_SLOTS>;
    for (var k = 0u; k < LANE_SLOTS; k++) {
        let local = lane + k * PATCH_LANES;
        if local < (*own).slots {
            let slot = slots[(*own).first_slot + local];
            let element = elements[(*own).first_element + slot.element];
            cells[k] = kick(slot, element, piece, unit, place, origin.velocity);
        }
    }

    let pull = tick.gravity * piece.substep - origin.velocity * piece.velocity_lost;
    for (var left = piece.substeps; left > 0u; left--) {
        let live = (*own).live_slots[left - 1u];
        for (var k = 0u; k < LANE_SLOTS; k++) {
            if lane + k * PATCH_LANES < live {
                stretch(cells[k]);
            }
        }
        workgroupBarrier();
        for (var k = 0u; k < LANE_NODES; k++) {
            let local = lane + k * PATCH_LANES;
            if local < nodes {
                let impulse = take_impulse(local);
                if movers[k].response > 0.0 {
                    movers[k].velocity += impulse * movers[k].response + (pull - movers[k].velocity * piece.velocity_lost);
                }
                movers[k].moved += movers[k].velocity * piece.substep;
                publish(local, movers[k], piece.substep);
            }
        }
        workgroupBarrier();
    }

    for (var k = 0u; k < LANE_NODES; k++) {
        let local = lane + k * PATCH_LANES;
        if local < core {
            finish(first_core + local, movers[k], piece, origin.velocity);
        }
    }
}
