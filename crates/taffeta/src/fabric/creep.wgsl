// Where the creep of each pair of triangles is kept. A patch reads its halo's while its neighbours
// write theirs, so there are two copies, and each patch notes which of them is the newer. A cloth's
// run has those notes, then for each copy the pairs' warps, wefts and shears. Last comes its gas.

import host::fabric::layout;

var<storage, read_write> creeps: array<vec2f>;

// What a patch leaves for its next run.
struct Note {
    // 1 or 2; or 0 after a restart, when neither means anything.
    newer_copy: u32,
    // How many it has had in this tick.
    runs: u32,
}

fn note_of(piece: Piece, number: u32) -> Note {
    let row = creeps[piece.first_creep + number];
    return Note(u32(row.x), u32(row.y));
}

fn set_note(piece: Piece, number: u32, note: Note) {
    creeps[piece.first_creep + number] = vec2f(f32(note.newer_copy), f32(note.runs));
}

fn places_of_creep(piece: Piece, copy: u32, pair: u32) -> vec3u {
    return piece.first_creep + piece.patches + (vec3u(0u, 1u, 2u) + select(0u, 3u, copy == 2u)) * piece.pairs + pair;
}

// Its volume in the last step, with 1 if it had one; then what each patch measured.
fn place_of_gas(piece: Piece) -> u32 {
    return piece.first_creep + piece.patches + 6u * piece.pairs;
}

// A column for each triangle.
fn load_creep(piece: Piece, copy: u32, pair: u32) -> mat2x3f {
    let at = places_of_creep(piece, copy, pair);
    let both = transpose(mat3x2f(creeps[at.x], creeps[at.y], creeps[at.z]));
    return mat2x3f(select(both[0], vec3f(), copy == 0u), select(both[1], vec3f(), copy == 0u));
}

fn store_creep(piece: Piece, copy: u32, pair: u32, both: mat2x3f) {
    let at = places_of_creep(piece, copy, pair);
    let kinds = transpose(both);
    creeps[at.x] = kinds[0];
    creeps[at.y] = kinds[1];
    creeps[at.z] = kinds[2];
}
