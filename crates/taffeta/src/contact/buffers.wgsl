// Contact's own buffers.

import contact::shared;
import host::contact::layout;
import host::surface::layout;

var<storage, read_write> lists: array<atomic<u32>>;
var<storage, read> contact_bodies: array<ContactBody>;
// After them come words that never change. In `lists`, Direct3D would have all who read one queue for it.
var<storage, read> faces: array<Face>;
// For each axis: the low side now and at the end of the pairs' life, then the high side, negated.
var<storage, read_write> boxes: array<mat3x4f>;
var<storage, read> solids: array<Solid>;
// Each node of a mesh collider in that collider's frame, at the start of the tick and at its end.
var<storage, read> shapes: array<mat2x4f>;
// Four points, or three and a solid. The first holds the kind of pair in its top bits. A new list takes
// the half that the last did not.
var<storage, read_write> pairs: array<vec4u>;
var<storage, read_write> report: array<atomic<u32>>;

// How many make a load of 1.
const LOAD_UNITS = 65536.0;

fn to_grains(metres: vec3f) -> vec3i {
    return vec3i(round(clamp(metres, vec3f(-1.9), vec3f(1.9)) / GRAIN));
}

// Batches of even and odd slices take turns, so that growing the buffer keeps their places.
fn place_of_contact(index: u32, count: u32) -> u32 {
    return (index / BATCH * 2u + (count & 1u)) * BATCH + index % BATCH;
}

// Where in `lists` a chain of the contacts that are filed under a point starts.
fn head_of(point: u32, chain: u32, count: u32) -> u32 {
    return setup.first_chain + ((count & 1u) * CHAINS + chain) * setup.points + point;
}

// Where in `lists` a point's faces start and end.
fn fan_of(point: u32) -> vec2u {
    return vec2u(atomicLoad(&lists[setup.first_fan + point]), atomicLoad(&lists[setup.first_fan + point + 1u]));
}

// Neither a collider's face, nor one that pads a body's out.
fn can_be_pushed(face: u32) -> bool {
    return (face < setup.first_collider_leaf || face >= setup.first_ball_face) && faces[face].owns != 0u;
}

fn words_after_faces(row: u32) -> vec4u {
    let words = faces[setup.faces + row];
    return vec4u(words.corners, words.owns);
}

// One of the ranges in a body's `Scope`.
fn scope_of(body: u32, range: u32) -> vec2u {
    let two = words_after_faces(2u * body + range / 2u);
    return select(two.xy, two.zw, range % 2u == 1u);
}

// Where the rows of the solids in a body's environment start and end.
fn solids_for(body: u32) -> vec2u {
    return scope_of(body, 3u);
}

// Whether a body makes pairs with the collider of a row.
fn body_meets_collider(body: u32, row: u32) -> bool {
    let word = body * setup.ignored_words + row / 32u;
    return body >= setup.cloths || ((words_after_faces(2u * setup.bodies + word / 4u)[word % 4u] >> (row % 32u)) & 1u) == 0u;
}

// Whether a body without self-collision meets a solid in its substeps. It then needs pairs with that only
// while something else can push it.
fn is_met_in_substeps(first_point: u32, solid: Solid) -> bool {
    return setup.has_hard_planes_in_substeps != 0u && solid.shape == PLANE && first_point < setup.first_spring_point;
}

fn meets_collider(point: u32, row: u32) -> bool {
    return body_meets_collider(point_body(point), row);
}

// The same for the body of another point.
fn meets(point: u32, other: u32) -> bool {
    if point_body(point) == point_body(other) {
        return true;
    }
    let is_in_reach = island_of(point) == island_of(other) || islands[point_body(other)].is_still != 0u;
    return is_in_reach && (other < setup.first_collider_point || meets_collider(point, point_owner(other)));
}

// Whether some island has its pairs listed again in this slice.
fn relists() -> bool {
    return work.control.relists_at == work.control.count;
}

fn side_of_pairs() -> u32 {
    return work.control.side ^ u32(relists());
}

fn pairs_found() -> u32 {
    let new_pairs = atomicLoad(&work.control.pairs);
    return select(work.control.last_pairs, new_pairs, relists());
}

fn pairs_overflowed() -> bool {
    return pairs_found() > setup.most_pairs;
}

// Where this slice's pairs start and end. After an overflow, which were kept is down to chance, but any is
// better than none.
fn listed_pairs() -> vec2u {
    return side_of_pairs() * setup.most_pairs + vec2u(0u, min(pairs_found(), setup.most_pairs));
}

// Gives a point another displacement. If that may bring it near something that it has no pair with, its own
// faces are listed to be checked against everything.
fn redirect(point: u32, displacement: vec3f, always_due: bool) {
    set_point_displacement(point, displacement);
    let island = &islands[island_of(point)];
    let excess = excess_of(point, point_at(point) + displacement, (*island).age + 1u);
    if excess > 0.0 {
        atomicMax(&(*island).excess, bitcast<u32>(excess));
    } else if !always_due {
        return;
    }
    let stamp = work.control.stamp + 1u;
    var fan = fan_of(point);
    // A copy that a tear made has the faces of its original.
    if atomicLoad(&lists[fan.x]) == NONE {
        fan = fan_of(atomicLoad(&lists[fan.x + setup.fan_entries]));
    }
    for (var at = fan.x; at < fan.y; at++) {
        let face = atomicLoad(&lists[at]);
        if atomicExchange(&lists[setup.first_stamp + face], stamp) != stamp {
            atomicStore(&lists[setup.first_due + atomicAdd(&work.control.due, 1u)], face);
        }
    }
}
