// Joins the bodies that could meet in this tick into islands, and gives each island its steps.

import contact::buffers;
import contact::islands::shared;
import contact::narrow_phase::solids;
import contact::shared;
import contact::union_find;
import host::contact::layout;
import host::surface::layout;
import surface::shared;

// In m/s: what a body may gain in a tick, beyond doubling its speed, falling, being blown and
// bouncing off solids.
const SPEED_GAINED = 10.0;

struct Extent {
    centre: vec3f,
    half: vec3f,
}

fn extent_of(body: u32) -> Extent {
    let sides = &islands[body].survey.sides;
    let high = from_order(vec3u(atomicLoad(&(*sides)[0]), atomicLoad(&(*sides)[1]), atomicLoad(&(*sides)[2])));
    let low = -from_order(vec3u(atomicLoad(&(*sides)[3]), atomicLoad(&(*sides)[4]), atomicLoad(&(*sides)[5])));
    return Extent(0.5 * (low + high), 0.5 * (high - low));
}

// How far a solid moves in this tick if it may come within a reach of a box, or else -1.
fn travel_if_near(solid: Solid, extent: Extent, reach: f32) -> f32 {
    let arm = extent.centre - solid.position;
    let radius = select(length(solid.size), length(arm) + length(extent.half), solid.shape == PLANE);
    let travel = length(solid.shift) + length(solid.turn) * radius;
    let axes = rotation_of(solid.rotation);
    let out = field(solid.shape, solid.size, arm * axes);
    return select(-1.0, travel, out.w - dot(abs(axes * out.xyz), extent.half) < reach + travel);
}

// Of two bodies, the earlier first.
fn can_meet(first: u32, second: u32) -> bool {
    let row = contact_bodies[second].row;
    if row != NONE {
        return contact_bodies[first].row == NONE && body_meets_collider(first, row);
    }
    let traits = contact_bodies[first].traits | contact_bodies[second].traits;
    return first < setup.cloths && (second >= setup.cloths || (traits & SELF_COLLIDING) != 0u);
}

fn link(body: u32, lane: u32) {
    let own = contact_bodies[body];
    let extent = extent_of(body);
    let gained = SPEED_GAINED + length(tick.gravity) * tick.seconds + length(tick.wind) * (1.0 + tick.gust);
    // Twice its own, so that the faster of two bodies finds the other.
    var reach = 2.0 * (bitcast<f32>(atomicLoad(&islands[body].survey.travel)) + gained * tick.seconds + own.range);
    var struck = 0.0;
    var is_pressed = false;
    for (var row = 0u; row < setup.solids && own.row == NONE; row++) {
        if body_meets_collider(body, row) {
            let travel = travel_if_near(solids[row], extent, reach);
            let needs_pairs = (own.traits & SELF_COLLIDING) != 0u || !is_met_in_substeps(own.first_point, solids[row]);
            struck = max(struck, travel);
            is_pressed = is_pressed || (travel >= 0.0 && needs_pairs);
        }
    }
    reach += 4.0 * struck;
    for (var other = lane; other < setup.bodies; other += FEW_LANES) {
        let theirs = extent_of(other);
        let is_near = all(abs(theirs.centre - extent.centre) < theirs.half + extent.half + reach);
        if is_near && other != body && can_meet(min(body, other), max(body, other)) {
            if (contact_bodies[other].traits & STILL) != 0u {
                is_pressed = true;
            } else {
                unite(own.first_point, contact_bodies[other].first_point);
            }
        }
    }
    if lane == 0u {
        unite(own.first_point, own.sewn_to);
    }
    if is_pressed {
        atomicOr(&islands[body].survey.traits, PRESSES);
    }
}

// A workgroup for each body.
@compute @workgroup_size(FEW_LANES)
fn contact_link(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var body = group.x; body < setup.bodies; body += groups.x) {
        if (contact_bodies[body].traits & STILL) == 0u {
            link(body, lane);
        }
    }
}

fn report_to_root(body: u32) {
    let own = contact_bodies[body];
    let root = point_body(root_of(own.first_point));
    islands[body].root = root;
    atomicOr(&islands[root].survey.traits, own.traits | atomicLoad(&islands[body].survey.traits));
    for (var company = 0u; company < 3u; company++) {
        atomicMax(&islands[root].survey.steps[company], own.steps[company]);
    }
}

fn begin_tick(body: u32) {
    let island = &islands[body];
    let survey = &(*island).survey;
    let traits = atomicExchange(&(*survey).traits, 0u);
    let company = max(countOneBits(traits & (SELF_COLLIDING | PRESSES)), u32((traits & CONSTRAINED) != 0u));
    let steps = max(atomicLoad(&(*survey).steps[company]), setup.segments);
    (*island).is_still = u32((traits & STILL) != 0u);
    (*island).is_alone = u32(company == 0u);
    (*island).steps = steps;
    (*island).seconds = setup.tick_seconds / f32(steps);
    (*island).step = 0u;
    (*island).is_due = 1u;
    (*island).is_stale = 1u;
    atomicStore(&work.tallies[contact_bodies[body].first_point].parent, 0u);
    atomicStore(&(*survey).travel, 0u);
    for (var at = 0u; at < 6u; at++) {
        atomicStore(&(*survey).sides[at], 0u);
        atomicStore(&(*survey).steps[at / 2u], 0u);
    }
}

// A single workgroup.
@compute @workgroup_size(LANES)
fn contact_form_islands(@builtin(local_invocation_index) lane: u32) {
    for (var body = lane; body < setup.bodies; body += LANES) {
        report_to_root(body);
    }
    storageBarrier();
    for (var body = lane; body < setup.bodies; body += LANES) {
        begin_tick(body);
    }
    if lane == 0u {
        work.control.relists_at = work.control.count;
    }
}
