// Copies each cloth's prepared probes, and its lists of samples, to their places among the world's.

import contact::planes::shared;
import host::contact::planes::layout;
import host::surface::layout;

// As `probes.rs` makes them.
var<storage, read> prepared: array<Probe>;
var<storage, read_write> table_words: array<u32>;

fn place(own: ProbePlacement, number: u32) {
    var probe = prepared[own.first_prepared + number];
    for (var at = probe.samples.x; at < probe.samples.y; at++) {
        table_words[own.first_listed + at] = table_words[own.first_prepared_word + at] + own.first_sample;
    }
    probe.corners += own.first_node;
    probe.samples += own.first_listed;
    probe.sleeve = select(own.wearer * LIMBS + probe.sleeve, NONE, own.wearer == NONE);
    probe.ignored = own.ignored;
    probe.scope = own.scope;
    probes[select(own.first_sample - own.nodes, own.first_node, number < own.nodes) + number] = probe;
}

@compute @workgroup_size(LANES)
fn planes_place(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var cloth = id.y; cloth < search.cloths; cloth += groups.y) {
        let own = placements[cloth];
        for (var number = id.x; number < own.probes; number += groups.x * LANES) {
            place(own, number);
        }
    }
}
