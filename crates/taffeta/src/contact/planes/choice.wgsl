// Which two planes a probe keeps, of all that it finds.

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
}

// The nearest that is firm, and the nearest of the rest. So no number of fingers hides the leg under them.
struct Choice {
    firm: Candidate,
    other: Candidate,
}

fn no_candidate() -> Candidate {
    return Candidate(vec3f(), FAR, vec3f(), 0.0, 0.0, NONE, 0u, 0u);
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
    return Candidate(plane.normal, select(FAR, gap, plane.pressure > 0.0), plane.velocity, plane.pressure, plane.friction, number, is_firm, extractBits(probe.owners, 16u * is_firm, 16u));
}

fn load_choice(index: u32, probe: Probe) -> Choice {
    let rows = rows_of_planes(search.first_row, index);
    return Choice(load_candidate(rows.y, probe, 2u * index, 1u), load_candidate(rows.x, probe, 2u * index + 1u, 0u));
}
