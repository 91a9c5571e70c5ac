// Follows segmentation.wgsl and tubes.wgsl.

@vertex
fn rope_vertex(@builtin(vertex_index) index: u32) -> Fragment {
    let in_view = tube_corner(index, 0.0).in_view;
    return Fragment(to_clip(in_view), in_view, tubes.label, vec4f());
}
