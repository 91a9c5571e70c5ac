// Moves each zone as one, until no pair would meet. These stages are a single workgroup.

import contact::buffers;
import contact::ccd::detect;
import contact::rigid::reaction;
import contact::shared;
import contact::union_find;
import host::contact::layout;
import slicing;

const MOST_ROUNDS = 48u;
// In ticks. Nothing else notices what a teleport crosses.
const INTERSECTION_TEST_INTERVAL = 32u;

var<workgroup> has_work: bool;

fn is_out_of_time() -> bool {
    return (atomicLoad(&work.control.gave_way) & OUT_OF_TIME) != 0u;
}

// Begins a round. The first also has the faces that the pushes took off their paths.
fn all_agree_on_a_round(lane: u32) -> bool {
    storageBarrier();
    if lane == 0u {
        let control = &work.control;
        let counts = vec3u((*control).round, (*control).busy_rounds, (*control).stamp);
        let has_strays = (atomicLoad(&(*control).due) != 0u) | pairs_overflowed();
        has_work = ((atomicLoad(&(*control).grown) != 0u) | ((counts.x == 0u) & has_strays)) & !is_out_of_time();
        atomicStore(&(*control).grown, 0u);
        (*control).round = counts.x + 1u;
        (*control).busy_rounds = counts.y + u32(has_work);
        if counts.x != 0u {
            atomicStore(&(*control).due, 0u);
            (*control).stamp = counts.z + 1u;
        }
    }
    storageBarrier();
    return workgroupUniformLoad(&has_work);
}

fn zoned_point(index: u32) -> u32 {
    return atomicLoad(&lists[index]);
}

fn mass_of(point: u32) -> f32 {
    return 1.0 / point_inverse_mass(point);
}

fn anchors_of(root: u32, first: u32) -> vec3f {
    let anchors = &work.tallies[root].anchors;
    let biased = vec3u(atomicLoad(&(*anchors)[first]), atomicLoad(&(*anchors)[first + 1u]), atomicLoad(&(*anchors)[first + 2u]));
    return vec3f(bitcast<vec3i>(biased ^ vec3u(ANCHOR_BIAS))) * GRAIN;
}

// A zone goes with what holds it, or else keeps its momentum.
fn merge(lane: u32) {
    let count = atomicLoad(&work.control.zoned);
    effort += 4u * (count / LANES);
    for (var index = lane; index < count; index += LANES) {
        let point = zoned_point(index);
        let tally = &work.tallies[point];
        work.tallies[point].zone = root_of(point);
        atomicStore(&(*tally).heaviest, 0u);
        atomicStore(&(*tally).members, 0u);
        for (var at = 0u; at < 4u; at++) {
            atomicStore(&(*tally).sums[at], 0);
        }
    }
    storageBarrier();
    for (var index = lane; index < count; index += LANES) {
        let point = zoned_point(index);
        let root = work.tallies[point].zone;
        let zone = &work.tallies[root];
        atomicStore(&work.tallies[point].parent, select(~root, 0u, root == point));
        atomicMax(&(*zone).heaviest, bitcast<u32>(mass_of(point)));
        atomicAdd(&(*zone).members, 1u);
        if setup.rigid_bodies > 0u {
            atomicMax(&(*zone).listed, atomicLoad(&work.tallies[point].listed));
        }
        for (var at = 0u; at < 6u; at++) {
            atomicMax(&(*zone).anchors[at], atomicLoad(&work.tallies[point].anchors[at]));
        }
    }
    storageBarrier();
    for (var index = lane; index < count; index += LANES) {
        let point = zoned_point(index);
        let zone = &work.tallies[work.tallies[point].zone];
        let weight = mass_of(point) / bitcast<f32>(atomicLoad(&(*zone).heaviest)) / f32(atomicLoad(&(*zone).members));
        let terms = vec4i(to_grains(weight * clamp(point_displacement(point), vec3f(-1.9), vec3f(1.9))), i32(weight / GRAIN));
        for (var at = 0u; at < 4u; at++) {
            atomicAdd(&(*zone).sums[at], terms[at]);
        }
    }
    storageBarrier();
    for (var index = lane; index < count; index += LANES) {
        let point = zoned_point(index);
        let root = work.tallies[point].zone;
        let sums = &work.tallies[root].sums;
        let mean = vec3f(vec3i(atomicLoad(&(*sums)[0]), atomicLoad(&(*sums)[1]), atomicLoad(&(*sums)[2]))) / f32(atomicLoad(&(*sums)[3]));
        let is_held = atomicLoad(&work.tallies[root].anchors[0]) != 0u;
        let displacement = select(mean, 0.5 * (anchors_of(root, 0u) - anchors_of(root, 3u)), is_held);
        work.tallies[point].zone = 2u * root + 2u + u32(is_held);
        // A zone that nothing has joined gets its own displacement back, but for rounding.
        let change = displacement - point_displacement(point);
        if length(change) > 1e-4 * point_radius(point) {
            set_point_pushed(point, point_pushed(point) + change);
            redirect(point, displacement, true);
            if setup.rigid_bodies > 0u && atomicLoad(&work.tallies[root].listed) > 1u {
                react(atomicLoad(&work.tallies[root].listed) - 2u, point_at(point), change * (-mass_of(point) / step_length(point)), mass_of(point));
            }
        }
    }
    storageBarrier();
}

