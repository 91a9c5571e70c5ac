// Ropes as tubes of six sides, straight from the engine's position buffer.

struct Tubes {
    color: vec3f,
    radius: f32,
    first_vertex: u32,
    label: u32,
}

@group(1) @binding(0) var<uniform> tubes: Tubes;
@group(1) @binding(1) var<storage> rope_positions: array<vec4f>;
// The vertex before each segment, its two, and the one after. One whose two are the same closes an end.
@group(1) @binding(2) var<storage> segments: array<vec4u>;

const SIDES = 6u;

struct TubeCorner {
    in_view: vec3f,
    normal: vec3f,
}

fn rope_point(vertex: u32) -> vec3f {
    return to_view(rope_positions[tubes.first_vertex + vertex].xyz);
}

// It is at least `least_pixels` in radius.
fn tube_corner(index: u32, least_pixels: f32) -> TubeCorner {
    let segment = segments[index / (6u * SIDES)];
    let corner = square_corner(index % 6u);
    let is_cap = segment.y == segment.z;
    let ring = select(segment.xyz, segment.yzw, corner.x > 0.5 && !is_cap);
    let middle = rope_point(ring.y);
    let along = unit_or(rope_point(ring.z) - rope_point(ring.x), vec3f(0.0, 1.0, 0.0));
    // Each ring faces the eye, so that neighbours agree with no frame carried along the strand.
    let across = unit_or(cross(along, middle), vec3f(1.0, 0.0, 0.0));
    let angle = (f32(index / 6u % SIDES) + corner.y) * (6.2831853 / f32(SIDES));
    let outward = cos(angle) * across + sin(angle) * cross(across, along);
    let normal = select(outward, along, is_cap && corner.x > 0.5);
    return TubeCorner(middle + normal * max(tubes.radius, -least_pixels * view.pixel * middle.z), normal);
}
