// Joins the bodies that could meet in this tick into islands, and gives each island its steps.

import contact::buffers;
import contact::islands::reach;
import contact::islands::shared;
import contact::shared;
import contact::union_find;
import host::contact::layout;
import host::surface::layout;

// Of two bodies, the earlier first.
fn can_meet(first: u32, second: u32) -> bool {
    let row = contact_bodies[second].row;
    let are_rigid = (vec2u(contact_bodies[first].traits, contact_bodies[second].traits) & vec2u(RIGID)) != vec2u();
    if any(are_rigid) {
        return !are_rigid.x;
    }
    if row != NONE {
        return contact_bodies[first].row == NONE && body_meets_collider(first, row);
    }
    let traits = contact_bodies[first].traits | contact_bodies[second].traits;
    return first < setup.cloths && (second >= setup.cloths || (traits & SELF_COLLIDING) != 0u);
}

fn link(body: u32, lane: u32) {
    let own = contact_bodies[body];
    let extent = extent_of(body);
    // Twice its own, so that the faster of two bodies finds the other.
    var reach = 2.0 * (travel_of(body) + own.range);
    var struck = 0.0;
    var is_pressed = false;
    let rows = solids_for(body);
    for (var row = rows.x; row < rows.y && own.row == NONE; row++) {
        if body_meets_collider(body, row) {
            let travel = travel_if_near(solids[row], extent, reach);
            let needs_pairs = (own.traits & SELF_COLLIDING) != 0u || !is_met_in_substeps(own.first_point, solids[row]);
            struck = max(struck, travel);
            is_pressed = is_pressed || (travel >= 0.0 && needs_pairs);
        }
    }
    reach += 4.0 * struck;
    for (var other = lane; other < setup.bodies; other += FEW_LANES) {
        if contact_bodies[other].environment != own.environment {
            continue;
        }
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
    let has_layers = (traits & SELF_COLLIDING) != 0u;
    let is_pressed = (traits & select(PRESSES, PRESSES | MEETS_PLANES, has_layers)) != 0u;
    let company = select(max(u32(has_layers) + u32(is_pressed), u32((traits & CONSTRAINED) != 0u)), 2u, (traits & RIGID) != 0u);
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
