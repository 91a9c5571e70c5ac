// The state of each island, and how its bodies tell where they may go in a tick.

import contact::shared;
import host::contact::layout;
import slicing;

// What is gathered at the start of a tick, and then cleared.
struct Survey {
    // Of a body's box: its high side, and its low side negated. As `in_order` gives them.
    sides: array<atomic<u32>, 6>,
    // The bits of the furthest that one of its points would go.
    travel: atomic<u32>,
    // Of all the island's bodies together, as in `ContactBody`.
    traits: atomic<u32>,
    steps: array<atomic<u32>, 3>,
}

// Each body has one. That of an island's first body holds for all of them.
struct Island {
    // That body.
    root: u32,
    // 1 for a mesh that stands still in this tick. It is in no other body's island, and meets them all.
    is_still: u32,
    // 1 if its one body has nothing to meet.
    is_alone: u32,
    // In this tick, and their length in s.
    steps: u32,
    seconds: f32,
    // How many of them it has taken.
    step: u32,
    // 1 if it takes one in this slice.
    is_due: u32,
    // 1 if a point has left the path that its pairs were found for.
    is_stale: u32,
    // In steps: how long ago its pairs were found, how far they look ahead, and how far the next may.
    age: u32,
    life: u32,
    next_life: u32,
    // The count of slices after the last one in which it had to be held still.
    halted_until: u32,
    // The bits of the furthest that a point has strayed from its path, beyond its leeway.
    excess: atomic<u32>,
    // Of a cloth's own body: the mesh colliders that it crosses, each as the bit of its row, and how many more of
    // its vertices are inside them than outside.
    crossed_meshes: atomic<u32>,
    inside_votes: atomic<i32>,
    survey: Survey,
}

var<storage, read_write> islands: array<Island>;

fn island_of(point: u32) -> u32 {
    return islands[point_body(point)].root;
}

fn is_due(island: u32) -> bool {
    return islands[island].is_due != 0u;
}

fn some_island_waits() -> bool {
    return work.control.waits_at == work.control.count;
}

// Whether its pairs are listed again in this slice.
fn is_relisted(island: u32) -> bool {
    return (islands[island].is_stale & islands[island].is_due) != 0u;
}

// In s.
fn step_length(point: u32) -> f32 {
    return islands[island_of(point)].seconds;
}

// How much of the tick an island has behind it, after this many more steps.
fn share_of_tick(island: u32, steps: u32) -> f32 {
    return f32(islands[island].step + steps) / f32(islands[island].steps);
}

// Makes floats unsigned, without changing their order.
fn in_order(values: vec3f) -> vec3u {
    let bits = bitcast<vec3u>(values);
    return select(bits | vec3u(0x80000000u), ~bits, bits >= vec3u(0x80000000u));
}

fn from_order(values: vec3u) -> vec3f {
    return bitcast<vec3f>(select(~values, values & vec3u(0x7fffffffu), values >= vec3u(0x80000000u)));
}

// A mover says how far a point would go in this tick, at the velocity that it starts with.
fn enter(point: u32, displacement: vec3f) {
    let survey = &islands[point_body(point)].survey;
    let high = in_order(point_at(point) + max(displacement, vec3f()));
    let low = in_order(-point_at(point) - min(displacement, vec3f()));
    for (var axis = 0u; axis < 3u; axis++) {
        atomicMax(&(*survey).sides[axis], high[axis]);
        atomicMax(&(*survey).sides[axis + 3u], low[axis]);
    }
    atomicMax(&(*survey).travel, bitcast<u32>(length(displacement)));
}

// After the slice's last change to its points.
fn end_step(index: u32, has_lost_pairs: bool, next: Slice, next_count: u32) {
    let island = &islands[index];
    if (*island).root != index {
        return;
    }
    var is_stale = has_lost_pairs || (*island).is_stale != 0u;
    if is_due(index) {
        let has_strays = atomicExchange(&(*island).excess, 0u) != 0u;
        let age = (*island).age + 1u;
        let has_expired = age >= (*island).life;
        is_stale = has_lost_pairs || has_strays || has_expired;
        // A life that the end of the tick cut short says nothing against a longer one.
        (*island).next_life = select(max(2u * age, select(0u, (*island).next_life, has_expired)), 2u * age - 1u, has_strays);
        (*island).age = age;
        (*island).step++;
    }
    let is_next = takes((*island).steps, next) && (*island).is_still == 0u;
    (*island).is_stale = u32(is_stale);
    (*island).is_due = u32(is_next);
    if is_next && is_stale {
        work.control.relists_at = next_count;
    }
    if !is_next && index < setup.cloths {
        work.control.waits_at = next_count;
    }
}
