import fabric::shared;
import host::fabric::layout;
import surface::shared;

// The change in velocity that the grab of one node gives another.
fn grab(node: Node, grabbed: Node, piece: Piece) -> vec3f {
    let distance = length(vec3f(node.position - grabbed.position)) * piece.quantum;
    let gap = vec3f(to_quanta(tick.grab_target, piece.quantum) - grabbed.position) * piece.quantum;
    let change = grab_velocity(gap) - node.velocity;
    let most = piece.grab_strength * piece.step;
    return change * saturate(1.0 - distance / piece.grab_radius) * min(1.0, most / (length(change) + 1e-9));
}
