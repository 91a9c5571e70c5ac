// Finds crossings, and the direction out of each, at the start of a tick that may have some. In the first
// tick it also counts them for each cloth.

import contact::broad_phase::descent;
import contact::broad_phase::tree;
import contact::buffers;
import contact::constraints::seams;
import contact::intersections::rays;
import contact::intersections::untangle;
import contact::narrow_phase::gaps;
import contact::narrow_phase::near_solids;
import contact::narrow_phase::sweep;
import contact::shared;
import host::contact::layout;
import host::surface::layout;

// What is crossed parts for at most this long, in s.
const PATIENCE = 0.75;
// A vertex leaves a mesh at this rate in 1/s of its depth, and at most this fast in m/s.
const LEAVING_RATE = 40.0;
const FASTEST_LEAVING = 1.0;
// The length of a unit vector, in the sums of exits.
const EXIT_UNITS = 65536.0;

@compute @workgroup_size(LANES)
fn contact_forget(@builtin(global_invocation_id) id: vec3u) {
    if work.control.is_clear != 0u || id.x >= setup.first_ball_point {
        return;
    }
    if id.x < setup.cloths {
        atomicStore(&islands[id.x].crossed_meshes, 0u);
        atomicStore(&islands[id.x].inside_votes, 0);
    }
    let tally = &work.tallies[id.x];
    let was_crossed = (atomicExchange(&(*tally).tangle, 0u) & (CROSSES_CLOTH | CROSSES_MESH)) != 0u;
    // It fades slowly, so that a crossing that flickers is given up too.
    let age = (*tally).tangled_for;
    (*tally).tangled_for = select(age - u32(age > 0u && work.control.ticks % 8u == 0u), min(age + 1u, 2u * patience()), was_crossed);
    set_exit(id.x, vec3f(), 0.0, 0u);
}

fn patience() -> u32 {
    return u32(PATIENCE / setup.tick_seconds);
}

fn set_exit(point: u32, direction: vec3f, speed: f32, guide: u32) {
    let tally = &work.tallies[point];
    for (var axis = 0u; axis < 3u; axis++) {
        atomicStore(&(*tally).exit[axis], i32(direction[axis] * EXIT_UNITS));
    }
    (*tally).exit_speed = speed;
    atomicStore(&(*tally).guide, guide);
}

fn blame(point: u32) {
    let body = point_body(point);
    if body < setup.cloths && work.control.ticks == 0u {
        atomicAdd(&report[FIRST_CROSSINGS + body], 1u);
    }
}

fn blame_both(point: u32, other: u32) {
    blame(point);
    if point_body(other) != point_body(point) {
        blame(other);
    }
}

fn pierces(start: u32, end: u32, face: Face) -> bool {
    let p = face.corners;
    if (corners_that_are(start, p) | corners_that_are(end, p)) != 0u {
        return false;
    }
    let x = from_first(point_at(start), point_at(p.x), point_at(p.y), point_at(p.z));
    let span = point_at(end) - point_at(start);
    let normal = unit(cross(x[2] - x[1], x[3] - x[1]));
    let heights = vec2f(dot(-x[1], normal), dot(span - x[1], normal));
    // Neighbours in a flat piece are on either side of each other only by rounding.
    let blur = 1e-4 * length(span);
    return min(heights.x, heights.y) < -blur && max(heights.x, heights.y) > blur
        && all(barycentric(span * (heights.x / (heights.x - heights.y)), x[1], x[2], x[3]) >= vec3f());
}

// Such a vertex is on neither side of the face.
fn lies_in(vertex: u32, face: Face) -> bool {
    let sweep = mesh_sweep(vec4u(vertex, face.corners));
    return corners_that_are(vertex, face.corners) == 0u && vertex_face_gap(sweep.at).distance < blur(sweep);
}

fn normal_of(p: vec3u) -> vec3f {
    return unit(cross(point_at(p.y) - point_at(p.x), point_at(p.z) - point_at(p.x)));
}

// The direction to move the edge from the first of three corners to the second, to shorten the line along
// which their triangle cuts a face (Volino and Magnenat-Thalmann, 2006).
fn shortening(p: vec3u, face: Face) -> vec3f {
    let edge = point_at(p.y) - point_at(p.x);
    let own = normal_of(p);
    let theirs = normal_of(face.corners);
    let line = cross(own, theirs);
    let inward = line * sign(dot(line, cross(own, edge)));
    let across = dot(edge, theirs);
    return unit(inward * abs(across) - theirs * (dot(edge, inward) * sign(across)));
}

fn entangle(point: u32, other: u32, exit: vec3f) {
    if point >= setup.first_ball_point {
        return;
    }
    let tally = &work.tallies[point];
    let is_mesh = other >= setup.first_collider_point;
    if is_mesh {
        atomicOr(&islands[point_body(point)].crossed_meshes, 1u << (point_owner(other) % 32u));
    }
    atomicOr(&(*tally).tangle, select(CROSSES_CLOTH, CROSSES_MESH, is_mesh) | select(0u, PARTING, (*tally).tangled_for < patience()));
    atomicMax(&(*tally).guide, other);
    for (var axis = 0u; axis < 3u; axis++) {
        atomicAdd(&(*tally).exit[axis], i32(exit[axis] * EXIT_UNITS));
    }
}

