// Two features in straight motion, and how near they come (conservative advancement).

import contact::narrow_phase::gaps;
import contact::narrow_phase::solids;
import contact::shared;
import host::contact::layout;

const VERTEX_FACE = 0u;
const EDGE_EDGE = 1u;
const VERTEX_SOLID = 2u;
const EDGE_SOLID = 3u;
const FACE_SOLID = 4u;
const KIND_SHIFT = 29u;
// Marks features of one cloth that are nearer in its rest shape than its thickness allows.
const CLOSE_AT_REST = 1u << 28u;
const POINT_MASK = CLOSE_AT_REST - 1u;

const MOST_ADVANCES = 12u;

struct Sweep {
    pair: vec4u,
    // From the first point, or in the frame of the solid.
    at: mat4x3f,
    displacement: mat4x3f,
    to_world: mat3x3f,
    shape: u32,
    size: vec3f,
    // The distance at which the two touch.
    reach: f32,
}

fn kind_of(pair: vec4u) -> u32 {
    return pair.x >> KIND_SHIFT;
}

// A pair with a solid repeats a point in the solid's place.
fn points_of(pair: vec4u) -> vec4u {
    return vec4u(pair.x & POINT_MASK, pair.yz, select(pair.w, pair.z, kind_of(pair) >= VERTEX_SOLID));
}

// Either side may be a mesh collider, whose points come last.
fn island_of_pair(pair: vec4u) -> u32 {
    let p = points_of(pair);
    return island_of(min(p.x, p.w));
}

// Whether its island sits this slice out.
fn waits(pair: vec4u) -> bool {
    return some_island_waits() && !is_due(island_of_pair(pair));
}

fn any_is_loose(p: vec4u) -> bool {
    return is_loose(p.x) | is_loose(p.y) | is_loose(p.z) | is_loose(p.w);
}

fn from_first(a: vec3f, b: vec3f, c: vec3f, d: vec3f) -> mat4x3f {
    return mat4x3f(vec3f(), b - a, c - a, d - a);
}

fn mesh_gap(pair: vec4u, at: mat4x3f) -> Gap {
    if kind_of(pair) == VERTEX_FACE {
        return vertex_face_gap(at);
    }
    return edge_edge_gap(at);
}

// Cloth must not push itself out of its own rest shape.
fn reach_at_rest(pair: vec4u) -> f32 {
    let p = points_of(pair);
    return 0.7 * mesh_gap(pair, from_first(point_rest(p.x), point_rest(p.y), point_rest(p.z), point_rest(p.w))).distance;
}

fn mesh_sweep(pair: vec4u) -> Sweep {
    let p = points_of(pair);
    var reach = point_radius(p.x) + point_radius(p.w);
    if (pair.x & CLOSE_AT_REST) != 0u {
        reach = clamp(reach_at_rest(pair), 0.01 * reach, reach);
    }
    return Sweep(
        vec4u(pair.x & ~CLOSE_AT_REST, pair.yzw),
        from_first(point_at(p.x), point_at(p.y), point_at(p.z), point_at(p.w)),
        from_first(point_displacement(p.x), point_displacement(p.y), point_displacement(p.z), point_displacement(p.w)),
        mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0),
        0u,
        vec3f(),
        reach,
    );
}

fn is_close_at_rest(pair: vec4u) -> bool {
    let p = points_of(pair);
    return point_body(p.x) == point_body(p.w) && reach_at_rest(pair) < 2.0 * point_radius(p.x);
}

fn gap_at(sweep: Sweep, time: f32, is_solid: bool) -> Gap {
    let x = sweep.at + sweep.displacement * time;
    if !is_solid {
        return mesh_gap(sweep.pair, x);
    }
    switch kind_of(sweep.pair) {
        case VERTEX_SOLID: { return vertex_solid_gap(sweep.shape, sweep.size, x[0]); }
        case EDGE_SOLID: { return edge_solid_gap(sweep.shape, sweep.size, x[0], x[1]); }
        default: { return face_solid_gap(sweep.shape, sweep.size, x[0], x[1], x[2]); }
    }
}

// How far each point of one feature is from each of the other along a gap's normal, and how fast
// that grows. While all are positive, a plane lies between the two.
struct Clearance {
    distances: vec4f,
    rates: vec4f,
}

fn clearance(sweep: Sweep, time: f32, gap: Gap, is_solid: bool) -> Clearance {
    let rates = gap.normal * sweep.displacement;
    let heights = gap.normal * sweep.at + rates * time;
    if is_solid {
        let lifts = select(heights - dot(heights, gap.weights), vec4f(), kind_of(sweep.pair) == FACE_SOLID);
        return Clearance(gap.distance + lifts, rates);
    }
    if kind_of(sweep.pair) == VERTEX_FACE {
        return Clearance(heights.xxxx - heights.yzww, rates.xxxx - rates.yzww);
    }
    return Clearance(heights.xxyy - heights.zwzw, rates.xxyy - rates.zwzw);
}

fn least(values: vec4f) -> f32 {
    return min(min(values.x, values.y), min(values.z, values.w));
}

// The time for which the two are sure to stay further apart than this.
fn time_above(clear: Clearance, distance: f32) -> f32 {
    return least(max(clear.distances - distance, vec4f()) / max(-clear.rates, vec4f(1e-20)));
}

// Nearer than this, rounding hides which side of each other two features are on.
fn blur(sweep: Sweep) -> f32 {
    let at = abs(point_at(sweep.pair.x & POINT_MASK));
    return 1e-6 * max(at.x, max(at.y, at.z)) + 1e-4 * sweep.reach;
}

struct Approach {
    // Where the two are about to meet, or else at the end of the step.
    gap: Gap,
    time: f32,
    // The distance at the start.
    start: f32,
    // They never came near, and end far enough apart.
    is_clear: bool,
}

// Follows a pair until it is within 0.7 of `near`, or of its distance at the start if that is less.
fn approach(sweep: Sweep, near: f32, far_enough: f32, is_solid: bool) -> Approach {
    var found = Approach();
    for (var advance = 0u; advance <= MOST_ADVANCES; advance++) {
        found.gap = gap_at(sweep, found.time, is_solid);
        if advance == 0u {
            found.start = found.gap.distance;
        }
        let limit = min(near, found.start);
        if found.time == 1.0 || found.start < blur(sweep) || found.gap.distance < 0.7 * limit || advance == MOST_ADVANCES {
            break;
        }
        let clear = clearance(sweep, found.time, found.gap, is_solid);
        let left = 1.0 - found.time;
        let safe = time_above(clear, 0.5 * limit);
        if safe >= left && least(clear.distances + clear.rates * left) >= far_enough {
            found.is_clear = true;
            break;
        }
        found.time = select(found.time + safe, 1.0, safe >= left);
    }
    return found;
}
