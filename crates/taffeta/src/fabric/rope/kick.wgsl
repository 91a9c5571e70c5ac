// What acts on a rope once a step: air, and the grab.

import fabric::kick;
import fabric::rope::frames;

// The drag coefficient of air that slides along it, on its diameter.
const SLIDING_DRAG = 0.03;

// The change in a node's velocity over a step. It is implicit, as the cloth's is.
fn air_on_rope(index: u32, node: Node, piece: Piece) -> vec3f {
    let has_last = index > piece.first_node && rods[rod_of(index - 1u, piece)].length > 0.0;
    let has_next = rods[rod_of(index, piece)].length > 0.0;
    let tangent = direction_of(vec3f(load(index + u32(has_next)).position - load(index - u32(has_last)).position));
    var flow = wind_at(vec3f(node.position) * piece.quantum) - node.velocity;
    if has_frame(piece) {
        flow += medium_velocity(arm_in_frame(node.position, piece), piece);
    }
    let along = tangent * dot(flow, tangent);
    let rates = vec2f(piece.drag * length(flow - along), SLIDING_DRAG * length(flow)) * (0.5 * tick.air_density * piece.step / piece.density);
    return mat2x3f(flow - along, along) * (rates / (1.0 + rates));
}

@compute @workgroup_size(PATCH_LANES)
fn rope_kick(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    let own = &patches[group.x];
    let piece = (*own).piece;
    if takes_slice(piece) && lane < (*own).core {
        let index = piece.first_node + (*own).first_core + lane;
        let node = load(index);
        let impulse = impulse_for(node, air_on_rope(index, node, piece));
        apply_grab_and_tethers(index, node, Tether(vec2u(), vec2f(ENDLESS)), impulse, piece, true);
    }
}
