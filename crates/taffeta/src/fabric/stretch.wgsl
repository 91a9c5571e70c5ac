// Some substeps of stretch, shear and gravity, for one patch, without leaving the workgroup.
// Each line with a dollar sign is repeated, with the numbers of the lane's nodes and cells for it.

@group(0) @binding(13) var<storage, read> cells: array<Cell>;
@group(0) @binding(14) var<storage, read> weaves: array<Weaves>;

struct Point {
    x: f32,
    y: f32,
    z: f32,
}

// Where each node will be a moment from now.
var<workgroup> ahead: array<Point, PATCH_NODES>;

// A node, in the registers of the lane that moves it.
struct Mover {
    position: vec3f,
    // Without the impulses, which stay summed in the workgroup's memory.
    velocity: vec3f,
    // The velocity that a unit of impulse gives it.
    response: f32,
}

struct Triangle {
    weave: vec4f,
    // Warp, weft and shear, as impulses.
    stiffness: vec3f,
}

// A cell, in the registers of the lane that stretches it.
struct Quad {
    corners: vec4u,
    first: Triangle,
    second: Triangle,
}

fn position(node: u32) -> vec3f {
    let point = ahead[node];
    return vec3f(point.x, point.y, point.z);
}

fn publish(node: u32, point: vec3f) {
    ahead[node] = Point(point.x, point.y, point.z);
}

fn start(local: u32, node: Node, origin: Node, piece: Piece, unit: f32) -> Mover {
    let position = vec3f(node.position - origin.position) * piece.quantum;
    let velocity = node.velocity - origin.velocity;
    publish(local, position + LOOKAHEAD * piece.substep * velocity);
    clear_impulse(local);
    return Mover(position, velocity, node.inverse_mass * unit);
}

fn triangle(weave: vec4f, cap: f32, piece: Piece, unit: f32) -> Triangle {
    let area = 0.5 / abs(weave.x * weave.w - weave.y * weave.z);
    let stiffness = min(vec3f(piece.stretch, piece.shear), vec3f(1.0, 1.0, 0.5) * cap);
    return Triangle(weave, stiffness * (area * piece.substep / unit));
}

fn quad(cell: Cell, both: Weaves, piece: Piece, unit: f32) -> Quad {
    return Quad(
        vec4u(cell.corners, cell.corners >> vec2u(16u)) & vec4u(PATCH_MASK),
        triangle(both.first, bitcast<f32>(cell.caps << 16u), piece, unit),
        triangle(both.second, bitcast<f32>(cell.caps & 0xffff0000u), piece, unit),
    );
}

// The impulses on the far ends of a triangle's side and diagonal.
fn membrane(side: vec3f, diagonal: vec3f, rest: Triangle) -> mat2x3f {
    let weave = rest.weave;
    let warp = weave.x * side + weave.y * diagonal;
    let weft = weave.z * side + weave.w * diagonal;
    let squares = vec2f(dot(warp, warp), dot(weft, weft));
    // Scaled so that shear gets no stiffer, however the triangle is stretched or squashed.
    let scale = 1.0 / (0.5 + 0.25 * (squares.x + squares.y));
    let shear = dot(warp, weft) * scale;
    let across = rest.stiffness.z * shear * scale;
    let along = rest.stiffness.xy * (1.0 - inverseSqrt(squares + 1e-12)) - 0.5 * shear * across;
    let on_warp = along.x * warp + across * weft;
    let on_weft = along.y * weft + across * warp;
    return mat2x3f(-weave.x * on_warp - weave.z * on_weft, -weave.y * on_warp - weave.w * on_weft);
}

fn stretch(quad: Quad) {
    let base = position(quad.corners.x);
    let diagonal = position(quad.corners.z) - base;
    let first = membrane(position(quad.corners.y) - base, diagonal, quad.first);
    let second = membrane(position(quad.corners.w) - base, diagonal, quad.second);
    let on_first = vec3i(first[0]);
    let on_second = vec3i(second[0]);
    let on_diagonal = vec3i(first[1] + second[1]);
    push(quad.corners.x, -on_first - on_second - on_diagonal);
    push(quad.corners.y, on_first);
    push(quad.corners.z, on_diagonal);
    push(quad.corners.w, on_second);
}

fn velocity_of(local: u32, mover: Mover) -> vec3f {
    return mover.velocity + impulse_on(local) * mover.response;
}

fn advance(local: u32, mover: Mover, pull: vec3f, piece: Piece) -> Mover {
    let pushed = velocity_of(local, mover);
    let change = (pull - pushed * piece.velocity_lost) * f32(mover.response > 0.0);
    let way = (pushed + change) * piece.substep;
    publish(local, mover.position + way + LOOKAHEAD * way);
    return Mover(mover.position + way, mover.velocity + change, mover.response);
}

fn finish(index: u32, local: u32, mover: Mover, origin: Node, piece: Piece) {
    var node = before[index];
    let moved = mover.position - vec3f(node.position - origin.position) * piece.quantum;
    let seconds = piece.substep * f32(piece.substeps);
    let is_free = node.pin == NONE;
    node.position += way_in_quanta(select(node.velocity * seconds, moved + origin.velocity * seconds, is_free), piece.quantum);
    node.velocity = select(node.velocity, velocity_of(local, mover) + origin.velocity, is_free);
    store(index, node);
}

@compute @workgroup_size(PATCH_LANES)
fn fabric_stretch(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    let own = &patches[group.x];
    let piece = pieces[(*own).piece];
    let unit = (*own).stretch_unit;
    let first_core = (*own).first_node + (*own).first_core;
    let origin = before[first_core];

    let local$ = lane + $u * PATCH_LANES;
    let index$ = index_of(group.x, (*own).first_stretch_halo, min(local$, (*own).stretch_nodes - 1u));
    let cell$ = cells[(*own).first_cell + min(local$, (*own).cells - 1u)];
    let node$ = before[index$];
    let quad$ = quad(cell$, weaves[(*own).first_weaves + cell$.weaves], piece, unit);
    var mover$ = start(local$, node$, origin, piece, unit);

    // Damping takes its share of gravity as of every force, so that it leaves rest where it is.
    let pull = mix(tick.gravity * piece.substep, -origin.velocity, piece.velocity_lost);
    for (var left = piece.substeps; left > 0u; left--) {
        // Only a whole cloth, with no halo, takes more substeps than there are counts.
        let ring = min(left, 8u) - 1u;
        let cells_live = (*own).live_cells[ring];
        let nodes_live = (*own).live_nodes[ring];
        workgroupBarrier();
        if local$ < cells_live { stretch(quad$); }
        workgroupBarrier();
        if local$ < nodes_live { mover$ = advance(local$, mover$, pull, piece); }
    }
    if local$ < (*own).core { finish(first_core + local$, local$, mover$, origin, piece); }
}
