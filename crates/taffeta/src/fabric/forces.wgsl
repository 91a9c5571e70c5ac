// The forces on one triangle. Its corners and wings are the columns of matrices.

// In-plane forces on corners 1 and 2; corner 0 takes what balances them. `stiffness` is warp, weft
// and shear, each times the area.
fn membrane(corners: mat3x3f, weave: vec4f, stiffness: vec3f) -> mat2x3f {
    let first = corners[1] - corners[0];
    let second = corners[2] - corners[0];
    let warp = weave.x * first + weave.y * second;
    let weft = weave.z * first + weave.w * second;
    let squares = vec2f(dot(warp, warp), dot(weft, weft));
    // Scaled so that shear gets no stiffer, however the triangle is stretched or squashed.
    let scale = 1.0 / (0.5 + 0.25 * (squares.x + squares.y));
    let shear = dot(warp, weft) * scale;
    let across = stiffness.z * shear * scale;
    let along = stiffness.xy * (1.0 - inverseSqrt(squares + 1e-12)) - 0.5 * shear * across;
    let on_warp = along.x * warp + across * weft;
    let on_weft = along.y * weft + across * warp;
    return mat2x3f(-weave.x * on_warp - weave.z * on_weft, -weave.y * on_warp - weave.w * on_weft);
}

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

// The forces that straighten a triangle's three folds, and damp them.
fn bending(at: Stencil, moving: Stencil, element: Element) -> Stencil {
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
    var bent = vec3f(a.angle, b.angle, c.angle) - element.rest_angles;
    bent += element.lag * rates - turn * round(bent / turn);

    let stiffness = dot(element.bending, vec3f(lever(a), lever(b), lever(c)));
    let fade = min(1.0, element.bending_limit / (stiffness + 1e-30));
    let m = -fade * (element.bending * bent + element.coupling.zxy * bent.yzx + element.coupling.yzx * bent.zxy);
    return Stencil(
        mat3x3f(
            m.x * a.apex + m.y * b.end + m.z * c.start,
            m.x * a.start + m.y * b.apex + m.z * c.end,
            m.x * a.end + m.y * b.start + m.z * c.apex,
        ),
        mat3x3f(m.x * a.wing, m.y * b.wing, m.z * c.wing),
    );
}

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
