// Between the fabric's nodes and contact. Nodes are its first points, in their own order.

import contact::shared;
import fabric::coarse::shared;
import fabric::shared;
import host::contact::layout;
import host::fabric::layout;
import surface::shared;

var<storage, read_write> nodes: array<Node>;
var<storage, read> odd_nodes: array<Node>;
var<storage, read> sources: array<Source>;
// No stage can write the `slice` that it reads, so offering and accepting hand two back and forth.
var<storage, read_write> other_slice: Slice;

// Starts the next step where the node is. `near` tells which lap that is on.
fn mark(index: u32, node: Node, piece: Piece, near: vec3f) {
    set_point_at(index, unwrapped(node.position - to_quanta(setup.origin, piece.quantum), piece.quantum, near));
    set_point_mark(index, node.position);
}

// Whether a point is a node that moves in this slice.
fn is_stepped(point: u32) -> bool {
    return point < setup.first_spring_point && takes_slice(pieces[point_owner(point)]);
}

fn stepped(index: u32, piece: Piece) -> Node {
    if piece.ends_odd == 1u {
        return odd_nodes[index];
    }
    return nodes[index];
}

@compute @workgroup_size(LANES)
fn fabric_enter(@builtin(global_invocation_id) id: vec3u) {
    let piece = piece_of(id.x);
    if id.x - piece.first_source < piece.sources && sources[id.x].node < TWIN {
        let index = piece.first_node + sources[id.x].node;
        let vertex = bodies[piece.body].first_vertex + id.x - piece.first_source;
        set_point_owner(index, piece.row);
        if forgets(piece.body) {
            forget(index);
        }
        mark(index, nodes[index], piece, published_position(piece.body, vertex) - setup.origin);
        enter(index, nodes[index].velocity * setup.tick_seconds);
    }
}

@compute @workgroup_size(LANES)
fn fabric_offer(@builtin(global_invocation_id) id: vec3u) {
    if id.x == 0u {
        other_slice = slice;
    }
    if !is_stepped(id.x) {
        return;
    }
    let piece = pieces[point_owner(id.x)];
    let node = stepped(id.x, piece);
    if exceeds(node.velocity, RUNAWAY) {
        // Its cloth will be rolled back, and must not drag others along first.
        offer(id.x, vec3f(), 0.0);
    } else {
        // With its true mass: no impulse moves it more than that says, so contact cannot overshoot.
        offer(id.x, vec3f(node.position - point_mark(id.x)) * piece.quantum, node.inverse_mass / node.fine_share);
    }
}

// A tether moves a node and gives it no speed, so undoing that must give none either. A node is left
// at most this much faster, in m/s, than its real displacement says.
const MOST_SURPLUS = 1.0;

fn speed_gained(node: Node, displacement: vec3f, change: vec3f, seconds: f32) -> vec3f {
    let along = change / (length(change) + 1e-20);
    let undone = dot(node.velocity - displacement / seconds, along) - MOST_SURPLUS;
    return change / seconds - along * clamp(undone, 0.0, length(change) / seconds);
}

@compute @workgroup_size(LANES)
fn fabric_accept(@builtin(global_invocation_id) id: vec3u) {
    if id.x == 0u {
        other_slice = slice_after(slice);
    }
    if !is_stepped(id.x) {
        return;
    }
    let piece = pieces[point_owner(id.x)];
    var node = stepped(id.x, piece);
    let change = correction(id.x);
    node.position += vec3i(round(change / piece.quantum));
    node.velocity = accelerate(id.x, node, speed_gained(node, point_displacement(id.x), change, piece.slice), piece);
    nodes[id.x] = node;
    if piece.first_hold_row != NONE {
        transfers[piece.first_hold_row + id.x] = bitcast<vec4u>(take_hold(id.x));
    }
    if !exceeds(node.velocity, RUNAWAY) {
        mark(id.x, node, piece, point_at(id.x) + point_displacement(id.x));
    }
}
