// Lists the pairs that may touch while every point keeps within its leeway of a straight path.
// Each stage does nothing while the last list still holds.

import contact::broad_phase::descent;
import contact::broad_phase::tree;
import contact::buffers;
import contact::narrow_phase::near_solids;
import contact::narrow_phase::sweep;
import contact::shared;
import host::contact::layout;
import host::surface::layout;

var<workgroup> is_needed: bool;
var<workgroup> branch: array<mat3x4f, LANES>;

// The pairs of features of a turn's meetings: 16 times a place in `meetings`, plus a bit of `pairs_between`.
var<workgroup> queue: array<u32, 15u * FEW_LANES>;
var<workgroup> queued: atomic<u32>;
var<workgroup> queue_length: u32;

fn all_agree_it_is_stale(lane: u32) -> bool {
    if lane == 0u {
        is_needed = is_stale();
    }
    return workgroupUniformLoad(&is_needed);
}

// The leaves, and the four levels over them.
@compute @workgroup_size(LANES)
fn contact_leaves(@builtin(local_invocation_index) lane: u32, @builtin(global_invocation_id) id: vec3u) {
    if !all_agree_it_is_stale(lane) {
        return;
    }
    if id.x == 0u {
        atomicStore(&work.control.pairs, 0u);
        work.control.age = 0u;
        work.control.life = u32(next_life());
    }
    var own = no_box();
    if id.x < setup.leaves && faces[id.x].corners.x != NONE {
        own = leaf_box(faces[id.x], next_life());
    }
    boxes[first_node(setup.depth) + id.x] = own;
    branch[lane] = own;
    for (var height = 1u; height <= 4u; height++) {
        workgroupBarrier();
        let stride = 1u << (2u * (height - 1u));
        if lane % (4u * stride) == 0u {
            own = joined(joined(own, branch[lane + stride]), joined(branch[lane + 2u * stride], branch[lane + 3u * stride]));
            branch[lane] = own;
            boxes[first_node(setup.depth - height) + (id.x >> (2u * height))] = own;
        }
    }
}

// The rest of the tree, in one workgroup.
@compute @workgroup_size(LANES)
fn contact_top_levels(@builtin(local_invocation_index) lane: u32) {
    if !all_agree_it_is_stale(lane) {
        return;
    }
    var children = (setup.leaves + LANES - 1u) / LANES;
    for (var level = setup.depth - 4u; level > 1u; level--) {
        for (var node = lane; 4u * node < children; node += LANES) {
            var own = no_box();
            for (var child = 4u * node; child < min(4u * node + 4u, children); child++) {
                own = joined(own, boxes[first_node(level) + child]);
            }
            boxes[first_node(level - 1u) + node] = own;
        }
        children = (children + 3u) / 4u;
        storageBarrier();
    }
}

fn may_touch(pair: vec4u) -> bool {
    var sweep = mesh_sweep(pair);
    let p = points_of(pair);
    sweep.displacement = from_first(point_predicted(p.x), point_predicted(p.y), point_predicted(p.z), point_predicted(p.w)) * f32(work.control.life);
    let range = range_of(p.x) + range_of(p.w);
    var time = 0.0;
    for (var advance = 0u; advance < MOST_ADVANCES; advance++) {
        let gap = gap_at(sweep, time, false);
        time += time_above(clearance(sweep, time, gap, false), range);
        if time >= 1.0 || gap.distance < 1.1 * range {
            break;
        }
    }
    return time < 1.0;
}

fn keep(place: u32, pair: vec4u) {
    if place < setup.most_pairs {
        pairs[place] = pair;
    }
}

// The faces that search are those of cloth, then those of particles.
fn searching_face(number: u32) -> u32 {
    return number + select(0u, setup.first_ball_face - setup.first_collider_leaf, number >= setup.first_collider_leaf);
}

// `first` is the number of the first seeker's face.
fn faces_of(meeting: u32, first: u32) -> array<Face, 2> {
    return array(faces[searching_face(first + meeting % FEW_LANES)], faces[meeting / FEW_LANES]);
}

fn enqueue(place: u32, first: u32) {
    let meeting = meetings[place];
    let both = faces_of(meeting, first);
    var bits = select(0u, pairs_between(both[0], both[1]), meets(both[0].corners.x, both[1].corners.x));
    for (var at = atomicAdd(&queued, countOneBits(bits)); bits != 0u; at++) {
        queue[at] = 16u * place + firstTrailingBit(bits);
        bits &= bits - 1u;
    }
}

fn sift(entry: u32, first: u32) {
    let both = faces_of(meetings[entry / 16u], first);
    var pair = pair_of(both[0], both[1], entry % 16u);
    if may_touch(pair) {
        pair.x |= select(0u, CLOSE_AT_REST, is_close_at_rest(pair));
        keep(atomicAdd(&work.control.pairs, 1u), pair);
    }
}

fn list_solids(face: Face, first: u32, stride: u32) {
    let range = MARGIN * point_radius(face.corners.x) + leeway_of(face.corners.x);
    for (var solid = first; solid < setup.solids; solid += stride) {
        var features = features_near(face, solid, predictions_of(face.corners), f32(work.control.life), range);
        if features != 0u {
            for (var place = atomicAdd(&work.control.pairs, countOneBits(features)); features != 0u; place++) {
                keep(place, solid_pair(face, firstTrailingBit(features), solid));
                features &= features - 1u;
            }
        }
    }
}

fn all_search(lane: u32, first: u32) {
    let index = searching_face(first + lane % setup.seekers);
    var seeker = Seeker(no_box(), setup.leaves);
    if index < setup.faces && can_be_pushed(index) {
        list_solids(faces[index], lane / setup.seekers, FEW_LANES / setup.seekers);
        seeker = Seeker(leaf_box(faces[index], f32(work.control.life)), first_later_leaf(index));
    }
    all_begin_descent(lane, seeker);
    loop {
        let found = all_find_meetings(lane, vec2f(0.0, 1.0));
        if found.y == 0u {
            break;
        }
        if lane < found.y {
            enqueue(found.x + lane, first);
        }
        workgroupBarrier();
        if lane == 0u {
            queue_length = atomicExchange(&queued, 0u);
        }
        let length = workgroupUniformLoad(&queue_length);
        for (var at = lane; at < length; at += FEW_LANES) {
            sift(queue[at], first);
        }
    }
}

@compute @workgroup_size(FEW_LANES)
fn contact_search(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
    atomicStore(&queued, 0u);
    if !all_agree_it_is_stale(lane) {
        return;
    }
    for (var first = group.x * setup.seekers; searching_face(first) < setup.faces; first += groups.x * setup.seekers) {
        all_search(lane, first);
    }
}
