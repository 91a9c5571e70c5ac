// Contact's own buffers.

import contact::shared;
import host::contact::layout;

var<storage, read_write> lists: array<atomic<u32>>;
var<storage, read> faces: array<Face>;
// For each axis: the low side now and at the end of the pairs' life, then the high side, negated.
var<storage, read_write> boxes: array<mat3x4f>;
var<storage, read> solids: array<Solid>;
// Each node of a mesh collider in that collider's frame, at the start of the tick and at its end.
var<storage, read> shapes: array<mat2x4f>;
// Four points, or three and a solid. The first holds the kind of pair in its top bits.
var<storage, read_write> pairs: array<vec4u>;
var<storage, read_write> report: array<atomic<u32>>;

// How many make a load of 1.
const LOAD_UNITS = 65536.0;

fn to_grains(metres: vec3f) -> vec3i {
    return vec3i(round(clamp(metres, vec3f(-1.9), vec3f(1.9)) / GRAIN));
}

// Batches of even and odd steps take turns, so that growing the buffer keeps their places.
fn place_of_contact(index: u32) -> u32 {
    return (index / BATCH * 2u + (work.control.step & 1u)) * BATCH + index % BATCH;
}

// Where in `lists` a chain of the contacts that are filed under a point starts.
fn head_of(point: u32, chain: u32, step: u32) -> u32 {
    return setup.first_chain + ((step & 1u) * CHAINS + chain) * setup.points + point;
}

// Where in `lists` a point's faces start and end.
fn fan_of(point: u32) -> vec2u {
    return vec2u(atomicLoad(&lists[setup.first_fan + point]), atomicLoad(&lists[setup.first_fan + point + 1u]));
}

// Neither a collider's face, nor one that pads a body's out.
fn can_be_pushed(face: u32) -> bool {
    return (face < setup.first_collider_leaf || face >= setup.first_ball_face) && faces[face].owns != 0u;
}

// Whether a point makes pairs with the collider of a row.
fn meets_collider(point: u32, row: u32) -> bool {
    return point >= setup.first_ball_point
        || ((atomicLoad(&lists[setup.first_ignored + point_body(point) * setup.ignored_words + row / 32u]) >> (row % 32u)) & 1u) == 0u;
}

// The same for the thing that another point is part of.
fn meets(point: u32, other: u32) -> bool {
    return other < setup.first_collider_point || meets_collider(point, point_owner(other));
}

fn is_stale() -> bool {
    return work.control.fresh == 0u;
}

fn pairs_overflowed() -> bool {
    return atomicLoad(&work.control.pairs) > setup.most_pairs;
}

// After an overflow, which pairs were kept is down to chance, but any is better than none.
fn pair_count() -> u32 {
    return min(atomicLoad(&work.control.pairs), setup.most_pairs);
}

// Gives a point another displacement. If that may bring it near something that it has no pair with, its own
// faces are listed to be checked against everything.
fn redirect(point: u32, displacement: vec3f, always_due: bool) {
    set_point_displacement(point, displacement);
    let excess = excess_of(point, point_at(point) + displacement, work.control.age + 1u);
    if excess > 0.0 {
        atomicMax(&work.control.excess, bitcast<u32>(excess));
    } else if !always_due {
        return;
    }
    let stamp = work.control.stamp + 1u;
    let fan = fan_of(point);
    for (var at = fan.x; at < fan.y; at++) {
        let face = atomicLoad(&lists[at]);
        if atomicExchange(&lists[setup.first_stamp + face], stamp) != stamp {
            atomicStore(&lists[setup.first_due + atomicAdd(&work.control.due, 1u)], face);
        }
    }
}
