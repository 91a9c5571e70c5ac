// Between the fabric's nodes and the published surface, one invocation a vertex of the mesh.

@group(0) @binding(9) var<storage, read> sources: array<u32>;
@group(0) @binding(10) var<storage, read_write> nodes: array<Node>;

fn pin_of(piece: Piece, node: Node) -> vec3f {
    return pins[bodies[piece.body].first_pin + node.pin].position;
}

// Restarts the cloth if it must, and gives each pin the velocity that takes it to its target.
@compute @workgroup_size(LANES)
fn fabric_begin(@builtin(global_invocation_id) id: vec3u) {
    let piece = piece_of(id.x);
    if id.x - piece.first_source >= piece.sources || sources[id.x] >= TWIN {
        return;
    }
    let index = piece.first_node + sources[id.x];
    var node = nodes[index];
    if restarts(piece.body) {
        let vertex = bodies[piece.body].first_vertex + id.x - piece.first_source;
        node.position = to_quanta(published_position(piece.body, vertex), piece.quantum);
        node.velocity = published_velocity(vertex);
    } else if node.pin == NONE {
        return;
    }
    if node.pin != NONE {
        let way = to_quanta(pin_of(piece, node), piece.quantum) - node.position;
        node.velocity = vec3f(way) * piece.quantum / tick.seconds;
    }
    nodes[index] = node;
}

@compute @workgroup_size(LANES)
fn fabric_propose(@builtin(global_invocation_id) id: vec3u) {
    let piece = piece_of(id.x);
    if id.x - piece.first_source >= piece.sources {
        return;
    }
    let vertex = bodies[piece.body].first_vertex + id.x - piece.first_source;
    let was = published_position(piece.body, vertex);
    if sources[id.x] == NONE {
        propose(piece.body, vertex, was, vec3f());
        return;
    }
    let node = nodes[piece.first_node + (sources[id.x] & ~TWIN)];
    // A node's position wraps around; where it was published last tells which lap it is on.
    let lap = LAP * piece.quantum;
    let wrapped = vec3f(node.position) * piece.quantum;
    var position = wrapped + lap * round((was + node.velocity * tick.seconds - wrapped) / lap);
    if node.pin != NONE {
        position = pin_of(piece, node);
    }
    propose(piece.body, vertex, position, node.velocity);
}
