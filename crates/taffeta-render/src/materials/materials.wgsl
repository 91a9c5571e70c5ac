// Triangles with materials. A corner has its own UV, and fetches its vertex from a buffer.

struct Placement {
    rotation: vec4f,
    position: vec3f,
    first_vertex: u32,
    first_index: u32,
    // Zero where each corner has a vertex of its own.
    is_indexed: u32,
}

struct Material {
    // In linear light.
    color: vec3f,
    alpha_cutoff: f32,
}

@group(1) @binding(0) var<uniform> placement: Placement;
@group(1) @binding(1) var<storage> positions: array<vec4f>;
@group(1) @binding(2) var<storage> normals: array<vec4f>;
// A tear changes these.
@group(1) @binding(3) var<storage> indices: array<u32>;

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var picture: texture_2d<f32>;
@group(2) @binding(2) var picture_sampler: sampler;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) in_view: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(perspective, centroid) color: vec3f,
}

@vertex
fn corner(@location(0) number: u32, @location(1) uv: vec2f, @location(2) color: vec3f) -> Fragment {
    var at = number;
    if placement.is_indexed != 0u {
        at = placement.first_vertex + indices[placement.first_index + number];
    }
    let in_view = to_view(placement.position + turned(placement.rotation, positions[at].xyz));
    let normal = view.rotation * turned(placement.rotation, normals[at].xyz);
    return Fragment(to_clip(in_view), in_view, normal, vec2f(uv.x, 1.0 - uv.y), color * material.color);
}

// In linear light. It ends the fragment in a hole.
fn texel(uv: vec2f) -> vec3f {
    let found = textureSample(picture, picture_sampler, uv);
    if found.a < material.alpha_cutoff {
        discard;
    }
    return found.rgb;
}

fn shaded(fragment: Fragment, normal: vec3f) -> vec4f {
    return output(lit(to_displayed(fragment.color * texel(fragment.uv)), normal, fragment.in_view), 1.0);
}

@fragment
fn flat_lit(fragment: Fragment) -> @location(0) vec4f {
    return shaded(fragment, face_normal(fragment.in_view));
}

@fragment
fn smooth_lit(fragment: Fragment) -> @location(0) vec4f {
    return shaded(fragment, smooth_normal(fragment.normal, fragment.in_view));
}

@fragment
fn holes(fragment: Fragment) {
    _ = texel(fragment.uv);
}
