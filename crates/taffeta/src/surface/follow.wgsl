// Between a drawn mesh and the one that is simulated for it. One dispatch serves all such cloths.

import host::surface::follow;
import host::surface::layout;
import surface::publish;
import surface::shared;

var<storage, read> followers: array<Follower>;
var<storage, read> pin_blends: array<PinBlend>;
var<storage, read_write> pin_rows: array<PinSpot>;
var<storage, read> runs: array<FollowRun>;

// The run that has an item: a follower in column 0, or a blend in column 1.
fn run_of(item: u32, column: u32) -> FollowRun {
    var low = 0u;
    var high = runs[0].runs;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if runs[middle].first[column] <= item { low = middle; } else { high = middle; }
    }
    return runs[low];
}

// Puts each simulated pin between the drawn ones that it lies on.
@compute @workgroup_size(LANES)
fn blend_pins(@builtin(global_invocation_id) id: vec3u) {
    let run = run_of(id.x, 1u);
    if id.x - run.first[1] >= run.count[1] {
        return;
    }
    let pin = pin_blends[id.x];
    let rows = pin.rows + run.first_pin;
    let origin = pin_rows[rows.x].position;
    let arms = mat2x3f(pin_rows[rows.y].position - origin, pin_rows[rows.z].position - origin);
    pin_rows[run.first_pin + pin.row].position = origin + arms * pin.weights.yz;
}

// The mean normal around a vertex. It fades where the triangles disagree, as at a sharp fold.
fn slope_at(body: u32, vertex: u32) -> vec3f {
    let sum = fan_sum(body, vertex);
    return sum.xyz / max(sum.w, 1e-30);
}

fn unit(way: vec3f) -> vec3f {
    return way * inverseSqrt(max(dot(way, way), 1e-36));
}

// Proposes each drawn vertex's position, from those proposed for the simulated ones.
@compute @workgroup_size(LANES)
fn follow(@builtin(global_invocation_id) id: vec3u) {
    let run = run_of(id.x, 0u);
    let vertex = id.x - run.first[0];
    if vertex >= run.count[0] {
        return;
    }
    let follower = followers[id.x];
    let first = bodies[run.body].first_vertex;
    if follower.pin != NONE {
        shown[first + vertex] = vec4f(pins[run.first_pin + follower.pin].position, 1.0);
        return;
    }
    if follower.corners.x == NONE {
        return;
    }
    let corners = follower.corners + first;
    let weights = vec3f(1.0 - follower.second - follower.third, follower.second, follower.third);
    let origin = shown[corners.x].xyz;
    let arms = mat3x3f(vec3f(), shown[corners.y].xyz - origin, shown[corners.z].xyz - origin);
    let flat = arms * weights;
    var bulge = vec3f();
    var smoothed = vec3f();
    for (var corner = 0u; corner < 3u; corner++) {
        let slope = slope_at(run.body, corners[corner]);
        bulge += 0.5 * weights[corner] * dot(arms[corner] - flat, slope) * slope;
        smoothed += weights[corner] * slope;
    }
    let face = unit(cross(arms[1], arms[2]));
    let up = unit(smoothed + face * max(0.5 - dot(smoothed, face), 0.0));
    let across = unit(cross(up, arms[1]));
    let offset = mat3x3f(cross(across, up), across, up) * follower.offset;
    shown[first + vertex] = vec4f(origin + (flat + bulge + offset), 1.0);
}
