// Pulls constraints in, in the pass that pushes contacts apart, and with the same split masses.

import contact::buffers;
import contact::constraints::shared;
import contact::response::push;
import contact::shared;
import host::contact::constraints;
import host::contact::layout;

fn moved_before(p: vec3u) -> mat3x4f {
    spent[p.x] = vec4i();
    spent[p.y] = vec4i();
    spent[p.z] = vec4i();
    return mat3x4f(vec4f(moved[p.x]), vec4f(moved[p.y]), vec4f(moved[p.z]));
}

fn pull(index: u32) {
    var state = constraint_states[index];
    if state.is_due == 0u {
        return;
    }
    let own = constraints[index];
    let first = moved_before(own.first);
    let second = moved_before(own.second);
    let change = (first * own.first_weights - second * own.second_weights).xyz * GRAIN;
    let loads = mat2x3f(transpose(first)[3], transpose(second)[3]) * (1.0 / LOAD_UNITS);
    if any(loads[0] + loads[1] != vec3f()) {
        let inverse_effective_mass = split_inverse_mass(vec4f(state.first_inverse_masses, 0.0), loads[0].xyzz, state.claim)
            + split_inverse_mass(vec4f(state.second_inverse_masses, 0.0), loads[1].xyzz, state.claim);
        state.impulse *= inverse_effective_mass / max(state.inverse_effective_mass, 1e-20);
        state.inverse_effective_mass = inverse_effective_mass;
        constraint_states[index].inverse_effective_mass = inverse_effective_mass;
    }
    state.impulse = -excess_over(state.gap + change - state.impulse, state.allowed);
    constraint_states[index].impulse = state.impulse;
    apply_to_ends(own, state);
}

// In place of `contact_push`, in a world with constraints. They take the last invocations, which contacts
// most often leave idle.
@compute @workgroup_size(FEW_LANES)
fn contact_push_and_pull(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let invocations = groups.x * FEW_LANES;
    push_contacts(id.x, invocations);
    for (var index = invocations - 1u - id.x; index < setup.constraints; index += invocations) {
        pull(index);
    }
}
