// Between colliding particles and contact, for cloth and colliders.

import contact::shared;
import host::contact::layout;
import host::particles::layout;
import particles::colliding;

var<storage, read_write> paced_rules: Rules;

// Fits their substeps into this step of their island. All sets are in one.
@compute @workgroup_size(1)
fn particles_pace() {
    let island = island_of(setup.first_ball_point);
    let substeps = (paced_rules.least_substeps + islands[island].steps - 1u) / islands[island].steps;
    paced_rules.substep = islands[island].seconds / f32(substeps);
    paced_rules.speed_unit = paced_rules.widest / paced_rules.substep / f32(1u << 25u);
    paced_rules.substeps = select(0u, substeps, is_due(island));
    grid.substeps = 0u;
}

fn mark(index: u32, at: vec3f) {
    set_point_at(setup.first_ball_point + index, at - setup.origin);
    set_point_mark(setup.first_ball_point + index, bitcast<vec3i>(at));
}

@compute @workgroup_size(LANES)
fn particles_enter(@builtin(global_invocation_id) id: vec3u) {
    if id.x < rules.balls {
        let ball = load_ball(homes[id.x]);
        mark(id.x, ball.at);
        enter(setup.first_ball_point + id.x, ball.velocity * setup.tick_seconds);
    }
}

@compute @workgroup_size(LANES)
fn particles_offer(@builtin(global_invocation_id) id: vec3u) {
    if id.x < rules.balls && rules.substeps > 0u {
        let point = setup.first_ball_point + id.x;
        let ball = load_ball(homes[id.x]);
        offer(point, ball.at - bitcast<vec3f>(point_mark(point)), kinds[ball.kind].inverse_mass);
    }
}

@compute @workgroup_size(LANES)
fn particles_accept(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= rules.balls || rules.substeps == 0u {
        return;
    }
    let home = homes[id.x];
    let ball = load_ball(home);
    let kind = kinds[ball.kind];
    let change = select(correction(setup.first_ball_point + id.x), vec3f(), kind.low == kind.high);
    let at = clamp(ball.at + change, kind.low, kind.high);
    store_ball(home, Ball(at, ball.radius, ball.velocity + change / step_length(setup.first_ball_point + id.x), ball.kind));
    watch_drift(home, at);
    mark(id.x, at);
}
