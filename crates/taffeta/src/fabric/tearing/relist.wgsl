// Makes a patch's halos, cells and slots those of the cloth as it is torn now.

import fabric::tearing::shared;

var<storage, read_write> torn_halos: array<u32>;
var<storage, read_write> torn_cells: array<Cell>;
var<storage, read_write> torn_slots: array<Slot>;
var<storage, read_write> torn_folds: array<Folds>;

// Its two halos.
const KICK = 0u;
const STRETCH = 1u;

var<workgroup> has_work: bool;
// How many nodes each has, with copies. Their order changes no result.
var<workgroup> listed: array<atomic<u32>, 2>;

fn list_copies(halo: u32, lane: u32) {
    for (var at = lane; at < own.whole_halo[halo]; at += LANES) {
        for (var copy = link_of(torn_halos[own.first_halo[halo] + at]).next; copy != NONE; copy = link_of(copy).next) {
            let place = atomicAdd(&listed[halo], 1u);
            if place < own.halo[halo] {
                torn_halos[own.first_halo[halo] + place] = copy;
            }
            if place + HALO_MARGIN >= own.halo[halo] {
                run_out_of_room();
            }
        }
    }
}

// The patch's number for a node. It is most often the one that it was.
fn local_of(node: u32, was: u32, halo: u32) -> u32 {
    if node - own.first_core < own.core {
        return node - own.first_core;
    }
    var at = min(atomicLoad(&listed[halo]), own.halo[halo]);
    if was - own.core < at && torn_halos[own.first_halo[halo] + was - own.core] == node {
        return was;
    }
    while at > 0u {
        at--;
        if torn_halos[own.first_halo[halo] + at] == node {
            break;
        }
    }
    return own.core + at;
}

// As in a cell, for a triangle with these nodes.
fn cap_of(element: u32, corners: vec3u, whole: u32) -> u32 {
    let share = min(link_of(corners.x).share, min(link_of(corners.y).share, link_of(corners.z).share));
    return select(whole, bitcast<u32>(share * bitcast<f32>(element_row(element, 1u).z)) >> 16u, share < 0.999 && whole != 0u);
}

fn relist_cell(index: u32) {
    var cell = torn_cells[index];
    let places = pair_row(cell.weaves, 0u);
    let rest = pair_row(cell.weaves, 1u);
    let was = vec4u(cell.corners & vec2u(0xffffu), cell.corners >> vec2u(16u));
    var corners = vec4u();
    var locals = vec4u();
    for (var at = 0u; at < 4u; at++) {
        corners[at] = node_at(places[at]);
        // One that lies past the halo has the number of the base.
        locals[at] = locals.x;
        if at == 0u || was[at] != was.x {
            locals[at] = local_of(corners[at], was[at], STRETCH);
        }
    }
    cell.corners = locals.xy | (locals.zw << vec2u(16u));
    cell.caps = cap_of(rest.x, corners.xyz, rest.z & 0xffffu) | (cap_of(rest.y, corners.xzw, rest.z >> 16u) << 16u);
    torn_cells[index] = cell;
}

// Three nodes, as a slot packs them.
fn locals_of(corners: vec3u, was: u32) -> u32 {
    var packed = 0u;
    for (var at = 0u; at < 3u; at++) {
        packed |= local_of(corners[at], extractBits(was, 10u * at, 10u), KICK) << (10u * at);
    }
    return packed;
}

fn relist_slot(index: u32) {
    let slot = torn_slots[index];
    let rest = element_row(slot.folds, 1u);
    let wings = element_row(slot.folds, 2u);
    let corners = nodes_around(rest.x / 2u * 3u);
    torn_slots[index] = Slot(slot.folds, locals_of(corners, slot.corners), locals_of(vec3u(node_at(wings.x), node_at(wings.y), node_at(wings.z)), slot.wings));
    torn_folds[own.first_folds + slot.folds].scale = select(bitcast<f32>(rest.w), 0.0, is_any_split(corners));
}

@compute @workgroup_size(LANES)
fn tear_relist(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    own = torn_patches[group.x];
    if lane == 0u {
        has_work = has(HAS_CHANGED);
        atomicStore(&listed[KICK], own.whole_halo[KICK]);
        atomicStore(&listed[STRETCH], own.whole_halo[STRETCH]);
    }
    if !workgroupUniformLoad(&has_work) {
        return;
    }
    list_copies(KICK, lane);
    list_copies(STRETCH, lane);
    storageBarrier();
    workgroupBarrier();
    for (var at = lane; at < own.cells; at += LANES) {
        relist_cell(own.first_cell + at);
    }
    for (var at = lane; at < own.slots; at += LANES) {
        relist_slot(own.first_slot + at);
    }
}
