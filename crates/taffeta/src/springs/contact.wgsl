// Between the grid's masses and contact.

import contact::shared;
import host::contact::layout;
import host::springs::solver;
import springs::springs;
import surface::shared;

fn mark(vertex: u32, position: vec3f) {
    set_point_at(grid.first_point + vertex, position + (grid.origin - setup.origin));
    set_point_mark(grid.first_point + vertex, bitcast<vec3i>(position));
}

@compute @workgroup_size(LANES)
fn springs_enter(@builtin(global_invocation_id) id: vec3u) {
    if in_grid(cell_of(id.x)) {
        mark(id.x, masses[id.x].position);
        enter(grid.first_point + id.x, masses[id.x].velocity * setup.tick_seconds);
    }
}

fn has_run_away(mass: Mass) -> bool {
    return exceeds(mass.velocity, RUNAWAY) || exceeds(mass.position, 1e12);
}

@compute @workgroup_size(LANES)
fn springs_offer(@builtin(global_invocation_id) id: vec3u) {
    if !in_grid(cell_of(id.x)) {
        return;
    }
    let mass = masses[id.x];
    let point = grid.first_point + id.x;
    if has_run_away(mass) {
        offer(point, vec3f(), 0.0);
    } else {
        offer(point, mass.position - bitcast<vec3f>(point_mark(point)), mass.inverse_mass);
    }
}

@compute @workgroup_size(LANES)
fn springs_accept(@builtin(global_invocation_id) id: vec3u) {
    if !in_grid(cell_of(id.x)) || has_run_away(masses[id.x]) {
        return;
    }
    let change = correction(grid.first_point + id.x);
    masses[id.x].position += change;
    masses[id.x].velocity += change / step_length(grid.first_point + id.x);
    mark(id.x, masses[id.x].position);
}
