// Breaks the stitches that have been pulled too hard. It comes before `prepare`.

import contact::constraints::shared;
import contact::shared;

var<storage, read_write> breakable: array<Constraint>;
// Of each pair of points that can break, in N; or -1 once it has.
var<storage, read_write> tensions: array<f32>;

// In s: a tension is a mean over about this long, since one step's says little.
const TENSION_TIME = 0.005;

@compute @workgroup_size(LANES)
fn constraints_break(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= setup.constraints || breakable[id.x].break_force == 0.0 {
        return;
    }
    let own = &breakable[id.x];
    let state = constraint_states[id.x];
    var tension = tensions[(*own).tension];
    if state.is_due != 0u && tension >= 0.0 {
        let seconds = step_length((*own).first.x);
        let force = length(state.impulse) / (max(state.inverse_effective_mass, 1e-20) * seconds * seconds);
        tension = mix(tension, force, min(seconds / TENSION_TIME, 1.0));
        tension = select(tension, -1.0, tension > (*own).break_force);
        tensions[(*own).tension] = tension;
    }
    if tension < 0.0 {
        (*own).first_weights = vec3f();
        (*own).second_weights = vec3f();
    }
}
