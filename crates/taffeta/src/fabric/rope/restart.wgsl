// Gives a rope that restarts the frames that twist it least. The first node of each strand walks along that.

import fabric::exchange;
import fabric::rope::frames;

@compute @workgroup_size(LANES)
fn rope_restart(@builtin(global_invocation_id) id: vec3u) {
    let piece = piece_of(id.x);
    var index = own_node(id.x, piece);
    if index == NONE || piece.first_rod == NONE || !restarts(piece.body) {
        return;
    }
    if index > piece.first_node && rods[rod_of(index - 1u, piece)].length > 0.0 {
        return;
    }
    var frame = vec4f(0.0, 0.0, 0.0, 1.0);
    for (; rods[rod_of(index, piece)].length > 0.0; index++) {
        let rod = &rods[rod_of(index, piece)];
        let reference = select(piece.first_node + (*rod).reference, index, (*rod).reference == NONE);
        let side = span_between(nodes[index], nodes[reference], piece.quantum, 0.0);
        frame = laid_along(product(frame, (*rod).rest), span_between(nodes[index], nodes[index + 1u], piece.quantum, 0.0), side);
        (*rod).first_state = mat2x4f(frame, vec4f());
    }
}
