// Hands what each node's planes have given it since the last search back to their colliders.

import contact::buffers;
import contact::planes::choice;
import contact::planes::find;
import contact::planes::shared;
import fabric::forces;
import forces::sums;

// Before the next search, which is the first again at the end of a tick.
@compute @workgroup_size(LANES)
fn forces_of_planes(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= search.nodes {
        return;
    }
    let probe = probes[id.x];
    let share = select(f32(search.segment) / f32(search.segments), 1.0, search.segment == 0u);
    for (var plane = 0u; plane < 2u; plane++) {
        let impulse = -take_tally(pieces[0], id.x, FROM_PLANES + plane);
        if any(impulse != vec3f()) {
            let row = extractBits(probe.owners, 16u * plane, 16u);
            let arm = position_of(probe) - solids[row].position - solids[row].shift * share;
            add_to_collider(search.first_sum, row, id.x, impulse, cross(arm, impulse));
        }
    }
}