// The three edges and vertices of one face, against another.
fn test_features(own: Face, other: Face) {
    var p = own.corners;
    for (var at = 0u; at < 3u; at++) {
        let crosses = pierces(p.x, p.y, other);
        if crosses {
            atomicStore(&work.control.suspect, 1u);
            let exit = shortening(p, other);
            for (var corner = 0u; corner < 5u; corner++) {
                let is_own = corner >= 3u;
                let both = vec2u(p[corner % 3u], other.corners[corner % 3u]);
                entangle(select(both.y, both.x, is_own), select(p.x, both.y, is_own), select(-exit, exit, is_own));
            }
        }
        let owned = own.owns >> at;
        if work.control.ticks == 0u && ((crosses && (owned & 8u) != 0u) || ((owned & 1u) != 0u && lies_in(p.x, other))) {
            blame_both(p.x, other.corners.x);
        }
        p = p.yzx;
    }
}

fn count_inside(face: Face, solid: u32) {
    for (var bits = features_near(face, solid, mat3x3f(), 0.0, 0.0); bits != 0u; bits &= bits - 1u) {
        let sweep = solid_sweep(solid_pair(face, firstTrailingBit(bits), solid));
        let gap = gap_at(sweep, 0.0, true);
        if gap.counts && gap.distance < -0.1 * sweep.reach {
            blame(face.corners.x);
        }
    }
}

var<workgroup> is_suspect: bool;

fn all_test_intersections(lane: u32, first: u32) {
    let index = first + lane % setup.seekers;
    var seeker = Seeker(no_box(), Leaves());
    if index < setup.first_collider_leaf && can_be_pushed(index) {
        let rows = solids_for(point_body(faces[index].corners.x));
        for (var solid = rows.x + lane / setup.seekers; solid < rows.y && work.control.ticks == 0u; solid += FEW_LANES / setup.seekers) {
            count_inside(faces[index], solid);
        }
        seeker = Seeker(face_box(faces[index].corners, mat3x3f(), 0.0), later_leaves(index));
    }
    all_begin_descent(lane, seeker);
    loop {
        let found = all_find_meetings(lane, vec2f());
        if found.y == 0u {
            break;
        }
        if lane < found.y {
            let meeting = meetings[found.x + lane];
            var both = array(faces[first + meeting % FEW_LANES], faces[meeting / FEW_LANES]);
            let sides = select(0u, 2u, meets(both[0].corners.x, both[1].corners.x));
            for (var side = 0u; side < sides; side++) {
                test_features(both[side], both[1u - side]);
            }
        }
    }
}

@compute @workgroup_size(FEW_LANES)
fn contact_intersections(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
    if lane == 0u {
        is_suspect = work.control.is_clear == 0u;
    }
    if !workgroupUniformLoad(&is_suspect) {
        return;
    }
    for (var first = group.x * setup.seekers; first < setup.first_collider_leaf; first += groups.x * setup.seekers) {
        all_test_intersections(lane, first);
    }
}

// Finds the vertices inside the meshes that their cloth crosses. Six rays each count the faces that
// they leave by, less those that they enter by. One may miss, since real meshes have holes.
@compute @workgroup_size(FEW_LANES)
fn contact_enclose(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let count = select(0u, setup.first_ball_point, work.control.is_clear == 0u);
    for (var point = id.x; point < count; point += groups.x * FEW_LANES) {
        let meshes = atomicLoad(&islands[point_body(point)].crossed_meshes);
        if meshes != 0u {
            atomicAdd(&islands[point_body(point)].inside_votes, select(-1, 1, enclose(point, meshes)));
        }
    }
}

fn enclose(point: u32, meshes: u32) -> bool {
    let at = point_at(point);
    var misses = 0u;
    var winding = 0.0;
    // The nearest face that is left, and the nearest that is entered.
    var distances = vec2f(1e30);
    var nearest = vec2u();
    for (var axis = 0u; axis < 3u && misses < 2u; axis++) {
        var counts = vec2f();
        var walk = walk_through(leaves_for(point, setup.first_collider_leaf), line_through(at, axis), vec2f(), Share());
        for (var leaf = next_leaf(&walk); leaf != NONE; leaf = next_leaf(&walk)) {
            let p = faces[leaf].corners;
            let cut = cut_by_line(at, axis, p);
            if cut.y != 0.0 && ((meshes >> (point_owner(p.x) % 32u)) & 1u) != 0u {
                let leaves = select(-cut.y, cut.y, cut.x >= 0.0);
                counts += select(vec2f(0.0, leaves), vec2f(leaves, 0.0), cut.x >= 0.0);
                let is_nearer = (vec2f(abs(cut.x)) < distances) & (vec2f(leaves) == vec2f(1.0, -1.0));
                distances = select(distances, vec2f(abs(cut.x)), is_nearer);
                nearest = select(nearest, vec2u(leaf), is_nearer);
            }
        }
        misses += u32(counts.x == 0.0) + u32(counts.y == 0.0);
        winding += counts.x + counts.y;
    }
    if misses >= 2u || winding == 0.0 {
        return false;
    }
    // A mesh may be wound inside out.
    let p = faces[select(nearest.y, nearest.x, winding > 0.0)].corners;
    let outward = normal_of(p) * sign(winding);
    let depth = dot(point_at(p.x) - at, outward) + point_radius(point);
    set_exit(point, outward, min(LEAVING_RATE * depth, FASTEST_LEAVING), p.x);
    atomicOr(&work.tallies[point].tangle, INSIDE_MESH);
    return true;
}
