// Takes each vertex of cloth the rest of the way out of the characters that it touches. The pushes
// share its mass among its contacts, so a limb that beats many layers would sink through the first.

import contact::buffers;
import contact::narrow_phase::sweep;
import contact::shared;
import host::contact::layout;

// The share of its reach that a vertex may sink. Above that the pushes are alone, and friction holds.
const GIVE = 0.5;
// Enough for a corner.
const MOST_FACES = 3u;

// Chains are in no order, so a tie goes by the normals.
fn is_deeper(own: vec4f, other: vec4f) -> bool {
    let tie = select(select(own.z > other.z, own.y > other.y, own.y != other.y), own.x > other.x, own.x != other.x);
    return select(tie, own.w > other.w, own.w != other.w);
}

// The normal of a contact's face, and how far in it the vertex is after a move. Zero for other contacts.
fn sunk_in(place: u32, moved: vec3f) -> vec4f {
    let pair = contact_pair(place);
    let normal = contact_normal(place);
    let own = vec4f(normal, contact_depth(place) - dot(moved, normal) - GIVE * contact_reach(place));
    return select(vec4f(), own, kind_of(pair) == VERTEX_FACE && point_body(pair.w) == CHARACTER);
}

fn deeper(own: vec4f, other: vec4f) -> vec4f {
    return select(other, own, is_deeper(own, other));
}

// The four chains are followed side by side, since each link waits for memory.
fn deepest_face(heads: vec4u, moved: vec3f) -> vec4f {
    var deepest = vec4f();
    for (var links = heads; any(links != vec4u());) {
        // A chain that has ended repeats another.
        let places = select(links, vec4u(max(max(links.x, links.y), max(links.z, links.w))), links == vec4u()) - 1u;
        let nexts = vec4u(contact_next(places.x), contact_next(places.y), contact_next(places.z), contact_next(places.w));
        let first = deeper(sunk_in(places.x, moved), sunk_in(places.y, moved));
        deepest = deeper(deeper(first, deeper(sunk_in(places.z, moved), sunk_in(places.w, moved))), deepest);
        links = select(nexts, vec4u(), links == vec4u());
    }
    return deepest;
}

// What to add to a vertex's push.
fn keep_out(point: u32, pushed: vec3f) -> vec3f {
    let step = work.control.step;
    let heads = vec4u(
        atomicLoad(&lists[head_of(point, 0u, step)]),
        atomicLoad(&lists[head_of(point, 1u, step)]),
        atomicLoad(&lists[head_of(point, 2u, step)]),
        atomicLoad(&lists[head_of(point, 3u, step)]),
    );
    var further = vec3f();
    for (var face = 0u; face < MOST_FACES; face++) {
        let deepest = deepest_face(heads, pushed + further);
        if deepest.w == 0.0 {
            break;
        }
        further += deepest.w * deepest.xyz;
    }
    return further;
}
