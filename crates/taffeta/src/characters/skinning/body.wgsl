// Skins characters' bodies: for contact in each tick, and for drawing.

import characters::skinning::palette;
import host::characters::skinning;

var<storage, read> instances: array<SkinInstance>;
// See `contact/buffers.wgsl`.
var<storage, read_write> shapes: array<mat2x4f>;
var<storage, read_write> positions: array<vec4f>;
var<storage, read_write> normals: array<vec4f>;
// See `surface.wgsl`.
var<storage, read> triangles: array<u32>;
var<storage, read> fan_ranges: array<vec2u>;
var<storage, read> fans: array<u32>;

// A body that is drawn is the only instance.
fn is_vertex(index: u32) -> bool {
    return index < instances[0].vertices;
}

// A row of workgroups for each character.
@compute @workgroup_size(LANES)
fn skin_shapes(@builtin(global_invocation_id) id: vec3u) {
    let own = instances[id.y];
    if id.x < own.vertices {
        let vertex = own.first_vertex + id.x;
        shapes[own.first_shape + id.x] = mat2x4f(skinned(vertex, own.first_bind, 0u), skinned(vertex, own.first_bind, 1u));
    }
}

@compute @workgroup_size(LANES)
fn skin_positions(@builtin(global_invocation_id) id: vec3u) {
    if is_vertex(id.x) {
        positions[id.x] = skinned(id.x, 0u, 1u);
    }
}

@compute @workgroup_size(LANES)
fn skin_normals(@builtin(global_invocation_id) id: vec3u) {
    if !is_vertex(id.x) {
        return;
    }
    var sum = vec3f();
    for (var at = fan_ranges[id.x].x; at < fan_ranges[id.x].y; at++) {
        let first = 3u * (fans[at] / 2u);
        let a = positions[triangles[first]].xyz;
        let face = cross(positions[triangles[first + 1u]].xyz - a, positions[triangles[first + 2u]].xyz - a);
        sum += select(face, -face, fans[at] % 2u == 1u);
    }
    let size = dot(sum, sum);
    normals[id.x] = vec4f(select(vec3f(0.0, 1.0, 0.0), sum * inverseSqrt(size), size > 1e-36), 0.0);
}
