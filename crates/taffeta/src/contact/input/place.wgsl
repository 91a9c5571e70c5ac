// Copies each body's prepared mesh to its place among the world's points, faces and fans.

import contact::shared;
import host::contact::layout;
import host::surface::layout;

var<storage, read> placements: array<Placement>;
// As `prepared.rs` describes.
var<storage, read> prepared: array<vec4u>;
var<storage, read_write> placed_faces: array<Face>;
var<storage, read_write> placed_lists: array<u32>;

// From the shortest edge of a vertex of cloth.
fn skin_of(own: Placement, number: u32) -> f32 {
    let row = prepared[own.first_row + number];
    var end = own.entries;
    if number + 1u < own.points {
        end = prepared[own.first_row + number + 1u].w;
    }
    var skin = own.skin;
    for (var entry = row.w; entry < end; entry++) {
        let neighbour = prepared[own.first_row + own.points + own.faces + entry / 2u][entry % 2u * 2u + 1u];
        skin = min(skin, SKIN_IN_EDGES * distance(bitcast<vec3f>(row.xyz), bitcast<vec3f>(prepared[own.first_row + neighbour].xyz)));
    }
    return max(skin, LEAST_SKIN * own.skin);
}

fn place_point(body: u32, own: Placement, number: u32, row: vec4u) {
    var point = Point();
    point.radius = own.radius;
    point.skin = own.skin;
    if body < setup.cloths {
        point.skin = skin_of(own, number);
    }
    point.friction = own.friction;
    point.restitution = own.restitution;
    point.rest = bitcast<vec3f>(row.xyz);
    point.body = body;
    point.owner = own.owner;
    point.loose_for = own.loose_for;
    store_point(own.first_point + number, point);
    placed_lists[setup.first_fan + own.first_point + number] = own.first_entry + row.w;
}

fn place_entry(own: Placement, number: u32, entry: vec2u) {
    if number < own.entries {
        placed_lists[own.first_entry + number] = own.first_face + entry.x;
        placed_lists[own.first_entry + number + setup.fan_entries] = own.first_point + entry.y;
    }
}

@compute @workgroup_size(LANES)
fn contact_place(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var body = id.y; body < setup.bodies; body += groups.y) {
        let own = placements[body];
        for (var at = id.x; at < own.points + own.faces + (own.entries + 1u) / 2u; at += groups.x * LANES) {
            let row = prepared[own.first_row + at];
            let face = at - own.points;
            if at < own.points {
                place_point(body, own, at, row);
            } else if face < own.faces {
                placed_faces[own.first_face + face] = Face(row.xyz + own.first_point, row.w);
            } else {
                place_entry(own, 2u * (face - own.faces), row.xy);
                place_entry(own, 2u * (face - own.faces) + 1u, row.zw);
            }
        }
    }
}
