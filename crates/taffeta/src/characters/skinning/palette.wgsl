// Linear blend skinning, after morph targets.

import host::characters::skinning;

// The rows of each bind's matrix, at the start of the tick and at its end.
var<storage, read> palette: array<mat3x4f>;
// One buffer, as `skin_rows` fills it.
var<storage, read> vertices: array<SkinVertex>;
var<storage, read> morph_offsets: array<vec4u>;

fn blend_of_four(binds: vec4u, shares: vec4f, end: u32) -> mat3x4f {
    let at = 2u * binds + end;
    return palette[at.x] * shares.x + palette[at.y] * shares.y + palette[at.z] * shares.z + palette[at.w] * shares.w;
}

// The rows of a vertex's matrix at the start of the tick (0), or at its end (1).
fn skin_matrix(index: u32, first_bind: u32, end: u32) -> mat3x4f {
    let vertex = vertices[index];
    let first = blend_of_four(first_bind + (vertex.binds & vec4u(0xffffu)), vertex.shares, end);
    if vertex.more_shares.x == 0.0 {
        return first;
    }
    return first + blend_of_four(first_bind + (vertex.binds >> vec4u(16u)), vertex.more_shares, end);
}

// Likewise, how far the morph targets move it.
fn morph_offset(index: u32, first_bind: u32, end: u32) -> vec3f {
    var sum = vec3f();
    var has_ended = vertices[index].offsets_after == 0u;
    for (var at = 4u * index + vertices[index].offsets_after; !has_ended; at++) {
        let row = morph_offsets[at];
        sum += bitcast<vec3f>(row.xyz) * palette[2u * (first_bind + row.w / 2u) + end][0].x;
        has_ended = row.w % 2u == 1u;
    }
    return sum;
}

fn skinned(index: u32, first_bind: u32, end: u32) -> vec4f {
    let morphed = vertices[index].position + morph_offset(index, first_bind, end);
    return vec4f(vec4f(morphed, 1.0) * skin_matrix(index, first_bind, end), 1.0);
}
