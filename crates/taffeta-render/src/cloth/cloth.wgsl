// Cloth's triangles, straight from the engine's position and normal buffers.

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec3f,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) in_view: vec3f,
    // Centroid sampling keeps a thin triangle's normal from being extrapolated into a sparkle.
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(flat) color: vec3f,
}

@vertex
fn surface_vertex(vertex: Vertex) -> Fragment {
    let in_view = to_view(vertex.position);
    return Fragment(to_clip(in_view), in_view, view.rotation * vertex.normal, vertex.color);
}

@fragment
fn unlit(fragment: Fragment) -> @location(0) vec4f {
    return output(fragment.color, 1.0);
}

@fragment
fn flat_lit(fragment: Fragment) -> @location(0) vec4f {
    return output(lit(fragment.color, face_normal(fragment.in_view), fragment.in_view), 1.0);
}

@fragment
fn smooth_lit(fragment: Fragment) -> @location(0) vec4f {
    return output(lit(fragment.color, smooth_normal(fragment.normal, fragment.in_view), fragment.in_view), 1.0);
}
