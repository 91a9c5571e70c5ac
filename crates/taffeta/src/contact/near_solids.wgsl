// Cloth and particles against solids, in each solid's own frame.

// A solid at the start of this step.
struct Stance {
    centre: vec3f,
    axes: mat3x3f,
}

fn stance_of(solid: Solid) -> Stance {
    let steps = steps_into_tick();
    return Stance(solid.position + solid.shift * steps, axes_after(solid, steps));
}

fn arms_of(p: vec3u, stance: Stance) -> mat3x3f {
    return mat3x3f(point_at(p.x) - stance.centre, point_at(p.y) - stance.centre, point_at(p.z) - stance.centre);
}

fn way_past(arm: vec3f, pace: vec3f, steps: f32, solid: Solid) -> vec3f {
    let way = (pace - solid.shift) * steps;
    // Halfway along, so that it is exact both for a point that is carried and for one that is still.
    return way - cross(solid.turn * steps, arm + 0.5 * way);
}

fn ways_past(arms: mat3x3f, paces: mat3x3f, steps: f32, solid: Solid) -> mat3x3f {
    return mat3x3f(way_past(arms[0], paces[0], steps, solid), way_past(arms[1], paces[1], steps, solid), way_past(arms[2], paces[2], steps, solid));
}

fn longest(vectors: mat3x3f) -> f32 {
    return sqrt(max(dot(vectors[0], vectors[0]), max(dot(vectors[1], vectors[1]), dot(vectors[2], vectors[2]))));
}

// The features of a face that may come within a range of a solid, going at these paces for some steps.
fn features_near(face: Face, index: u32, paces: mat3x3f, steps: f32, range: f32) -> u32 {
    let solid = solids[index];
    let stance = stance_of(solid);
    let arms = arms_of(face.corners, stance);
    let ways = ways_past(arms, paces, steps, solid);
    // The solid lies behind the plane that touches it nearest the first corner.
    let out = field(solid.shape, solid.size, arms[0] * stance.axes);
    let normal = stance.axes * out.xyz;
    let heights = out.w + normal * mat3x3f(vec3f(), arms[1] - arms[0], arms[2] - arms[0]);
    // Seen from a solid that turns, a straight path bends by at most this.
    let turn = length(solid.turn) * steps;
    let way = (longest(paces) + length(solid.shift)) * steps;
    let bend = turn * (0.5 * turn * (longest(arms) + way) + 1.5 * way);
    let is_near = heights + min(normal * ways, vec3f()) <= vec3f(range + bend);
    let vertices = dot(select(vec3u(), vec3u(1u, 2u, 4u), is_near), vec3u(1u));
    return face.owns & (vertices | select(0u, OWNS_ALL - OWNS_VERTICES, vertices != 0u && solid.shape != PLANE));
}

fn solid_pair(face: Face, feature: u32, solid: u32) -> vec4u {
    let p = face.corners;
    let kind = VERTEX_SOLID + feature / 3u;
    let a = feature % 3u;
    let b = select((a + 1u) % 3u, a, kind == VERTEX_SOLID);
    return vec4u(p[a] | (kind << KIND_SHIFT), p[b], select(p[b], p.z, kind == FACE_SOLID), solid);
}

fn solid_sweep(pair: vec4u) -> Sweep {
    let p = points_of(pair).xyz;
    let solid = solids[pair.w];
    let stance = stance_of(solid);
    let arms = arms_of(p, stance);
    let at = transpose(stance.axes) * arms;
    let way = transpose(stance.axes) * ways_past(arms, ways_of(p), 1.0, solid);
    return Sweep(pair, mat4x3f(at[0], at[1], at[2], at[2]), mat4x3f(way[0], way[1], way[2], way[2]), stance.axes, solid.shape, solid.size, point_radius(p.x));
}
