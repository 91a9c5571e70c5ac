// Lists the pairs that may touch while every point keeps within its leeway of a straight path.
// An island keeps its pairs while that holds, and each stage does nothing while all do.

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
// Vertices fill it from the front and edges from the back, so that neighbouring lanes take the same branch.
const QUEUE = 15u * FEW_LANES;
var<workgroup> queue: array<u32, QUEUE>;
// The counts of the two, in its halves.
var<workgroup> queued: atomic<u32>;
var<workgroup> queue_length: u32;
const SIFTED = 1u << 16u;
var<workgroup> kept: atomic<u32>;
var<workgroup> first_kept: u32;
// How many the last list has, or NONE if it holds for all.
var<workgroup> last_pairs: u32;
// That of each seeker's pairs.
var<workgroup> lives: array<f32, FEW_LANES>;
// The first face, plus one, of the last batch in which any had to search.
var<workgroup> busy_batch: u32;

fn all_agree_to_relist(lane: u32) -> bool {
    if lane == 0u {
        is_needed = relists();
    }
    return workgroupUniformLoad(&is_needed);
}

// The leaves, and the four levels over them.
@compute @workgroup_size(LANES)
fn contact_leaves(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u, @builtin(global_invocation_id) id: vec3u) {
    if !all_agree_to_relist(lane) {
        return;
    }
    if id.x < setup.bodies && islands[id.x].root == id.x && is_relisted(id.x) {
        islands[id.x].age = 0u;
        islands[id.x].life = next_life(id.x);
    }
    if group.x * LANES >= setup.leaves {
        return;
    }
    var own = no_box();
    if id.x < setup.leaves && faces[id.x].owns != 0u {
        let island = island_of(faces[id.x].corners.x);
        if is_relisted(island) {
            own = leaf_box(faces[id.x], f32(next_life(island)));
        } else {
            own = boxes[first_node(setup.depth) + id.x];
        }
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
    if !all_agree_to_relist(lane) {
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

fn may_touch(pair: vec4u, life: f32) -> bool {
    var sweep = mesh_sweep(pair);
    let p = points_of(pair);
    sweep.displacement = from_first(point_predicted(p.x), point_predicted(p.y), point_predicted(p.z), point_predicted(p.w)) * life;
    let ranges = vec4f(range_of(p.x), range_of(p.y), range_of(p.z), range_of(p.w));
    let is_edge = kind_of(pair) == EDGE_EDGE;
    let range = max(ranges.x, select(0.0, ranges.y, is_edge)) + max(max(ranges.z, ranges.w), select(ranges.y, 0.0, is_edge));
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

// Returns the place of the first of the pairs that the workgroup has counted in `kept`. Reserving them
// together spares the one counter, and keeps pairs that share points together in the list.
fn all_reserve_pairs(lane: u32) -> u32 {
    workgroupBarrier();
    if lane == 0u {
        let count = atomicExchange(&kept, 0u);
        if count > 0u {
            first_kept = atomicAdd(&work.control.pairs, count);
        }
    }
    return workgroupUniformLoad(&first_kept);
}

fn keep(place: u32, pair: vec4u) {
    if place < setup.most_pairs {
        pairs[(1u - work.control.side) * setup.most_pairs + place] = pair;
    }
}

// Of the last list, for the islands whose paths hold.
fn all_keep_pairs(lane: u32, first: u32, count: u32) {
    let pair = pairs[work.control.side * setup.most_pairs + min(first + lane, count - 1u)];
    let holds = first + lane < count && islands[island_of_pair(pair)].is_stale == 0u;
    var place = 0u;
    if holds {
        place = atomicAdd(&kept, 1u);
    }
    place += all_reserve_pairs(lane);
    if holds {
        keep(place, pair);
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
    let of_edges = countOneBits(bits >> 6u);
    let before = atomicAdd(&queued, countOneBits(bits) - of_edges + (of_edges << 16u));
    var at = vec2u(before & 0xffffu, QUEUE - 1u - (before >> 16u));
    for (; bits != 0u; bits &= bits - 1u) {
        let is_edge = firstTrailingBit(bits) >= 6u;
        queue[select(at.x, at.y, is_edge)] = 16u * place + firstTrailingBit(bits);
        at += select(vec2u(1u, 0u), vec2u(0u, NONE), is_edge);
    }
}

fn queued_pair(entry: u32, first: u32) -> vec4u {
    let both = faces_of(meetings[entry / 16u], first);
    return pair_of(both[0], both[1], entry % 16u);
}

// Adds SIFTED times a verdict to an entry whose pair may touch: twice its place among those kept, and one
// if it is close at rest. Any other becomes NONE.
fn sift(at: u32, first: u32) {
    let entry = queue[at];
    let pair = queued_pair(entry, first);
    queue[at] = NONE;
    if may_touch(pair, lives[meetings[entry / 16u] % FEW_LANES]) {
        queue[at] = entry + SIFTED * (2u * atomicAdd(&kept, 1u) + u32(is_close_at_rest(pair)));
    }
}

fn keep_sifted(entry: u32, first: u32, first_place: u32) {
    if entry != NONE {
        var pair = queued_pair(entry % SIFTED, first);
        pair.x |= entry / SIFTED % 2u * CLOSE_AT_REST;
        keep(first_place + entry / SIFTED / 2u, pair);
    }
}

fn list_solids(face: Face, first: u32, stride: u32) {
    let p = face.corners;
    let range = MARGIN * point_radius(p.x) + max(leeway_of(p.x), max(leeway_of(p.y), leeway_of(p.z)));
    let rows = solids_for(point_body(p.x));
    for (var solid = rows.x + first; solid < rows.y; solid += stride) {
        var features = features_near(face, solid, predictions_of(face.corners), life_of(face.corners.x), range + solids[solid].leeway);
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
    var seeker = Seeker(no_box(), Leaves());
    if index < setup.faces && can_be_pushed(index) && is_relisted(island_of(faces[index].corners.x)) {
        list_solids(faces[index], lane / setup.seekers, FEW_LANES / setup.seekers);
        lives[lane] = life_of(faces[index].corners.x);
        seeker = Seeker(leaf_box(faces[index], lives[lane]), later_leaves(index));
        busy_batch = first + 1u;
    }
    if workgroupUniformLoad(&busy_batch) != first + 1u {
        return;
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
        let both = workgroupUniformLoad(&queue_length);
        let vertices = both & 0xffffu;
        let length = vertices + (both >> 16u);
        for (var at = lane; at < length; at += FEW_LANES) {
            sift(select(at + QUEUE - length, at, at < vertices), first);
        }
        let first_place = all_reserve_pairs(lane);
        for (var at = lane; at < length; at += FEW_LANES) {
            keep_sifted(queue[select(at + QUEUE - length, at, at < vertices)], first, first_place);
        }
    }
}

@compute @workgroup_size(FEW_LANES)
fn contact_search(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
    atomicStore(&queued, 0u);
    atomicStore(&kept, 0u);
    if lane == 0u {
        busy_batch = 0u;
        last_pairs = select(NONE, min(work.control.last_pairs, setup.most_pairs), relists());
    }
    let count = workgroupUniformLoad(&last_pairs);
    if count == NONE {
        return;
    }
    for (var first = group.x * FEW_LANES; first < count; first += groups.x * FEW_LANES) {
        all_keep_pairs(lane, first, count);
    }
    for (var first = group.x * setup.seekers; searching_face(first) < setup.faces; first += groups.x * setup.seekers) {
        all_search(lane, first);
    }
}
