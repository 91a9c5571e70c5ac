// Pushes contacts apart, all at once. Each point's mass is split among its contacts, so that no
// number of them overshoots, and each push has its equal and opposite (Tonge and others, 2012).

import contact::buffers;
import contact::narrow_phase::sweep;
import contact::response::moves;
import contact::shared;
import host::contact::layout;

// What the stage before moved each point by, as in `moves`. Only the first pass finds loads.
var<storage, read> moved: array<vec4i>;
// What the stage before that did, which is cleared for the next to use.
var<storage, read_write> spent: array<vec4i>;

// Of something with this claim, on points with these loads.
fn split_inverse_mass(weighted_inverse_masses: vec4f, loads: vec4f, claim: f32) -> f32 {
    // The least keeps a contact beside a pin from flinging the far, free end.
    return dot(abs(weighted_inverse_masses), max(loads / claim, vec4f(0.3)));
}

fn push(place: u32) {
    let contact = load_contact(place);
    if contact.is_waiting != 0u {
        return;
    }
    let p = points_of(contact.pair);
    let before = mat4x4f(vec4f(moved[p.x]), vec4f(moved[p.y]), vec4f(moved[p.z]), vec4f(moved[p.w]));
    let change = (before * contact.weights).xyz * GRAIN;
    let loads = transpose(before)[3] / LOAD_UNITS;
    var inverse_effective_mass = contact.inverse_effective_mass;
    var given = contact.impulse;
    if any(loads != vec4f()) {
        inverse_effective_mass = split_inverse_mass(contact.weighted_inverse_masses, loads, contact.claim);
        given *= inverse_effective_mass / max(contact.inverse_effective_mass, 1e-20);
        set_contact_inverse_effective_mass(place, inverse_effective_mass);
    }

    // Impulses are kept as the distances that they make good, which any mass leaves in range.
    let normal = contact.normal;
    let pressure = max(dot(given - change, normal) + contact.depth, 0.0);
    var grip = given - change - contact.slide;
    grip -= normal * dot(grip, normal);
    grip *= min(1.0, contact.friction * pressure / (length(grip) + 1e-20));
    let impulse = pressure * normal + grip;
    set_contact_impulse(place, impulse);
    spent[p.x] = vec4i();
    spent[p.y] = vec4i();
    spent[p.z] = vec4i();
    spent[p.w] = vec4i();
    if pressure > 0.0 {
        apply_impulse(p, contact.weighted_inverse_masses / inverse_effective_mass, impulse);
    }
}

fn push_contacts(invocation: u32, invocations: u32) {
    let count = min(atomicLoad(&work.control.contacts), setup.most_contacts);
    for (var index = invocation; index < count; index += invocations) {
        push(place_of_contact(index, work.control.count));
    }
}

@compute @workgroup_size(FEW_LANES)
fn contact_push(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    push_contacts(id.x, groups.x * FEW_LANES);
}
