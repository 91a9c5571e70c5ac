import fabric::shared;
import host::fabric::layout;

// The sine of the steepest slope at which cloth is left to climb out of a solid.
const STEEPEST = 0.7;

// Whether a pin this deep in a solid takes a node with this reach in with it.
fn buries(depth: f32, reach: f32) -> bool {
    return depth > STEEPEST * reach;
}

// Pulls a node back within reach of a pin, and stops it moving away. It adds no speed, so a cloth
// that is reeled in from far is not flung.
fn tether(node: Node, anchor: Node, reach: f32, piece: Piece) -> Node {
    let span = vec3f(node.position - anchor.position) * piece.quantum;
    let distance = length(span);
    let excess = distance - reach * piece.tether_stretch;
    var held = node;
    if excess > 0.0 {
        let outward = span / distance;
        let leaving = dot(node.velocity - anchor.velocity, outward);
        held.position -= displacement_in_quanta(outward * excess, piece.quantum);
        held.velocity -= outward * clamp(leaving, 0.0, excess / piece.step);
    }
    return held;
}
