// Finds what each constraint asks of this step.

import contact::broad_phase::tree;
import contact::buffers;
import contact::constraints::shared;
import contact::response::moves;
import contact::shared;
import host::contact::constraints;
import host::contact::layout;
import host::surface::layout;

var<storage, read> frames: array<MovingFrame>;

// What is apart is drawn shut at up to this speed in m/s, which it gains and loses at this rate in m/s².
const DRAWING_SPEED = 1.0;
const DRAWING_ACCELERATION = 3.0;
// In typical edges. It bounds how hard a seam pulls on what keeps it open.
const MOST_OWED = 1.0;
// A constraint claims this many times the mass of a contact that is as deep: it has no thickness to use up.
const PRECEDENCE = 4.0;

// A blend of points, measured from another.
fn blend_from(origin: vec3f, p: vec3u, weights: vec3f) -> vec3f {
    return mat3x3f(point_at(p.x) - origin, point_at(p.y) - origin, point_at(p.z) - origin) * weights;
}

fn inverse_masses_of(p: vec3u) -> vec3f {
    return vec3f(point_inverse_mass(p.x), point_inverse_mass(p.y), point_inverse_mass(p.z));
}

@compute @workgroup_size(LANES)
fn constraints_prepare(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= setup.constraints {
        return;
    }
    let own = constraints[id.x];
    let island = island_of(own.first.x);
    var state = constraint_states[id.x];
    state.first_inverse_masses = own.first_weights * inverse_masses_of(own.first);
    state.second_inverse_masses = own.second_weights * inverse_masses_of(own.second);
    if !is_due(island) || all(state.first_inverse_masses + state.second_inverse_masses == vec3f()) {
        constraint_states[id.x].is_due = 0u;
        return;
    }

    let origin = point_at(own.first.x);
    var start = blend_from(origin, own.first, own.first_weights) - blend_from(origin, own.second, own.second_weights);
    var widening = displacements_of(own.first) * own.first_weights - displacements_of(own.second) * own.second_weights;
    if own.frame != NONE {
        let frame = frames[own.frame];
        if state.speed == 0.0 {
            state.place = vec4f(origin + start, 1.0) * frame.inverse_of_start;
        }
        let travel = vec4f(state.place, 1.0) * (frame.end - frame.start);
        start += origin - vec4f(state.place, 1.0) * frame.start - travel * share_of_tick(island, 0u);
        widening -= travel / f32(islands[island].steps);
        let weights = own.first_weights;
        let nearer = select(own.first.z, own.first.y, weights.y >= weights.z);
        // A rigid body must feel all that it holds, so it pulls only here.
        if own.frame >= setup.rigid_bodies {
            hold(select(nearer, own.first.x, weights.x >= max(weights.y, weights.z)), travel / setup.tick_seconds);
        }
    }

    // Contact keeps the ends of a tie a thickness apart.
    let thickness = point_radius(own.first.x) + point_radius(own.second.x);
    let rest = select(max(own.length, MARGIN * thickness), 0.0, own.length == 0.0);
    let seconds = islands[island].seconds;
    // What the last step left undone is still owed, or a seam under load would creep open.
    let owed = select(clamp(length(start) - state.allowed, 0.0, MOST_OWED * contact_bodies[point_body(own.first.x)].typical_edge), 0.0, state.speed == 0.0);
    let braking = sqrt(2.0 * DRAWING_ACCELERATION * max(length(start) - owed - rest, 0.0)) + DRAWING_ACCELERATION * seconds;
    state.speed = min(state.speed + DRAWING_ACCELERATION * seconds, min(braking, DRAWING_SPEED));
    state.allowed = max(rest, length(start) - owed - state.speed * seconds);
    state.gap = start + widening;

    let excess = length(excess_over(state.gap, state.allowed));
    let claim = PRECEDENCE * claim_for(excess / thickness);
    state.claim = select(mix(state.claim, claim, CLAIM_SHARE), claim, state.claim == 0.0);
    burden_all(own.first.xyzz, vec4f(own.first_weights, 0.0), vec4f(state.first_inverse_masses, 0.0), state.claim);
    burden_all(own.second.xyzz, vec4f(own.second_weights, 0.0), vec4f(state.second_inverse_masses, 0.0), state.claim);
    // It starts from its last impulse, as far as that cannot overshoot.
    if state.inverse_effective_mass > 0.0 {
        let inverse_mass = dot(state.first_inverse_masses, own.first_weights) + dot(state.second_inverse_masses, own.second_weights);
        state.impulse *= min(1.0, excess * state.inverse_effective_mass / (inverse_mass * length(state.impulse) + 1e-20));
        apply_to_ends(own, state);
    }
    state.is_due = 1u;
    constraint_states[id.x] = state;
}
