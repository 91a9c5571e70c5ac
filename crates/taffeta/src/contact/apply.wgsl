// Gives each point what the last pass moved it by, and clears up for the next step.

@group(0) @binding(26) var<storage, read_write> first_moves: array<vec4i>;
@group(0) @binding(27) var<storage, read_write> second_moves: array<vec4i>;
@group(0) @binding(28) var<storage, read_write> third_moves: array<vec4i>;
@group(0) @binding(29) var<storage, read_write> fourth_moves: array<vec4i>;

// Pins and colliders both go where they are told, so cloth that they pull apart must slip from one.
// It does for this long, in s, once an edge is twice its length and two typical edges more.
const LOOSE_SECONDS = 0.1;
// Any longer, and cloth that has slipped from one limb falls into the next.
const LOOSE_SECONDS_ON_CHARACTERS = 0.003;

fn let_go_if_torn(point: u32) {
    let slack = 2.0 * point_skin(point) / SKIN_IN_EDGES;
    let seconds = select(LOOSE_SECONDS, LOOSE_SECONDS_ON_CHARACTERS, has_characters());
    let fan = fan_of(point);
    for (var at = fan.x; at < fan.y; at++) {
        let corners = faces[atomicLoad(&lists[at])].corners;
        for (var corner = 0u; corner < 3u; corner++) {
            let other = corners[corner];
            if distance(point_at(point), point_at(other)) > 2.0 * distance(point_rest(point), point_rest(other)) + slack {
                set_point_loose_for(point, u32(seconds / setup.seconds) + 2u);
                atomicStore(&work.control.gave_way, 1u);
            }
        }
    }
}

@compute @workgroup_size(LANES)
fn contact_apply(@builtin(global_invocation_id) id: vec3u) {
    let point = id.x;
    if point >= setup.points {
        return;
    }
    if is_stale() {
        set_point_path_start(point, point_at(point));
        set_point_path_pace(point, point_pace(point));
    }
    let moved = fourth_moves[point];
    if moved.w != 0 {
        first_moves[point] = vec4i();
        second_moves[point] = vec4i();
        third_moves[point] = vec4i();
        fourth_moves[point] = vec4i();
    }
    for (var chain = 0u; chain < CHAINS; chain++) {
        atomicStore(&lists[head_of(point, chain, work.control.step + 1u)], 0u);
    }
    var pushed = vec3f(moved.xyz) * GRAIN;
    pushed += exit_push(point, point_way(point) + pushed);
    set_point_pushed(point, pushed);
    if any(pushed != vec3f()) {
        redirect(point, point_way(point) + pushed, false);
    }
    if point_loose_for(point) == 0u && length(pushed) > 0.1 * point_skin(point) {
        let_go_if_torn(point);
    }
}
