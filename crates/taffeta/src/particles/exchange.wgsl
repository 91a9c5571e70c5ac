// Between a set's own buffers, which are what is published, and the colliding particles.

import host::particles::layout;
import particles::colliding;

var<uniform> member: Member;
var<storage, read_write> positions: array<f32>;
var<storage, read_write> velocities: array<f32>;

@compute @workgroup_size(LANES)
fn particles_begin(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= member.count {
        return;
    }
    var ball = Ball(vec3f(), member.radius, vec3f(), member.kind);
    for (var axis = 0u; axis < member.components; axis++) {
        ball.at[axis] = positions[id.x * member.components + axis];
        ball.velocity[axis] = velocities[id.x * member.components + axis];
    }
    ball.at = clamp(ball.at, kinds[member.kind].low, kinds[member.kind].high);
    let home = homes[member.first + id.x];
    store_ball(home, ball);
    watch_drift(home, ball.at);
}

@compute @workgroup_size(LANES)
fn particles_end(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= member.count {
        return;
    }
    let ball = load_ball(homes[member.first + id.x]);
    for (var axis = 0u; axis < member.components; axis++) {
        positions[id.x * member.components + axis] = ball.at[axis];
        velocities[id.x * member.components + axis] = ball.velocity[axis];
    }
}
