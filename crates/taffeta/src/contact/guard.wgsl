// Checks that the pushes were enough. A pair that would still meet joins a zone, and all points of
// a zone move as one, which keeps their distances (the impact zones of Provot, 1997).

// No pair may close to less than this share of its reach.
const FLOOR = 0.15;

fn root_of(point: u32) -> u32 {
    var root = point;
    for (var parent = atomicLoad(&work.tallies[root].parent); parent != 0u; parent = atomicLoad(&work.tallies[root].parent)) {
        root = ~parent;
    }
    return root;
}

// The lowest point of a zone becomes its root, in whatever order it is joined.
fn unite(first: u32, second: u32) {
    var a = root_of(first);
    var b = root_of(second);
    while a != b {
        let low = min(a, b);
        let displaced = atomicMax(&work.tallies[max(a, b)].parent, ~low);
        a = select(~displaced, low, displaced == 0u);
        b = low;
    }
}

// Makes ways unsigned and not zero, without changing their order.
const ANCHOR_BIAS = 0x80000000u;

fn anchor(point: u32, way: vec3f) {
    let grains = to_grains(way);
    for (var axis = 0u; axis < 3u; axis++) {
        atomicMax(&work.tallies[point].anchors[axis], bitcast<u32>(grains[axis]) ^ ANCHOR_BIAS);
        atomicMax(&work.tallies[point].anchors[axis + 3u], bitcast<u32>(-grains[axis]) ^ ANCHOR_BIAS);
    }
}

fn join(sweep: Sweep, is_solid: bool) {
    let p = points_of(sweep.pair);
    var leader = NONE;
    // The sum of the ways of what cannot be pushed, and its count.
    var held = vec4f();
    if is_solid {
        held = vec4f(points[p.x].way - sweep.to_world * sweep.way[0], 1.0);
    }
    var is_one_zone = true;
    for (var corner = 0u; corner < 4u; corner++) {
        let point = p[corner];
        if points[point].inverse_mass == 0.0 {
            held += select(vec4f(points[point].way, 1.0), vec4f(), is_solid);
            continue;
        }
        leader = select(leader, point, leader == NONE);
        is_one_zone = is_one_zone && points[point].zone == points[leader].zone && points[point].zone != NONE;
    }
    // Nothing more can be done for such a pair: pins or colliders are crushing it.
    if leader == NONE || (is_one_zone && (held.w == 0.0 || (points[leader].zone & 1u) == 1u)) {
        return;
    }
    for (var corner = 0u; corner < 4u; corner++) {
        let point = p[corner];
        if points[point].inverse_mass != 0.0 {
            unite(leader, point);
            if atomicExchange(&work.tallies[point].listed, 1u) == 0u {
                atomicStore(&lists[atomicAdd(&work.control.zoned, 1u)], point);
            }
        }
    }
    if held.w > 0.0 {
        anchor(leader, held.xyz / held.w);
    }
    atomicStore(&work.control.grown, 1u);
}

fn would_meet(sweep: Sweep, is_solid: bool) -> bool {
    let floor = FLOOR * sweep.reach;
    let found = approach(sweep, floor, floor, is_solid);
    let is_too_near = found.time < 1.0 || found.gap.distance < 0.999 * min(floor, found.start);
    return !found.is_clear && found.gap.counts && found.start >= blur(sweep) && is_too_near;
}

fn visit(sweep: Sweep, is_solid: bool) {
    if would_meet(sweep, is_solid) && !any_is_loose(points_of(sweep.pair)) {
        join(sweep, is_solid);
    }
}

// Checks a face against everything that it can reach, whether it has pairs with it or not.
fn check_face(index: u32) {
    let face = faces[index];
    if !can_be_pushed(index) {
        return;
    }
    let age = f32(atomicLoad(&work.control.age));
    let times = vec2f(age, age + 1.0) / f32(max(atomicLoad(&work.control.life), 1u));
    let margin = FLOOR * points[face.corners.x].radius + bitcast<f32>(atomicLoad(&work.control.excess));
    let is_loner = index >= setup.first_loner_leaf && index < setup.first_ball_face;
    var walk = walk_from(0u, face_box(face, 1.0, margin), times);
    let own = face_box(face, 1.0, FLOOR * points[face.corners.x].radius);
    for (var leaf = next_leaf(&walk); leaf != NONE; leaf = next_leaf(&walk)) {
        if is_loner && leaf >= setup.first_loner_leaf && leaf < setup.first_collider_leaf {
            walk.next = setup.first_collider_leaf;
            continue;
        }
        let other = faces[leaf];
        let theirs = face_box(other, 1.0, FLOOR * points[other.corners.x].radius);
        let step = vec2f(0.0, 1.0);
        if apart(own[0], theirs[0], step) || apart(own[1], theirs[1], step) || apart(own[2], theirs[2], step) {
            continue;
        }
        for (var bits = pairs_between(face, other); bits != 0u; bits &= bits - 1u) {
            var pair = pair_of(face, other, firstTrailingBit(bits));
            let p = points_of(pair);
            pair.x |= select(0u, CLOSE_AT_REST, points[p.x].body == points[p.w].body);
            visit(mesh_sweep(pair), false);
        }
    }
}

fn due_face(index: u32) -> u32 {
    return atomicLoad(&lists[setup.first_due + index]);
}

// The step's first check: every pair, every solid, and the faces that were pushed off their paths.
@compute @workgroup_size(FEW_LANES)
fn contact_guard(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let stride = groups.x * FEW_LANES;
    for (var index = id.x; index < pair_count(); index += stride) {
        visit(mesh_sweep(pairs[index]), false);
    }
    for (var index = id.x; index < setup.faces && setup.solids > 0u; index += stride) {
        visit_solids(index);
    }
    let due = select(atomicLoad(&work.control.due), setup.faces, pairs_overflowed());
    for (var index = id.x; index < due; index += stride) {
        check_face(select(due_face(index), index, pairs_overflowed()));
    }
}

fn recheck(first: u32, stride: u32) {
    for (var index = first; index < atomicLoad(&work.control.due); index += stride) {
        check_face(due_face(index));
        visit_solids(due_face(index));
    }
}

// The faces that the last merge moved.
@compute @workgroup_size(FEW_LANES)
fn contact_recheck(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    if atomicLoad(&work.control.merged) != 0u {
        recheck(id.x, groups.x * FEW_LANES);
    }
}
