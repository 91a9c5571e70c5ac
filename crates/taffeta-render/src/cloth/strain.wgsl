// Follows cloth.wgsl. Each corner reads its whole triangle, so that all three agree on a colour.

struct Scale {
    // Compressed, unstrained and stretched: a colour, and in w its strain.
    stops: array<vec4f, 3>,
}

@group(1) @binding(0) var<uniform> scale: Scale;
@group(1) @binding(1) var<storage> positions: array<vec4f>;
@group(1) @binding(2) var<storage> normals: array<vec4f>;
@group(1) @binding(3) var<storage> indices: array<u32>;
// For each index, from its corner to the next.
@group(1) @binding(4) var<storage> rest_lengths: array<f32>;

// Enough light and shade to show folds, but not to hide the colour.
const SHADING = 0.4;

fn edge_strain(a: u32, b: u32, index: u32) -> f32 {
    let rest = rest_lengths[index];
    return select(0.0, distance(positions[a].xyz, positions[b].xyz) / rest - 1.0, rest > 0.0);
}

fn larger(a: f32, b: f32) -> f32 {
    return select(a, b, abs(b) > abs(a));
}

@vertex
fn strain_vertex(
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) first_vertex: u32,
) -> Fragment {
    let first = index - index % 3u;
    let at = vec3u(indices[first], indices[first + 1u], indices[first + 2u]) + first_vertex;
    let strain = larger(larger(edge_strain(at.x, at.y, first), edge_strain(at.y, at.z, first + 1u)), edge_strain(at.z, at.x, first + 2u));
    let end = select(scale.stops[0], scale.stops[2], strain > 0.0);
    let color = mix(scale.stops[1].rgb, end.rgb, saturate(strain / end.w));

    let vertex = indices[index] + first_vertex;
    let in_view = to_view(positions[vertex].xyz);
    return Fragment(to_clip(in_view), in_view, view.rotation * normals[vertex].xyz, color);
}

fn shaded(fragment: Fragment, normal: vec3f) -> vec4f {
    return output(mix(fragment.color, lit(fragment.color, normal, fragment.in_view), SHADING), 1.0);
}

@fragment
fn flat_shaded(fragment: Fragment) -> @location(0) vec4f {
    return shaded(fragment, face_normal(fragment.in_view));
}

@fragment
fn smooth_shaded(fragment: Fragment) -> @location(0) vec4f {
    return shaded(fragment, smooth_normal(fragment.normal, fragment.in_view));
}
