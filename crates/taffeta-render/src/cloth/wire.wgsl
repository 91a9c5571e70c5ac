// Edges as thin strips of two triangles. Line primitives would be faint on a dense screen, and
// Mesa's software driver drops some that are nearly upright.

struct Wire {
    color: vec3f,
    first_vertex: u32,
    first_index: u32,
}

@group(1) @binding(0) var<uniform> wire: Wire;
@group(1) @binding(1) var<storage> positions: array<vec4f>;
@group(1) @binding(2) var<storage> edges: array<vec2u>;
@group(1) @binding(3) var<storage> indices: array<u32>;

// A line is a pixel wide, or this share of the picture's height if that is more.
const WIDTH = 1.0 / 800.0;
// Lines are moved this much toward the eye, to stay in front of their own triangles.
const LIFT = 1.0005;

@vertex
fn strip_vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    let corners = edges[vertex / 6u] + wire.first_index;
    let edge = vec2u(indices[corners.x], indices[corners.y]) + wire.first_vertex;
    let start = to_view(positions[edge.x].xyz);
    let end = to_view(positions[edge.y].xyz);
    // The direction on the screen, without dividing by a depth that may be zero.
    let along = end.xy * start.z - start.xy * end.z;
    let across = vec2f(-along.y, along.x) / max(length(along), 1e-18);

    let corner = square_corner(vertex % 6u);
    let middle = select(start, end, corner.x > 0.5);
    let width = max(view.pixel, 2.0 * WIDTH / view.zoom.y) * middle.z;
    var clip = to_clip(middle + vec3f(across * width * (corner.y - 0.5), 0.0));
    clip.z *= LIFT;
    return clip;
}

@fragment
fn strip() -> @location(0) vec4f {
    return output(wire.color, 1.0);
}
