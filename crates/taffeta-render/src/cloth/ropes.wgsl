// Follows cloth.wgsl and tubes.wgsl.

// Hair that is finer than this would flicker.
const LEAST_PIXELS = 0.35;

@vertex
fn rope_vertex(@builtin(vertex_index) index: u32) -> Fragment {
    let corner = tube_corner(index, LEAST_PIXELS);
    return Fragment(to_clip(corner.in_view), corner.in_view, corner.normal, tubes.color);
}