@compute @workgroup_size(LANES)
fn contact_merge(@builtin(local_invocation_index) lane: u32) {
    if all_agree_on_a_round(lane) {
        merge(lane);
    }
}

fn note(line: u32, happened: bool) {
    atomicAdd(&report[line], u32(happened));
}

// Pins that crush cloth against a solid would go through that cloth, so the solid gives way.
fn bury_crushed_zones(lane: u32) {
    let count = atomicLoad(&work.control.zoned);
    for (var index = lane; index < count; index += LANES) {
        let point = zoned_point(index);
        atomicOr(&work.tallies[root_of(point)].holders, atomicLoad(&work.tallies[point].holders));
    }
    storageBarrier();
    for (var index = lane; index < count; index += LANES) {
        let point = zoned_point(index);
        if point < setup.first_spring_point && atomicLoad(&work.tallies[root_of(point)].holders) == (HELD_BY_PIN | HELD_BY_SOLID) {
            work.tallies[point].is_buried = 1u;
        }
    }
    storageBarrier();
}

fn dissolve_zones(lane: u32) {
    let count = atomicLoad(&work.control.zoned);
    for (var index = lane; index < count; index += LANES) {
        let point = zoned_point(index);
        let tally = &work.tallies[point];
        work.tallies[point].zone = 0u;
        atomicStore(&(*tally).listed, 0u);
        atomicStore(&(*tally).parent, 0u);
        atomicStore(&(*tally).holders, 0u);
        for (var at = 0u; at < 6u; at++) {
            atomicStore(&(*tally).anchors[at], 0u);
        }
    }
}

// If zones do not stop growing in time, their islands are held still.
fn halt_zoned_islands(lane: u32) {
    let count = atomicLoad(&work.control.zoned);
    for (var index = lane; index < count; index += LANES) {
        halt_island_of(zoned_point(index));
    }
}

// All that it needs is read first: each read after a write would wait for memory by itself.
fn end_slice(is_settled: bool, side: u32, pair_count: u32, next: Slice) {
    let control = &work.control;
    let contact_count = atomicLoad(&(*control).contacts);
    let is_overloaded = atomicLoad(&(*control).gave_way) != 0u || !is_settled;
    let is_suspect = atomicLoad(&(*control).suspect) != 0u || is_overloaded;
    // Rounds that have dispatches of their own have more time.
    let rounds = max(select((*control).busy_rounds, MOST_ROUNDS, is_out_of_time()), select(atomicLoad(&report[ROUNDS]), 0u, (*control).slice == 0u));
    let counts = vec3u((*control).count, (*control).stamp, (*control).ticks) + 1u;

    atomicMax(&report[PEAK_PAIRS], pair_count);
    atomicMax(&report[PEAK_CONTACTS], contact_count);
    atomicStore(&report[ROUNDS], rounds);
    note(OVERFLOWS, pair_count > setup.most_pairs || contact_count > setup.most_contacts);
    note(OVERLOADS, is_overloaded);
    atomicStore(&(*control).suspect, u32(is_suspect && next.number != 0u));
    if next.number == 0u {
        (*control).ticks = counts.z;
        (*control).is_clear = u32(!is_suspect && counts.z % INTERSECTION_TEST_INTERVAL != 0u);
    }
    (*control).count = counts.x;
    (*control).stamp = counts.y;
    (*control).slice = next.number;
    (*control).side = side;
    (*control).last_pairs = select(pair_count, 0u, next.number == 0u);
    (*control).last_contacts = min(contact_count, setup.most_contacts);
    (*control).round = 0u;
    (*control).busy_rounds = 0u;
    atomicStore(&(*control).pairs, 0u);
    atomicStore(&(*control).contacts, 0u);
    atomicStore(&(*control).gave_way, 0u);
    atomicStore(&(*control).zoned, 0u);
    atomicStore(&(*control).grown, 0u);
    atomicStore(&(*control).due, 0u);
}

// The rounds that are left, however many, and then the end of the slice.
@compute @workgroup_size(LANES)
fn contact_settle(@builtin(local_invocation_index) lane: u32) {
    let side = side_of_pairs();
    let pair_count = pairs_found();
    let has_lost_pairs = pair_count > setup.most_pairs;
    let next = slice_after(Slice(work.control.slice, setup.slices, setup.segments, 0u));
    let next_count = work.control.count + 1u;
    if lane == 0u {
        let needs_round = (atomicLoad(&work.control.due) | atomicLoad(&work.control.zoned)) != 0u;
        has_work = needs_round || has_lost_pairs;
    }
    var is_settled = !workgroupUniformLoad(&has_work);
    if !is_settled {
        for (var round = setup.spread_rounds; round < MOST_ROUNDS; round++) {
            if !all_agree_on_a_round(lane) {
                is_settled = true;
                break;
            }
            merge(lane);
            if round + 1u < MOST_ROUNDS {
                recheck(lane, LANES);
            }
        }
        storageBarrier();
        if !is_settled || is_out_of_time() {
            halt_zoned_islands(lane);
        }
        bury_crushed_zones(lane);
        dissolve_zones(lane);
    }
    storageBarrier();
    // In different warps, so that they wait for memory together.
    if lane == LANES - 1u {
        end_slice(is_settled, side, pair_count, next);
    }
    for (var body = lane; body < setup.bodies; body += LANES) {
        end_step(body, has_lost_pairs, next, next_count);
    }
}
