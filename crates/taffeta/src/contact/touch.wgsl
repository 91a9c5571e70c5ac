// Turns the pairs that touch in this step into contacts.

// Static friction pulls back what has slipped, up to this share of the reach.
const MOST_SLIP = 0.05;
// What starts out overlapping is eased apart: at this rate in 1/s, and at most this fast in m/s.
const EASING_RATE = 10.0;
const FASTEST_EASING = 0.5;

fn chain_of(pair: vec4u, step: u32) -> u32 {
    return (step & 1u) * CHAINS + (pair.y + pair.z + pair.w) % CHAINS;
}

// Where the same pair's contact of the last step is, or NONE.
fn recall(pair: vec4u, step: u32) -> u32 {
    var link = atomicLoad(&work.tallies[pair.x & POINT_MASK].chains[chain_of(pair, step + 1u)]);
    while link != 0u && any(contacts[link - 1u].pair != pair) {
        link = contacts[link - 1u].next;
    }
    return link - 1u;
}

fn visit(sweep: Sweep, is_solid: bool) {
    let found = approach(sweep, sweep.reach, MARGIN * sweep.reach, is_solid);
    let gap = found.gap;
    if found.is_clear || !gap.counts || (found.time == 1.0 && gap.distance >= MARGIN * sweep.reach) {
        return;
    }
    // Only a solid has an inside to be led out of.
    if !is_solid && found.start < blur(sweep) {
        return;
    }
    let p = points_of(sweep.pair);
    let inverse_masses = vec4f(points[p.x].inverse_mass, points[p.y].inverse_mass, points[p.z].inverse_mass, points[p.w].inverse_mass);
    let levers = gap.weights * inverse_masses;
    if all(levers == vec4f()) || any_is_loose(p) {
        return;
    }

    let step = atomicLoad(&work.control.step);
    let earlier = recall(sweep.pair, step);
    let normal = sweep.to_world * gap.normal;
    var reach = min(sweep.reach, found.start);
    var slip = vec3f();
    if earlier != NONE {
        reach = clamp(contacts[earlier].reach, reach, found.start + sweep.reach);
        let pushes = mat4x3f(points[p.x].pushed, points[p.y].pushed, points[p.z].pushed, points[p.w].pushed);
        slip = contacts[earlier].slide + pushes * contacts[earlier].weights;
        slip -= normal * dot(slip, normal);
        slip *= min(1.0, MOST_SLIP * sweep.reach / (length(slip) + 1e-20));
    }
    let easing = min(EASING_RATE * max(sweep.reach - reach, sweep.reach), FASTEST_EASING);
    reach = min(reach + easing * setup.seconds, sweep.reach);

    let way = sweep.to_world * (sweep.way * gap.weights);
    let closing = -dot(way, normal);
    var depth = reach - gap.distance + (1.0 - found.time) * closing;
    let is_fixed = is_solid || points[p.w].body == NONE;
    // What gravity alone brings down in a few steps does not bounce.
    if is_fixed && depth > 0.0 && closing > 4.0 * length(tick.gravity) * setup.seconds * setup.seconds {
        let restitution = points[p.x].restitution;
        depth = select(depth, max(depth, (1.0 + restitution) * closing), restitution > 0.0);
    }

    let place = 2u * atomicAdd(&work.control.contacts, 1u) + (step & 1u);
    if place >= arrayLength(&contacts) {
        return;
    }
    // The deeper a contact, the more of its points' mass it gets to itself.
    let claim = clamp(depth / sweep.reach + 0.02, 0.002, 4.0);
    let loads = vec4u(ceil(abs(gap.weights) * (claim * LOAD_UNITS)));
    for (var corner = 0u; corner < 4u; corner++) {
        if levers[corner] != 0.0 {
            atomicAdd(&work.tallies[p[corner]].load, loads[corner]);
        }
    }
    var other_friction = points[p.w].friction;
    if is_solid {
        other_friction = solids[sweep.pair.w].friction;
    }
    let friction = sqrt(points[p.x].friction * other_friction);
    let next = atomicExchange(&work.tallies[p.x].chains[chain_of(sweep.pair, step)], place + 1u);
    contacts[place] = Contact(sweep.pair, gap.weights, levers, normal, depth, slip + way, friction, vec3f(), claim, reach, next, vec2u());
}

@compute @workgroup_size(FEW_LANES)
fn contact_touch(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let stride = groups.x * FEW_LANES;
    for (var index = id.x; index < pair_count(); index += stride) {
        visit(mesh_sweep(pairs[index]), false);
    }
    for (var index = id.x; index < setup.faces && setup.solids > 0u; index += stride) {
        visit_solids(index);
    }
}
