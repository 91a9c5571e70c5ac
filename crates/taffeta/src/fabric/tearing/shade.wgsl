// Gives each vertex of a cloth that has torn in this tick the triangles that its normal now comes from.

import fabric::tearing::shared;
import surface::shared;

var<storage, read_write> torn_fan_ranges: array<vec2u>;
var<storage, read_write> torn_fans: array<u32>;

// A node and its copies share the fan that it had, in the order of their numbers.
fn shade(vertex: u32, node: u32) {
    let fan = link_of(node).fan;
    var range = fan.xx;
    for (var entry = fan.x; entry < fan.y; entry++) {
        range += u32(node_at(corner_at(entry).place) < node);
    }
    for (var entry = fan.x; entry < fan.y; entry++) {
        let corner = corner_at(entry);
        if node_at(corner.place) == node {
            torn_fans[bodies[own.body].first_fan + range.y] = element_row(corner.element, 1u).x;
            range.y++;
        }
    }
    torn_fan_ranges[own.first_vertex + vertex] = range;
}

@compute @workgroup_size(LANES)
fn tear_shade(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    own = torn_patches[group.x];
    if !has(NEEDS_SHADING) {
        return;
    }
    if own.number + lane == 0u {
        faults[own.body].is_out_of_room = torn_triangles[place_of_count() + 1u];
    }
    for (var vertex = own.number * LANES + lane; vertex < own.vertices + own.copies; vertex += own.patches * LANES) {
        let node = torn_sources[own.first_source + vertex].node;
        if node != NONE {
            shade(vertex, node & ~TWIN);
        }
    }
}
