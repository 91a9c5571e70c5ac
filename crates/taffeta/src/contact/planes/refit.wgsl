// Fits the boxes of the colliders' trees around where their faces start the tick and end it, in
// each collider's own frame. The first boxes are those of the whole colliders, in the world.

import contact::broad_phase::tree;
import contact::buffers;
import contact::narrow_phase::solids;
import contact::planes::shared;
import host::contact::planes::layout;

fn part_with(box: u32) -> Part {
    var low = 0u;
    var high = search.parts;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if parts[middle].first_box <= box { low = middle; } else { high = middle; }
    }
    return parts[low];
}

fn swept_box(shape: mat2x4f) -> mat3x4f {
    return transpose(mat4x3f(shape[0].xyz, shape[1].xyz, -shape[0].xyz, -shape[1].xyz));
}

@compute @workgroup_size(LANES)
fn planes_fit_faces(@builtin(global_invocation_id) id: vec3u) {
    let part = part_with(id.x);
    let face = id.x - part.first_box - part.branches;
    if face < part.faces {
        let p = table[part.first_face + face].xyz + part.first_shape;
        boxes[id.x] = joined(joined(swept_box(shapes[p.x]), swept_box(shapes[p.y])), swept_box(shapes[p.z]));
    }
}

// A workgroup for each part.
@compute @workgroup_size(LANES)
fn planes_fit_branches(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var number = group.x; number < search.parts; number += groups.x) {
        let part = parts[number];
        let last = vec4u(part.branches + part.faces - 1u);
        for (var level = firstLeadingBit(3u * part.branches + 1u) / 2u + 1u; level > 0u; level--) {
            for (var node = first_node(level - 1u) + lane; node < min(first_node(level), part.branches); node += LANES) {
                let at = part.first_box + min(4u * node + vec4u(1u, 2u, 3u, 4u), last);
                boxes[part.first_box + node] = joined(joined(boxes[at.x], boxes[at.y]), joined(boxes[at.z], boxes[at.w]));
            }
            storageBarrier();
        }
    }
}

// The low side and the negated high side of a box, once its collider has gone this share of the tick.
fn placed(low: vec3f, high: vec3f, solid: Solid, share: f32) -> mat2x3f {
    let axes = axes_after(solid, share);
    let centre = solid.position + solid.shift * share + axes * (0.5 * (low + high));
    // A corner's arc strays from its chord by less than the last term.
    let half = mat3x3f(abs(axes[0]), abs(axes[1]), abs(axes[2])) * (0.5 * (high - low)) + length(solid.turn) * length(max(-low, high));
    return mat2x3f(centre - half, -centre - half);
}

@compute @workgroup_size(LANES)
fn planes_fit_colliders(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= search.colliders {
        return;
    }
    let solid = solids[id.x];
    var whole = no_box();
    for (var number = solid.parts.x; number < solid.parts.y; number++) {
        whole = joined(whole, boxes[parts[number].first_box]);
    }
    // A solid's is everywhere.
    boxes[id.x] = no_box() * -1.0;
    if solid.parts.x < solid.parts.y {
        let sides = transpose(whole);
        let start = placed(sides[0], -sides[2], solid, 0.0);
        let end = placed(sides[1], -sides[3], solid, 1.0);
        boxes[id.x] = transpose(mat4x3f(start[0], end[0], start[1], end[1]));
    }
}
