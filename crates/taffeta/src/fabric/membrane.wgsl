// The forces that resist stretch and shear.

import host::fabric::layout;

// A triangle, in the registers of the lane that stretches it.
struct Triangle {
    weave: vec4f,
    // What turns the piece's stiffness into its impulses.
    gain: f32,
    // The strains at which it has no stress: along the warp and the weft, and in shear.
    creep: vec3f,
}

struct Response {
    // On the far ends of the triangle's side and diagonal.
    impulses: mat2x3f,
    creep: vec3f,
}

// In a substep, in which creep goes this share of its way.
fn membrane(side: vec3f, diagonal: vec3f, rest: Triangle, piece: Piece, relaxation: f32) -> Response {
    let weave = rest.weave;
    let warp = weave.x * side + weave.y * diagonal;
    let weft = weave.z * side + weave.w * diagonal;
    let squares = vec2f(dot(warp, warp), dot(weft, weft)) + 1e-12;
    let inverse_lengths = inverseSqrt(squares);
    // Scaled so that shear gets no stiffer, however the triangle is stretched or squashed.
    let scale = 1.0 / (0.5 + 0.25 * (squares.x + squares.y));
    let strains = vec3f(squares * inverse_lengths - 1.0, dot(warp, weft) * scale);
    let creep = rest.creep + relaxation * (piece.creep_share * strains - rest.creep);
    let stresses = (strains - creep) * piece.stiffness * rest.gain;
    let across = stresses.z * scale;
    let along = stresses.xy * inverse_lengths - 0.5 * strains.z * across;
    let on_warp = along.x * warp + across * weft;
    let on_weft = along.y * weft + across * warp;
    return Response(mat2x3f(-weave.x * on_warp - weave.z * on_weft, -weave.y * on_warp - weave.w * on_weft), creep);
}
