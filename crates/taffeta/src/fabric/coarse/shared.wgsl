// What every stage that moves nodes knows of the coarse level.

import fabric::shared;
import host::fabric::layout;
import host::surface::layout;
import surface::shared;

// A cloth's run has a row for what each node was given since the coarse level last took its share,
// in N·s; then for each node's parents; then for what each coarse node gained. Kicks could bind no
// more buffers than one for them.
var<storage, read_write> transfers: array<vec4u>;

fn has_coarse_level(piece: Piece) -> bool {
    return piece.first_transfer != NONE;
}

fn impulse_given(index: u32, piece: Piece) -> vec3f {
    return bitcast<vec4f>(transfers[piece.first_transfer + index - piece.first_node]).xyz;
}

fn set_impulse_given(index: u32, piece: Piece, impulse: vec3f) {
    transfers[piece.first_transfer + index - piece.first_node] = bitcast<vec4u>(vec4f(impulse, 0.0));
}

// Of a coarse node: the velocity that it adds, and its share of gravity.
fn place_of_gain(coarse_node: u32, piece: Piece) -> u32 {
    return piece.first_transfer + 2u * piece.nodes + coarse_node;
}

// The same, for a node. Its row has its three parents, and two weights as 16-bit fractions.
fn gain_of(index: u32, piece: Piece) -> vec4f {
    let parents = transfers[piece.first_transfer + piece.nodes + index - piece.first_node];
    let first = bitcast<vec4f>(transfers[place_of_gain(parents.x, piece)]);
    let second = bitcast<vec4f>(transfers[place_of_gain(parents.y, piece)]);
    let third = bitcast<vec4f>(transfers[place_of_gain(parents.z, piece)]);
    let weights = unpack2x16unorm(parents.w);
    return third + weights.x * (first - third) + weights.y * (second - third);
}

// A node with the coarse level's share of the last step. It went without that velocity during the
// step, so its position catches up too.
fn prolonged(index: u32, was: Node, piece: Piece) -> Node {
    let gain = gain_of(index, piece);
    let change = select((gain.xyz + gain.w * piece.weight * piece.step * tick.gravity) * piece.gain_kept, vec3f(), is_pinned(was));
    var node = was;
    node.position += displacement_in_quanta(change * (CATCH_UP * piece.step), piece.quantum);
    node.velocity += change;
    return node;
}

// The impulse that would change a node's velocity by this much, if it had only its true mass.
fn impulse_for(node: Node, change: vec3f) -> vec3f {
    return select(change * (node.fine_share / node.inverse_mass), vec3f(), is_pinned(node));
}

// A node's velocity after such an impulse. The coarse level gets its share later.
fn accelerate(index: u32, node: Node, change: vec3f, piece: Piece) -> vec3f {
    if has_coarse_level(piece) && any(change != vec3f()) {
        set_impulse_given(index, piece, impulse_given(index, piece) + impulse_for(node, change));
    }
    return node.velocity + node.fine_share * change;
}
