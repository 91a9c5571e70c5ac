// The push of the air inside a cloth. A cloth's pressures follow its triangles in `folds`, since a kick can
// bind no more buffers: first what they are all multiplied by, then one for each triangle.

import host::fabric::layout;

var<storage, read> folds: array<array<vec4u, 2>>;

// A triangle catches no more than this many times its area at rest. A ball would otherwise grow without end
// once its fabric had doubled its lengths.
const MOST_GROWTH = 4.0;
// In m/s²: the most that the sums of a kick have room for from a pressure.
const MOST_ACCELERATION = 1e5;

fn pressure_entry(piece: Piece, entry: u32) -> f32 {
    return bitcast<f32>(folds[piece.first_pressure + entry / 8u][entry / 4u % 2u][entry % 4u]);
}

// On each corner of a triangle, in N.
fn pressure_force(corners: mat3x3f, triangle: u32, rest_area: f32, piece: Piece) -> vec3f {
    let area = 0.5 * cross(corners[1] - corners[0], corners[2] - corners[0]);
    let pressure = pressure_entry(piece, 0u) * pressure_entry(piece, 1u + triangle);
    return area * (pressure / 3.0 * min(1.0, MOST_GROWTH * rest_area / (length(area) + 1e-20)));
}
