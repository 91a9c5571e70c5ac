// A complete tree of moving boxes, four to a node, with the faces as its leaves. A box has a place
// now and one later, so cloth that flies fast as a whole meets no more boxes than cloth at rest.

import contact::buffers;
import contact::constraints::seams;
import contact::narrow_phase::sweep;
import contact::shared;
import host::contact::layout;
import host::surface::layout;

fn first_node(level: u32) -> u32 {
    return 0x55555555u & ((1u << (2u * level)) - 1u);
}

fn no_box() -> mat3x4f {
    return mat3x4f(vec4f(1e30), vec4f(1e30), vec4f(1e30));
}

fn joined(a: mat3x4f, b: mat3x4f) -> mat3x4f {
    return mat3x4f(min(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2]));
}

fn corner_box(point: u32, displacement: vec3f, margin: f32) -> mat3x4f {
    let now = point_at(point);
    let later = now + displacement;
    return transpose(mat4x3f(now - margin, later - margin, -now - margin, -later - margin));
}

fn face_box(p: vec3u, displacements: mat3x3f, margin: f32) -> mat3x4f {
    return joined(joined(corner_box(p.x, displacements[0], margin), corner_box(p.y, displacements[1], margin)), corner_box(p.z, displacements[2], margin));
}

fn displacements_of(p: vec3u) -> mat3x3f {
    return mat3x3f(point_displacement(p.x), point_displacement(p.y), point_displacement(p.z));
}

fn predictions_of(p: vec3u) -> mat3x3f {
    return mat3x3f(point_predicted(p.x), point_predicted(p.y), point_predicted(p.z));
}

// How many steps ahead the pairs that an island finds in this step must look. Islands last for a tick.
fn next_life(island: u32) -> u32 {
    return clamp(islands[island].next_life, 1u, islands[island].steps - islands[island].step);
}

// That of the pairs that a point has.
fn life_of(point: u32) -> f32 {
    return f32(islands[island_of(point)].life);
}

// How near something must come to a point's path to touch it.
fn range_of(point: u32) -> f32 {
    return MARGIN * point_radius(point) + point_skin(point);
}

// Around everywhere that a face can touch while its points keep to their paths.
fn leaf_box(face: Face, life: f32) -> mat3x4f {
    let p = face.corners;
    return face_box(p, predictions_of(p) * life, max(range_of(p.x), max(range_of(p.y), range_of(p.z))));
}

fn apart_along(own: vec4f, node: vec4f, times: vec2f) -> bool {
    let sides = node.zzxx * (1.0 - times.xyxy) + node.wwyy * times.xyxy + own;
    return max(min(sides.x, sides.y), min(sides.z, sides.w)) > 0.0;
}

fn apart(own: mat3x4f, node: mat3x4f, times: vec2f) -> bool {
    return apart_along(own[0], node[0], times) | apart_along(own[1], node[1], times) | apart_along(own[2], node[2], times);
}

// One of the 4^levels invocations that share a face. It takes the leaves and the solids whose
// numbers end in its own.
struct Share {
    levels: u32,
    number: u32,
}

fn share_of(invocation: u32, levels: u32) -> Share {
    return Share(levels, invocation & ((1u << (2u * levels)) - 1u));
}

// Three ranges of leaves.
struct Leaves {
    first: vec3u,
    end: vec3u,
}

// Those that a point's body can meet, from one on.
fn leaves_for(point: u32, first: u32) -> Leaves {
    let body = point_body(point);
    let ranges = array(scope_of(body, 0u), scope_of(body, 1u), scope_of(body, 2u));
    return Leaves(max(vec3u(ranges[0].x, ranges[1].x, ranges[2].x), vec3u(first)), vec3u(ranges[0].y, ranges[1].y, ranges[2].y));
}

// Those that a face must look at, if every face looks at those after it.
fn later_leaves(face: u32) -> Leaves {
    return leaves_for(faces[face].corners.x, select(face + 1u, 0u, face >= setup.first_ball_face));
}

// A walk through the leaves that may meet a box.
struct Walk {
    own: mat3x4f,
    // The box's two times, as shares of the pairs' life.
    times: vec2f,
    // Leaves outside these are passed over.
    leaves: Leaves,
    share: Share,
    // The four nodes that are next: their parent, and their height over the leaves.
    parent: u32,
    height: u32,
    // Four bits for those of them that are met and not yet entered, then four for each level above.
    trail: vec2u,
    has_ended: bool,
    // The count of those in `gathered`, and the one that was last taken out.
    gathered: u32,
    in_hand: u32,
    leaves_left: u32,
}

// Which of a parent's children meet a box, and have some of these leaves under them. All four
// are read at once, since a search spends its time waiting for memory.
fn children_met(parent: u32, height: u32, own: mat3x4f, times: vec2f, leaves: Leaves) -> u32 {
    let at = first_node(setup.depth - height) + 4u * parent;
    let missed = vec4(
        apart(own, boxes[at], times),
        apart(own, boxes[at + 1u], times),
        apart(own, boxes[at + 2u], times),
        apart(own, boxes[at + 3u], times),
    );
    let shift = 2u * height;
    let starts = (4u * parent + vec4u(0u, 1u, 2u, 3u)) << vec4u(shift);
    let ends = starts + (1u << shift);
    let is_wanted = ((starts < leaves.end.xxxx) & (ends > leaves.first.xxxx))
        | ((starts < leaves.end.yyyy) & (ends > leaves.first.yyyy))
        | ((starts < leaves.end.zzzz) & (ends > leaves.first.zzzz));
    let bits = select(vec4u(), vec4u(1u, 2u, 4u, 8u), is_wanted & !missed);
    return bits.x | bits.y | bits.z | bits.w;
}

