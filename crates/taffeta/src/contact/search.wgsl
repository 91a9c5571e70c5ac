// Lists the pairs that may touch while every point keeps within its skin of a straight path.
// Each stage does nothing while the last list still holds.

var<workgroup> is_needed: bool;
var<workgroup> branch: array<mat3x4f, LANES>;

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
        atomicStore(&work.control.age, 0u);
        atomicStore(&work.control.life, u32(next_life()));
    }
    var own = no_box();
    if id.x < setup.leaves && faces[id.x].corners.x != NONE {
        own = leaf_box(faces[id.x]);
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

fn may_touch(pair: vec4u, reach: f32) -> bool {
    var sweep = mesh_sweep(pair);
    let p = points_of(pair);
    sweep.way = from_first(pace_of(p.x), pace_of(p.y), pace_of(p.z), pace_of(p.w)) * next_life();
    let range = MARGIN * reach + points[p.x].skin + points[p.w].skin;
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

@compute @workgroup_size(FEW_LANES)
fn contact_search(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    if !is_stale() {
        return;
    }
    for (var index = id.x; index < setup.faces; index += groups.x * FEW_LANES) {
        let face = faces[index];
        if !can_be_pushed(index) {
            continue;
        }
        var walk = walk_from(first_later_leaf(index), leaf_box(face), vec2f(0.0, 1.0));
        for (var leaf = next_leaf(&walk); leaf != NONE; leaf = next_leaf(&walk)) {
            let other = faces[leaf];
            let reach = points[face.corners.x].radius + points[other.corners.x].radius;
            for (var bits = pairs_between(face, other); bits != 0u; bits &= bits - 1u) {
                var pair = pair_of(face, other, firstTrailingBit(bits));
                if may_touch(pair, reach) {
                    pair.x |= select(0u, CLOSE_AT_REST, is_close_at_rest(pair));
                    let place = atomicAdd(&work.control.pairs, 1u);
                    if place < arrayLength(&pairs) {
                        pairs[place] = pair;
                    }
                }
            }
        }
    }
}
