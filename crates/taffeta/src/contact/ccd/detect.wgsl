// Checks that the pushes were enough. A pair that would still meet joins a zone, and all points of
// a zone move as one, which keeps their distances (the impact zones of Provot, 1997).

import contact::broad_phase::tree;
import contact::buffers;
import contact::intersections::untangle;
import contact::narrow_phase::near_solids;
import contact::narrow_phase::sweep;
import contact::shared;
import contact::union_find;
import host::contact::layout;
import host::surface::layout;

// Makes displacements unsigned and not zero, without changing their order.
const ANCHOR_BIAS = 0x80000000u;

const HELD_BY_PIN = 1u;
const HELD_BY_SOLID = 2u;

// What this invocation has done in this dispatch, in faces looked at. A pair of features counts as two.
var<private> effort: u32;

fn is_spent() -> bool {
    return effort >= setup.most_effort;
}

fn halt_island_of(point: u32) {
    islands[island_of(point)].halted_until = work.control.count + 1u;
}

fn anchor(point: u32, displacement: vec3f) {
    let grains = to_grains(displacement);
    for (var axis = 0u; axis < 3u; axis++) {
        atomicMax(&work.tallies[point].anchors[axis], bitcast<u32>(grains[axis]) ^ ANCHOR_BIAS);
        atomicMax(&work.tallies[point].anchors[axis + 3u], bitcast<u32>(-grains[axis]) ^ ANCHOR_BIAS);
    }
}

fn join(sweep: Sweep, weights: vec4f, is_solid: bool) {
    let p = points_of(sweep.pair);
    var leader = NONE;
    // The sum of the displacements of what cannot be pushed, and of their weights. The far corners of a
    // triangle that turns move quite unlike the place that is met.
    var held = vec4f();
    if is_solid {
        held = vec4f(point_displacement(p.x) - sweep.to_world * sweep.displacement[0], 1.0);
    }
    var holders = select(0u, HELD_BY_SOLID, is_solid);
    var listing = 1u;
    if is_solid {
        listing = solids[sweep.pair.w].rigid_body + 2u;
    }
    var is_one_zone = true;
    for (var corner = 0u; corner < 4u; corner++) {
        let point = p[corner];
        if point_inverse_mass(point) == 0.0 {
            held += select((abs(weights[corner]) + 1e-3) * vec4f(point_displacement(point), 1.0), vec4f(), is_solid);
            holders |= select(0u, HELD_BY_PIN, !is_solid && point < setup.first_ball_point);
            continue;
        }
        leader = select(leader, point, leader == NONE);
        is_one_zone = is_one_zone && work.tallies[point].zone == work.tallies[leader].zone && work.tallies[point].zone != 0u;
    }
    if leader != NONE {
        atomicOr(&work.tallies[leader].holders, holders);
    }
    // Nothing more can be done for such a pair: pins or colliders are crushing it.
    if leader == NONE || (is_one_zone && (held.w == 0.0 || (work.tallies[leader].zone & 1u) == 1u)) {
        atomicStore(&work.control.suspect, 1u);
        return;
    }
    for (var corner = 0u; corner < 4u; corner++) {
        let point = p[corner];
        if point_inverse_mass(point) != 0.0 {
            unite(leader, point);
            if atomicMax(&work.tallies[point].listed, listing) == 0u {
                atomicStore(&lists[atomicAdd(&work.control.zoned, 1u)], point);
            }
        }
    }
    if held.w > 0.0 {
        anchor(leader, held.xyz / held.w);
    }
    atomicStore(&work.control.grown, 1u);
}

fn visit(sweep: Sweep, is_solid: bool) {
    effort += 2u;
    let floor = FLOOR * sweep.reach;
    let found = approach(sweep, floor, floor, is_solid);
    let is_too_near = found.time < 1.0 || found.gap.distance < 0.999 * min(floor, found.start);
    let would_meet = !found.is_clear && found.gap.counts && found.start >= blur(sweep) && is_too_near;
    if would_meet && !is_waived(sweep.pair) {
        join(sweep, found.gap.weights, is_solid);
    }
}

