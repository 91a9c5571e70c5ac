// Finds the nodes that must split, and makes their copies. Each stage has a workgroup a patch.

import fabric::press;
import fabric::tearing::shared;
import surface::shared;

var<storage, read_write> nodes: array<Node>;

// The strain at the tip of a tear is higher than a mesh can show, so it counts this many times.
const CONCENTRATION = 1.25;
// In s. A tear relieves the cloth only as its waves spread, so for this long after a split it takes as much more
// to start another.
const RELIEF_TIME = 0.1;

// In m/s. Torn edges curl out of the cloth's plane. In a perfect plane they could not, and would jam.
const CURLING_SPEED = 0.1;

// Gives a node the mass of the triangles that it has now.
fn weigh(node: u32) {
    var link = link_of(node);
    var masses = vec2f(0.0, 1e-30);
    for (var entry = link.fan.x; entry < link.fan.y; entry++) {
        let corner = corner_at(entry);
        masses += select(vec2f(), vec2f(link.density * area_of(corner.element) / 3.0, corner.stable_mass), node_at(corner.place) == node);
    }
    link.share = select(1.0, min(masses.x / masses.y, 1.0), masses.x > 0.0);
    set_link(node, link);
    nodes[own.first_node + node].inverse_mass = select(0.0, 1.0 / masses.x, masses.x > 0.0);
}

// Takes a spare node of a patch for a vertex, as a copy of another. Returns it, or NONE if there is none left.
fn take_spare(patch_index: u32, node: u32, vertex: u32) -> u32 {
    let owner = &torn_patches[patch_index];
    let row = choice_row((*owner).number);
    if (*owner).whole_core + tears[row].z == (*owner).core {
        run_out_of_room();
        return NONE;
    }
    let copy = (*owner).first_core + (*owner).whole_core + tears[row].z;
    tears[row].z++;
    var link = link_of(node);
    tears[link_row(node) + 1u].y = copy;
    link.vertex = vertex;
    set_link(copy, link);
    torn_sources[own.first_source + vertex].node = copy;
    return copy;
}

// Takes the copies that the surface has.
@compute @workgroup_size(1)
fn tear_restart(@builtin(workgroup_id) group: vec3u) {
    own = torn_patches[group.x];
    if own.number == 0u {
        set_relief_left(select(max(relief_left() - tick.seconds, 0.0), 0.0, restarts(own.body)));
        set_flag(NEEDS_SHADING, false);
        set_flag(IS_UNKNOWN, has(IS_UNKNOWN) || restarts(own.body));
    }
    if !restarts(own.body) {
        return;
    }
    tears[choice_row(own.number)] = vec4u(NONE, 0u, 0u, NONE);
    for (var local = 0u; local < own.core; local++) {
        tears[link_row(own.first_core + local) + 1u].y = NONE;
        if local >= own.whole_core {
            set_link(own.first_core + local, Link());
        }
    }
    let count = torn_triangles[place_of_count()];
    for (var number = count + own.number; number < own.copies; number += own.patches) {
        torn_sources[own.first_source + own.vertices + number].node = NONE;
    }
    for (var number = 0u; number < count; number++) {
        let node = torn_sources[own.first_source + torn_triangles[place_of_count() + 3u * number + 4u]].node & ~TWIN;
        // Patches that were cut on another device can have had more room here.
        if node - own.first_core < own.core && take_spare(group.x, node, own.vertices + number) == NONE {
            torn_sources[own.first_source + own.vertices + number].node = node | TWIN;
        }
    }
    for (var local = 0u; local < own.core; local++) {
        weigh(own.first_core + local);
    }
}

// A triangle's sides from its first corner, in m.
fn sides_of(corners: vec3u) -> mat2x3f {
    let first = nodes[own.first_node + corners.x].position;
    return mat2x3f(vec3f(nodes[own.first_node + corners.y].position - first), vec3f(nodes[own.first_node + corners.z].position - first)) * own.quantum;
}

