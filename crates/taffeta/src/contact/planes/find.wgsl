// Gives each node of the fabric the two planes that matter most until the next search.

import contact::buffers;
import contact::narrow_phase::solids;
import contact::planes::choice;
import contact::planes::nearest;
import contact::planes::shared;
import fabric::shared;
import fabric::tether;
import host::contact::layout;
import host::contact::planes::layout;
import host::fabric::layout;
import host::surface::layout;
import surface::shared;

var<storage, read> sources: array<Source>;
var<storage, read> tethers: array<Tether>;

// A collider that has gone through cloth presses less: half as hard at this depth in m, and at last
// with this share. All of it on a wide, deep patch would spread that like dough.
const HALF_DEPTH = 0.01;
const DEEP_SHARE = 0.03;

fn faded(pressure: f32, distance: f32) -> f32 {
    let depth = min(distance, 0.0) / HALF_DEPTH;
    return pressure * mix(1.0 / (1.0 + depth * depth), 1.0, DEEP_SHARE);
}

// In m. Nothing reaches a hard plane from further between two searches, and no lap is as short.
const HARD_RANGE = 4.0;

fn is_hard(solid: Solid) -> bool {
    return solid.max_pressure >= UNBOUNDED;
}

// As `fabric/buried.wgsl` tells for pairs. The node starts the tick at this position.
fn is_buried(index: u32, start: vec3f, piece: Piece) -> bool {
    let ties = tethers[index];
    var found = false;
    for (var row = probes[index].scope.x & 0xffffu; row < probes[index].scope.x / 0x10000u; row++) {
        let solid = solids[row];
        for (var tie = 0u; tie < 2u && is_hard(solid); tie++) {
            let pin = nodes[piece.first_node + ties.anchors[tie]];
            let end = start + vec3f(pin.position - nodes[index].position) * piece.quantum + pin.velocity * tick.seconds;
            found = found || buries(-dot(end - solid.position - solid.shift, axes_after(solid, 1.0)[1]), ties.reach[tie]);
        }
    }
    return found;
}

// A node's position wraps around; where it was published last tells which lap it is on.
@compute @workgroup_size(LANES)
fn planes_enter(@builtin(global_invocation_id) id: vec3u) {
    let piece = piece_of(id.x);
    if id.x - piece.first_source < piece.sources && sources[id.x].node < TWIN {
        let index = piece.first_node + sources[id.x].node;
        let near = published_position(piece.body, bodies[piece.body].first_vertex + id.x - piece.first_source);
        probes[index].start = unwrapped(nodes[index].position, piece.quantum, near);
        probes[index].start_in_quanta = nodes[index].position;
        probes[index].steps = piece.slices;
        probes[index].parts = vec2u(NONE);
        probes[index].is_buried = u32(is_buried(index, probes[index].start, piece));
    }
}

fn position_of(probe: Probe) -> vec3f {
    let first = nodes[probe.corners.x].position;
    let sides = mat2x3f(vec3f(nodes[probe.corners.y].position - first), vec3f(nodes[probe.corners.z].position - first));
    let moved = vec3f(first - probes[probe.corners.x].start_in_quanta) + sides * unpack2x16unorm(probe.shares);
    return probes[probe.corners.x].start + moved * probe.quantum;
}

fn in_frame_of(solid: Solid, position: vec3f) -> vec3f {
    return (position - solid.position - solid.shift * elapsed) * axes_after(solid, elapsed);
}

// The first from a row on that a probe may be in range of, or the number of colliders.
fn next_collider(probe: Probe, position: vec3f, first: u32) -> u32 {
    let range = probe.radius + search.range;
    var row = row_from(probe, first);
    for (; row < search.colliders; row = row_from(probe, row + 1u)) {
        if distance_to_box(row, position) <= range && ignored_of(probe, row) != IGNORES_ALL {
            let solid = solids[row];
            if is_hard(solid) && probes[probe.corners.x].is_buried != 0u {
                continue;
            }
            if solid.parts.x < solid.parts.y || field(solid.shape, solid.size, in_frame_of(solid, position)).w < select(range, HARD_RANGE, is_hard(solid)) {
                break;
            }
        }
    }
    return row;
}

