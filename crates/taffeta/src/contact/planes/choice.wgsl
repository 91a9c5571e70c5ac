// Which two planes a probe keeps, of all that it finds.

import contact::buffers;
import contact::planes::shared;
import fabric::press;
import fabric::shared;
import host::contact::planes::layout;
import host::fabric::layout;
import host::surface::layout;
import surface::shared;

var<storage, read> nodes: array<Node>;

const FAR = 1e30;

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
    // The row of its collider.
    owner: u32,
    // How far the probe has slid along it since it was found, in m.
    slide: f32,
}

// The nearest that is firm, and the nearest of the rest. So no number of fingers hides the leg under them.
struct Choice {
    firm: Candidate,
    other: Candidate,
}

fn no_candidate() -> Candidate {
    return Candidate(vec3f(), FAR, vec3f(), 0.0, 0.0, NONE, 0u, 0u, 0.0);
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

fn with_both(choice: Choice, more: Choice) -> Choice {
    return with_candidate(with_candidate(choice, more.firm), more.other);
}

fn store_candidate(row: u32, candidate: Candidate, probe: Probe) {
    let gap = select(candidate.gap, 0.0, candidate.gap == FAR);
    let from_node = -gap * candidate.normal - candidate.velocity * (elapsed * tick.seconds);
    let point = nodes[probe.corners.x].position + to_quanta(from_node, probe.quantum);
    store_plane(row, CollisionPlane(point, candidate.pressure, candidate.normal, candidate.friction, candidate.velocity, probe.area));
}

fn store_choice(index: u32, choice: Choice, probe: Probe) {
    let rows = rows_of_planes(search.first_row, index);
    store_candidate(rows.x, choice.other, probe);
    store_candidate(rows.y, choice.firm, probe);
    probes[index].owners = choice.other.owner | (choice.firm.owner << 16u);
}

fn load_candidate(row: u32, probe: Probe, number: u32, is_firm: u32) -> Candidate {
    let plane = load_plane(row);
    let gap = gap_to(plane, nodes[probe.corners.x].position, probe.quantum, elapsed * tick.seconds);
    return Candidate(plane.normal, select(FAR, gap, plane.pressure > 0.0), plane.velocity, plane.pressure, plane.friction, number, is_firm, extractBits(probe.owners, 16u * is_firm, 16u), 0.0);
}

fn load_choice(index: u32, probe: Probe) -> Choice {
    let rows = rows_of_planes(search.first_row, index);
    return Choice(load_candidate(rows.y, probe, 2u * index, 1u), load_candidate(rows.x, probe, 2u * index + 1u, 0u));
}

// In m. A plane stands for its part until the probe has slid this far along it, and this share of its gap more.
const MOST_SLIDE = 0.002;
const SLIDE_IN_GAP = 0.25;

// One of a probe's two planes from the last search, if it still holds.
fn kept_candidate(index: u32, probe: Probe, which: u32) -> Candidate {
    let part = probe.parts[which] / 2u;
    // A sample's planes are stored by one of its corners, which does not tell how the sample has moved.
    if search.segment == 0u || index >= search.nodes || part >= search.parts {
        return no_candidate();
    }
    let plane = load_plane(rows_of_planes(search.first_row, index)[which]);
    let offset = vec3f(nodes[probe.corners.x].position - plane.point) * probe.quantum - plane.velocity * (elapsed * tick.seconds);
    let gap = dot(offset, plane.normal);
    let owner = extractBits(probe.owners, 16u * which, 16u);
    let slide = probe.slides[which] + length(offset - gap * plane.normal);
    // A plane goes straight, where a collider that turns does not.
    let drift = 0.5 * length(solids[owner].turn) * length(plane.velocity) * tick.seconds * elapsed * elapsed;
    if slide + drift >= MOST_SLIDE + SLIDE_IN_GAP * gap {
        return no_candidate();
    }
    return Candidate(plane.normal, gap, plane.velocity, plane.pressure, plane.friction, part, probe.parts[which] % 2u, owner, slide);
}
