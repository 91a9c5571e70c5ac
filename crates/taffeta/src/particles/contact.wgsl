// Between the crowd and contact, for cloth and colliders.

fn mark(index: u32, at: vec3f) {
    points[setup.first_ball_point + index].at = at - setup.origin;
    points[setup.first_ball_point + index].mark = bitcast<vec3i>(at);
}

@compute @workgroup_size(LANES)
fn crowd_enter(@builtin(global_invocation_id) id: vec3u) {
    if id.x < crowd.balls {
        mark(id.x, balls[id.x].at);
    }
}

@compute @workgroup_size(LANES)
fn crowd_offer(@builtin(global_invocation_id) id: vec3u) {
    if id.x < crowd.balls {
        let point = setup.first_ball_point + id.x;
        offer(point, balls[id.x].at - bitcast<vec3f>(points[point].mark), kinds[balls[id.x].kind].inverse_mass);
    }
}

@compute @workgroup_size(LANES)
fn crowd_accept(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= crowd.balls {
        return;
    }
    let ball = balls[id.x];
    let kind = kinds[ball.kind];
    let change = select(correction(setup.first_ball_point + id.x), vec3f(), kind.low == kind.high);
    let at = clamp(ball.at + change, kind.low, kind.high);
    balls[id.x] = Ball(at, ball.radius, ball.velocity + change / setup.seconds, ball.kind);
    watch_drift(id.x, at);
    mark(id.x, at);
}
