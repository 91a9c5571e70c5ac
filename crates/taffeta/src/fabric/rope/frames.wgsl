// The frames of a rope's segments.

import fabric::shared;
import host::fabric::layout;
import host::fabric::rope;
import quaternion;
import surface::shared;

var<storage, read_write> rods: array<Rod>;

// Of a node among all the fabric's.
fn rod_of(index: u32, piece: Piece) -> u32 {
    return piece.first_rod + index - piece.first_node;
}

fn conjugate(q: vec4f) -> vec4f {
    return vec4f(-q.xyz, q.w);
}

fn axis_of(q: vec4f) -> vec3f {
    return vec3f(2.0 * (q.x * q.z + q.w * q.y), 2.0 * (q.y * q.z - q.w * q.x), 1.0 - 2.0 * dot(q.xy, q.xy));
}

fn direction_of(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(dot(vector, vector) + 1e-30);
}

// A frame, with the least turn that takes one of its axes to a direction. Half a turn is about another axis.
fn aligned(frame: vec4f, axis: vec3f, direction: vec3f, other_axis: vec3f) -> vec4f {
    let arc = vec4f(cross(axis, direction), dot(direction, direction) + dot(axis, direction) + 1e-12);
    return normalize(product(select(arc, vec4f(other_axis, 0.0), dot(axis, direction) < -0.9999), frame));
}

// The frame nearest to another that lies along a span, and faces a side if that is not zero.
fn laid_along(frame: vec4f, span: vec3f, side: vec3f) -> vec4f {
    let tangent = direction_of(span);
    let along = aligned(frame, axis_of(frame), tangent, rotation_of(frame)[0]);
    return aligned(along, rotation_of(along)[0], direction_of(side - tangent * dot(side, tangent)), tangent);
}

// From one node to another, after some seconds.
fn span_between(start: Node, end: Node, quantum: f32, seconds: f32) -> vec3f {
    return vec3f(end.position - start.position) * quantum + (end.velocity - start.velocity) * seconds;
}
