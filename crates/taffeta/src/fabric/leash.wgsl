// Keeps worn cloth near its skinned positions: within a distance, and in front of a backstop.

@group(0) @binding(9) var<storage, read_write> nodes: array<Node>;
@group(0) @binding(10) var<storage, read_write> odd_nodes: array<Node>;
@group(0) @binding(11) var<storage, read> leashes: array<Leash>;
@group(0) @binding(12) var<storage, read_write> stakes: array<Stake>;

// In m/s: how fast a node that was pushed past its limit is drawn back.
const REELING = 0.5;
// In m/s²: the most that a leash pulls near contact, so that it cannot crush cloth against that.
const GENTLE_PULL = 100.0;

// The buffer may be longer than its rows, and those past them have no shares.
fn is_leash(index: u32) -> bool {
    return index < arrayLength(&leashes) && leashes[index].shares.x > 0.0;
}

@compute @workgroup_size(LANES)
fn leash_aim(@builtin(global_invocation_id) id: vec3u) {
    if !is_leash(id.x) {
        return;
    }
    let leash = leashes[id.x];
    let last = skin_matrix(leash.binds, leash.shares, 1u);
    let start = vec4f(leash.position, 1.0) * skin_matrix(leash.binds, leash.shares, 0u);
    let end = vec4f(leash.position, 1.0) * last;
    let outward = vec4f(leash.outward, 0.0) * last;
    stakes[id.x].position = to_quanta(start, leash.quantum);
    stakes[id.x].velocity = (end - start) / tick.seconds;
    stakes[id.x].outward = outward * inverseSqrt(dot(outward, outward) + 1e-30);
}

// Holds a node that is past a limit by `excess`, in the direction `away`. Like a tether, a firm leash
// stops it and takes it back, and adds no speed of its own.
fn held(was: Node, away: vec3f, excess: f32, pace: vec3f, is_firm: bool, leash: Leash) -> Node {
    var node = was;
    let leaving = dot(node.velocity - pace, away);
    if excess > 0.0 && is_firm {
        let back = min(excess, (2.0 * max(leaving, 0.0) + REELING) * leash.seconds);
        node.position -= vec3i(round(away * (back / leash.quantum)));
        node.velocity -= away * max(leaving, 0.0);
    } else if excess > 0.0 {
        node.velocity -= away * clamp(leaving + REELING, 0.0, GENTLE_PULL * leash.seconds);
    }
    return node;
}

// How far a node is past its backstop, and past its reach.
fn excesses(node: Node, stake: Stake, leash: Leash) -> vec2f {
    let span = vec3f(node.position - stake.position) * leash.quantum;
    return vec2f(-dot(span, stake.outward) - leash.backstop, length(span) - leash.reach);
}

// After a step of the fabric, and before contact corrects that.
@compute @workgroup_size(LANES)
fn leash_hold(@builtin(global_invocation_id) id: vec3u) {
    if !is_leash(id.x) {
        return;
    }
    let leash = leashes[id.x];
    var stake = stakes[id.x];
    stake.position += vec3i(round(stake.velocity * (leash.seconds / leash.quantum)));
    // A step reads the gives of one side and writes the other's, so their order does not matter.
    var give = stakes[id.x].gives[stake.side];
    for (var at = 0u; at < 8u; at++) {
        give = max(give, stakes[leashes[id.x].neighbours[at]].gives[stake.side]);
    }
    give = max(give - leash.fade, 0.0);

    var node = nodes[leash.node];
    if leash.ends_odd == 1u {
        node = odd_nodes[leash.node];
    }
    let is_firm = give == 0.0;
    node = held(node, -stake.outward, excesses(node, stake, leash).x, stake.velocity, is_firm, leash);
    let span = vec3f(node.position - stake.position);
    let away = span / (length(span) + 1e-20);
    node = held(node, away, excesses(node, stake, leash).y, stake.velocity, is_firm, leash);

    // Nodes are the first points of contact.
    let left = excesses(node, stake, leash) * f32(any(point_pushed(leash.node) != vec3f()));
    stakes[id.x].gives[1u - stake.side] = max(give, max(left.x, left.y));
    stakes[id.x].side = 1u - stake.side;
    stakes[id.x].position = stake.position;
    if leash.ends_odd == 1u {
        odd_nodes[leash.node] = node;
    } else {
        nodes[leash.node] = node;
    }
}
