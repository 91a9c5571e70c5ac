import host::surface::carry;
import surface::shared;

var<uniform> carry: Carry;

// Moves a cloth's last two ticks rigidly, and so keeps its motion.
@compute @workgroup_size(LANES)
fn carry_cloth(@builtin(global_invocation_id) id: vec3u) {
    if id.x < carry.vertices {
        let vertex = carry.first_vertex + id.x;
        previous[vertex] = vec4f(previous[vertex] * carry.transform, 1.0);
        current[vertex] = vec4f(current[vertex] * carry.transform, 1.0);
    }
}
