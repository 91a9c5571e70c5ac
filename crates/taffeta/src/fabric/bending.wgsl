// The forces that resist folding. A triangle's corners and wings are the columns of matrices.

// A fold along an edge, and its gradient at the edge's ends and the two corners that face it.
struct Hinge {
    angle: f32,
    start: vec3f,
    end: vec3f,
    apex: vec3f,
    wing: vec3f,
}

// `normal` is the apex's triangle's, as long as twice its area.
fn hinge(start: vec3f, end: vec3f, apex: vec3f, wing: vec3f, normal: vec3f) -> Hinge {
    let edge = end - start;
    let to_wing = wing - start;
    let wing_normal = cross(to_wing, edge);
    let square = dot(edge, edge) + 1e-20;
    let reach = sqrt(square);
    // Least heights keep a collapsed triangle's gradients finite.
    let least = 1e-12 * square * square + 1e-36;
    let on_apex = normal * (reach / (dot(normal, normal) + least));
    let on_wing = wing_normal * (reach / (dot(wing_normal, wing_normal) + least));
    let on_end = (dot(apex - start, edge) * on_apex + dot(to_wing, edge) * on_wing) / -square;
    let angle = atan2(reach * dot(normal, to_wing), dot(normal, wing_normal) + 1e-36);
    return Hinge(angle, -on_apex - on_wing - on_end, on_end, on_apex, on_wing);
}

fn lever(fold: Hinge) -> f32 {
    return dot(fold.start, fold.start) + dot(fold.end, fold.end) + dot(fold.apex, fold.apex) + dot(fold.wing, fold.wing);
}

fn folding_rate(fold: Hinge, start: vec3f, end: vec3f, apex: vec3f, wing: vec3f) -> f32 {
    return dot(fold.end, end - start) + dot(fold.apex, apex - start) + dot(fold.wing, wing - start);
}

struct Stencil {
    corners: mat3x3f,
    wings: mat3x3f,
}

// The forces that straighten a triangle's three folds and damp them, times `gain`.
fn bending(at: Stencil, moving: Stencil, rest: Folds, internal_damping: f32, gain: f32) -> Stencil {
    let x = at.corners;
    let v = moving.corners;
    let normal = cross(x[1] - x[0], x[2] - x[0]);
    let a = hinge(x[1], x[2], x[0], at.wings[0], normal);
    let b = hinge(x[2], x[0], x[1], at.wings[1], normal);
    let c = hinge(x[0], x[1], x[2], at.wings[2], normal);
    let rates = vec3f(
        folding_rate(a, v[1], v[2], v[0], moving.wings[0]),
        folding_rate(b, v[2], v[0], v[1], moving.wings[1]),
        folding_rate(c, v[0], v[1], v[2], moving.wings[2]),
    );
    let turn = 6.2831853;
    let last = unpack2x16snorm(rest.angles_and_lag.y);
    var bent = vec3f(a.angle, b.angle, c.angle) - 0.5 * turn * vec3f(unpack2x16snorm(rest.angles_and_lag.x), last.x);
    bent += last.y * internal_damping * rates - turn * round(bent / turn);

    // The stiffness is scale · root · rootᵀ, which no rounding can make negative.
    let packed = mat3x2f(unpack2x16float(rest.root.x), unpack2x16float(rest.root.y), unpack2x16float(rest.root.z));
    let root = mat3x3f(vec3f(packed[0], packed[1].x), vec3f(0.0, packed[1].y, packed[2].x), vec3f(0.0, 0.0, packed[2].y));
    let diagonal = root[0] * root[0] + root[1] * root[1] + root[2] * root[2];
    let levers = dot(diagonal, vec3f(lever(a), lever(b), lever(c)));
    let m = root * (bent * root) * (-gain * min(rest.scale, rest.limit / (levers + 1e-30)));
    return Stencil(
        mat3x3f(
            m.x * a.apex + m.y * b.end + m.z * c.start,
            m.x * a.start + m.y * b.apex + m.z * c.end,
            m.x * a.end + m.y * b.start + m.z * c.apex,
        ),
        mat3x3f(m.x * a.wing, m.y * b.wing, m.z * c.wing),
    );
}
