// Pins go where they are told, even into a floor. The cloth around them would be torn between the two,
// so for that tick it meets no solid.

import contact::buffers;
import contact::narrow_phase::solids;
import contact::shared;
import fabric::shared;
import fabric::tether;
import host::contact::layout;
import host::fabric::layout;
import surface::shared;

var<storage, read> nodes: array<Node>;
var<storage, read> tethers: array<Tether>;

// Of a node's pin in the solids that it meets, at the end of the tick.
fn depth_of_pin(index: u32, anchor: u32, piece: Piece) -> f32 {
    let pin = nodes[piece.first_node + anchor];
    let at = point_at(piece.first_node + anchor) + pin.velocity * tick.seconds;
    var depth = 0.0;
    let rows = solids_for(point_body(index));
    for (var row = rows.x; row < rows.y; row++) {
        let solid = solids[row];
        let own = -field(solid.shape, solid.size, (at - solid.position - solid.shift) * axes_after(solid, 1.0)).w;
        if own > depth && solid.rigid_body == NONE && meets_collider(index, row) {
            depth = own;
        }
    }
    return depth;
}

@compute @workgroup_size(LANES)
fn fabric_find_buried(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= setup.first_spring_point {
        return;
    }
    let piece = pieces[point_owner(id.x)];
    let ties = tethers[id.x];
    var is_buried = false;
    for (var tie = 0u; tie < 2u; tie++) {
        is_buried = is_buried || buries(depth_of_pin(id.x, ties.anchors[tie], piece), ties.reach[tie]);
    }
    work.tallies[id.x].is_buried = u32(is_buried);
}
