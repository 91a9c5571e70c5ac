// Gives pins and colliders the opposite of what the response gave cloth and particles in this step.

import contact::buffers;
import contact::constraints::shared;
import contact::narrow_phase::sweep;
import contact::rigid::reaction;
import contact::shared;
import forces::sums;
import host::contact::constraints;
import host::contact::layout;
import host::surface::layout;

// In N·s, from the distance that it made good.
fn true_impulse(impulse: vec3f, inverse_effective_mass: f32, island: u32) -> vec3f {
    return impulse / (max(inverse_effective_mass, 1e-20) * islands[island].seconds);
}

fn add_if_pinned(point: u32, impulse: vec3f) {
    if point < setup.first_spring_point && point_inverse_mass(point) == 0.0 {
        add_to_sum(point, impulse);
    }
}

fn measure_contact(place: u32, invocation: u32) {
    let pair = contact_pair(place);
    let is_solid = kind_of(pair) >= VERTEX_SOLID;
    let weights = contact_weights(place);
    let is_between_free = !is_solid && all((contact_weighted_inverse_masses(place) != vec4f()) | (weights == vec4f()));
    if is_between_free || contact_is_waiting(place) != 0u || all(contact_impulse(place) == vec3f()) {
        return;
    }
    let p = points_of(pair);
    let island = island_of_pair(pair);
    let impulse = true_impulse(contact_impulse(place), contact_inverse_effective_mass(place), island);
    for (var corner = 0u; corner < 4u; corner++) {
        add_if_pinned(p[corner], weights[corner] * impulse);
    }
    let last = max(p.x, p.w);
    if is_solid || last >= setup.first_collider_point {
        let row = select(point_owner(last), pair.w, is_solid);
        let shares = select(select(vec4f(), weights, p >= vec4u(setup.first_collider_point)), -weights, is_solid);
        let centre = solids[row].position + solids[row].shift * share_of_tick(island, 0u);
        let arm = mat4x3f(point_at(p.x) - centre, point_at(p.y) - centre, point_at(p.z) - centre, point_at(p.w) - centre) * shares;
        add_to_collider(setup.first_spring_point, row, invocation, dot(shares, vec4f(1.0)) * impulse, cross(arm, impulse));
    }
}

@compute @workgroup_size(FEW_LANES)
fn forces_of_contacts(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let count = min(atomicLoad(&work.control.contacts), setup.most_contacts);
    for (var index = id.x; index < count; index += groups.x * FEW_LANES) {
        measure_contact(place_of_contact(index, work.control.count), id.x);
    }
}

@compute @workgroup_size(LANES)
fn forces_of_constraints(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= setup.constraints || constraint_states[id.x].is_due == 0u {
        return;
    }
    let own = constraints[id.x];
    let state = constraint_states[id.x];
    let impulse = true_impulse(state.impulse, state.inverse_effective_mass, island_of(own.first.x));
    for (var corner = 0u; corner < 3u; corner++) {
        if own.frame == NONE {
            add_if_pinned(own.first[corner], own.first_weights[corner] * impulse);
            add_if_pinned(own.second[corner], -own.second_weights[corner] * impulse);
        } else if own.first[corner] < setup.first_spring_point {
            add_to_sum(own.first[corner], -own.first_weights[corner] * impulse);
        }
    }
}

fn blend_of(p: vec3u, weights: vec3f) -> vec3f {
    return mat3x3f(point_at(p.x), point_at(p.y), point_at(p.z)) * weights;
}

// The same for rigid bodies, which take it at once.
@compute @workgroup_size(FEW_LANES)
fn reactions_of_contacts(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let count = min(atomicLoad(&work.control.contacts), setup.most_contacts);
    for (var index = id.x; index < count; index += groups.x * FEW_LANES) {
        let place = place_of_contact(index, work.control.count);
        let pair = contact_pair(place);
        if kind_of(pair) >= VERTEX_SOLID && solids[pair.w].rigid_body != NONE && contact_is_waiting(place) == 0u && any(contact_impulse(place) != vec3f()) {
            let inverse_mass = contact_inverse_effective_mass(place);
            let at = blend_of(points_of(pair).xyz, contact_weights(place).xyz);
            react(solids[pair.w].rigid_body, at, -true_impulse(contact_impulse(place), inverse_mass, island_of_pair(pair)), 1.0 / inverse_mass);
        }
    }
}

@compute @workgroup_size(LANES)
fn reactions_of_constraints(@builtin(global_invocation_id) id: vec3u) {
    if id.x < setup.constraints && constraint_states[id.x].is_due != 0u && constraints[id.x].frame < setup.rigid_bodies {
        let own = constraints[id.x];
        let state = constraint_states[id.x];
        let impulse = true_impulse(state.impulse, state.inverse_effective_mass, island_of(own.first.x));
        react(own.frame, blend_of(own.first, own.first_weights), -impulse, 1.0 / state.inverse_effective_mass);
    }
}
