// Tells the islands which cloths a collider that gives way could press in this tick.

import contact::buffers;
import contact::islands::reach;
import contact::islands::shared;
import contact::planes::shared;
import contact::shared;
import host::contact::layout;
import host::contact::planes::layout;

fn is_near(row: u32, extent: Extent, reach: f32) -> bool {
    let solid = solids[row];
    if solid.parts.x == solid.parts.y {
        return travel_if_near(solid, extent, reach) >= 0.0;
    }
    let sides = transpose(boxes[row]);
    let gaps = max(min(sides[0], sides[1]) - extent.centre, min(sides[2], sides[3]) + extent.centre);
    return all(gaps < extent.half + reach);
}

// Fabric has the first bodies.
@compute @workgroup_size(LANES)
fn planes_mark_islands(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= search.cloths {
        return;
    }
    let probe = probes[placements[id.x].first_node];
    var extent = extent_of(id.x);
    extent.centre += setup.origin;
    let reach = 2.0 * (travel_of(id.x) + probe.radius);
    for (var row = row_from(probe, 0u); row < search.colliders; row = row_from(probe, row + 1u)) {
        if solids[row].max_pressure < UNBOUNDED && ignored_of(probe, row) != IGNORES_ALL && is_near(row, extent, reach) {
            atomicOr(&islands[id.x].survey.traits, MEETS_PLANES);
        }
    }
}
