// Turns the pairs that touch in this step into contacts.

import contact::buffers;
import contact::intersections::untangle;
import contact::narrow_phase::gaps;
import contact::narrow_phase::near_solids;
import contact::narrow_phase::sweep;
import contact::response::moves;
import contact::shared;
import host::contact::layout;
import host::surface::layout;
import surface::shared;

// Static friction pulls back what has slipped, up to this share of the reach: all that a contact
// which stuck has lost, and little of what one slid.
const MOST_SLIP = vec2f(1.0, 0.05);
// What starts out overlapping is eased apart: at this rate in 1/s, and at most this fast in m/s.
const EASING_RATE = 10.0;
const FASTEST_EASING = 0.5;

fn chain_of(pair: vec4u, count: u32) -> u32 {
    return head_of(pair.x & POINT_MASK, (pair.y + 3u * pair.z + pair.w) % CHAINS, count);
}

// Files the contact with this index, for the next slice to recall.
fn file(index: u32, made: Contact) {
    var contact = made;
    let place = place_of_contact(index, work.control.count);
    contact.next = atomicExchange(&lists[chain_of(contact.pair, work.control.count)], place + 1u);
    store_contact(place, contact);
}

// Where the same pair's contact of the last step is, or NONE.
fn recall(pair: vec4u) -> u32 {
    var link = atomicLoad(&lists[chain_of(pair, work.control.count + 1u)]);
    if work.control.slice == 0u && (work.tallies[pair.x & POINT_MASK].is_new | work.tallies[pair.z].is_new) != 0u {
        return NONE;
    }
    while link != 0u {
        let next = contact_next(link - 1u);
        if all(contact_pair(link - 1u) == pair) {
            break;
        }
        link = next;
    }
    return link - 1u;
}

fn has_stuck(place: u32) -> bool {
    let pressure = dot(contact_impulse(place), contact_normal(place));
    return length(contact_impulse(place) - pressure * contact_normal(place)) < 0.999 * contact_friction(place) * pressure;
}

// For a step of this many seconds.
fn visit(sweep: Sweep, seconds: f32, is_solid: bool) {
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
    let inverse_masses = vec4f(point_inverse_mass(p.x), point_inverse_mass(p.y), point_inverse_mass(p.z), point_inverse_mass(p.w));
    let weighted_inverse_masses = gap.weights * inverse_masses;
    if all(weighted_inverse_masses == vec4f()) || is_waived(sweep.pair) {
        return;
    }

    let earlier = recall(sweep.pair);
    let normal = sweep.to_world * gap.normal;
    var reach = min(sweep.reach, found.start);
    var slip = vec3f();
    if earlier != NONE {
        reach = clamp(contact_reach(earlier), reach, found.start + sweep.reach);
        let pushes = mat4x3f(point_pushed(p.x), point_pushed(p.y), point_pushed(p.z), point_pushed(p.w));
        slip = contact_slide(earlier) + pushes * contact_weights(earlier);
        slip -= normal * dot(slip, normal);
        slip *= min(1.0, select(MOST_SLIP.y, MOST_SLIP.x, has_stuck(earlier)) * sweep.reach / (length(slip) + 1e-20));
    }
    let easing = min(EASING_RATE * max(sweep.reach - reach, sweep.reach), FASTEST_EASING);
    // Layers that cross can never be eased apart, and trying would keep them astir.
    let is_crossed = !is_solid && work.control.is_clear == 0u && (tangle_of(p.x) & tangle_of(p.w) & CROSSES_CLOTH) != 0u;
    reach = min(reach + select(easing, 0.0, is_crossed) * seconds, sweep.reach);

    let displacement = sweep.to_world * (sweep.displacement * gap.weights);
    let closing = -dot(displacement, normal);
    var depth = reach - gap.distance + (1.0 - found.time) * closing;
    let is_fixed = is_solid || p.w >= setup.first_collider_point;
    // What gravity alone brings down in a few steps does not bounce.
    if is_fixed && depth > 0.0 && closing > 4.0 * length(tick.gravity) * seconds * seconds {
        let restitution = point_restitution(p.x);
        depth = select(depth, max(depth, (1.0 + restitution) * closing), restitution > 0.0);
    }

    let index = atomicAdd(&work.control.contacts, 1u);
    if index >= setup.most_contacts {
        return;
    }
    var claim = claim_for(depth / sweep.reach);
    if earlier != NONE {
        claim = mix(contact_claim(earlier), claim, CLAIM_SHARE);
    }
    burden_all(p, gap.weights, weighted_inverse_masses, claim);
    var other_friction = point_friction(p.w);
    if is_solid {
        other_friction = solids[sweep.pair.w].friction;
    }
    let friction = sqrt(point_friction(p.x) * other_friction);
    // A lasting contact starts from its last impulse, which is worth a pass. More than its depth could
    // throw the two apart.
    var impulse = vec3f();
    var inverse_effective_mass = 0.0;
    if earlier != NONE && depth > 0.0 && dot(contact_impulse(earlier), normal) > 0.0 {
        impulse = contact_impulse(earlier) * min(depth / dot(contact_impulse(earlier), normal), 1.0);
        inverse_effective_mass = contact_inverse_effective_mass(earlier);
        apply_impulse(p, weighted_inverse_masses / inverse_effective_mass, impulse);
    }
    file(index, Contact(sweep.pair, gap.weights, weighted_inverse_masses, normal, depth, slip + displacement, friction, impulse, inverse_effective_mass, reach, 0u, claim, 0u));
}

// An island that sits this slice out must still recall its contacts in its next step.
fn keep_if_waiting(place: u32) {
    if is_due(island_of_pair(contact_pair(place))) {
        return;
    }
    var contact = load_contact(place);
    contact.is_waiting = 1u;
    let index = atomicAdd(&work.control.contacts, 1u);
    if index < setup.most_contacts {
        file(index, contact);
    }
}

@compute @workgroup_size(FEW_LANES)
fn contact_touch(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let listed = listed_pairs();
    let earlier = select(0u, work.control.last_contacts, some_island_waits());
    for (var index = listed.x + id.x; index < listed.y; index += groups.x * FEW_LANES) {
        let pair = pairs[index];
        if waits(pair) {
            continue;
        }
        let seconds = islands[island_of_pair(pair)].seconds;
        if kind_of(pair) >= VERTEX_SOLID {
            visit(solid_sweep(pair), seconds, true);
        } else {
            visit(mesh_sweep(pair), seconds, false);
        }
    }
    for (var index = id.x; index < earlier; index += groups.x * FEW_LANES) {
        keep_if_waiting(place_of_contact(index, work.control.count + 1u));
    }
}
