// Sums of impulses over a tick. Each is a 64-bit integer in two words, so that the order of its terms does
// not matter, and a thread and an anvil both fit.

import host::forces;

var<storage, read_write> force_sums: array<atomic<u32>>;

fn add_wide(at: u32, value: f32) {
    let size = min(abs(value) * HIGH_UNITS, 1e9);
    var low = u32(fract(size) * 4294967040.0);
    var high = u32(size);
    if value < 0.0 {
        low = 0u - low;
        high = ~high + u32(low == 0u);
    }
    high += u32(atomicAdd(&force_sums[at], low) + low < low);
    if high != 0u {
        atomicAdd(&force_sums[at + 1u], high);
    }
}

// The first entries are those of the fabric's nodes.
fn add_to_sum(entry: u32, value: vec3f) {
    for (var axis = 0u; axis < 3u; axis++) {
        if value[axis] != 0.0 {
            add_wide(6u * entry + 2u * axis, value[axis]);
        }
    }
}

// A collider has several copies of its sums, so that fewer invocations wait for each.
fn add_to_collider(first: u32, row: u32, invocation: u32, impulse: vec3f, moment: vec3f) {
    let entry = first + 2u * (row * COPIES + invocation % COPIES);
    add_to_sum(entry, impulse);
    add_to_sum(entry + 1u, moment);
}

@compute @workgroup_size(LANES)
fn forces_clear(@builtin(global_invocation_id) id: vec3u) {
    for (var at = 6u * id.x; at < min(6u * id.x + 6u, arrayLength(&force_sums)); at++) {
        atomicStore(&force_sums[at], 0u);
    }
}
