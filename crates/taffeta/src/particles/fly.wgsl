import host::particles::set;
import host::surface::layout;

var<uniform> tick: Tick;
var<uniform> walls: Walls;
var<storage, read> before: array<vec4f>;
var<storage, read_write> after: array<vec4f>;
var<storage, read_write> velocities: array<vec4f>;

// Lays a value for each axis out as the four floats at this index have their axes.
fn by_axis(value: vec3f, index: u32) -> vec4f {
    if walls.components == 2u {
        return value.xyxy;
    }
    let first = index % 3u;
    return select(select(value.zxyz, value.yzxy, first == 1u), value.xyzx, first == 0u);
}

@compute @workgroup_size(LANES)
fn fly(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = id.y * groups.x * LANES + id.x;
    if index >= arrayLength(&before) {
        return;
    }
    let gravity = by_axis(tick.gravity, index);
    let was = velocities[index];
    var velocity = was + gravity * tick.seconds;
    let low = by_axis(walls.low, index);
    let high = by_axis(walls.high, index);
    // One that was put outside is brought in first, and gains no speed by it.
    let free = clamp(before[index], low, high) + 0.5 * (was + velocity) * tick.seconds;
    let held = clamp(free, low, high);
    after[index] = held;

    let past = free - held;
    if any(past != vec4f()) {
        // The speed that it had at the wall, or every bounce would gain the overshoot's energy.
        let at_wall = sqrt(max(velocity * velocity - 2.0 * gravity * past, vec4f()));
        let speed = select(at_wall, abs(velocity), gravity == vec4f());
        velocity = select(velocity, -sign(past) * walls.restitution * speed, past != vec4f());
    }
    if any(velocity != was) {
        velocities[index] = velocity;
    }
}
