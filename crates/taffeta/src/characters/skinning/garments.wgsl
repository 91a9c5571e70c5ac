// What follows a wearer's skin: pins, cloth that sleeps, and cloth that is drawn partly skinned. Each stage
// has a row of workgroups for each garment.

import characters::skinning::palette;
import host::characters::skinning::garments;
import host::surface::layout;
import surface::shared;

var<storage, read> garments: array<SkinnedGarment>;
var<storage, read> pin_offsets: array<vec4f>;
var<storage, read_write> pin_rows: array<PinSpot>;

@compute @workgroup_size(LANES)
fn skin_pins(@builtin(global_invocation_id) id: vec3u) {
    let own = garments[id.y];
    if id.x < own.pins {
        let pin = &pin_rows[own.first_pin + id.x];
        let position = skinned(own.first_vertex + (*pin).vertex - 1u - own.first_shown, own.first_bind, 1u);
        (*pin).position = position.xyz + pin_offsets[own.first_offset + id.x].xyz;
    }
}

fn volume_of(rows: mat3x4f) -> f32 {
    return dot(rows[0].xyz, cross(rows[1].xyz, rows[2].xyz));
}

// The point that a matrix takes to another.
fn unskinned(point: vec3f, rows: mat3x4f) -> vec3f {
    let columns = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    return columns * (point - vec3f(rows[0].w, rows[1].w, rows[2].w)) / volume_of(rows);
}

// Moves each vertex as skin with its weights would, if that were where the vertex is.
@compute @workgroup_size(LANES)
fn skin_sleepers(@builtin(global_invocation_id) id: vec3u) {
    let own = garments[id.y];
    if id.x >= own.vertices || own.is_asleep == 0u {
        return;
    }
    let index = own.first_vertex + id.x;
    // Legs would pull a wide skirt apart, and it would wake with a jolt.
    let loose = bitcast<f32>(morph_offsets[own.first_looseness + id.x / 4u][id.x % 4u]);
    let carrier = 2u * (own.first_bind + own.carrier);
    var start = skin_matrix(index, own.first_bind, 0u) * (1.0 - loose) + palette[carrier] * loose;
    var end = skin_matrix(index, own.first_bind, 1u) * (1.0 - loose) + palette[carrier + 1u] * loose;
    // A blend of joints that are turned far from each other is nearly flat.
    let strongest = 2u * (own.first_bind + (vertices[index].binds.x & 0xffffu));
    if abs(volume_of(start)) < 0.1 * abs(volume_of(palette[strongest])) {
        start = palette[strongest];
        end = palette[strongest + 1u];
    }
    let was = current[own.first_shown + id.x].xyz;
    var way = vec4f(morph_offset(index, own.first_bind, 1u) - morph_offset(index, own.first_bind, 0u), 0.0) * end * (1.0 - loose);
    if abs(volume_of(start)) > 1e-30 {
        way += vec4f(unskinned(was, start), 1.0) * (end - start);
    }
    propose(own.body, own.first_shown + id.x, was + way, way / tick.seconds);
}

@compute @workgroup_size(LANES)
fn skin_blend(@builtin(global_invocation_id) id: vec3u) {
    let own = garments[id.y];
    if id.x < own.vertices && own.blend < 1.0 {
        let vertex = own.first_shown + id.x;
        shown[vertex] = mix(skinned(own.first_vertex + id.x, own.first_bind, 1u), shown[vertex], own.blend);
    }
}
