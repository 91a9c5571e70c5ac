// How contacts move their points.

import contact::buffers;

// What a stage moves each point by, in grains. In w, the narrow phase sums what contacts ask of the point's
// mass. Sums are integers, so that the order of their terms does not matter.
var<storage, read_write> moves: array<atomic<i32>>;

fn move_point(point: u32, weighted_inverse_mass: f32, impulse: vec3f) {
    if weighted_inverse_mass != 0.0 {
        let grains = to_grains(impulse * weighted_inverse_mass);
        atomicAdd(&moves[4u * point], grains.x);
        atomicAdd(&moves[4u * point + 1u], grains.y);
        atomicAdd(&moves[4u * point + 2u], grains.z);
    }
}

fn apply_impulse(points: vec4u, weighted_inverse_masses: vec4f, impulse: vec3f) {
    move_point(points.x, weighted_inverse_masses.x, impulse);
    move_point(points.y, weighted_inverse_masses.y, impulse);
    move_point(points.z, weighted_inverse_masses.z, impulse);
    move_point(points.w, weighted_inverse_masses.w, impulse);
}

// How much of the way to a new claim on its points' mass a lasting contact goes in a step. If claims
// followed depths at once, cloth that is pinched would be thrown from one jaw to the other.
const CLAIM_SHARE = 0.1;

// The deeper a contact, as a share of its reach, the more of its points' mass it gets to itself.
fn claim_for(depth: f32) -> f32 {
    return clamp(depth + 0.02, 0.002, 4.0);
}

fn burden(point: u32, weighted_inverse_mass: f32, load: i32) {
    if weighted_inverse_mass != 0.0 {
        atomicAdd(&moves[4u * point + 3u], load);
    }
}

fn burden_all(points: vec4u, weights: vec4f, weighted_inverse_masses: vec4f, claim: f32) {
    let asked = vec4i(ceil(abs(weights) * (claim * LOAD_UNITS)));
    burden(points.x, weighted_inverse_masses.x, asked.x);
    burden(points.y, weighted_inverse_masses.y, asked.y);
    burden(points.z, weighted_inverse_masses.z, asked.z);
    burden(points.w, weighted_inverse_masses.w, asked.w);
}
