// Moves each zone as one, until no pair would meet. These stages are a single workgroup.

const MOST_ROUNDS = 48u;

var<workgroup> has_grown: bool;

fn all_agree_zones_grew(lane: u32) -> bool {
    storageBarrier();
    if lane == 0u {
        has_grown = atomicExchange(&work.control.grown, 0u) != 0u;
        atomicStore(&work.control.merged, u32(has_grown));
        atomicStore(&work.control.due, 0u);
        atomicAdd(&work.control.stamp, 1u);
    }
    storageBarrier();
    return workgroupUniformLoad(&has_grown);
}

fn zoned_point(index: u32) -> u32 {
    return atomicLoad(&lists[index]);
}

fn mass_of(point: u32) -> f32 {
    return 1.0 / points[point].inverse_mass;
}

fn anchors_of(root: u32, first: u32) -> vec3f {
    let anchors = &work.tallies[root].anchors;
    let biased = vec3u(atomicLoad(&(*anchors)[first]), atomicLoad(&(*anchors)[first + 1u]), atomicLoad(&(*anchors)[first + 2u]));
    return vec3f(bitcast<vec3i>(biased ^ vec3u(ANCHOR_BIAS))) * GRAIN;
}

// A zone goes with what holds it, or else keeps its momentum.
fn merge(lane: u32) {
    let count = atomicLoad(&work.control.zoned);
    for (var index = lane; index < count; index += LANES) {
        let point = zoned_point(index);
        let tally = &work.tallies[point];
        points[point].zone = root_of(point);
        atomicStore(&(*tally).heaviest, 0u);
        atomicStore(&(*tally).members, 0u);
        for (var at = 0u; at < 4u; at++) {
            atomicStore(&(*tally).sums[at], 0);
        }
    }
    storageBarrier();
    for (var index = lane; index < count; index += LANES) {
        let point = zoned_point(index);
        let root = points[point].zone;
        let zone = &work.tallies[root];
        atomicStore(&work.tallies[point].parent, select(~root, 0u, root == point));
        atomicMax(&(*zone).heaviest, bitcast<u32>(mass_of(point)));
        atomicAdd(&(*zone).members, 1u);
        for (var at = 0u; at < 6u; at++) {
            atomicMax(&(*zone).anchors[at], atomicLoad(&work.tallies[point].anchors[at]));
        }
    }
    storageBarrier();
    for (var index = lane; index < count; index += LANES) {
        let point = zoned_point(index);
        let zone = &work.tallies[points[point].zone];
        let weight = mass_of(point) / bitcast<f32>(atomicLoad(&(*zone).heaviest)) / f32(atomicLoad(&(*zone).members));
        let terms = vec4i(to_grains(weight * clamp(points[point].way, vec3f(-1.9), vec3f(1.9))), i32(weight / GRAIN));
        for (var at = 0u; at < 4u; at++) {
            atomicAdd(&(*zone).sums[at], terms[at]);
        }
    }
    storageBarrier();
    for (var index = lane; index < count; index += LANES) {
        let point = zoned_point(index);
        let root = points[point].zone;
        let sums = &work.tallies[root].sums;
        let mean = vec3f(vec3i(atomicLoad(&(*sums)[0]), atomicLoad(&(*sums)[1]), atomicLoad(&(*sums)[2]))) / f32(atomicLoad(&(*sums)[3]));
        let is_held = atomicLoad(&work.tallies[root].anchors[0]) != 0u;
        let way = select(mean, 0.5 * (anchors_of(root, 0u) - anchors_of(root, 3u)), is_held);
        points[point].zone = 2u * root + u32(is_held);
        // A zone that nothing has joined gets its own way back, but for rounding.
        let change = way - points[point].way;
        if length(change) > 1e-4 * points[point].radius {
            points[point].pushed += change;
            redirect(point, way, true);
        }
    }
    storageBarrier();
}

@compute @workgroup_size(LANES)
fn contact_merge(@builtin(local_invocation_index) lane: u32) {
    if all_agree_zones_grew(lane) {
        merge(lane);
    }
}

fn note(line: u32, happened: bool) {
    atomicAdd(&report[line], u32(happened));
}

fn end_step(is_settled: bool) {
    let control = &work.control;
    let pair_count = atomicLoad(&(*control).pairs);
    let contact_count = atomicExchange(&(*control).contacts, 0u);
    let overflowed = pair_count > setup.most_pairs;
    atomicMax(&report[PEAK_PAIRS], pair_count);
    atomicMax(&report[PEAK_CONTACTS], contact_count);
    note(OVERFLOWS, overflowed || contact_count > setup.most_contacts);
    note(OVERLOADS, atomicExchange(&(*control).cut_short, 0u) != 0u || !is_settled);
    atomicStore(&(*control).halted, u32(!is_settled));

    let age = atomicAdd(&(*control).age, 1u) + 1u;
    let has_strays = atomicExchange(&(*control).excess, 0u) != 0u;
    atomicStore(&(*control).fresh, u32(age < atomicLoad(&(*control).life) && !has_strays && !overflowed));
    atomicStore(&(*control).next_life, min(2u * age, 2u * setup.steps));
    atomicStore(&(*control).zoned, 0u);
    atomicStore(&(*control).grown, 0u);
    atomicStore(&(*control).due, 0u);
    atomicAdd(&(*control).stamp, 1u);
    atomicStore(&(*control).step, (atomicLoad(&(*control).step) + 1u) % (2u * setup.steps));
}

// The rounds that are left, however many. If zones never stop growing, everything is held still.
@compute @workgroup_size(LANES)
fn contact_settle(@builtin(local_invocation_index) lane: u32) {
    var is_settled = false;
    for (var round = setup.spread_rounds; round < MOST_ROUNDS; round++) {
        if !all_agree_zones_grew(lane) {
            is_settled = true;
            break;
        }
        merge(lane);
        recheck(lane, LANES);
    }
    storageBarrier();
    if lane == 0u {
        end_step(is_settled);
    }
}