// The threads of a node's triangles.
struct Threads {
    // The mean of their strains, where each counts its more stretched way, over the node's limit.
    overstretch: f32,
    // The most stretched of all.
    longest: vec3f,
}

fn threads_at(node: u32) -> Threads {
    let link = link_of(node);
    var threads = Threads();
    var sums = vec2f(0.0, 1e-30);
    var pairs = vec2u(NONE, 0u);
    for (var entry = link.fan.x; entry < link.fan.y && link.tear_strain < ENDLESS; entry++) {
        let corner = corner_at(entry);
        let corners = nodes_around(corner.place);
        let weave = bitcast<vec4f>(element_row(corner.element, 0u));
        let both = sides_of(corners) * mat2x2f(weave.xy, weave.zw);
        let thread = select(both[0], both[1], dot(both[1], both[1]) > dot(both[0], both[0]));
        if corners[corner.place % 3u] == node {
            sums += vec2f(length(thread) - 1.0, 1.0) * area_of(corner.element);
            threads.longest = select(threads.longest, thread, length(thread) > length(threads.longest));
            pairs = vec2u(min(pairs.x, corner.pair), max(pairs.y, corner.pair));
        }
    }
    threads.overstretch = select(0.0, sums.x / (sums.y * max(link.tear_strain, 1e-9)), pairs.x < pairs.y);
    return threads;
}

// How far along a direction the middle of a node's triangles in one pair is, as a cosine.
fn heading_of(node: u32, fan: vec2u, pair: u32, direction: vec3f) -> f32 {
    var middle = vec3f();
    for (var entry = fan.x; entry < fan.y; entry++) {
        let corner = corner_at(entry);
        if corner.pair == pair {
            let corners = nodes_around(corner.place);
            let at = corner.place % 3u;
            middle += sides_of(vec3u(node, corners[(at + 1u) % 3u], corners[(at + 2u) % 3u])) * vec2f(1.0);
        }
    }
    return dot(middle, direction) / (length(middle) + 1e-20);
}

// The corners of a node that lie further along a direction, as bits. Some are left, unless all lie alike.
fn far_side(node: u32, direction: vec3f) -> u32 {
    let fan = link_of(node).fan;
    var headings: array<f32, 32>;
    var ends = vec2f(ENDLESS, -ENDLESS);
    for (var entry = fan.x; entry < fan.y; entry++) {
        headings[entry - fan.x] = -ENDLESS;
        if node_at(corner_at(entry).place) == node {
            let heading = heading_of(node, fan, corner_at(entry).pair, direction);
            headings[entry - fan.x] = heading;
            ends = vec2f(min(ends.x, heading), max(ends.y, heading));
        }
    }
    var bits = 0u;
    for (var at = 0u; at < fan.y - fan.x; at++) {
        bits |= u32(headings[at] > 0.5 * (ends.x + ends.y)) << at;
    }
    return bits;
}

fn is_beside_tear(node: u32) -> bool {
    let fan = link_of(node).fan;
    var found = false;
    for (var entry = fan.x; entry < fan.y; entry++) {
        found = found || is_any_split(nodes_around(corner_at(entry).place));
    }
    return found;
}

// Over 1 if a node must split.
fn urgency_of(node: u32) -> f32 {
    let overstretch = threads_at(node).overstretch;
    if overstretch * CONCENTRATION > 1.0 && is_beside_tear(node) {
        return overstretch * CONCENTRATION;
    }
    return overstretch / select(1.0, CONCENTRATION, relief_left() > 0.0);
}

// The high bits of the greatest urgency, over its node's place in the core.
var<workgroup> worst: atomic<u32>;
const PLACE_MASK = 2047u;

