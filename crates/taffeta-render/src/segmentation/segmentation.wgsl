// The label of the thing at the middle of each pixel, and the bits of its depth.

struct Placed {
    @location(0) rotation: vec4f,
    @location(1) position: vec3f,
    @location(2) label: u32,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) in_view: vec3f,
    @location(1) @interpolate(flat) label: u32,
    // In view space: a plane's normal and its height under the eye, or a ball's middle and radius.
    @location(2) @interpolate(flat) shape: vec4f,
}

struct Traced {
    @location(0) pixel: vec2u,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn triangle_vertex(placed: Placed, @location(3) local: vec3f) -> Fragment {
    let in_view = to_view(placed.position + turned(placed.rotation, local));
    return Fragment(to_clip(in_view), in_view, placed.label, vec4f());
}

@fragment
fn triangle(fragment: Fragment) -> @location(0) vec2u {
    return vec2u(fragment.label, bitcast<u32>(-fragment.in_view.z));
}

// The way from the eye through a pixel, scaled to a depth of 1. `in_view` would be less exact: GPUs snap corners to a grid.
fn ray_to(fragment: Fragment) -> vec3f {
    return vec3f((fragment.clip.xy * view.pixel - 1.0 / view.zoom) * vec2f(1.0, -1.0), -1.0);
}

fn traced(fragment: Fragment, depth: f32) -> Traced {
    return Traced(vec2u(fragment.label, bitcast<u32>(depth)), NEAR * view.distance / depth);
}

// It covers the picture, so that a plane reaches to its horizon.
@vertex
fn plane_vertex(placed: Placed, @builtin(vertex_index) vertex: u32) -> Fragment {
    let in_view = vec3f((2.0 * square_corner(vertex) - 1.0) / view.zoom, -1.0) * view.distance;
    let normal = view.rotation * turned(placed.rotation, vec3f(0.0, 1.0, 0.0));
    return Fragment(to_clip(in_view), in_view, placed.label, vec4f(normal, -dot(normal, to_view(placed.position))));
}

@fragment
fn plane(fragment: Fragment) -> Traced {
    let descent = -dot(ray_to(fragment), fragment.shape.xyz);
    if descent < 1e-9 || fragment.shape.w < NEAR * view.distance * descent {
        discard;
    }
    return traced(fragment, fragment.shape.w / descent);
}

struct Balls {
    radius: f32,
    blend: f32,
    label: u32,
    padding: u32,
}

@group(1) @binding(0) var<uniform> balls: Balls;
@group(1) @binding(1) var<storage> previous: array<f32>;
@group(1) @binding(2) var<storage> current: array<f32>;

// A square through its middle that faces the eye, and holds its outline.
@vertex
fn ball_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) ball: u32) -> Fragment {
    let at = 3u * ball + vec3u(0u, 1u, 2u);
    let was = vec3f(previous[at.x], previous[at.y], previous[at.z]);
    let middle = to_view(mix(was, vec3f(current[at.x], current[at.y], current[at.z]), balls.blend));
    let across = unit_or(cross(middle, vec3f(0.0, 1.0, 0.0)), vec3f(1.0, 0.0, 0.0));
    let up = unit_or(cross(across, middle), vec3f(0.0, 1.0, 0.0));
    let sine_squared = balls.radius * balls.radius / dot(middle, middle);
    let corner = (2.0 * square_corner(vertex) - 1.0) * balls.radius * inverseSqrt(max(1.0 - sine_squared, 1e-4));
    let in_view = middle + corner.x * across + corner.y * up;
    return Fragment(to_clip(in_view), in_view, balls.label, vec4f(middle, balls.radius));
}

@fragment
fn ball(fragment: Fragment) -> Traced {
    let ray = ray_to(fragment);
    let nearest = dot(ray, fragment.shape.xyz) / dot(ray, ray);
    let miss = nearest * ray - fragment.shape.xyz;
    let inside = fragment.shape.w * fragment.shape.w - dot(miss, miss);
    let depth = nearest - sqrt(max(inside, 0.0) / dot(ray, ray));
    if inside < 0.0 || depth < NEAR * view.distance {
        discard;
    }
    return traced(fragment, depth);
}
