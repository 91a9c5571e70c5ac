// Each node's tallies of impulses, in a world that measures forces. The stages that take a patch can bind no
// more buffers, so these are rows of `transfers`.

import fabric::coarse::shared;
import host::fabric::layout;

// What the cloth gave a node that is pinned or held.
const ON_HOLDER = 0u;
// How hard each tether pulled.
const FROM_TETHERS = 1u;
// Two tallies: what each collision plane gave it.
const FROM_PLANES = 2u;

fn measures_forces(piece: Piece) -> bool {
    return piece.first_force_row != NONE;
}

fn add_to_tally(piece: Piece, index: u32, tally: u32, impulse: vec3f) {
    if any(impulse != vec3f()) {
        let row = piece.first_force_row + FORCE_ROWS * index + tally;
        transfers[row] = bitcast<vec4u>(bitcast<vec4f>(transfers[row]) + vec4f(impulse, 0.0));
    }
}

fn take_tally(piece: Piece, index: u32, tally: u32) -> vec3f {
    let row = piece.first_force_row + FORCE_ROWS * index + tally;
    let impulse = bitcast<vec4f>(transfers[row]).xyz;
    transfers[row] = vec4u();
    return impulse;
}