@compute @workgroup_size(LANES)
fn tear_find(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    own = torn_patches[group.x];
    atomicStore(&worst, 0u);
    workgroupBarrier();
    let in_use = own.whole_core + tears[choice_row(own.number)].z;
    for (var local = lane; local < in_use && takes_slice(pieces[own.row]); local += LANES) {
        let urgency = urgency_of(own.first_core + local);
        if urgency > 1.0 {
            atomicMax(&worst, (bitcast<u32>(urgency) & ~PLACE_MASK) | local);
        }
    }
    workgroupBarrier();
    if lane == 0u {
        var choice = vec3u(NONE, 0u, 0u);
        if atomicLoad(&worst) != 0u && torn_triangles[place_of_count() + 1u] == 0u {
            let node = own.first_core + (atomicLoad(&worst) & PLACE_MASK);
            choice = vec3u(node, far_side(node, threads_at(node).longest), select(atomicLoad(&worst), 0u, is_beside_tear(node)));
            set_flag(HAS_CHOICE, true);
        }
        let row = choice_row(own.number);
        tears[row].x = choice.x;
        tears[row].y = choice.y;
        tears[row].w = NONE;
        tears[row + 1u].x = choice.z;
    }
}

// Parts two nodes across the plane of two sides, and keeps their momentum.
fn curl(node: u32, copy: u32, sides: mat2x3f) {
    let normal = cross(sides[0], sides[1]);
    let inverse_masses = vec2f(nodes[node].inverse_mass, nodes[copy].inverse_mass);
    let impulse = CURLING_SPEED * normal / ((length(normal) + 1e-20) * (inverse_masses.x + inverse_masses.y + 1e-10));
    nodes[node].velocity += impulse * inverse_masses.x;
    nodes[copy].velocity -= impulse * inverse_masses.y;
}

fn split(patch_index: u32, node: u32, side: u32) {
    let count = torn_triangles[place_of_count()];
    if count == own.copies {
        run_out_of_room();
        return;
    }
    let vertex = own.vertices + count;
    let copy = take_spare(patch_index, node, vertex);
    if copy == NONE {
        return;
    }
    let link = link_of(node);
    for (var bits = side; bits != 0u; bits &= bits - 1u) {
        torn_triangles[3u * own.first_triangle + corner_at(link.fan.x + firstTrailingBit(bits)).place] = vertex;
    }
    torn_triangles[place_of_count()] = count + 1u;
    torn_triangles[place_of_count() + 3u * count + 3u] = link.vertex;
    torn_triangles[place_of_count() + 3u * count + 4u] = link_of(link.original).vertex;
    current[own.first_vertex + vertex] = current[own.first_vertex + link.vertex];
    nodes[own.first_node + copy] = nodes[own.first_node + node];
    for (var row = 0u; row < PLANE_ROWS && own.first_plane_row != NONE; row++) {
        transfers[rows_of_planes(own.first_plane_row, own.first_node + copy).x + row] = transfers[rows_of_planes(own.first_plane_row, own.first_node + node).x + row];
    }
    weigh(node);
    weigh(copy);
    curl(own.first_node + node, own.first_node + copy, sides_of(nodes_around(corner_at(link.fan.x).place)));
    tears[choice_row(torn_patches[patch_index].number)].w = copy;
}

// A cloth's first patch makes them all, so that they are numbered alike in every run.
@compute @workgroup_size(1)
fn tear_split(@builtin(workgroup_id) group: vec3u) {
    own = torn_patches[group.x];
    if own.number != 0u {
        return;
    }
    let has_choice = has(HAS_CHOICE);
    let has_changed = has_choice || has(IS_UNKNOWN);
    tears[own.first_row] = vec4u(0u, 0u, u32(has_changed), u32(has_changed || has(NEEDS_SHADING)));
    if !has_choice {
        return;
    }
    // All tears run on, and only the most urgent new one starts.
    var newest = vec2u();
    for (var number = 0u; number < own.patches; number++) {
        let urgency = tears[choice_row(number) + 1u].x;
        newest = select(newest, vec2u(urgency, number), urgency > newest.x);
    }
    for (var number = 0u; number < own.patches; number++) {
        let choice = tears[choice_row(number)];
        if choice.y != 0u && (number == newest.y || tears[choice_row(number) + 1u].x == 0u) {
            split(group.x + number, choice.x, choice.y);
        }
    }
    set_relief_left(RELIEF_TIME);
}