// The step's first check, of every pair.
@compute @workgroup_size(FEW_LANES)
fn contact_ccd(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let listed = listed_pairs();
    for (var index = listed.x + id.x; index < listed.y; index += groups.x * FEW_LANES) {
        let pair = pairs[index];
        if waits(pair) {
            continue;
        }
        if kind_of(pair) >= VERTEX_SOLID {
            visit(solid_sweep(pair), true);
        } else {
            visit(mesh_sweep(pair), false);
        }
    }
}

// Checks a face against everything that it can reach, whether it has pairs with it or not. Of the
// pairs of features with each thing, it takes those in `taken`.
fn check_face(index: u32, share: Share, taken: u32) {
    let face = faces[index];
    let p = face.corners;
    let island = &islands[island_of(p.x)];
    let rows = solids_for(point_body(p.x));
    for (var solid = rows.x + share.number; solid < rows.y && !is_spent(); solid += 1u << (2u * share.levels)) {
        effort++;
        let near = features_near(face, solid, displacements_of(p), 1.0, point_radius(p.x));
        for (var bits = near & taken; bits != 0u; bits &= bits - 1u) {
            visit(solid_sweep(solid_pair(face, firstTrailingBit(bits), solid)), true);
        }
    }

    let age = f32((*island).age);
    let times = vec2f(age, age + 1.0) / f32((*island).life);
    let margin = FLOOR * point_radius(p.x);
    let excess = bitcast<f32>(atomicLoad(&(*island).excess));
    var walk = walk_through(leaves_for(p.x, 0u), face_box(p, displacements_of(p), margin + excess), times, share);
    let own = face_box(p, displacements_of(p), margin);
    // Most neighbours of a face in a zone are in it too.
    let displacement = point_displacement(p.x);
    let is_rigid = all((point_displacement(p.y) == displacement) & (point_displacement(p.z) == displacement));
    for (var leaf = next_leaf(&walk); leaf != NONE && !is_spent(); leaf = next_leaf(&walk)) {
        effort++;
        let other = faces[leaf];
        let q = other.corners;
        let displacements = displacements_of(q);
        let moves_alike = is_rigid && all((displacements[0] == displacement) & (displacements[1] == displacement) & (displacements[2] == displacement));
        if moves_alike || !meets(p.x, q.x) || apart(own, face_box(q, displacements, FLOOR * point_radius(q.x)), vec2f(0.0, 1.0)) {
            continue;
        }
        for (var bits = pairs_between(face, other) & taken; bits != 0u; bits &= bits - 1u) {
            var pair = pair_of(face, other, firstTrailingBit(bits));
            pair.x |= select(0u, CLOSE_AT_REST, point_body(p.x) == point_body(q.x));
            visit(mesh_sweep(pair), false);
        }
    }
}

// Checks the faces that strayed or that a merge moved; or all, if pairs were lost. The fewer there
// are, the more invocations share each.
fn recheck(invocation: u32, invocations: u32) {
    let takes_all = work.control.round == 1u && pairs_overflowed();
    let count = select(atomicLoad(&work.control.due), setup.faces, takes_all);
    let levels = min(firstLeadingBit(max(invocations / max(count, 1u), 1u)) / 2u, 5u);
    let of_features = levels / 2u;
    let every_nth = select(0xffffu, select(1u, 0x1111u, of_features == 1u), of_features > 0u);
    for (var job = invocation; job < count << (2u * levels); job += invocations) {
        var face = job >> (2u * levels);
        if !takes_all {
            face = atomicLoad(&lists[setup.first_due + face]);
        }
        if !can_be_pushed(face) || !is_due(island_of(faces[face].corners.x)) {
            continue;
        }
        if !is_spent() {
            effort++;
            let share = share_of(job >> (2u * of_features), levels - of_features);
            check_face(face, share, every_nth << share_of(job, of_features).number);
        }
        // What could not be checked must not move.
        if is_spent() {
            halt_island_of(faces[face].corners.x);
            atomicOr(&work.control.gave_way, OUT_OF_TIME);
        }
    }
}

@compute @workgroup_size(FEW_LANES)
fn contact_recheck(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    recheck(id.x, groups.x * FEW_LANES);
}
