// The buffers of collision planes, besides those that contact has too.

import host::contact::planes::layout;

var<uniform> search: Search;
var<storage, read> parts: array<Part>;
var<storage, read_write> probes: array<Probe>;
// The faces of all meshes, then the lists that probes point to.
var<storage, read> table: array<vec4u>;

// How much of the tick a probe's cloth has behind it.
var<private> elapsed: f32;

fn keep_time_with(probe: Probe) {
    let steps = probes[probe.corners.x].steps;
    elapsed = f32(search.segment * steps / search.segments) / f32(steps);
}

fn word(at: u32) -> u32 {
    return table[at / 4u][at % 4u];
}
