// Keeps worn cloth near its skinned positions: within a distance, and in front of a backstop.

import characters::skinning::palette;
import fabric::coarse::shared;
import fabric::press;
import fabric::shared;
import host::characters::skin_constraints;
import host::contact::layout;
import host::fabric::layout;
import surface::shared;

// Where a constraint is anchored as a tick goes on.
struct SkinTarget {
    position: vec3i,
    // Since the tick started.
    seconds: f32,
    velocity: vec3f,
    outward: vec3f,
    side: u32,
    gives: array<f32, 2>,
}

var<storage, read_write> nodes: array<Node>;
var<storage, read_write> odd_nodes: array<Node>;
var<storage, read> skin_constraints: array<SkinConstraint>;
var<storage, read> constrained_cloths: array<ConstrainedCloth>;
var<storage, read_write> skin_targets: array<SkinTarget>;

// In m/s: how fast a node that was pushed past its limit is drawn back.
const REELING = 0.5;
// In m/s²: the most that a constraint pulls near contact, so that it cannot crush cloth against that.
const GENTLE_PULL = 100.0;
// In m: a node this near a collision plane is held by it.
const TOUCHING = 1e-4;

@compute @workgroup_size(LANES)
fn skin_aim_targets(@builtin(global_invocation_id) id: vec3u) {
    let cloth = constrained_cloths[id.y];
    if id.x >= cloth.constraints {
        return;
    }
    let constraint = skin_constraints[cloth.first_constraint + id.x];
    let vertex = cloth.first_vertex + constraint.vertex;
    let start = skinned(vertex, cloth.first_bind, 0u).xyz;
    let end = skinned(vertex, cloth.first_bind, 1u).xyz;
    let outward = vec4f(constraint.outward, 0.0) * skin_matrix(vertex, cloth.first_bind, 1u);
    let skin_target = &skin_targets[cloth.first_target + id.x];
    (*skin_target).position = to_quanta(start, pieces[cloth.piece].quantum);
    (*skin_target).seconds = 0.0;
    (*skin_target).velocity = (end - start) / tick.seconds;
    (*skin_target).outward = outward * inverseSqrt(dot(outward, outward) + 1e-30);
}

// Holds a node that is past a limit by `excess`, in the direction `away`. Like a tether, a firm constraint
// stops it and takes it back, and adds no speed of its own.
fn held(was: Node, away: vec3f, excess: f32, target_velocity: vec3f, is_firm: bool, piece: Piece) -> Node {
    var node = was;
    let leaving = dot(node.velocity - target_velocity, away);
    if excess > 0.0 && is_firm {
        let back = min(excess, (2.0 * max(leaving, 0.0) + REELING) * piece.slice);
        node.position -= vec3i(round(away * (back / piece.quantum)));
        node.velocity -= away * max(leaving, 0.0);
    } else if excess > 0.0 {
        node.velocity -= away * clamp(leaving + REELING, 0.0, GENTLE_PULL * piece.slice);
    }
    return node;
}

// How far a node is past its backstop, and past its reach.
fn excesses(node: Node, skin_target: SkinTarget, constraint: SkinConstraint, piece: Piece) -> vec2f {
    let span = vec3f(node.position - skin_target.position) * piece.quantum;
    return vec2f(-dot(span, skin_target.outward) - constraint.backstop, length(span) - constraint.reach);
}

fn touches_plane(index: u32, node: Node, piece: Piece, seconds: f32) -> bool {
    if piece.first_plane_row == NONE {
        return false;
    }
    let plane = load_plane(rows_of_planes(piece.first_plane_row, index).y);
    return plane.pressure > 0.0 && gap_to(plane, node.position, piece.quantum, seconds) < TOUCHING;
}

// Among all the fabric's.
fn node_of(cloth: ConstrainedCloth, number: u32) -> u32 {
    return pieces[cloth.piece].first_node + skin_constraints[cloth.first_constraint + number].node;
}

fn constrain(cloth: ConstrainedCloth, number: u32, was_pushed: bool) {
    let row = cloth.first_constraint + number;
    let index = cloth.first_target + number;
    let constraint = skin_constraints[row];
    let own = node_of(cloth, number);
    let piece = pieces[cloth.piece];
    if !takes_slice(piece) {
        return;
    }
    var skin_target = skin_targets[index];
    skin_target.position += vec3i(round(skin_target.velocity * (piece.slice / piece.quantum)));
    skin_target.seconds += piece.slice;
    // A step reads the gives of one side and writes the other's, so their order does not matter.
    var give = skin_targets[index].gives[skin_target.side];
    for (var at = 0u; at < 8u; at++) {
        give = max(give, skin_targets[cloth.first_target + skin_constraints[row].neighbours[at]].gives[skin_target.side]);
    }
    give = max(give - constraint.fade, 0.0);

    var free = nodes[own];
    if piece.ends_odd == 1u {
        free = odd_nodes[own];
    }
    // Planes have acted already, and could not undo a firm pull.
    let pressed = excesses(free, skin_target, constraint, piece) * f32(touches_plane(own, free, piece, skin_target.seconds));
    give = max(give, max(pressed.x, pressed.y));
    let is_firm = give == 0.0;
    var node = held(free, -skin_target.outward, excesses(free, skin_target, constraint, piece).x, skin_target.velocity, is_firm, piece);
    let span = vec3f(node.position - skin_target.position);
    let away = span / (length(span) + 1e-20);
    node = held(node, away, excesses(node, skin_target, constraint, piece).y, skin_target.velocity, is_firm, piece);
    node.velocity = accelerate(own, free, node.velocity - free.velocity, piece);

    let left = excesses(node, skin_target, constraint, piece) * f32(was_pushed);
    skin_targets[index].gives[1u - skin_target.side] = max(give, max(left.x, left.y));
    skin_targets[index].side = 1u - skin_target.side;
    skin_targets[index].position = skin_target.position;
    skin_targets[index].seconds = skin_target.seconds;
    if piece.ends_odd == 1u {
        odd_nodes[own] = node;
    } else {
        nodes[own] = node;
    }
}

// After a step of the fabric.
@compute @workgroup_size(LANES)
fn skin_constrain(@builtin(global_invocation_id) id: vec3u) {
    let cloth = constrained_cloths[id.y];
    if id.x < cloth.constraints {
        constrain(cloth, id.x, false);
    }
}

// And before contact corrects that. Nodes are its first points.
@compute @workgroup_size(LANES)
fn skin_constrain_in_contact(@builtin(global_invocation_id) id: vec3u) {
    let cloth = constrained_cloths[id.y];
    if id.x < cloth.constraints {
        constrain(cloth, id.x, any(point_pushed(node_of(cloth, id.x)) != vec3f()));
    }
}
