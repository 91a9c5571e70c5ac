// The forces that resist folding. A triangle's corners and wings are the columns of matrices.

import host::fabric::layout;

// A fold along an edge. Its gradient is along the normals at the two corners that face the edge, the
// apex and the wing. The edge's ends balance each of those by the lever rule.
struct Hinge {
    angle: f32,
    rate: f32,
    // The gradient at the apex, as a multiple of its triangle's normal.
    on_apex: f32,
    on_wing: vec3f,
    // How far along the edge the feet of the apex and the wing are.
    feet: vec2f,
    // The sum of the gradient's squares.
    lever: f32,
}

// `atan2`, to a millionth of itself. The built-in is slower, and need not be as exact for small angles.
fn angle_of(y: f32, x: f32) -> f32 {
    let slope = min(abs(x), abs(y)) / (max(abs(x), abs(y)) + 1e-36);
    let s = slope * slope;
    let acute = slope * (1.0 + s * (-0.33328842 + s * (0.19902846 + s * (-0.13567513 + s * (0.08530253 + s * (-0.03821808 + s * 0.00824945))))));
    let upright = select(acute, 1.5707964 - acute, abs(y) > abs(x));
    let size = select(upright, 3.1415927 - upright, x < 0.0);
    return select(size, -size, y < 0.0);
}

// Of the edge's start and end, the apex and the wing. `normal` is the apex's triangle's, as long as
// twice its area, and `rising` has the first three's velocities along it.
fn hinge(at: mat4x3f, moving: mat4x3f, normal: vec3f, rising: vec3f) -> Hinge {
    let edge = at[1] - at[0];
    let to_wing = at[3] - at[0];
    let wing_normal = cross(to_wing, edge);
    let square = dot(edge, edge) + 1e-20;
    let inverse_length = inverseSqrt(square);
    let reach = square * inverse_length;
    let feet = vec2f(dot(at[2] - at[0], edge), dot(to_wing, edge)) * (inverse_length * inverse_length);
    let squares = vec2f(dot(normal, normal), dot(wing_normal, wing_normal));
    // Least heights keep a collapsed triangle's gradients finite.
    let gains = reach / (squares + (1e-12 * square * square + 1e-36));
    let on_wing = wing_normal * gains.y;
    let facing = dot(normal, wing_normal);
    let angle = angle_of(reach * dot(normal, to_wing), facing);
    let rate = gains.x * (rising.z - rising.x - feet.x * (rising.y - rising.x))
        + dot(on_wing, moving[3] - moving[0] - feet.y * (moving[1] - moving[0]));
    let own = dot(gains * squares * gains, 1.0 + feet * (feet - 1.0));
    let crossed = gains.x * facing * gains.y * (1.0 - feet.x - feet.y + 2.0 * feet.x * feet.y);
    return Hinge(angle, rate, gains.x, on_wing, feet, 2.0 * (own + crossed));
}

struct Stencil {
    corners: mat3x3f,
    wings: mat3x3f,
}

// The forces that straighten a triangle's three folds and damp them, times `gain`.
fn bending(at: Stencil, moving: Stencil, rest: Folds, piece: Piece, gain: f32) -> Stencil {
    let x = at.corners;
    let v = moving.corners;
    let normal = cross(x[1] - x[0], x[2] - x[0]);
    let rising = normal * v;
    let a = hinge(mat4x3f(x[1], x[2], x[0], at.wings[0]), mat4x3f(v[1], v[2], v[0], moving.wings[0]), normal, rising.yzx);
    let b = hinge(mat4x3f(x[2], x[0], x[1], at.wings[1]), mat4x3f(v[2], v[0], v[1], moving.wings[1]), normal, rising.zxy);
    let c = hinge(mat4x3f(x[0], x[1], x[2], at.wings[2]), mat4x3f(v[0], v[1], v[2], moving.wings[2]), normal, rising);
    let turn = 6.2831853;
    let rest_angles = vec3f(unpack2x16snorm(rest.angles_and_lag.x), unpack2x16snorm(rest.angles_and_lag.y).x);
    let lag = min(piece.lag, unpack2x16float(rest.angles_and_lag.y).y * piece.lag_unit);
    var bent = vec3f(a.angle, b.angle, c.angle) - 0.5 * turn * rest_angles;
    bent += lag * vec3f(a.rate, b.rate, c.rate) - turn * round(bent / turn);

    // The stiffness is scale · root · rootᵀ, which no rounding can make negative.
    let packed = mat3x2f(unpack2x16float(rest.root.x), unpack2x16float(rest.root.y), unpack2x16float(rest.root.z));
    let first = vec3f(packed[0], packed[1].x);
    let second = vec2f(packed[1].y, packed[2].x);
    let third = packed[2].y;
    let diagonal = first * first + vec3f(0.0, second * second + vec2f(0.0, third * third));
    let levers = dot(diagonal, vec3f(a.lever, b.lever, c.lever));
    let scale = -gain * min(rest.scale, rest.limit / (levers + 1e-30));
    let moments = (first * dot(first, bent) + vec3f(0.0, second * dot(second, bent.yz) + vec2f(0.0, third * third * bent.z))) * scale;

    let wings = mat3x3f(moments.x * a.on_wing, moments.y * b.on_wing, moments.z * c.on_wing);
    let apexes = moments * vec3f(a.on_apex, b.on_apex, c.on_apex);
    // Each corner is one hinge's apex, the next one's end, and the start of the one after.
    let ends = apexes * vec3f(a.feet.x, b.feet.x, c.feet.x);
    let lifts = apexes - ends.yzx - (apexes - ends).zxy;
    return Stencil(
        mat3x3f(
            lifts.x * normal - b.feet.y * wings[1] - (1.0 - c.feet.y) * wings[2],
            lifts.y * normal - c.feet.y * wings[2] - (1.0 - a.feet.y) * wings[0],
            lifts.z * normal - a.feet.y * wings[0] - (1.0 - b.feet.y) * wings[1],
        ),
        wings,
    );
}
