// Linear blend skinning. The rows of each bind's matrix, at the start of the tick and at its end.
var<storage, read> palette: array<mat3x4f>;

// The rows of a vertex's matrix at the start of the tick (0), or at its end (1).
fn skin_matrix(binds: vec4u, shares: vec4f, end: u32) -> mat3x4f {
    let at = 2u * binds + end;
    return palette[at.x] * shares.x + palette[at.y] * shares.y + palette[at.z] * shares.z + palette[at.w] * shares.w;
}
