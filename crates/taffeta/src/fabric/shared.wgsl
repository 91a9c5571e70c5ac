import host::fabric::layout;
import slicing;

var<storage, read> pieces: array<Piece>;
// Without contact it stays the first, which every cloth takes.
var<uniform> slice: Slice;

// Positions wrap around after this many quanta.
const LAP = 4294967296.0;

fn to_quanta(metres: vec3f, quantum: f32) -> vec3i {
    let laps = metres / (quantum * LAP);
    return vec3i(round((laps - round(laps)) * LAP));
}

// A position on the lap that is nearest to a point.
fn unwrapped(position: vec3i, quantum: f32, near: vec3f) -> vec3f {
    let lap = LAP * quantum;
    let wrapped = vec3f(position) * quantum;
    return wrapped + lap * round((near - wrapped) / lap);
}

fn piece_of(source: u32) -> Piece {
    var low = 0u;
    var high = arrayLength(&pieces);
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if pieces[middle].first_source <= source { low = middle; } else { high = middle; }
    }
    return pieces[low];
}

fn takes_slice(piece: Piece) -> bool {
    return takes(piece.slices, slice);
}

fn is_pinned(node: Node) -> bool {
    return node.inverse_mass == 0.0;
}

// For a displacement of less than half a lap.
fn displacement_in_quanta(metres: vec3f, quantum: f32) -> vec3i {
    return vec3i(round(metres * (1.0 / quantum)));
}
