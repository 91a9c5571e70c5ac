// Between the fabric's nodes and the published surface, one invocation a vertex of the mesh.

import fabric::creep;
import fabric::forces;
import fabric::frame;
import fabric::shared;
import forces::sums;
import host::fabric::layout;
import host::surface::layout;
import surface::shared;

var<storage, read> sources: array<Source>;
var<storage, read_write> nodes: array<Node>;
var<storage, read> tethers: array<Tether>;

fn pin_of(piece: Piece, source: Source) -> vec3f {
    return pins[bodies[piece.body].first_pin + source.pin].position;
}

// Moves or restarts the cloth if it must, and gives each pin the velocity that takes it to its target.
@compute @workgroup_size(LANES)
fn fabric_begin(@builtin(global_invocation_id) id: vec3u) {
    let piece = piece_of(id.x);
    if id.x - piece.first_source >= piece.sources || sources[id.x].node >= TWIN {
        return;
    }
    let source = sources[id.x];
    if source.pin == NONE && !restarts(piece.body) && !jumps(piece.body) {
        return;
    }
    let index = piece.first_node + source.node;
    var node = nodes[index];
    node.position += to_quanta(jump_of(piece.body), piece.quantum);
    if restarts(piece.body) {
        let vertex = bodies[piece.body].first_vertex + id.x - piece.first_source;
        node.position = to_quanta(published_position(piece.body, vertex), piece.quantum);
        node.velocity = published_velocity(vertex);
    }
    if source.pin != NONE {
        let displacement = to_quanta(pin_of(piece, source), piece.quantum) - node.position;
        node.velocity = vec3f(displacement) * piece.quantum / tick.seconds;
    }
    nodes[index] = node;
}

// The node that a vertex is the first of, or NONE.
fn own_node(source: u32, piece: Piece) -> u32 {
    let is_own = source - piece.first_source < piece.sources && sources[source].node < TWIN;
    return select(NONE, piece.first_node + sources[source].node, is_own);
}

// Gives worn cloth the part of its wearer's change of motion that it is not to feel.
@compute @workgroup_size(LANES)
fn fabric_follow_frame(@builtin(global_invocation_id) id: vec3u) {
    let piece = piece_of(id.x);
    let index = own_node(id.x, piece);
    if index != NONE && has_frame(piece) && !is_pinned(nodes[index]) {
        nodes[index].velocity = carried_velocity(nodes[index], piece);
    }
}

@compute @workgroup_size(LANES)
fn forces_of_fabric(@builtin(global_invocation_id) id: vec3u) {
    let piece = piece_of(id.x);
    let index = own_node(id.x, piece);
    if index == NONE {
        return;
    }
    add_to_sum(index, take_tally(piece, index, ON_HOLDER));
    let pulls = take_tally(piece, index, FROM_TETHERS);
    for (var tie = 0u; tie < 2u; tie++) {
        if pulls[tie] > 0.0 {
            let anchor = piece.first_node + tethers[index].anchors[tie];
            let span = vec3f(nodes[index].position - nodes[anchor].position);
            add_to_sum(anchor, span * (pulls[tie] / (length(span) + 1.0)));
        }
    }
}

// One invocation a piece.
@compute @workgroup_size(LANES)
fn fabric_restart_creep(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&pieces) || pieces[id.x].first_source == NONE || !restarts(pieces[id.x].body) {
        return;
    }
    let piece = pieces[id.x];
    for (var number = 0u; number < piece.patches; number++) {
        set_note(piece, number, Note());
    }
    creeps[place_of_gas(piece)] = vec2f();
}

@compute @workgroup_size(LANES)
fn fabric_propose(@builtin(global_invocation_id) id: vec3u) {
    let piece = piece_of(id.x);
    if id.x - piece.first_source >= piece.sources {
        return;
    }
    let vertex = bodies[piece.body].first_vertex + id.x - piece.first_source;
    let was = published_position(piece.body, vertex);
    let source = sources[id.x];
    if source.node == NONE {
        propose(piece.body, vertex, was, vec3f());
        return;
    }
    let node = nodes[piece.first_node + (source.node & ~TWIN)];
    // A node's position wraps around; where it was published last tells which lap it is on.
    var position = unwrapped(node.position, piece.quantum, was + node.velocity * tick.seconds);
    if source.pin != NONE {
        position = pin_of(piece, source);
    }
    propose(piece.body, vertex, position, node.velocity);
}
