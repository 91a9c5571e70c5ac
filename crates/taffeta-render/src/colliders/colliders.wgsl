// Colliders, and planes that fade into the background.

struct Placed {
    @location(0) rotation: vec4f,
    @location(1) position: vec3f,
    @location(2) color: vec3f,
    @location(3) striped: f32,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) in_view: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) local: vec3f,
    @location(3) @interpolate(flat) color: vec4f,
}

// How far a plane is drawn from the middle of the picture, in distances of the camera.
const PLANE_REACH = 2.5;
// In m.
const TILE = 0.25;

fn place(placed: Placed, local: vec3f, normal: vec3f) -> Fragment {
    let in_view = to_view(placed.position + turned(placed.rotation, local));
    let color = vec4f(placed.color, placed.striped);
    return Fragment(to_clip(in_view), in_view, view.rotation * turned(placed.rotation, normal), local, color);
}

@vertex
fn solid_vertex(placed: Placed, @location(4) local: vec3f, @location(5) normal: vec3f) -> Fragment {
    return place(placed, local, normal);
}

// From -1 to 1 as a wave changes sign, over the width of a pixel.
fn crisp(wave: vec2f) -> vec2f {
    return clamp(wave / (fwidth(wave) + 1e-9), vec2f(-1.0), vec2f(1.0));
}

@fragment
fn solid(fragment: Fragment) -> @location(0) vec4f {
    let quarters = crisp(fragment.local.xz);
    let color = fragment.color.rgb * (1.0 + 0.12 * fragment.color.a * quarters.x * quarters.y);
    return output(lit(color, smooth_normal(fragment.normal, fragment.in_view), fragment.in_view), 1.0);
}

@vertex
fn plane_vertex(placed: Placed, @builtin(vertex_index) vertex: u32) -> Fragment {
    let middle = turned(placed.rotation * vec4f(-1.0, -1.0, -1.0, 1.0), view.look_at - placed.position);
    let corner = middle.xz + (2.0 * square_corner(vertex) - 1.0) * PLANE_REACH * view.distance;
    return place(placed, vec3f(corner.x, 0.0, corner.y), vec3f(0.0, 1.0, 0.0));
}

@fragment
fn plane(fragment: Fragment) -> @location(0) vec4f {
    let tiles = crisp(sin(fragment.local.xz * (3.14159265 / TILE)));
    let color = fragment.color.rgb * (1.0 + 0.025 * tiles.x * tiles.y);
    let offset = fragment.in_view + vec3f(0.0, 0.0, view.distance);
    let across = length(offset - fragment.normal * dot(offset, fragment.normal));
    let fade = smoothstep(0.1, 1.0, across / (PLANE_REACH * view.distance));
    return output(mix(lit(color, fragment.normal, fragment.in_view), view.background, sqrt(fade)), 1.0);
}
