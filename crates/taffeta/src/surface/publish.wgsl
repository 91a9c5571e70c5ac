import host::surface::layout;
import surface::shared;

var<storage, read> triangles: array<u32>;
// Each vertex's run of `fans`, as its start and its end.
var<storage, read> fan_ranges: array<vec2u>;
// Triangle numbers, doubled, plus one where the triangle is wound against its neighbours.
var<storage, read> fans: array<u32>;
var<storage, read_write> vertex_normals: array<vec4f>;

// The row of the cloth that has this vertex, or NONE past the last.
fn body_of(vertex: u32) -> u32 {
    var low = 0u;
    var high = tick.bodies;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if bodies[middle].first_vertex <= vertex { low = middle; } else { high = middle; }
    }
    return select(NONE, low, vertex - bodies[low].first_vertex < bodies[low].vertices);
}

// Publishes a sound tick. After a bad one the cloth stays where it was, at rest.
@compute @workgroup_size(LANES)
fn commit(@builtin(global_invocation_id) id: vec3u) {
    let body = body_of(id.x);
    if body == NONE {
        return;
    }
    let was = vec4f(published_position(body, id.x), 1.0);
    let failed = faults[body].serial == tick.serial;
    previous[id.x] = was;
    let proposed = select(shown[id.x], was + vec4f(bodies[body].drift, 0.0), bodies[body].drifts != 0u);
    current[id.x] = select(proposed, was, failed);
    if failed && id.x == bodies[body].first_vertex {
        faults[body].count += 1u;
    }
}

@compute @workgroup_size(LANES)
fn blend(@builtin(global_invocation_id) id: vec3u) {
    let body = body_of(id.x);
    if body == NONE {
        return;
    }
    let newest = current[id.x].xyz;
    let blended = newest + (previous[id.x].xyz - newest) * (1.0 - tick.blend);
    let lead = vec4f(blended - bodies[body].anchor_centre, 1.0) * bodies[body].anchor;
    shown[id.x] = vec4f(blended + lead, 1.0);
}

@compute @workgroup_size(LANES)
fn place_pins(@builtin(global_invocation_id) id: vec3u) {
    // The buffer may be longer than its rows. Numbering vertices from 1 marks those that are real.
    if id.x < arrayLength(&pins) && pins[id.x].vertex > 0u {
        shown[pins[id.x].vertex - 1u] = vec4f(pins[id.x].position, 1.0);
    }
}

// The sum of the normals around a vertex, each twice as long as its area, and of those lengths.
fn fan_sum(body: u32, vertex: u32) -> vec4f {
    let first = bodies[body].first_vertex;
    let range = fan_ranges[vertex] + bodies[body].first_fan;
    var sum = vec4f();
    for (var at = range.x; at < range.y; at++) {
        let corners = 3u * (bodies[body].first_triangle + fans[at] / 2u);
        let a = shown[first + triangles[corners]].xyz;
        let b = shown[first + triangles[corners + 1u]].xyz;
        let c = shown[first + triangles[corners + 2u]].xyz;
        let side = cross(b - a, c - a) * select(1.0, -1.0, fans[at] % 2u == 1u);
        sum += vec4f(side, length(side));
    }
    return sum;
}

@compute @workgroup_size(LANES)
fn normals(@builtin(global_invocation_id) id: vec3u) {
    let body = body_of(id.x);
    if body == NONE {
        return;
    }
    let sum = fan_sum(body, id.x).xyz;
    let size = dot(sum, sum);
    vertex_normals[id.x] = vec4f(select(vec3f(0.0, 1.0, 0.0), sum * inverseSqrt(size), size > 1e-36), 0.0);
}
