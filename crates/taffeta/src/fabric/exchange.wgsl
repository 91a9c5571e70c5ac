// Between the fabric's nodes and the published surface, one invocation a vertex of the mesh.

import fabric::creep;
import fabric::shared;
import host::fabric::layout;
import host::surface::layout;
import surface::shared;

var<storage, read> sources: array<Source>;
var<storage, read_write> nodes: array<Node>;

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

// One invocation a piece.
@compute @workgroup_size(LANES)
fn fabric_restart_creep(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&pieces) || !restarts(pieces[id.x].body) {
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
