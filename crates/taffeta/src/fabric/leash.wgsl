// Keeps worn cloth near its skinned positions: within a distance, and in front of a backstop.

@group(0) @binding(9) var<storage, read_write> nodes: array<Node>;
@group(0) @binding(10) var<storage, read_write> odd_nodes: array<Node>;
@group(0) @binding(11) var<storage, read> leashes: array<Leash>;
@group(0) @binding(12) var<storage, read_write> stakes: array<Stake>;

// In m/s: how fast a node that contact has pushed past its limit is drawn back. So a leash cannot
// crush cloth against what is in its way.
const REELING = 0.5;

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

// Takes a node back by `excess` against a direction, and stops it going on. Like a tether, it adds
// no speed of its own.
fn held(was: Node, away: vec3f, excess: f32, pace: vec3f, leash: Leash) -> Node {
    var node = was;
    if excess > 0.0 {
        let leaving = max(dot(node.velocity - pace, away), 0.0);
        let back = min(excess, (2.0 * leaving + REELING) * leash.seconds);
        node.position -= vec3i(round(away * (back / leash.quantum)));
        node.velocity -= away * leaving;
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
    var give = 0.0;
    for (var at = 0u; at < 8u; at++) {
        give = max(give, stakes[leashes[id.x].neighbours[at]].gives[stake.side] - leash.fade);
    }

    var node = nodes[leash.node];
    if leash.ends_odd == 1u {
        node = odd_nodes[leash.node];
    }
    node = held(node, -stake.outward, excesses(node, stake, leash).x - give, stake.velocity, leash);
    let span = vec3f(node.position - stake.position);
    let away = span / (length(span) + 1e-20);
    node = held(node, away, excesses(node, stake, leash).y - give, stake.velocity, leash);

    let left = excesses(node, stake, leash);
    stakes[id.x].gives[1u - stake.side] = max(give, max(left.x, left.y));
    stakes[id.x].side = 1u - stake.side;
    stakes[id.x].position = stake.position;
    if leash.ends_odd == 1u {
        odd_nodes[leash.node] = node;
    } else {
        nodes[leash.node] = node;
    }
}
