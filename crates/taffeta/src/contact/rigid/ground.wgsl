// How solids without mass stop a rigid body: at its corners, by sequential impulses with Coulomb friction.

import contact::buffers;
import contact::narrow_phase::solids;
import host::contact::layout;
import host::surface::layout;

var<storage, read_write> moving_solids: array<Solid>;

const MOST_SUPPORTS = 12u;
const GROUND_PASSES = 12u;
// A body that starts in a solid is moved out at this rate in 1/s of its depth, and at most this fast in m/s.
const LIFTING_RATE = 20.0;
const FASTEST_LIFTING = 0.5;

// A rigid body at the start of a step.
struct Rigid {
    position: vec3f,
    axes: mat3x3f,
    velocity: vec3f,
    spin: vec3f,
    inverse_mass: f32,
    // In the world's frame.
    inverse_inertia: mat3x3f,
}

struct Support {
    arm: vec3f,
    normal: vec3f,
    // The least that the point may have along the normal, and the solid's along its surface.
    velocity: vec3f,
    friction: f32,
    impulse: vec3f,
}

var<private> supports: array<Support, MOST_SUPPORTS>;

// One of the eight points of a shape that can touch first, in its own frame. `down` leads to what it may touch.
fn corner_of(own: Solid, number: u32, down: vec3f) -> vec3f {
    let signs = vec3f((vec3u(number) >> vec3u(1u, 0u, 2u)) & vec3u(1u)) * 2.0 - 1.0;
    if own.shape != CYLINDER {
        return own.size * signs * select(vec3f(0.0, 1.0, 0.0), vec3f(1.0), own.shape == BOX);
    }
    let lowest = select(vec2f(1.0, 0.0), normalize(down.xz), length(down.xz) > 1e-4);
    let spoke = select(lowest, vec2f(-lowest.y, lowest.x), number >= 4u) * (signs.x * own.size.x);
    return vec3f(spoke.x, signs.y * own.size.y, spoke.y);
}

fn find_supports(body: Rigid, own: Solid, rows: vec2u, share: f32, seconds: f32) -> u32 {
    let corners = select(8u, select(2u, 1u, own.size.y == 0.0), own.shape == CAPSULE);
    let radius = select(0.0, own.size.x, own.shape == CAPSULE);
    var count = 0u;
    for (var row = rows.x; row < rows.y; row++) {
        let solid = moving_solids[row];
        if solid.rigid_body != NONE {
            continue;
        }
        let axes = axes_after(solid, share);
        let middle = body.position - solid.position - solid.shift * share;
        let down = -(axes * field(solid.shape, solid.size, middle * axes).xyz) * body.axes;
        for (var number = 0u; number < corners && count < MOST_SUPPORTS; number++) {
            let corner = body.axes * corner_of(own, number, down);
            let out = field(solid.shape, solid.size, (middle + corner) * axes);
            let normal = axes * out.xyz;
            let arm = corner - radius * normal;
            let carried = (solid.shift + cross(solid.turn, middle + arm)) / setup.tick_seconds;
            let gap = out.w - radius;
            let speed = length(body.velocity - carried) + length(body.spin) * length(corner);
            if gap < 2.0 * speed * seconds {
                let parting = select(min(-gap * LIFTING_RATE, FASTEST_LIFTING), -gap / seconds, gap > 0.0);
                supports[count] = Support(arm, normal, carried + parting * normal, sqrt(own.friction * solid.friction), vec3f());
                count++;
            }
        }
    }
    return count;
}

// Of the point at an arm, along a direction.
fn inverse_mass_at(body: Rigid, arm: vec3f, direction: vec3f) -> f32 {
    let lever = cross(arm, direction);
    return body.inverse_mass + dot(lever, body.inverse_inertia * lever);
}

fn supported(free: Rigid, count: u32) -> Rigid {
    var body = free;
    for (var turn = 0u; turn < GROUND_PASSES * count; turn++) {
        let own = supports[turn % count];
        let relative = body.velocity + cross(body.spin, own.arm) - own.velocity;
        let parting = dot(relative, own.normal);
        let sliding = relative - parting * own.normal;
        let pressed = dot(own.impulse, own.normal);
        let pressure = max(pressed - parting / inverse_mass_at(body, own.arm, own.normal), 0.0);
        var grip = own.impulse - pressed * own.normal - sliding / inverse_mass_at(body, own.arm, unit(sliding));
        grip *= min(1.0, own.friction * pressure / (length(grip) + 1e-20));
        let change = pressure * own.normal + grip - own.impulse;
        supports[turn % count].impulse += change;
        body.velocity += change * body.inverse_mass;
        body.spin += body.inverse_inertia * cross(own.arm, change);
    }
    return body;
}

// Whether any of its supports presses on it.
fn is_borne(count: u32) -> bool {
    var found = false;
    for (var at = 0u; at < count; at++) {
        found = found || dot(supports[at].impulse, supports[at].normal) > 0.0;
    }
    return found;
}
