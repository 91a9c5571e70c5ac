// The shortest line between two features of meshes.

struct Gap {
    // The sum of the points, by these weights, is `distance` along `normal`.
    weights: vec4f,
    normal: vec3f,
    distance: f32,
    // False where a pair of another kind has the same gap, or the features miss each other.
    counts: bool,
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(dot(vector, vector) + 1e-36);
}

fn share_along(offset: vec3f, span: vec3f) -> f32 {
    return saturate(dot(offset, span) / (dot(span, span) + 1e-36));
}

fn is_inner(share: f32) -> bool {
    return share > 0.0 && share < 1.0;
}

// Normals are made square to the features that they leave from. The mere difference of two near
// points is too rough a direction for the far corners of a large triangle.
fn square_to(vector: vec3f, span: vec3f, share: f32) -> vec3f {
    return vector - select(vec3f(), span * (dot(vector, span) / (dot(span, span) + 1e-36)), is_inner(share));
}

// The weights of a triangle's corners at the foot of a point. One is negative outside it.
fn barycentric(point: vec3f, a: vec3f, b: vec3f, c: vec3f) -> vec3f {
    let face = cross(b - a, c - a);
    let square = dot(face, face);
    let far = vec2f(dot(cross(point - a, c - a), face), dot(cross(b - a, point - a), face)) / (square + 1e-36);
    return select(vec3f(-1.0), vec3f(1.0 - far.x - far.y, far), square > 1e-30);
}

fn vertex_face_gap(x: mat4x3f) -> Gap {
    let foot = barycentric(x[0], x[1], x[2], x[3]);
    if all(foot >= vec3f()) {
        let normal = unit(cross(x[2] - x[1], x[3] - x[1]));
        let height = dot(x[0] - x[1], normal);
        return Gap(vec4f(1.0, -foot), select(normal, -normal, height < 0.0), abs(height), true);
    }
    let spans = mat3x3f(x[2] - x[1], x[3] - x[2], x[1] - x[3]);
    let s = vec3f(share_along(x[0] - x[1], spans[0]), share_along(x[0] - x[2], spans[1]), share_along(x[0] - x[3], spans[2]));
    let a = square_to(x[0] - x[1] - s.x * spans[0], spans[0], s.x);
    let b = square_to(x[0] - x[2] - s.y * spans[1], spans[1], s.y);
    let c = square_to(x[0] - x[3] - s.z * spans[2], spans[2], s.z);
    let b_wins = dot(b, b) < dot(a, a);
    var nearest = select(a, b, b_wins);
    var weights = select(vec3f(1.0 - s.x, s.x, 0.0), vec3f(0.0, 1.0 - s.y, s.y), b_wins);
    let c_wins = dot(c, c) < dot(nearest, nearest);
    nearest = select(nearest, c, c_wins);
    weights = select(weights, vec3f(s.z, 0.0, 1.0 - s.z), c_wins);
    return Gap(vec4f(1.0, -weights), unit(nearest), length(nearest), true);
}

fn edge_edge_gap(x: mat4x3f) -> Gap {
    let u = x[1] - x[0];
    let v = x[3] - x[2];
    let offset = x[2] - x[0];
    let across = cross(u, v);
    let square = dot(across, across);
    let is_skew = square > 1e-6 * dot(u, u) * dot(v, v) + 1e-36;
    let guess = select(0.5, saturate(dot(cross(offset, v), across) / (square + 1e-36)), is_skew);
    let t = share_along(guess * u - offset, v);
    let s = share_along(offset + t * v, u);
    var between = s * u - offset - t * v;
    if is_skew && is_inner(guess) && is_inner(s) && is_inner(t) {
        between = across * (dot(between, across) / square);
    } else {
        between = square_to(square_to(between, v, t), u, s);
    }
    return Gap(vec4f(1.0 - s, s, t - 1.0, -t), unit(between), length(between), true);
}