// A bit for each of 32 parts, `search.lanes` apart, that a probe may be in range of and has kept no plane of.
fn parts_in_range(probe: Probe, kept: vec2u, point: vec3f, first: u32, end: u32) -> u32 {
    var bits = 0u;
    for (var bit = 0u; bit < 32u && first + bit * search.lanes < end; bit++) {
        let part = first + bit * search.lanes;
        bits |= u32(distance_to_box(parts[part].first_box, point) <= probe.radius + search.range && all(kept != vec2u(part))) << bit;
    }
    return bits;
}

// A probe, and one part of a collider or a whole solid.
struct Query {
    position: vec3f,
    probe: u32,
    row: u32,
    part: u32,
}

fn answer(query: Query) -> Candidate {
    let probe = probes[query.probe];
    keep_time_with(probe);
    let solid = solids[query.row];
    let axes = axes_after(solid, elapsed);
    let arm = query.position - solid.position - solid.shift * elapsed;
    let carried = solid.shift + cross(solid.turn, arm);
    let friction = sqrt(probe.friction * solid.friction);
    if solid.parts.x == solid.parts.y {
        let out = field(solid.shape, solid.size, arm * axes);
        return Candidate(axes * out.xyz, max(out.w, -HARD_RANGE) - probe.radius, carried / tick.seconds, faded(solid.max_pressure, out.w), friction, search.parts + query.row, 1u, query.row, 0.0);
    }
    let part = parts[query.part];
    let range = probe.radius + search.range;
    // Only between ticks can anything jump, and looking deep is slow for a point that is outside.
    let deepest = select(range - min(probe.gap, 0.0), FAR, search.segment == 0u);
    let nearest = nearest_on_part(part, arm * axes, range, deepest, ignored_of(probe, query.row));
    let kind = table[part.first_kind + nearest.kind];
    let pressure = bitcast<f32>(select(kind.x, kind.y, query.row * LIMBS + kind.z % LIMBS == probe.sleeve));
    if !nearest.counts || pressure <= 0.0 {
        return no_candidate();
    }
    let velocity = (carried + axes * nearest.displacement) / tick.seconds;
    return Candidate(axes * nearest.normal, nearest.distance - probe.radius, velocity, faded(pressure, nearest.distance), friction, query.part, u32(pressure >= solid.max_pressure), query.row, 0.0);
}

// Few of a body's parts are near a probe, so a workgroup pools its queries and every lane answers one.
var<workgroup> queries: array<Query, FEW_LANES>;
var<workgroup> answers: array<Candidate, FEW_LANES>;
// The queries of a round, plus GOES_ON for each lane that has more to ask.
var<workgroup> asked: atomic<u32>;
var<workgroup> round_total: u32;
const GOES_ON = 1u << 16u;

// Each lane asks a query for each of its bits, the first at this place among `count`.
fn all_ask(lane: u32, was: Choice, query: Query, all_bits: u32, first_place: u32, count: u32) -> Choice {
    var choice = was;
    var bits = all_bits;
    var place = first_place;
    // Lanes of one warp wait for each other, so a few queries are spread over all warps.
    let own = reverseBits(lane) >> countLeadingZeros(FEW_LANES - 1u);
    for (var first = 0u; first < count; first += FEW_LANES) {
        let from_place = place;
        for (; bits != 0u && place < first + FEW_LANES; place++) {
            queries[place - first] = Query(query.position, query.probe, query.row, query.part + firstTrailingBit(bits) * search.lanes);
            bits &= bits - 1u;
        }
        workgroupBarrier();
        if first + own < count {
            answers[own] = answer(queries[own]);
        }
        workgroupBarrier();
        for (var at = from_place; at < place; at++) {
            choice = with_candidate(choice, answers[at - first]);
        }
    }
    return choice;
}

