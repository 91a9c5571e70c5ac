// What contact shares with the models that it moves.

import contact::islands::shared;
import host::contact::layout;
import host::surface::layout;

// Atomics cannot be declared with the other structs. The host only zeroes these.
struct Control {
    // Of slices since contact was laid out, and this one's number in its tick.
    count: u32,
    slice: u32,
    // The count at which some island has its pairs listed again, and that at which some takes no step.
    relists_at: u32,
    waits_at: u32,
    // The half of `pairs` that the last slice used.
    side: u32,
    // How many the last slice had.
    last_pairs: u32,
    last_contacts: u32,
    // Counts the lists of due faces, so that a face's stamp needs no clearing.
    stamp: u32,
    // The rounds of merging that this slice has begun.
    round: u32,
    // Those of them that had work.
    busy_rounds: u32,
    // Ticks since contact was laid out.
    ticks: u32,
    // 1 while this tick has no reason to look for crossings.
    is_clear: u32,
    // Whether the next has.
    suspect: atomic<u32>,
    // In a new list.
    pairs: atomic<u32>,
    contacts: atomic<u32>,
    zoned: atomic<u32>,
    due: atomic<u32>,
    // Whether zones have grown since they were last merged.
    grown: atomic<u32>,
    // Why contact has given way in this slice, as bits.
    gave_way: atomic<u32>,
}

const OVERLOADED = 1u;
const OUT_OF_TIME = 2u;

// A point's part in a zone, and in a tangle. Sums are integers, so that the order of their terms does not matter.
struct Tally {
    // Its parent, inverted, so that zero is none.
    parent: atomic<u32>,
    // 1 while it is in a zone; or 2 more than a rigid body that holds that.
    listed: atomic<u32>,
    // As of the last merge: twice its root plus two, and one more if something holds the zone.
    zone: u32,
    heaviest: atomic<u32>,
    members: atomic<u32>,
    // The weighted sum of a zone's displacements, and of the weights.
    sums: array<atomic<i32>, 4>,
    // The highest and the lowest displacement, along each axis, of what holds it.
    anchors: array<atomic<u32>, 6>,
    // What kinds of thing those are, as bits.
    holders: atomic<u32>,
    // What the intersection test found it to be, as bits.
    tangle: atomic<u32>,
    // For how many ticks it has been crossed.
    tangled_for: u32,
    // The direction out, in any length; how fast to go, in m/s; and past which point.
    exit: array<atomic<i32>, 3>,
    exit_speed: f32,
    guide: atomic<u32>,
    // How far the last step led it out of other cloth.
    lead: array<f32, 3>,
    // 1 for the rest of a tick in which pins leave it no room outside a solid.
    is_buried: u32,
    // 1 until its first step after its cloth was reset.
    is_new: u32,
    // The sum of the velocities of the attachments that hold it, in `HOLD_UNITS`, and their number. A rigid
    // body's points have its reaction here.
    holds: array<atomic<i32>, 4>,
}

struct Work {
    control: Control,
    tallies: array<Tally>,
}

var<uniform> setup: Setup;
var<storage, read_write> work: Work;

// The unit of summed lengths, in m.
const GRAIN = 1.0 / 1073741824.0;

// Contacts are made up to this many times their reach apart, in case others push them together.
const MARGIN = 1.25;
// No pair may close to less than this share of its reach.
const FLOOR = 0.15;

// How far a point may stray from its path before pairs are listed again. Two seldom both stray
// toward each other, so cloth may also use the room that continuous detection can spare.
fn leeway_of(point: u32) -> f32 {
    let spare = min((MARGIN - FLOOR) * point_radius(point), point_skin(point) / LEAST_SKIN);
    return point_skin(point) + select(0.0, spare, point < setup.first_ball_point);
}

// How far a position is beyond the leeway of a point's path, this many steps after it was laid.
fn excess_of(point: u32, position: vec3f, age: u32) -> f32 {
    let expected = point_path_start(point) + point_path_predicted(point) * f32(age);
    return length(position - expected) - leeway_of(point);
}

fn is_loose(point: u32) -> bool {
    let steps = point_loose_for(point);
    return steps != 0u && steps != NONE;
}

// Makes a point of cloth as it was when contact was laid out.
fn forget(point: u32) {
    set_point_predicted(point, vec3f());
    set_point_pushed(point, vec3f());
    set_point_loose_for(point, select(0u, NONE, point_loose_for(point) == NONE));
    let tally = &work.tallies[point];
    atomicStore(&(*tally).tangle, 0u);
    (*tally).tangled_for = 0u;
    (*tally).lead = array(0.0, 0.0, 0.0);
    (*tally).is_new = 1u;
    islands[point_body(point)].next_life = 0u;
    work.control.is_clear = 0u;
}

// Of a point's predicted displacement. What is held in contact shakes, and one step says little of the next.
const NEWEST_SHARE = 0.4;

// A model says where a point would go in this step, if nothing were in its way.
fn offer(point: u32, displacement: vec3f, inverse_mass: f32) {
    let island = &islands[island_of(point)];
    let age = (*island).age;
    let at = point_at(point);
    let excess = max(excess_of(point, at, age), excess_of(point, at + displacement, age + 1u));
    let lead = mix(point_predicted(point) - displacement, point_pushed(point), select(NEWEST_SHARE, 1.0, inverse_mass == 0.0));
    let predicted = displacement + lead * min(1.0, 0.9 * leeway_of(point) / (length(lead) + 1e-20));
    if is_loose(point) {
        set_point_loose_for(point, point_loose_for(point) - 1u);
    }
    set_point_predicted(point, predicted);
    set_point_displacement(point, displacement);
    set_point_inverse_mass(point, inverse_mass);
    if excess > 0.0 && (*island).is_stale == 0u {
        (*island).is_stale = 1u;
        work.control.relists_at = work.control.count;
    }
}

// In a m/s.
const HOLD_UNITS = 65536.0;

// Has fabric keep a point at this velocity through the substeps of its next step.
fn hold(point: u32, velocity: vec3f) {
    let terms = vec4i(vec3i(round(velocity * HOLD_UNITS)), 1);
    for (var at = 0u; at < 4u && point < setup.first_spring_point; at++) {
        atomicAdd(&work.tallies[point].holds[at], terms[at]);
    }
}

fn take_holds(point: u32) -> vec4f {
    var sums = vec4f();
    for (var at = 0u; at < 4u; at++) {
        sums[at] = f32(atomicExchange(&work.tallies[point].holds[at], 0));
    }
    return sums;
}

// That velocity, with 1 if anything holds it.
fn take_hold(point: u32) -> vec4f {
    let sums = take_holds(point);
    return vec4f(sums.xyz / HOLD_UNITS, sums.w) / max(sums.w, 1.0);
}

// What contact adds to the displacement that was offered.
fn correction(point: u32) -> vec3f {
    let change = point_pushed(point) - select(vec3f(), point_displacement(point), islands[island_of(point)].halted_until == work.control.count);
    return select(change, vec3f(), point_inverse_mass(point) == 0.0);
}
