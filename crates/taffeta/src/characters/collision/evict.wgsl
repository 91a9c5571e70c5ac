// At the end of a tick, puts the vertices of beaten cloth that are in a character outside it. A fast
// limb stretches cloth until it cuts through, and would be gone before they were led out.

import contact::broad_phase::tree;
import contact::buffers;
import contact::intersections::rays;
import contact::shared;
import host::contact::layout;
import host::surface::layout;

// In m. What is deeper is led out like any other.
const DEEPEST_EVICTION = 0.06;
const MOST_CUTS = 12u;

// The cuts of a line that are near its point: where, and whether the face looks along the line.
var<private> cuts: array<vec2f, MOST_CUTS>;

// Along an axis, the nearest place where a line is in none of the shells; 1e30 if none is near.
// Also how many shells each half of the line leaves.
fn exit_along(at: vec3f, axis: u32) -> vec3f {
    var left = vec2f();
    var count = 0u;
    var walk = walk_from(setup.first_character_leaf, line_through(at, axis), moment(1u), Share());
    for (var leaf = next_leaf(&walk); leaf != NONE; leaf = next_leaf(&walk)) {
        let cut = cut_by_line(at, axis, faces[leaf].corners, 1.0);
        left += select(vec2f(0.0, -cut.y), vec2f(cut.y, 0.0), cut.x >= 0.0);
        if cut.y != 0.0 && abs(cut.x) < DEEPEST_EVICTION {
            cuts[min(count, MOST_CUTS - 1u)] = cut;
            count++;
        }
    }
    var nearest = 1e30;
    for (var own = 0u; own < count && count <= MOST_CUTS; own++) {
        let side = select(-1.0, 1.0, cuts[own].x >= 0.0);
        var shells = select(left.y, left.x, side > 0.0);
        for (var other = 0u; other < count; other++) {
            let is_passed = (cuts[other].x >= 0.0) == (side > 0.0) && abs(cuts[other].x) <= abs(cuts[own].x);
            shells -= select(0.0, side * cuts[other].y, is_passed);
        }
        if shells <= 0.0 && side * cuts[own].y > 0.0 && abs(cuts[own].x) < abs(nearest) {
            nearest = cuts[own].x;
        }
    }
    return vec3f(nearest, left);
}

fn evict(point: u32, found: mat3x3f) {
    let by_axis = transpose(found);
    let misses = dot(vec3u(by_axis[1] <= vec3f()) + vec3u(by_axis[2] <= vec3f()), vec3u(1u));
    let distances = abs(by_axis[0]);
    let axis = select(select(2u, 1u, distances.y <= distances.z), 0u, distances.x <= min(distances.y, distances.z));
    // As in `contact_enclose`, one ray may miss.
    if misses >= 2u || distances[axis] > DEEPEST_EVICTION {
        return;
    }
    let exit = along_axis(axis, select(-1.0, 1.0, by_axis[0][axis] >= 0.0) * (distances[axis] + point_radius(point)));
    let grains = to_grains(exit);
    for (var along = 0u; along < 3u; along++) {
        atomicStore(&work.tallies[point].exit[along], grains[along]);
    }
    atomicOr(&work.tallies[point].tangle, EVICTED);
    redirect(point, point_displacement(point) + exit, false);
}

var<workgroup> exits: array<vec3f, FEW_LANES>;

// Three lanes of every four take the axes of a vertex.
@compute @workgroup_size(FEW_LANES)
fn contact_evict(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var first = group.x * FEW_LANES; first < 4u * setup.first_ball_point; first += groups.x * FEW_LANES) {
        let point = (first + lane) / 4u;
        let is_due = is_beaten(point) && point_inverse_mass(point) != 0.0;
        workgroupBarrier();
        if is_due && lane % 4u < 3u {
            exits[lane] = exit_along(point_at(point) + point_displacement(point), lane % 4u);
        }
        workgroupBarrier();
        if is_due && lane % 4u == 0u {
            evict(point, mat3x3f(exits[lane], exits[lane + 1u], exits[lane + 2u]));
        }
    }
}
