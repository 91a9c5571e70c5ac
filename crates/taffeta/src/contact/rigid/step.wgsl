// Moves rigid bodies, and tells contact where they go. Each stage has an invocation a body.

import contact::rigid::ground;
import contact::rigid::reaction;
import contact::shared;
import host::contact::constraints;
import host::contact::rigid;
import quaternion;
import surface::shared;

var<storage, read> rigid_bodies: array<RigidBody>;
var<storage, read_write> rigid_states: array<RigidState>;
// Those of attachments. The first are the bodies'.
var<storage, read_write> rigid_frames: array<MovingFrame>;

// In m.
const CELL = 1.0 / 64.0;
// In rad: what a solid can turn in a tick.
const MOST_TURN = 3.0;

fn limited(vector: vec3f, most: f32) -> vec3f {
    return vector * min(1.0, most / (length(vector) + 1e-20));
}

// A tensor with these values along a body's axes.
fn along_axes(axes: mat3x3f, values: vec3f) -> mat3x3f {
    return mat3x3f(axes[0] * values.x, axes[1] * values.y, axes[2] * values.z) * transpose(axes);
}

fn position_of(state: RigidState, origin: vec3f) -> vec3f {
    return vec3f(state.cell - vec3i(origin / CELL)) * CELL + state.offset.xyz;
}

fn moved_to(was: RigidState, offset: vec3f) -> RigidState {
    var state = was;
    let cells = round(offset / CELL);
    state.cell += vec3i(cells);
    state.offset = vec4f(offset - cells * CELL, 0.0);
    return state;
}

// With its share of what the last step gave it, and of what it was owed.
fn with_reaction(number: u32, was: RigidState) -> RigidState {
    var state = was;
    let own = rigid_bodies[number];
    let reaction = take_reaction(number) * f32(1u - own.is_waiting);
    let reach = point_radius(middle_of(number));
    let masses = vec2f(own.mass, min(own.inertia.x, min(own.inertia.y, own.inertia.z)) / (reach * reach));
    let shares = masses / max(masses, vec2f(3.0 * abs(reaction[0].w)));
    let given = mat2x4f(vec4f(reaction[0].xyz, 0.0), reaction[1]);
    state.in_tick += given;
    state.owed += given;
    state.taken = mat2x4f(state.owed[0] * shares.x, state.owed[1] * shares.y);
    state.owed -= state.taken;
    state.velocity += state.taken[0] / own.mass;
    state.angular_velocity += vec4f(along_axes(rotation_of(state.rotation), 1.0 / own.inertia) * state.taken[1].xyz, 0.0);
    return state;
}

// Writes the solid that, after a share of the tick, has this pose and these velocities.
fn drive(number: u32, position: vec3f, rotation: vec4f, velocity: vec3f, spin: vec3f, share: f32) {
    let solid = &moving_solids[rigid_bodies[number].row];
    (*solid).shift = velocity * setup.tick_seconds;
    (*solid).turn = spin * setup.tick_seconds;
    (*solid).position = position - velocity * (setup.tick_seconds * share);
    (*solid).rotation = turned(rotation, spin * (-setup.tick_seconds * share));
}

@compute @workgroup_size(LANES)
fn rigid_enter(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= setup.rigid_bodies {
        return;
    }
    var state = rigid_states[id.x];
    if state.has_cell == 0u {
        state = moved_to(state, state.position.xyz);
        state.has_cell = 1u;
    }
    state.earlier_position = state.position;
    state.earlier_rotation = state.rotation;
    state.in_tick = mat2x4f();
    rigid_states[id.x] = state;

    let point = middle_of(id.x);
    let solid = &moving_solids[rigid_bodies[id.x].row];
    (*solid).rigid_body = id.x;
    (*solid).leeway = 2.0 * point_skin(point);
    drive(id.x, position_of(state, setup.origin), state.rotation, state.velocity.xyz, vec3f(), 0.0);
    set_point_at(point, position_of(state, setup.origin));
    set_point_at(point + 1u, vec3f());
    set_point_displacement(point + 1u, vec3f());
    enter(point, state.velocity.xyz * setup.tick_seconds);
}

fn rows_of(axes: mat3x3f, position: vec3f) -> mat3x4f {
    return transpose(mat4x3f(axes[0], axes[1], axes[2], position));
}

