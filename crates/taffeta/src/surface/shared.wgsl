import host::surface::layout;

var<uniform> tick: Tick;
var<storage, read> bodies: array<Body>;
var<storage, read_write> faults: array<Fault>;
var<storage, read> pins: array<PinSpot>;
var<storage, read_write> previous: array<vec4f>;
var<storage, read_write> current: array<vec4f>;
// During a tick this holds the positions that await `commit`.
var<storage, read_write> shown: array<vec4f>;

// In m/s. Anything faster has blown up, even if it is still finite.
const RUNAWAY = 1e5f;

// Whether its pins were teleported in this tick.
fn jumps(body: u32) -> bool {
    return bodies[body].jumped == tick.serial;
}

fn jump_of(body: u32) -> vec3f {
    return select(vec3f(), bodies[body].jump, jumps(body));
}

// Whether a model must drop its own state and take the published one.
fn restarts(body: u32) -> bool {
    return bodies[body].restart == tick.serial || faults[body].serial + 1u == tick.serial;
}

fn forgets(body: u32) -> bool {
    return bodies[body].forgets == tick.serial;
}

fn published_position(body: u32, vertex: u32) -> vec3f {
    return current[vertex].xyz + jump_of(body);
}

fn published_velocity(vertex: u32) -> vec3f {
    return (current[vertex].xyz - previous[vertex].xyz) / tick.seconds;
}

// Compares bits, because a compiler may assume that no float is NaN.
fn exceeds(value: vec3f, limit: f32) -> bool {
    return any((bitcast<vec3u>(value) & vec3u(0x7fffffffu)) > vec3u(bitcast<u32>(limit)));
}

// Hands a vertex's new position to `commit`.
fn propose(body: u32, vertex: u32, position: vec3f, velocity: vec3f) {
    shown[vertex] = vec4f(position, 1.0);
    if exceeds(velocity, RUNAWAY) || exceeds(position, 1e12) {
        faults[body].serial = tick.serial;
    }
}

// The mean wind, and four travelling waves: two along it, and two that stir it sideways.
fn wind_at(point: vec3f) -> vec3f {
    if tick.gust == 0.0 {
        return tick.wind;
    }
    // They repeat every 32 m, so they do not notice where a fabric's positions wrap around.
    let cycles = mat4x3f(vec3f(2, 1, 1), vec3f(4, -3, 3), vec3f(8, 6, -2), vec3f(-3, 10, 11));
    let waves = sin(tick.gust_phases - fract(point / 32.0) * cycles * 6.2831853);
    let along = tick.wind * (0.6 * waves.x + 0.4 * waves.y);
    let across = 0.35 * length(tick.wind) * vec3f(waves.w, 0.5 * waves.y * waves.z, waves.z);
    return tick.wind + tick.gust * (along + across);
}

// The velocity that brings a grabbed vertex to the pointer without overshooting it.
fn grab_velocity(gap: vec3f) -> vec3f {
    return gap * min(0.5 / tick.seconds, 8.0 / max(length(gap), 1e-9));
}
