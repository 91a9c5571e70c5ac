import characters::skinning::body;
import host::characters::skinning::garments;
import host::surface::layout;

var<storage, read> skinned_pins: array<SkinnedPins>;
var<storage, read> pin_offsets: array<vec4f>;
var<storage, read_write> pin_rows: array<PinSpot>;

// A row of workgroups for each garment.
@compute @workgroup_size(LANES)
fn skin_pins(@builtin(global_invocation_id) id: vec3u) {
    let own = skinned_pins[id.y];
    if id.x < own.pins {
        let position = skinned(vertices[own.first_vertex + id.x], own.first_bind, 1u);
        pin_rows[own.first_pin + id.x].position = position.xyz + pin_offsets[own.first_offset + id.x].xyz;
    }
}
