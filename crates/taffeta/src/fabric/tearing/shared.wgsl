// A cloth's table in `tears`, and how it is torn. Nodes and vertices count from the cloth's first.

import fabric::shared;
import host::fabric::layout;
import host::fabric::tearing;
import host::surface::layout;

var<storage, read> torn_patches: array<TornPatch>;
var<storage, read_write> tears: array<vec4u>;
// The surface's. After a cloth's own triangles come its count of copies with 1 if it is out of room, and then
// for each copy the vertex that it parted from and the user's vertex that it stands for.
var<storage, read_write> torn_triangles: array<u32>;
var<storage, read_write> torn_sources: array<Source>;

// That of the workgroup.
var<private> own: TornPatch;

// The flags of the first row. Only the host and a restart set the first.
const IS_UNKNOWN = 0u;
const HAS_CHOICE = 1u;
// In this slice, and in this tick.
const HAS_CHANGED = 2u;
const NEEDS_SHADING = 3u;

fn has(flag: u32) -> bool {
    return tears[own.first_row][flag] != 0u;
}

fn set_flag(flag: u32, value: bool) {
    tears[own.first_row][flag] = u32(value);
}

// The next row has how long it is until a new tear starts as easily again, in s.
fn relief_left() -> f32 {
    return bitcast<f32>(tears[own.first_row + 1u].x);
}

fn set_relief_left(seconds: f32) {
    tears[own.first_row + 1u].x = bitcast<u32>(seconds);
}

// Of a patch: the node that it chose or NONE, that node's corners which go to the copy as bits, how many spare
// nodes it has used, and the newest of them if this slice made it. The next row has the bits of that node's
// urgency if it would start a new tear.
fn choice_row(number: u32) -> u32 {
    return own.first_row + 2u + 2u * number;
}

struct Link {
    // Where the corners of its original start and end.
    fan: vec2u,
    tear_strain: f32,
    // In kg/m², or 0 if it is pinned.
    density: f32,
    // The node before any tear, and the next of its copies or NONE.
    original: u32,
    next: u32,
    // Of their stretch that its triangles may have.
    share: f32,
    vertex: u32,
}

fn link_row(node: u32) -> u32 {
    return own.first_row + own.first_link + 2u * node;
}

fn link_of(node: u32) -> Link {
    let first = tears[link_row(node)];
    let second = tears[link_row(node) + 1u];
    return Link(first.xy, bitcast<f32>(first.z), bitcast<f32>(first.w), second.x, second.y, bitcast<f32>(second.z), second.w);
}

fn set_link(node: u32, link: Link) {
    tears[link_row(node)] = vec4u(link.fan, bitcast<u32>(link.tear_strain), bitcast<u32>(link.density));
    tears[link_row(node) + 1u] = vec4u(link.original, link.next, bitcast<u32>(link.share), link.vertex);
}

fn is_split(node: u32) -> bool {
    let link = link_of(node);
    return link.original != node || link.next != NONE;
}

fn is_any_split(corners: vec3u) -> bool {
    return is_split(corners.x) || is_split(corners.y) || is_split(corners.z);
}

// One of the triangles around a node.
struct Corner {
    element: u32,
    // Among the corners of the user's triangles.
    place: u32,
    // The least mass, in kg, that is stable on its stiffness.
    stable_mass: f32,
    pair: u32,
}

fn corner_at(entry: u32) -> Corner {
    let row = tears[own.first_row + own.first_corner + entry];
    return Corner(row.x, row.y, bitcast<f32>(row.z), row.w);
}

// A triangle's rows: its weave; its entry in a fan of normals, its area, its share of the stretch and the scale
// of its folds; and the places of its wings.
fn element_row(element: u32, row: u32) -> vec4u {
    return tears[own.first_row + own.first_element + 3u * element + row];
}

fn area_of(element: u32) -> f32 {
    return bitcast<f32>(element_row(element, 1u).y);
}

// A pair's rows: the places of its corners; and its two triangles, with its caps before any tear.
fn pair_row(pair: u32, row: u32) -> vec4u {
    return tears[own.first_row + own.first_pair + 2u * pair + row];
}

// The node that a corner of the user's triangles has now.
fn node_at(place: u32) -> u32 {
    return torn_sources[own.first_source + torn_triangles[3u * own.first_triangle + place]].node & ~TWIN;
}

// Those of the triangle that has that corner.
fn nodes_around(place: u32) -> vec3u {
    let first = place / 3u * 3u;
    return vec3u(node_at(first), node_at(first + 1u), node_at(first + 2u));
}

// In `torn_triangles`.
fn place_of_count() -> u32 {
    return 3u * (own.first_triangle + own.triangles);
}

fn run_out_of_room() {
    torn_triangles[place_of_count() + 1u] = 1u;
}
