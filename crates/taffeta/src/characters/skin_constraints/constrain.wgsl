// Keeps worn cloth near its skinned positions: within a distance, and in front of a backstop.

import characters::skinning::palette;
import fabric::coarse::shared;
import fabric::shared;
import host::characters::skin_constraints;
import host::contact::layout;
import host::fabric::layout;
import surface::shared;

// Where a constraint is anchored as a tick goes on.
struct SkinTarget {
    position: vec3i,
    velocity: vec3f,
    outward: vec3f,
    side: u32,
    gives: array<f32, 2>,
}

var<storage, read_write> nodes: array<Node>;
var<storage, read_write> odd_nodes: array<Node>;
var<storage, read> skin_constraints: array<SkinConstraint>;
var<storage, read_write> skin_targets: array<SkinTarget>;

// In m/s: how fast a node that was pushed past its limit is drawn back.
const REELING = 0.5;
// In m/s²: the most that a constraint pulls near contact, so that it cannot crush cloth against that.
const GENTLE_PULL = 100.0;

// The buffer may be longer than its rows, and those past them have no shares.
fn is_constraint(index: u32) -> bool {
    return index < arrayLength(&skin_constraints) && skin_constraints[index].shares.x > 0.0;
}

@compute @workgroup_size(LANES)
fn skin_aim_targets(@builtin(global_invocation_id) id: vec3u) {
    if !is_constraint(id.x) {
        return;
    }
    let constraint = skin_constraints[id.x];
    let last = skin_matrix(constraint.binds, constraint.shares, 1u);
    let start = vec4f(constraint.position, 1.0) * skin_matrix(constraint.binds, constraint.shares, 0u);
    let end = vec4f(constraint.position, 1.0) * last;
    let outward = vec4f(constraint.outward, 0.0) * last;
    skin_targets[id.x].position = to_quanta(start, constraint.quantum);
    skin_targets[id.x].velocity = (end - start) / tick.seconds;
    skin_targets[id.x].outward = outward * inverseSqrt(dot(outward, outward) + 1e-30);
}

// Holds a node that is past a limit by `excess`, in the direction `away`. Like a tether, a firm constraint
// stops it and takes it back, and adds no speed of its own.
fn held(was: Node, away: vec3f, excess: f32, target_velocity: vec3f, is_firm: bool, constraint: SkinConstraint) -> Node {
    var node = was;
    let leaving = dot(node.velocity - target_velocity, away);
    if excess > 0.0 && is_firm {
        let back = min(excess, (2.0 * max(leaving, 0.0) + REELING) * constraint.seconds);
        node.position -= vec3i(round(away * (back / constraint.quantum)));
        node.velocity -= away * max(leaving, 0.0);
    } else if excess > 0.0 {
        node.velocity -= away * clamp(leaving + REELING, 0.0, GENTLE_PULL * constraint.seconds);
    }
    return node;
}

// How far a node is past its backstop, and past its reach.
fn excesses(node: Node, skin_target: SkinTarget, constraint: SkinConstraint) -> vec2f {
    let span = vec3f(node.position - skin_target.position) * constraint.quantum;
    return vec2f(-dot(span, skin_target.outward) - constraint.backstop, length(span) - constraint.reach);
}

// After a step of the fabric, and before contact corrects that.
@compute @workgroup_size(LANES)
fn skin_constrain(@builtin(global_invocation_id) id: vec3u) {
    if !is_constraint(id.x) {
        return;
    }
    let constraint = skin_constraints[id.x];
    var skin_target = skin_targets[id.x];
    skin_target.position += vec3i(round(skin_target.velocity * (constraint.seconds / constraint.quantum)));
    // A step reads the gives of one side and writes the other's, so their order does not matter.
    var give = skin_targets[id.x].gives[skin_target.side];
    for (var at = 0u; at < 8u; at++) {
        give = max(give, skin_targets[skin_constraints[id.x].neighbours[at]].gives[skin_target.side]);
    }
    give = max(give - constraint.fade, 0.0);

    let piece = pieces[constraint.piece];
    var free = nodes[constraint.node];
    if piece.ends_odd == 1u {
        free = odd_nodes[constraint.node];
    }
    let is_firm = give == 0.0;
    var node = held(free, -skin_target.outward, excesses(free, skin_target, constraint).x, skin_target.velocity, is_firm, constraint);
    let span = vec3f(node.position - skin_target.position);
    let away = span / (length(span) + 1e-20);
    node = held(node, away, excesses(node, skin_target, constraint).y, skin_target.velocity, is_firm, constraint);
    node.velocity = accelerate(constraint.node, free, node.velocity - free.velocity, piece);

    // Nodes are the first points of contact.
    let left = excesses(node, skin_target, constraint) * f32(any(point_pushed(constraint.node) != vec3f()));
    skin_targets[id.x].gives[1u - skin_target.side] = max(give, max(left.x, left.y));
    skin_targets[id.x].side = 1u - skin_target.side;
    skin_targets[id.x].position = skin_target.position;
    if piece.ends_odd == 1u {
        odd_nodes[constraint.node] = node;
    } else {
        nodes[constraint.node] = node;
    }
}