// Of each collider's parts, a lane takes those whose numbers leave its remainder.
fn all_search(lane: u32, index: u32) -> Choice {
    let remainder = lane % search.lanes;
    let own = min(index, search.probes - 1u);
    let probe = probes[own];
    let position = position_of(probe);
    keep_time_with(probe);
    let last = array(kept_candidate(own, probe, 0u), kept_candidate(own, probe, 1u));
    let kept = vec2u(last[0].number, last[1].number);
    var choice = Choice(no_candidate(), no_candidate());
    if remainder == 0u {
        choice = with_both(choice, Choice(last[1], last[0]));
    }
    var row = next_collider(probe, position, select(search.colliders, 0u, index < search.probes));
    var parts_done = 0u;
    loop {
        var query = Query(position, index, row, 0u);
        var bits = 0u;
        if row < search.colliders {
            keep_time_with(probe);
            let solid = solids[row];
            query.part = solid.parts.x + parts_done + remainder;
            bits = parts_in_range(probe, kept, in_frame_of(solid, position), query.part, solid.parts.y);
            bits |= u32(solid.parts.x == solid.parts.y && remainder == 0u);
            parts_done += 32u * search.lanes;
            if solid.parts.x + parts_done >= solid.parts.y {
                row = next_collider(probe, position, row + 1u);
                parts_done = 0u;
            }
        }
        let place = atomicAdd(&asked, countOneBits(bits) + select(0u, GOES_ON, row < search.colliders)) % GOES_ON;
        workgroupBarrier();
        if lane == 0u {
            round_total = atomicExchange(&asked, 0u);
        }
        let total = workgroupUniformLoad(&round_total);
        choice = all_ask(lane, choice, query, bits, place, total % GOES_ON);
        if total < GOES_ON {
            break;
        }
    }
    keep_time_with(probe);
    return choice;
}

// Gives the first of a probe's lanes what the others have found.
fn all_gather(lane: u32, was: Choice, own: Candidate) -> Choice {
    var choice = was;
    workgroupBarrier();
    answers[lane] = own;
    workgroupBarrier();
    for (var other = 1u; other < search.lanes && lane % search.lanes == 0u; other++) {
        choice = with_candidate(choice, answers[lane + other]);
    }
    return choice;
}

@compute @workgroup_size(FEW_LANES)
fn planes_find(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
    atomicStore(&asked, 0u);
    workgroupBarrier();
    let index = ((group.y * groups.x + group.x) * FEW_LANES + lane) / search.lanes;
    let own = all_search(lane, index);
    let choice = all_gather(lane, all_gather(lane, own, own.firm), own.other);
    if lane % search.lanes == 0u && index < search.probes {
        store_choice(index, choice, probes[index]);
        probes[index].gap = min(choice.firm.gap, choice.other.gap);
        probes[index].parts = 2u * vec2u(choice.other.number, choice.firm.number) + vec2u(choice.other.is_firm, choice.firm.is_firm);
        probes[index].slides = vec2f(choice.other.slide, choice.firm.slide);
    }
}

// Where a collider bulges toward a sample, the nodes around that may close on it only as far as it may.
@compute @workgroup_size(LANES)
fn planes_share_samples(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= search.nodes {
        return;
    }
    let own = probes[id.x];
    keep_time_with(own);
    var choice = load_choice(id.x, own);
    var has_changed = false;
    for (var at = own.samples.x; at < own.samples.y; at++) {
        let index = word(at);
        let p = probes[index].corners;
        let shares = unpack2x16unorm(probes[index].shares);
        let weights = vec3f(max(1.0 - shares.x - shares.y, 0.0), shares);
        // A margin keeps rounding from choosing among the planes of a flat surface.
        if probes[index].gap < dot(weights, vec3f(probes[p.x].gap, probes[p.y].gap, probes[p.z].gap)) - 0.1 * own.radius {
            choice = with_both(choice, load_choice(index, probes[index]));
            has_changed = true;
        }
    }
    if has_changed {
        store_choice(id.x, choice, own);
        probes[id.x].parts = vec2u(NONE);
    }
}
