// Lists the pairs that may touch while every point keeps within its leeway of a straight path.
// Each stage does nothing while the last list still holds.

var<workgroup> is_needed: bool;
var<workgroup> branch: array<mat3x4f, LANES>;

// Features whose faces' boxes meet. A few faces have many, so the whole workgroup sifts them.
const QUEUE = 1024u;
var<workgroup> queue: array<vec2u, QUEUE>;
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
fn contact_crown(@builtin(local_invocation_index) lane: u32) {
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
    sweep.way = from_first(point_pace(p.x), point_pace(p.y), point_pace(p.z), point_pace(p.w)) * f32(work.control.life);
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

fn sift(entry: vec2u) {
    var pair = pair_of(faces[entry.x / 16u], faces[entry.y], entry.x % 16u);
    if may_touch(pair) {
        pair.x |= select(0u, CLOSE_AT_REST, is_close_at_rest(pair));
        keep(atomicAdd(&work.control.pairs, 1u), pair);
    }
}

fn list_solids(face: Face, share: Share) {
    let range = MARGIN * point_radius(face.corners.x) + leeway_of(face.corners.x);
    for (var solid = share.number; solid < setup.solids; solid += 1u << (2u * share.levels)) {
        var features = features_near(face, solid, paces_of(face.corners), f32(work.control.life), range);
        if features != 0u {
            for (var place = atomicAdd(&work.control.pairs, countOneBits(features)); features != 0u; place++) {
                keep(place, solid_pair(face, firstTrailingBit(features), solid));
                features &= features - 1u;
            }
        }
    }
}

// Empties the queue. Returns whether more was offered than it holds.
fn all_sift(lane: u32) -> bool {
    workgroupBarrier();
    if lane == 0u {
        queue_length = atomicExchange(&queued, 0u);
    }
    let length = workgroupUniformLoad(&queue_length);
    for (var at = lane; at < min(length, QUEUE); at += FEW_LANES) {
        sift(queue[at]);
    }
    workgroupBarrier();
    return length > QUEUE;
}

fn search_face(lane: u32, index: u32, share: Share) {
    let face = faces[min(index, setup.faces - 1u)];
    var first = setup.leaves;
    var own = no_box();
    if index < setup.faces && can_be_pushed(index) {
        list_solids(face, share);
        first = first_later_leaf(index);
        own = leaf_box(face, f32(work.control.life));
    }
    var walk = walk_from(first, own, vec2f(0.0, 1.0), share);
    var leaf = NONE;
    var bits = 0u;
    loop {
        loop {
            if bits == 0u {
                leaf = next_leaf(&walk);
                if leaf == NONE {
                    break;
                }
                bits = pairs_between(face, faces[leaf]);
            }
            for (var at = atomicAdd(&queued, countOneBits(bits)); bits != 0u && at < QUEUE; at++) {
                queue[at] = vec2u(16u * index + firstTrailingBit(bits), leaf);
                bits &= bits - 1u;
            }
            if bits != 0u {
                break;
            }
        }
        if !all_sift(lane) {
            break;
        }
    }
}

@compute @workgroup_size(FEW_LANES)
fn contact_search(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
    atomicStore(&queued, 0u);
    if !all_agree_it_is_stale(lane) {
        return;
    }
    let shift = 2u * setup.search_levels;
    for (var first = group.x * FEW_LANES; first < setup.faces << shift; first += groups.x * FEW_LANES) {
        search_face(lane, (first + lane) >> shift, share_of(lane, setup.search_levels));
    }
}
