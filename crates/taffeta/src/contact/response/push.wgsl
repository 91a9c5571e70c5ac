// Pushes contacts apart, all at once. Each point's mass is split among its contacts, so that no
// number of them overshoots, and each push has its equal and opposite (Tonge and others, 2012).

import contact::buffers;
import contact::narrow_phase::sweep;
import contact::shared;
import host::contact::layout;

// What the pass before moved each point by, in grains. Only the first pass finds loads, in w.
var<storage, read> moved: array<vec4i>;
// The same for this pass. Sums are integers, so that the order of their terms does not matter.
var<storage, read_write> moves: array<atomic<i32>>;

fn apply_impulse(point: u32, weighted_inverse_mass: f32, impulse: vec3f) {
    if weighted_inverse_mass != 0.0 {
        let grains = to_grains(impulse * weighted_inverse_mass);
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
    var inverse_effective_mass = contact.inverse_effective_mass;
    if any(loads != vec4f()) {
        // The least keeps a contact beside a pin from flinging the far, free end.
        inverse_effective_mass = dot(abs(contact.weighted_inverse_masses), max(loads / contact.claim, vec4f(0.3)));
        set_contact_inverse_effective_mass(place, inverse_effective_mass);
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
        let weighted_inverse_masses = contact.weighted_inverse_masses / inverse_effective_mass;
        apply_impulse(p.x, weighted_inverse_masses.x, impulse);
        apply_impulse(p.y, weighted_inverse_masses.y, impulse);
        apply_impulse(p.z, weighted_inverse_masses.z, impulse);
        apply_impulse(p.w, weighted_inverse_masses.w, impulse);
    }
}

@compute @workgroup_size(FEW_LANES)
fn contact_push(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let count = min(atomicLoad(&work.control.contacts), setup.most_contacts);
    for (var index = id.x; index < count; index += groups.x * FEW_LANES) {
        push(place_of_contact(index));
    }
}
