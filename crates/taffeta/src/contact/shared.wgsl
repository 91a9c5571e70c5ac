// What contact shares with the models that it moves.

// Atomics cannot be declared with the other structs. The host only zeroes these.
struct Control {
    // Steps since contact was laid out.
    step: atomic<u32>,
    // 1 while every point is on the path that `pairs` was found for.
    fresh: atomic<u32>,
    // In steps: how long ago `pairs` was found, how far it looks ahead, and how far the next will.
    age: atomic<u32>,
    life: atomic<u32>,
    next_life: atomic<u32>,
    pairs: atomic<u32>,
    contacts: atomic<u32>,
    // The bits of the furthest that a point has strayed from its path, beyond its skin.
    excess: atomic<u32>,
    zoned: atomic<u32>,
    due: atomic<u32>,
    // Counts the lists of due faces, so that a face's stamp needs no clearing.
    stamp: atomic<u32>,
    // Whether zones have grown since they were last merged.
    grown: atomic<u32>,
    merged: atomic<u32>,
    cut_short: atomic<u32>,
    halted: atomic<u32>,
}

// A point's sums. They are integers, so that the order of their terms does not matter.
struct Tally {
    // How much its contacts ask of its mass.
    load: atomic<u32>,
    // What each pass moves it by, in grains.
    moves: array<atomic<i32>, 3 * PASSES>,
    // Chains of the contacts that are filed under it, in even and odd steps.
    chains: array<atomic<u32>, 2 * CHAINS>,
    // Its parent in a zone, inverted, so that zero is none.
    parent: atomic<u32>,
    listed: atomic<u32>,
    heaviest: atomic<u32>,
    members: atomic<u32>,
    // The weighted sum of a zone's ways, and of the weights.
    sums: array<atomic<i32>, 4>,
    // The highest and the lowest way, along each axis, of what holds it.
    anchors: array<atomic<u32>, 6>,
}

struct Work {
    control: Control,
    tallies: array<Tally>,
}

@group(0) @binding(16) var<uniform> setup: Setup;
@group(0) @binding(17) var<storage, read_write> points: array<Point>;
@group(0) @binding(18) var<storage, read_write> work: Work;

// How far a position is beyond the skin of a point's path, this many steps after it was laid.
fn excess_of(point: u32, position: vec3f, age: u32) -> f32 {
    let expected = points[point].path_start + points[point].path_pace * f32(age);
    return length(position - expected) - points[point].skin;
}

fn is_loose(point: u32) -> bool {
    return points[point].loose_for != 0u && points[point].loose_for != NONE;
}

// A model says where a point would go in this step, if nothing were in its way.
fn offer(point: u32, way: vec3f, inverse_mass: f32) {
    points[point].way = way;
    points[point].inverse_mass = inverse_mass;
    let age = atomicLoad(&work.control.age);
    let at = points[point].at;
    if max(excess_of(point, at, age), excess_of(point, at + way, age + 1u)) > 0.0 {
        atomicStore(&work.control.fresh, 0u);
    }

    if is_loose(point) {
        points[point].loose_for--;
    }

    let tally = &work.tallies[point];
    let first_chain = (atomicLoad(&work.control.step) & 1u) * CHAINS;
    for (var chain = 0u; chain < CHAINS; chain++) {
        atomicStore(&(*tally).chains[first_chain + chain], 0u);
    }
    if atomicLoad(&(*tally).load) != 0u {
        atomicStore(&(*tally).load, 0u);
        for (var at = 0u; at < 3u * PASSES; at++) {
            atomicStore(&(*tally).moves[at], 0);
        }
    }
    if atomicLoad(&(*tally).listed) != 0u {
        points[point].zone = NONE;
        atomicStore(&(*tally).listed, 0u);
        atomicStore(&(*tally).parent, 0u);
        for (var at = 0u; at < 6u; at++) {
            atomicStore(&(*tally).anchors[at], 0u);
        }
    }
}

// What contact adds to the way that was offered.
fn correction(point: u32) -> vec3f {
    if points[point].inverse_mass == 0.0 {
        return vec3f();
    }
    let halted = atomicLoad(&work.control.halted) != 0u;
    return points[point].pushed - select(vec3f(), points[point].way, halted);
}
