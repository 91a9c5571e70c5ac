// How a collider that gives way presses on a node: through a moving plane, with a bounded pressure
// and Coulomb friction. `contact::planes` finds the planes.

import fabric::coarse::shared;
import host::fabric::layout;
import host::surface::layout;

// A node that has sunk in is moved out without gaining speed: at this rate in 1/s of its depth, at
// most this fast in m/s, and no faster than the pressure would get it in this many seconds.
const RECOVERY_RATE = 300.0;
const FASTEST_RECOVERY = 1.0;
const RECOVERY_TIME = 5e-4;
// In m/s. A node that gains more toward a plane meets it only in the next run.
const SPEED_GAINED_IN_RUN = 15.0;

// A node has two, in `transfers`: a stage can bind no more buffers.
struct CollisionPlane {
    // Where the node would touch it, at the start of the tick, in quanta.
    point: vec3i,
    // The most, in Pa. Zero where there is no plane.
    pressure: f32,
    normal: vec3f,
    friction: f32,
    velocity: vec3f,
    // What it presses on, in m².
    area: f32,
}

fn rows_of_planes(first_row: u32, index: u32) -> vec2u {
    return first_row + PLANE_ROWS * index + vec2u(0u, PLANE_ROWS / 2u);
}

fn load_plane(row: u32) -> CollisionPlane {
    let first = transfers[row];
    let second = bitcast<vec4f>(transfers[row + 1u]);
    let third = bitcast<vec4f>(transfers[row + 2u]);
    return CollisionPlane(bitcast<vec3i>(first.xyz), bitcast<f32>(first.w), second.xyz, second.w, third.xyz, third.w);
}

fn store_plane(row: u32, plane: CollisionPlane) {
    transfers[row] = vec4u(bitcast<vec3u>(plane.point), bitcast<u32>(plane.pressure));
    transfers[row + 1u] = bitcast<vec4u>(vec4f(plane.normal, plane.friction));
    transfers[row + 2u] = bitcast<vec4u>(vec4f(plane.velocity, plane.area));
}

// Of a position, this many seconds into the tick.
fn gap_to(plane: CollisionPlane, position: vec3i, quantum: f32, seconds: f32) -> f32 {
    return dot(vec3f(position - plane.point) * quantum - plane.velocity * seconds, plane.normal);
}

// Whether a node could reach it in a run that starts and lasts these many seconds.
fn is_in_reach(plane: CollisionPlane, node: Node, quantum: f32, seconds: vec2f) -> bool {
    let closing = max(dot(plane.velocity - node.velocity, plane.normal), 0.0) + SPEED_GAINED_IN_RUN;
    return plane.pressure > 0.0 && gap_to(plane, node.position, quantum, seconds.x) < closing * seconds.y;
}

// The first row of a node's planes if it could reach either, or else NONE.
fn planes_in_reach(index: u32, node: Node, piece: Piece, seconds: vec2f) -> u32 {
    let rows = rows_of_planes(piece.first_plane_row, index);
    let reaches = is_in_reach(load_plane(rows.x), node, piece.quantum, seconds) | is_in_reach(load_plane(rows.y), node, piece.quantum, seconds);
    return select(NONE, rows.x, reaches);
}

// A plane in the frame of a patch, at the start of a run.
struct Surface {
    normal: vec3f,
    // The gap to the patch's origin.
    gap: f32,
    velocity: vec3f,
    friction: f32,
    // The most that it changes the node's velocity in a substep.
    strongest: f32,
}

// For a node of this true inverse mass.
fn surface_of(row: u32, inverse_mass: f32, origin: Node, piece: Piece, seconds: f32) -> Surface {
    let plane = load_plane(row);
    let strongest = plane.pressure * plane.area * piece.substep * inverse_mass;
    return Surface(plane.normal, gap_to(plane, origin.position, piece.quantum, seconds), plane.velocity - origin.velocity, plane.friction, strongest);
}

// What planes do to a node in a substep.
struct Pressed {
    // The change in its velocity.
    change: vec3f,
    // How fast it is moved besides.
    recovery: vec3f,
}

// With one more plane, for a node that would have this velocity, this many seconds into the run.
fn press(was: Pressed, surface: Surface, position: vec3f, velocity: vec3f, seconds: f32, substep: f32) -> Pressed {
    if surface.strongest == 0.0 {
        return was;
    }
    let normal = surface.normal;
    let gap = surface.gap + dot(position - surface.velocity * seconds + was.recovery * substep, normal);
    let relative = velocity + was.change - surface.velocity;
    let parting = dot(relative, normal);
    let push = clamp(-parting - max(gap, 0.0) / substep, 0.0, surface.strongest);
    // Only pressure that is to spare moves a node out, so an overload still sinks it.
    let fastest = min(FASTEST_RECOVERY, surface.strongest * RECOVERY_TIME / substep);
    let recovery = clamp(-gap * RECOVERY_RATE, 0.0, fastest) * (1.0 - push / surface.strongest);
    // Cloth that is pinched is pressed by that alone.
    let grip = surface.friction * min(push + recovery, surface.strongest);
    let sliding = relative - parting * normal;
    let braking = sliding * min(1.0, grip / (length(sliding) + 1e-20));
    return Pressed(was.change + push * normal - braking, was.recovery + recovery * normal);
}