// The frame that goes evenly through the tick, and so through this step of an island.
fn frame_through(body: Rigid, next_axes: mat3x3f, displacement: vec3f, island: u32) -> MovingFrame {
    let travel = rows_of(next_axes - body.axes, displacement) * f32(islands[island].steps);
    let start = rows_of(body.axes, body.position) - travel * share_of_tick(island, 0u);
    return MovingFrame(start, start + travel, rows_of(transpose(body.axes), -body.position * body.axes));
}

@compute @workgroup_size(LANES)
fn rigid_step(@builtin(global_invocation_id) id: vec3u) {
    let point = middle_of(min(id.x, setup.rigid_bodies - 1u));
    let island = island_of(point);
    if id.x >= setup.rigid_bodies || !is_due(island) {
        return;
    }
    let own = rigid_bodies[id.x];
    let solid = moving_solids[own.row];
    let seconds = islands[island].seconds;
    let share = share_of_tick(island, 0u);
    var state = rigid_states[id.x];
    if islands[island].step > 0u {
        state = with_reaction(id.x, state);
    }

    let axes = rotation_of(state.rotation);
    let fall = clamp(tick.gravity * seconds, vec3f(-FASTEST_SOLID), vec3f(FASTEST_SOLID));
    let free = Rigid(position_of(state, setup.origin), axes, state.velocity.xyz + fall, state.angular_velocity.xyz, 1.0 / own.mass, along_axes(axes, 1.0 / own.inertia));
    let count = find_supports(free, solid, solids_for(point_body(point)), share, seconds);
    var body = supported(free, count);
    body.velocity = limited(body.velocity, FASTEST_SOLID);
    body.spin = limited(body.spin, MOST_TURN / setup.tick_seconds);

    // Off the ground it goes at the velocity of the step's middle, and expects its last reaction again.
    let lead = select(0.5, 0.0, is_borne(count));
    let goes = f32(1u - own.is_waiting);
    let velocity = (body.velocity + lead * (state.taken[0].xyz / own.mass - fall)) * goes;
    let spin = limited(body.spin + lead * (body.inverse_inertia * state.taken[1].xyz), MOST_TURN / setup.tick_seconds) * goes;
    let rotation = turned(state.rotation, spin * seconds);
    let next_axes = rotation_of(rotation);

    drive(id.x, body.position, state.rotation, velocity, spin, share);
    if id.x < arrayLength(&rigid_frames) {
        rigid_frames[id.x] = frame_through(body, next_axes, velocity * seconds, island);
    }
    let is_sphere = solid.shape == CAPSULE && solid.size.y == 0.0;
    set_point_at(point, body.position);
    offer(point, velocity * seconds, 0.0);
    set_point_at(point + 1u, point_at(point + 1u) + point_displacement(point + 1u));
    offer(point + 1u, spin * select(seconds * point_radius(point), 0.0, is_sphere), 0.0);

    if own.is_waiting == 0u {
        // It keeps its angular momentum as it turns.
        let momentum = along_axes(axes, own.inertia) * body.spin;
        state.angular_velocity = vec4f(select(along_axes(next_axes, 1.0 / own.inertia) * momentum, body.spin, is_sphere), 0.0);
        state.velocity = vec4f(body.velocity, 0.0);
        state.rotation = rotation;
        rigid_states[id.x] = moved_to(state, state.offset.xyz + velocity * seconds);
    }
}

@compute @workgroup_size(LANES)
fn rigid_finish(@builtin(global_invocation_id) id: vec3u) {
    if id.x < setup.rigid_bodies {
        var state = with_reaction(id.x, rigid_states[id.x]);
        state.position = vec4f(position_of(state, vec3f()), 0.0);
        state.unread += state.in_tick;
        rigid_states[id.x] = state;
    }
}

@compute @workgroup_size(LANES)
fn rigid_blend(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&rigid_states) {
        let state = rigid_states[id.x];
        let earlier = select(state.earlier_rotation, -state.earlier_rotation, dot(state.earlier_rotation, state.rotation) < 0.0);
        let rotation = mix(state.rotation, earlier, 1.0 - tick.blend);
        let position = state.position + (state.earlier_position - state.position) * (1.0 - tick.blend);
        rigid_states[id.x].shown = mat2x4f(position, rotation * inverseSqrt(dot(rotation, rotation) + 1e-30));
    }
}
