import host::fabric::layout;
import surface::shared;

// The drag coefficient of air that slides along the cloth, both sides together.
const SKIN_FRICTION = 0.02;

// The change in velocity that `flow`, the air's velocity past a triangle, gives it over `seconds`.
fn air(corners: mat3x3f, flow: vec3f, piece: Piece, seconds: f32) -> vec3f {
    let face = cross(corners[1] - corners[0], corners[2] - corners[0]);
    let normal = face * inverseSqrt(dot(face, face) + 1e-36);
    let square = dot(flow, flow) + 1e-20;
    let facing = dot(flow, normal);
    let sine_squared = facing * facing / square;
    let drag = flow * (piece.drag * sine_squared + SKIN_FRICTION * (1.0 - sine_squared));
    let lift = piece.lift * (facing * normal - sine_squared * flow);
    let rate = 0.5 * tick.air_density * sqrt(square) * seconds / piece.density;
    // Implicit, so that no gale can push light cloth past the air's own speed.
    return (drag + lift) * (rate / (1.0 + rate * max(piece.drag, piece.lift) + rate * SKIN_FRICTION));
}
