// Pushes contacts apart, all at once. Each point's mass is split among its contacts, so that no
// number of them overshoots, and each push has its equal and opposite (Tonge and others, 2012).

@group(0) @binding(26) var<uniform> which: Pass;

fn moved(point: u32, pass_index: u32) -> vec3f {
    let moves = &work.tallies[point].moves;
    let first = 3u * pass_index;
    return vec3f(vec3i(atomicLoad(&(*moves)[first]), atomicLoad(&(*moves)[first + 1u]), atomicLoad(&(*moves)[first + 2u]))) * GRAIN;
}

fn load_of(point: u32) -> f32 {
    return f32(atomicLoad(&work.tallies[point].load)) / LOAD_UNITS;
}

fn push(place: u32) {
    let contact = contacts[place];
    let p = points_of(contact.pair);
    var mobility = contact.mobility;
    var change = vec3f();
    if which.index == 0u {
        // The least keeps a contact beside a pin from flinging the far, free end.
        let shares = max(vec4f(load_of(p.x), load_of(p.y), load_of(p.z), load_of(p.w)) / mobility, vec4f(0.3));
        mobility = dot(abs(contact.levers), shares);
        contacts[place].mobility = mobility;
    } else {
        let last = which.index - 1u;
        change = mat4x3f(moved(p.x, last), moved(p.y, last), moved(p.z, last), moved(p.w, last)) * contact.weights;
    }

    // Impulses are kept as the distances that they make good, which any mass leaves in range.
    let normal = contact.normal;
    let pressure = max(dot(contact.impulse - change, normal) + contact.depth, 0.0);
    var grip = contact.impulse - change - contact.slide;
    grip -= normal * dot(grip, normal);
    grip *= min(1.0, contact.friction * pressure / (length(grip) + 1e-20));
    let impulse = pressure * normal + grip;
    contacts[place].impulse = impulse;
    if pressure == 0.0 {
        return;
    }
    for (var corner = 0u; corner < 4u; corner++) {
        if contact.levers[corner] != 0.0 {
            let grains = to_grains(impulse * (contact.levers[corner] / mobility));
            let moves = &work.tallies[p[corner]].moves;
            atomicAdd(&(*moves)[3u * which.index], grains.x);
            atomicAdd(&(*moves)[3u * which.index + 1u], grains.y);
            atomicAdd(&(*moves)[3u * which.index + 2u], grains.z);
        }
    }
}

@compute @workgroup_size(FEW_LANES)
fn contact_push(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let count = min(atomicLoad(&work.control.contacts), arrayLength(&contacts) / 2u);
    let parity = atomicLoad(&work.control.step) & 1u;
    for (var index = id.x; index < count; index += groups.x * FEW_LANES) {
        push(2u * index + parity);
    }
}

// Pins and colliders both go where they are told, so cloth that they pull apart must slip from one.
// It does for this long, in s, once an edge is twice its length and two typical edges more.
const LOOSE_SECONDS = 0.1;

fn let_go_if_torn(point: u32) {
    let slack = 2.0 * points[point].skin / SKIN_IN_EDGES;
    for (var at = points[point].fan.x; at < points[point].fan.y; at++) {
        let corners = faces[atomicLoad(&lists[setup.first_fan + at])].corners;
        for (var corner = 0u; corner < 3u; corner++) {
            let other = corners[corner];
            if distance(points[point].at, points[other].at) > 2.0 * distance(points[point].rest, points[other].rest) + slack {
                points[point].loose_for = u32(LOOSE_SECONDS / setup.seconds) + 2u;
                atomicStore(&work.control.cut_short, 1u);
            }
        }
    }
}

@compute @workgroup_size(LANES)
fn contact_apply(@builtin(global_invocation_id) id: vec3u) {
    let point = id.x;
    if point >= setup.points {
        return;
    }
    if is_stale() {
        points[point].path_start = points[point].at;
        points[point].path_pace = pace_of(point);
    }
    let pushed = moved(point, PASSES - 1u);
    points[point].pushed = pushed;
    if any(pushed != vec3f()) {
        redirect(point, points[point].way + pushed, false);
    }
    if points[point].loose_for == 0u && length(pushed) > 0.1 * points[point].skin {
        let_go_if_torn(point);
    }
}
