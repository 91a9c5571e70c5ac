// What a rigid body is given in a step. The sums are integers, in the tallies of its two points.

import contact::shared;

// In a N·s, and in a kg. A moment counts as the impulse that has it at the body's reach.
const REACTION_UNITS = 16777216.0;
const MOVED_UNITS = 1048576.0;

fn middle_of(body: u32) -> u32 {
    return setup.first_rigid_point + 2u * body;
}

// An impulse at a place, for having moved a mass.
fn react(body: u32, at: vec3f, impulse: vec3f, mass: f32) {
    let point = middle_of(body);
    let moment = cross(at - point_at(point), impulse) / point_radius(point);
    let linear = vec4i(round(vec4f(impulse * REACTION_UNITS, min(mass, 8.0) * MOVED_UNITS)));
    let angular = vec4i(round(vec4f(moment * REACTION_UNITS, 0.0)));
    for (var part = 0u; part < 4u; part++) {
        atomicAdd(&work.tallies[point].holds[part], linear[part]);
        atomicAdd(&work.tallies[point + 1u].holds[part], angular[part]);
    }
}

// The impulse, with the mass that was moved; and the moment.
fn take_reaction(body: u32) -> mat2x4f {
    let point = middle_of(body);
    let linear = take_holds(point) / vec4f(vec3f(REACTION_UNITS), MOVED_UNITS);
    return mat2x4f(linear, take_holds(point + 1u) * (point_radius(point) / REACTION_UNITS));
}
