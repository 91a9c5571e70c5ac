// Which corners of two faces are one point, by themselves or through a seam.

import contact::buffers;
import contact::shared;
import host::contact::layout;
import host::surface::layout;

// Where a point is when seams are shut, and how far around that others are one with it: 0 if it is in no seam.
fn sewn_place(point: u32) -> vec4f {
    let at = setup.first_seam + 4u * min(point, setup.first_ball_point - 1u);
    let reach = select(0u, atomicLoad(&lists[at + 3u]), point < setup.first_ball_point);
    if reach == 0u {
        return vec4f();
    }
    return bitcast<vec4f>(vec4u(atomicLoad(&lists[at]), atomicLoad(&lists[at + 1u]), atomicLoad(&lists[at + 2u]), reach));
}

fn are_sewn(own: vec4f, other: vec4f, thickness: f32) -> bool {
    return min(own.w, other.w) > 0.0 && distance(own.xyz, other.xyz) < max(own.w, other.w) + thickness;
}

// The corners of a face that a point is, as bits.
fn corners_that_are(point: u32, corners: vec3u) -> u32 {
    var same = vec3u(point) == corners;
    if setup.first_seam != NONE {
        let own = sewn_place(point);
        if own.w > 0.0 {
            let thickness = 2.0 * point_radius(point);
            same |= vec3(are_sewn(own, sewn_place(corners.x), thickness), are_sewn(own, sewn_place(corners.y), thickness), are_sewn(own, sewn_place(corners.z), thickness));
        }
    }
    return dot(select(vec3u(), vec3u(1u, 2u, 4u), same), vec3u(1u));
}
