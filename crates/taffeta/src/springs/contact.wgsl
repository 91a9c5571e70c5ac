// Between the grid's masses and contact.

import contact::shared;
import host::contact::layout;
import host::springs::solver;
import springs::springs;
import surface::shared;

var<storage, read_write> paced_grid: Grid;

// Fits its substeps into this step of its island.
@compute @workgroup_size(1)
fn springs_pace() {
    let island = island_of(paced_grid.first_point);
    let steps = islands[island].steps;
    let substeps = f32((paced_grid.least_substeps + steps - 1u) / steps * steps);
    let kept = exp2(paced_grid.losses / substeps);
    paced_grid.substep = setup.tick_seconds / substeps;
    paced_grid.velocity_kept = kept.x;
    paced_grid.floor_velocity_kept = kept.y;
    paced_grid.until = select(-1.0, setup.tick_seconds * (share_of_tick(island, 1u) - 0.5 / substeps), is_due(island));
}

fn has_stepped(vertex: u32) -> bool {
    return in_grid(cell_of(vertex)) && grid.until > 0.0;
}

fn mark(vertex: u32, position: vec3f) {
    set_point_at(grid.first_point + vertex, position + (grid.origin - setup.origin));
    set_point_mark(grid.first_point + vertex, bitcast<vec3i>(position));
}

@compute @workgroup_size(LANES)
fn springs_enter(@builtin(global_invocation_id) id: vec3u) {
    if in_grid(cell_of(id.x)) {
        if forgets(grid.body) {
            forget(grid.first_point + id.x);
        }
        mark(id.x, masses[id.x].position);
        enter(grid.first_point + id.x, masses[id.x].velocity * setup.tick_seconds);
    }
}

fn has_run_away(mass: Mass) -> bool {
    return exceeds(mass.velocity, RUNAWAY) || exceeds(mass.position, 1e12);
}

@compute @workgroup_size(LANES)
fn springs_offer(@builtin(global_invocation_id) id: vec3u) {
    if !has_stepped(id.x) {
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
    if !has_stepped(id.x) || has_run_away(masses[id.x]) {
        return;
    }
    let change = correction(grid.first_point + id.x);
    masses[id.x].position += change;
    masses[id.x].velocity += change / step_length(grid.first_point + id.x);
    mark(id.x, masses[id.x].position);
}
