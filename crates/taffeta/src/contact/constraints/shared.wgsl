import contact::response::moves;
import host::contact::constraints;

var<storage, read> constraints: array<Constraint>;
var<storage, read_write> constraint_states: array<ConstraintState>;

// What of a gap lies beyond the length that it may have.
fn excess_over(gap: vec3f, allowed: f32) -> vec3f {
    return gap * (1.0 - min(1.0, allowed / (length(gap) + 1e-20)));
}

fn apply_to_ends(own: Constraint, state: ConstraintState) {
    apply_impulse(own.first.xyzz, vec4f(state.first_inverse_masses, 0.0) / state.inverse_effective_mass, state.impulse);
    apply_impulse(own.second.xyzz, vec4f(state.second_inverse_masses, 0.0) / state.inverse_effective_mass, -state.impulse);
}
