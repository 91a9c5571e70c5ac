// Gives each node of the fabric the two planes that matter most until the next search.

import contact::buffers;
import contact::narrow_phase::solids;
import contact::planes::nearest;
import contact::planes::shared;
import fabric::coarse::shared;
import fabric::press;
import fabric::shared;
import host::contact::layout;
import host::contact::planes::layout;
import host::fabric::layout;
import host::surface::layout;
import surface::shared;

var<storage, read> nodes: array<Node>;
var<storage, read> sources: array<Source>;

const FAR = 1e30;
// A collider that has gone through cloth presses less: half as hard at this depth in m, and at last
// with this share. All of it on a wide, deep patch would spread that like dough.
const HALF_DEPTH = 0.01;
const DEEP_SHARE = 0.03;

struct Candidate {
    normal: vec3f,
    // From touching, in m.
    gap: f32,
    velocity: vec3f,
    pressure: f32,
    friction: f32,
    // Settles a tie, whichever lane found it.
    number: u32,
    // Whether it presses as hard as its collider may.
    is_firm: u32,
}

// The nearest that is firm, and the nearest of the rest. So no number of fingers hides the leg under them.
struct Choice {
    firm: Candidate,
    other: Candidate,
}

fn no_choice() -> Choice {
    let none = Candidate(vec3f(), FAR, vec3f(), 0.0, 0.0, NONE, 0u);
    return Choice(none, none);
}

fn is_nearer(own: Candidate, other: Candidate) -> bool {
    return select(own.gap < other.gap, own.number < other.number, own.gap == other.gap);
}

fn with_candidate(was: Choice, candidate: Candidate) -> Choice {
    var choice = was;
    var left = candidate;
    if candidate.is_firm != 0u && is_nearer(candidate, was.firm) {
        choice.firm = candidate;
        left = was.firm;
    }
    if is_nearer(left, was.other) {
        choice.other = left;
    }
    return choice;
}

fn faded(pressure: f32, distance: f32) -> f32 {
    let depth = min(distance, 0.0) / HALF_DEPTH;
    return pressure * mix(1.0 / (1.0 + depth * depth), 1.0, DEEP_SHARE);
}

fn with_both(choice: Choice, more: Choice) -> Choice {
    return with_candidate(with_candidate(choice, more.firm), more.other);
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
    }
}

fn position_of(probe: Probe) -> vec3f {
    let first = nodes[probe.corners.x].position;
    let sides = mat2x3f(vec3f(nodes[probe.corners.y].position - first), vec3f(nodes[probe.corners.z].position - first));
    let moved = vec3f(first - probes[probe.corners.x].start_in_quanta) + sides * unpack2x16unorm(probe.shares);
    return probes[probe.corners.x].start + moved * probe.quantum;
}

// Of a collider's parts, or of the solids, those whose numbers leave this remainder.
fn search_share(probe: Probe, remainder: u32) -> Choice {
    let position = position_of(probe);
    let range = probe.radius + search.range;
    var choice = no_choice();
    for (var row = 0u; row < search.colliders; row++) {
        if distance_to_box(row, position) > range {
            continue;
        }
        let solid = solids[row];
        let axes = axes_after(solid, search.share);
        let arm = position - solid.position - solid.shift * search.share;
        let point = arm * axes;
        var ignored = NONE;
        if probe.ignored != NONE {
            ignored = word(probe.ignored + row);
        }
        if ignored == IGNORES_ALL {
            continue;
        }
        let carried = solid.shift + cross(solid.turn, arm);
        let friction = sqrt(probe.friction * solid.friction);
        if solid.parts.x == solid.parts.y && row % search.lanes == remainder {
            let out = field(solid.shape, solid.size, point);
            if out.w < range {
                choice = with_candidate(choice, Candidate(axes * out.xyz, out.w - probe.radius, carried / tick.seconds, faded(solid.max_pressure, out.w), friction, search.parts + row, 1u));
            }
        }
        for (var number = solid.parts.x + remainder; number < solid.parts.y; number += search.lanes) {
            // Lanes keep in step if each first goes on to a part that is near.
            while number < solid.parts.y && distance_to_box(parts[number].first_box, point) > range {
                number += search.lanes;
            }
            if number >= solid.parts.y {
                break;
            }
            let part = parts[number];
            let nearest = nearest_on_part(part, point, range, ignored);
            let kind = table[part.first_kind + nearest.kind];
            let pressure = bitcast<f32>(select(kind.x, kind.y, all(vec2u(row, kind.z) == probe.sleeve)));
            if nearest.counts && pressure > 0.0 {
                let velocity = (carried + axes * nearest.displacement) / tick.seconds;
                choice = with_candidate(choice, Candidate(axes * nearest.normal, nearest.distance - probe.radius, velocity, faded(pressure, nearest.distance), friction, number, u32(pressure >= solid.max_pressure)));
            }
        }
    }
    return choice;
}

fn store_candidate(row: u32, candidate: Candidate, probe: Probe) {
    let gap = select(candidate.gap, 0.0, candidate.gap == FAR);
    let from_node = -gap * candidate.normal - candidate.velocity * (search.share * tick.seconds);
    let point = nodes[probe.corners.x].position + to_quanta(from_node, probe.quantum);
    store_plane(row, CollisionPlane(point, candidate.pressure, candidate.normal, candidate.friction, candidate.velocity, probe.area));
}

fn store_choice(index: u32, choice: Choice, probe: Probe) {
    let rows = rows_of_planes(search.first_row, index);
    store_candidate(rows.x, choice.other, probe);
    store_candidate(rows.y, choice.firm, probe);
}

var<workgroup> choices: array<Choice, FEW_LANES>;

@compute @workgroup_size(FEW_LANES)
fn planes_find(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = ((group.y * groups.x + group.x) * FEW_LANES + lane) / search.lanes;
    let probe = probes[min(index, search.probes - 1u)];
    var choice = search_share(probe, lane % search.lanes);
    choices[lane] = choice;
    workgroupBarrier();
    if lane % search.lanes == 0u && index < search.probes {
        for (var other = 1u; other < search.lanes; other++) {
            choice = with_both(choice, choices[lane + other]);
        }
        store_choice(index, choice, probe);
        probes[index].gap = min(choice.firm.gap, choice.other.gap);
    }
}

fn load_candidate(row: u32, probe: Probe, number: u32, is_firm: u32) -> Candidate {
    let plane = load_plane(row);
    let gap = gap_to(plane, nodes[probe.corners.x].position, probe.quantum, search.share * tick.seconds);
    return Candidate(plane.normal, select(FAR, gap, plane.pressure > 0.0), plane.velocity, plane.pressure, plane.friction, number, is_firm);
}

fn load_choice(index: u32, probe: Probe) -> Choice {
    let rows = rows_of_planes(search.first_row, index);
    return Choice(load_candidate(rows.y, probe, 2u * index, 1u), load_candidate(rows.x, probe, 2u * index + 1u, 0u));
}

// Where a collider bulges toward a sample, the nodes around that may close on it only as far as it may.
@compute @workgroup_size(LANES)
fn planes_share_samples(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= search.nodes {
        return;
    }
    let own = probes[id.x];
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
    }
}
