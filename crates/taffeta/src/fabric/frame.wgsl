// The frame that worn cloth moves in, where it does not feel all of its wearer's motion.

import fabric::coarse::shared;
import fabric::shared;
import host::fabric::layout;

fn has_frame(piece: Piece) -> bool {
    return piece.first_frame_row != NONE;
}

// In the order of the fields of `ClothFrame`.
fn frame_row(piece: Piece, row: u32) -> vec4f {
    return bitcast<vec4f>(transfers[piece.first_frame_row + row]);
}

fn frame_matrix(piece: Piece, row: u32) -> mat3x4f {
    return mat3x4f(frame_row(piece, row), frame_row(piece, row + 1u), frame_row(piece, row + 2u));
}

fn arm_in_frame(position: vec3i, piece: Piece) -> vec3f {
    return vec3f(position - to_quanta(frame_row(piece, 6u).xyz, piece.quantum)) * piece.quantum;
}

fn carried_velocity(node: Node, piece: Piece) -> vec3f {
    return vec4f(node.velocity, 0.0) * frame_matrix(piece, 0u) + vec4f(arm_in_frame(node.position, piece), 1.0) * frame_matrix(piece, 3u);
}

// That of calm air, which damping draws the cloth to as well, halfway through a step that starts at an arm.
fn medium_velocity(arm: vec3f, piece: Piece) -> vec3f {
    let spin = frame_row(piece, 8u).xyz;
    let at_start = frame_row(piece, 7u).xyz + cross(spin, arm);
    return at_start + cross(spin, at_start) * (0.5 * piece.step);
}
