// Makes the points and the faces of contact those of the cloth as it is torn now.

import contact::input::place;
import fabric::tearing::shared;

// Which of its features a triangle owns: those that no earlier one around the corner has too.
fn owned_at(corners: vec3u, at: u32, triangle: u32) -> u32 {
    let fan = link_of(corners[at]).fan;
    var owns = 9u;
    for (var entry = fan.x; entry < fan.y && corner_at(entry).place / 3u != triangle; entry++) {
        let other = nodes_around(corner_at(entry).place);
        if any(other == vec3u(corners[at])) {
            owns &= select(8u, 0u, any(other == vec3u(corners[(at + 1u) % 3u])));
        }
    }
    return owns << at;
}

fn tear_face(number: u32) {
    let whole = prepared[own.first_prepared_face + number].xyz;
    let fan = link_of(whole.x).fan;
    for (var entry = fan.x; entry < fan.y; entry++) {
        let place = corner_at(entry).place;
        let corners = nodes_around(place);
        if place % 3u == 0u && link_of(corners.y).original == whole.y && link_of(corners.z).original == whole.z {
            let owns = owned_at(corners, 0u, place / 3u) | owned_at(corners, 1u, place / 3u) | owned_at(corners, 2u, place / 3u);
            placed_faces[own.first_face + number] = Face(corners + own.first_node, owns | ((OWNS_ALL + 1u) / 2u));
        }
    }
}

// A copy has the faces of its original, and that one's place at rest.
fn tear_point(copy: u32, choice: vec4u) {
    let point = own.first_node + copy;
    let original = own.first_node + link_of(copy).original;
    if copy == choice.w {
        var made = load_point(own.first_node + choice.x);
        // It is off its path, so its island has its pairs listed again.
        made.path_start += 1e3;
        store_point(point, made);
    }
    set_point_rest(point, point_rest(original));
    set_point_skin(point, point_skin(original));
    let entry = placed_lists[setup.first_fan + point];
    placed_lists[entry] = NONE;
    placed_lists[entry + setup.fan_entries] = original;
}

@compute @workgroup_size(LANES)
fn tear_faces(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    own = torn_patches[group.x];
    if !has(HAS_CHANGED) {
        return;
    }
    let choice = tears[choice_row(own.number)];
    for (var number = lane; number < choice.z; number += LANES) {
        tear_point(own.first_core + own.whole_core + number, choice);
    }
    for (var number = own.number * LANES + lane; number < own.faces; number += own.patches * LANES) {
        tear_face(number);
    }
}
