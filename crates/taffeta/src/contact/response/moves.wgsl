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
