// Gives each point what the last pass moved it by, and clears up for the next step.

import contact::buffers;
import contact::intersections::untangle;
import contact::shared;
import host::contact::layout;

// What the last pass moved each point by, and the one before.
var<storage, read_write> last_moves: array<vec4i>;
var<storage, read_write> spent: array<vec4i>;

// Pins and colliders both go where they are told, so cloth that they pull apart must slip from one.
// It does once an edge is this many times its length, and this many typical edges more.
const TORN = vec2f(2.0, 2.0);
// It then meets nothing for this long, in s.
const LOOSE_SECONDS = 0.1;

// How far an edge of a point's fan is over a multiple of its length.
fn overstretch(point: u32, entry: u32, multiple: f32) -> f32 {
    let other = atomicLoad(&lists[entry + setup.fan_entries]);
    return distance(point_at(point), point_at(other)) - multiple * distance(point_rest(point), point_rest(other));
}

fn let_go_if_torn(point: u32) {
    let fan = fan_of(point);
    var worst = 0.0;
    // Three at once, since each waits for memory.
    for (var first = fan.x; first < fan.y; first += 3u) {
        let at = min(first + vec3u(0u, 1u, 2u), vec3u(fan.y - 1u));
        worst = max(max(worst, overstretch(point, at.x, TORN.x)), max(overstretch(point, at.y, TORN.x), overstretch(point, at.z, TORN.x)));
    }
    if worst > TORN.y * contact_bodies[point_body(point)].typical_edge {
        set_point_loose_for(point, u32(LOOSE_SECONDS / step_length(point)) + 2u);
        atomicOr(&work.control.gave_way, OVERLOADED);
    }
}

@compute @workgroup_size(LANES)
fn contact_apply(@builtin(global_invocation_id) id: vec3u) {
    let point = id.x;
    if point >= setup.points {
        return;
    }
    let island = island_of(point);
    let moved = last_moves[point].xyz;
    let has_moves = any((moved | spent[point].xyz) != vec3i());
    let is_on_new_path = is_relisted(island);
    let is_waiting = !is_due(island);
    for (var chain = 0u; chain < CHAINS; chain++) {
        atomicStore(&lists[head_of(point, chain, work.control.count + 1u)], 0u);
    }
    if is_waiting {
        return;
    }
    if is_on_new_path {
        work.tallies[point].is_new = 0u;
        set_point_path_start(point, point_at(point));
        set_point_path_predicted(point, point_predicted(point));
    }
    if has_moves {
        last_moves[point] = vec4i();
        spent[point] = vec4i();
    }
    var pushed = vec3f(moved) * GRAIN;
    pushed += exit_push(point, point_displacement(point) + pushed);
    set_point_pushed(point, pushed);
    if any(pushed != vec3f()) {
        redirect(point, point_displacement(point) + pushed, false);
    }
    if point_loose_for(point) == 0u && length(pushed) > 0.1 * point_skin(point) {
        let_go_if_torn(point);
    }
}
