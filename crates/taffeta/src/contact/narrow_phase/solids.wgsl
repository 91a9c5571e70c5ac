// The shortest line from cloth to a convex solid, in the solid's own frame.

import contact::narrow_phase::gaps;
import host::contact::layout;
import quaternion;

// The direction out of a solid at a point, and the distance to it, which is negative inside.
fn field(shape: u32, size: vec3f, point: vec3f) -> vec4f {
    if shape == PLANE {
        return vec4f(0.0, 1.0, 0.0, point.y);
    }
    if shape == CAPSULE {
        let offset = point - vec3f(0.0, clamp(point.y, -size.y, size.y), 0.0);
        let distance = length(offset);
        return vec4f(select(vec3f(1.0, 0.0, 0.0), offset / distance, distance > 1e-12), distance - size.x);
    }
    // A cylinder is a box in the plane of its axis and the point.
    let radial = length(point.xz);
    let round = shape == CYLINDER;
    let beyond = select(abs(point) - size, vec3f(radial - size.x, abs(point.y) - size.y, -1e30), round);
    let most = max(beyond.x, max(beyond.y, beyond.z));
    let outside = max(beyond, vec3f());
    let nearest_side = select(select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), beyond.x == most), vec3f(0.0, 1.0, 0.0), beyond.y == most);
    var out = select(nearest_side, unit(outside), most > 1e-12);
    if round {
        let spoke = select(vec2f(1.0, 0.0), abs(point.xz) / radial, radial > 1e-12);
        out = vec3f(out.x * spoke.x, out.y, out.x * spoke.y);
    }
    return vec4f(select(out, -out, point < vec3f()), select(most, length(outside), most > 0.0));
}

// The point of a bounded solid that is furthest in a direction.
fn tip(shape: u32, size: vec3f, direction: vec3f) -> vec3f {
    let corner = select(size, -size, direction < vec3f());
    let end = vec3f(0.0, corner.y, 0.0);
    let outward = select(direction, unit(vec3f(direction.x, 0.0, direction.z)), shape == CYLINDER);
    return select(end + size.x * outward, corner, shape == BOX);
}

fn vertex_solid_gap(shape: u32, size: vec3f, point: vec3f) -> Gap {
    let out = field(shape, size, point);
    return Gap(vec4f(1.0, 0.0, 0.0, 0.0), out.xyz, out.w, true);
}

// Distance to a convex solid is convex along a line, so its least is where its slope changes sign.
fn edge_solid_gap(shape: u32, size: vec3f, a: vec3f, b: vec3f) -> Gap {
    let span = b - a;
    let at_a = field(shape, size, a);
    let at_b = field(shape, size, b);
    if dot(at_a.xyz, span) >= 0.0 {
        return Gap(vec4f(1.0, 0.0, 0.0, 0.0), at_a.xyz, at_a.w, false);
    }
    if dot(at_b.xyz, span) <= 0.0 {
        return Gap(vec4f(0.0, 1.0, 0.0, 0.0), at_b.xyz, at_b.w, false);
    }
    var share = 0.5;
    if shape == CAPSULE {
        share = edge_edge_gap(mat4x3f(a, b, vec3f(0.0, -size.y, 0.0), vec3f(0.0, size.y, 0.0))).weights.y;
    } else {
        for (var stride = 0.25; stride > 2e-5; stride *= 0.5) {
            share -= sign(dot(field(shape, size, a + share * span).xyz, span)) * stride;
        }
    }
    let out = field(shape, size, a + share * span);
    let normal = square_to(out.xyz, span, 0.5);
    return Gap(vec4f(1.0 - share, share, 0.0, 0.0), unit(normal), out.w, dot(normal, normal) > 0.01);
}

// From the triangle's plane to the solid's tip. It counts only if the tip points at the triangle.
fn face_solid_gap(shape: u32, size: vec3f, a: vec3f, b: vec3f, c: vec3f) -> Gap {
    let face = unit(cross(b - a, c - a));
    let normal = select(face, -face, dot(face, a) < 0.0);
    let point = tip(shape, size, normal);
    let foot = barycentric(point, a, b, c);
    let height = dot(a - point, normal);
    let is_hit = all(foot >= vec3f()) && (height > 0.0 || field(shape, size, point + height * normal).w < 1e-6);
    return Gap(vec4f(foot, 0.0), normal, height, is_hit);
}

// A solid's axes, after this share of the tick.
fn axes_after(solid: Solid, share: f32) -> mat3x3f {
    let q = solid.rotation;
    if all(solid.turn == vec3f()) {
        return rotation_of(q);
    }
    return rotation_of(turned(q, share * solid.turn));
}
