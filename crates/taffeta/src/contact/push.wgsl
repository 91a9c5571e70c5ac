// Pushes contacts apart, all at once. Each point's mass is split among its contacts, so that no
// number of them overshoots, and each push has its equal and opposite (Tonge and others, 2012).

// What the pass before moved each point by, in grains. Only the first pass finds loads, in w.
@group(0) @binding(26) var<storage, read> moved: array<vec4i>;
// The same for this pass. Sums are integers, so that the order of their terms does not matter.
@group(0) @binding(27) var<storage, read_write> moves: array<atomic<i32>>;

fn shove(point: u32, lever: f32, impulse: vec3f) {
    if lever != 0.0 {
        let grains = to_grains(impulse * lever);
        atomicAdd(&moves[4u * point], grains.x);
        atomicAdd(&moves[4u * point + 1u], grains.y);
        atomicAdd(&moves[4u * point + 2u], grains.z);
    }
}

fn push(place: u32) {
    let contact = load_contact(place);
    let p = points_of(contact.pair);
    let before = mat4x4f(vec4f(moved[p.x]), vec4f(moved[p.y]), vec4f(moved[p.z]), vec4f(moved[p.w]));
    let change = (before * contact.weights).xyz * GRAIN;
    let loads = transpose(before)[3] / LOAD_UNITS;
    var mobility = contact.mobility;
    if any(loads != vec4f()) {
        // The least keeps a contact beside a pin from flinging the far, free end.
        mobility = dot(abs(contact.levers), max(loads / mobility, vec4f(0.3)));
        set_contact_mobility(place, mobility);
    }

    // Impulses are kept as the distances that they make good, which any mass leaves in range.
    let normal = contact.normal;
    let pressure = max(dot(contact.impulse - change, normal) + contact.depth, 0.0);
    var grip = contact.impulse - change - contact.slide;
    grip -= normal * dot(grip, normal);
    grip *= min(1.0, contact.friction * pressure / (length(grip) + 1e-20));
    let impulse = pressure * normal + grip;
    set_contact_impulse(place, impulse);
    if pressure > 0.0 {
        let levers = contact.levers / mobility;
        shove(p.x, levers.x, impulse);
        shove(p.y, levers.y, impulse);
        shove(p.z, levers.z, impulse);
        shove(p.w, levers.w, impulse);
    }
}

@compute @workgroup_size(FEW_LANES)
fn contact_push(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let count = min(atomicLoad(&work.control.contacts), setup.most_contacts);
    for (var index = id.x; index < count; index += groups.x * FEW_LANES) {
        push(place_of_contact(index));
    }
}
