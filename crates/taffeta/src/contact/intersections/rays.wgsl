// Lines along the axes, to find what is inside a mesh.

import contact::broad_phase::tree;
import host::contact::layout;

fn along_axis(axis: u32, length: f32) -> vec3f {
    return select(vec3f(), vec3f(length), vec3u(axis) == vec3u(0u, 1u, 2u));
}

fn line_through(at: vec3f, axis: u32) -> mat3x4f {
    let reach = along_axis(axis, 1e12);
    return transpose(mat4x3f(at - reach, at - reach, -at - reach, -at - reach));
}

// Twice the area that an edge spans about the origin. Both of its faces get exactly the same.
fn spanned(a: vec2f, b: vec2f, is_forward: bool) -> vec2f {
    let first = select(b, a, is_forward);
    let second = select(a, b, is_forward);
    let area = first.x * second.y - first.y * second.x;
    return vec2f(area, select(-1.0, 1.0, area >= 0.0)) * select(-1.0, 1.0, is_forward);
}

// Where a line through a point, along an axis, cuts a face; and whether that faces along it (1),
// against it (-1), or is missed (0).
fn cut_by_line(at: vec3f, axis: u32, p: vec3u) -> vec2f {
    var x = mat3x3f(point_at(p.x) - at, point_at(p.y) - at, point_at(p.z) - at);
    for (var turned = 0u; turned < axis; turned++) {
        x = mat3x3f(x[0].yzx, x[1].yzx, x[2].yzx);
    }
    let a = spanned(x[1].yz, x[2].yz, p.y < p.z);
    let b = spanned(x[2].yz, x[0].yz, p.z < p.x);
    let c = spanned(x[0].yz, x[1].yz, p.x < p.y);
    let whole = a.x + b.x + c.x;
    if a.y != b.y || b.y != c.y || whole == 0.0 {
        return vec2f();
    }
    return vec2f((a.x * x[0].x + b.x * x[1].x + c.x * x[2].x) / whole, a.y);
}
