// The buffers of collision planes, besides those that contact has too.

import host::contact::planes::layout;
import host::surface::layout;

var<uniform> search: Search;
var<storage, read> parts: array<Part>;
var<storage, read> placements: array<ProbePlacement>;
var<storage, read_write> probes: array<Probe>;
// The faces of all meshes, then the lists that probes point to.
var<storage, read> table: array<vec4u>;

// How much of the tick a probe's cloth has behind it.
var<private> elapsed: f32;

fn keep_time_with(probe: Probe) {
    let steps = max(probes[probe.corners.x].steps, 1u);
    elapsed = f32(search.segment * steps / search.segments) / f32(steps);
}

fn word(at: u32) -> u32 {
    return table[at / 4u][at % 4u];
}

// The first collider of a probe's environment from a row on, or the number of colliders.
fn row_from(probe: Probe, row: u32) -> u32 {
    let firsts = max(probe.scope & vec2u(0xffffu), vec2u(row));
    let ends = probe.scope >> vec2u(16u);
    let rows = select(vec2u(search.colliders), firsts, firsts < ends);
    return min(rows.x, rows.y);
}

// As in a probe's word for the collider.
fn ignored_of(probe: Probe, row: u32) -> u32 {
    if probe.ignored == NONE {
        return NONE;
    }
    return word(probe.ignored + row);
}