fn walk_through(leaves: Leaves, own: mat3x4f, times: vec2f, share: Share) -> Walk {
    let firsts = select(vec3u(setup.leaves), leaves.first, leaves.first < leaves.end);
    let first = min(firsts.x, min(firsts.y, firsts.z));
    let parent_before = (first >> (2u * setup.top + 2u)) - 1u;
    let leaves_left = setup.most_leaves >> (2u * share.levels);
    return Walk(own, times, leaves, share, parent_before, setup.top, vec2u(), first >= setup.leaves, 0u, 0u, leaves_left);
}

// Invocations walk in step only while none stops for a leaf, so each first gathers some.
const GATHERED = 24u;
// Each is a parent, over four bits for its leaves.
var<private> gathered: array<u32, GATHERED>;

fn gather(state: ptr<function, Walk>) {
    var walk = *state;
    while !walk.has_ended && walk.gathered < GATHERED {
        while (walk.trail.x & 15u) == 0u && walk.height < setup.top {
            walk.trail = vec2u((walk.trail.x >> 4u) | (walk.trail.y << 28u), walk.trail.y >> 4u);
            walk.parent >>= 2u;
            walk.height++;
        }
        if walk.trail.x == 0u {
            walk.parent++;
            if (walk.parent << (2u * setup.top + 2u)) >= setup.leaves {
                walk.has_ended = true;
                break;
            }
        } else {
            walk.parent = 4u * walk.parent + firstTrailingBit(walk.trail.x);
            walk.height--;
            let rest = walk.trail.x & (walk.trail.x - 1u);
            walk.trail = vec2u(rest << 4u, (walk.trail.y << 4u) | (rest >> 28u));
        }
        let taken = select(15u, 1u << ((walk.share.number >> (2u * walk.height)) & 3u), walk.height < walk.share.levels);
        let met = taken & children_met(walk.parent, walk.height, walk.own, walk.times, walk.leaves);
        if walk.height > 0u {
            walk.trail.x |= met;
        } else if met != 0u {
            gathered[walk.gathered] = 16u * walk.parent + met;
            walk.gathered++;
        }
    }
    *state = walk;
}

// The next leaf of a walk, or NONE. An invocation has one walk at a time.
fn next_leaf(walk: ptr<function, Walk>) -> u32 {
    if (*walk).in_hand % 16u == 0u {
        if (*walk).gathered == 0u {
            gather(walk);
        }
        if (*walk).gathered == 0u {
            return NONE;
        }
        (*walk).gathered--;
        (*walk).in_hand = gathered[(*walk).gathered];
    }
    if (*walk).leaves_left == 0u {
        atomicOr(&work.control.gave_way, OVERLOADED);
        return NONE;
    }
    let found = (*walk).in_hand;
    (*walk).in_hand = found & (found - 1u);
    (*walk).leaves_left--;
    return found / 16u * 4u + firstTrailingBit(found);
}

// The pairs of features that two faces own, as bits: three vertices of each, then nine of edges.
fn pairs_between(own: Face, other: Face) -> u32 {
    let a = own.corners;
    let b = other.corners;
    let bits = vec3u(1u, 2u, 4u);
    // For each corner of the first, the corners of the second that it is.
    let same = vec3u(corners_that_are(a.x, b), corners_that_are(a.y, b), corners_that_are(a.z, b));
    // Edges are enough to meet a segment with, but a particle has none.
    let own_vertices = own.owns & dot(select(vec3u(), bits, same == vec3u()), vec3u(u32(b.x != b.z || a.x == a.y)));
    let is_triangle = a.x != a.z;
    let other_vertices = select(0u, other.owns & 7u & ~(same.x | same.y | same.z), is_triangle);
    let ends = same | same.yzx;
    let touched = ends | (ends >> vec3u(1u)) | (ends << vec3u(2u));
    let owned = (vec3u(own.owns >> 3u) & bits) != vec3u();
    let edges = select(vec3u(), vec3u((other.owns >> 3u) & 7u) & ~touched, owned);
    return own_vertices | (other_vertices << 3u) | (edges.x << 6u) | (edges.y << 9u) | (edges.z << 12u);
}

fn pair_of(own: Face, other: Face, bit: u32) -> vec4u {
    let a = own.corners;
    let b = other.corners;
    let corner = bit % 3u;
    if bit < 6u {
        return select(vec4u(b[corner], a), vec4u(a[corner], b), bit < 3u);
    }
    let edge = bit / 3u - 2u;
    return vec4u(a[edge] | (EDGE_EDGE << KIND_SHIFT), a[(edge + 1u) % 3u], b[corner], b[(corner + 1u) % 3u]);
}
