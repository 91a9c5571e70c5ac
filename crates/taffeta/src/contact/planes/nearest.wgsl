// The nearest point of one part of a mesh, in its collider's frame.

import contact::buffers;
import contact::narrow_phase::gaps;
import contact::planes::shared;
import host::contact::planes::layout;
import host::surface::layout;

// Of the faces that share the nearest edge or corner, the one that faces the point most squarely tells
// which side it is on. So that one counts as nearer, by up to this share.
const SQUARENESS = 1e-3;
// A point counts as behind a face only this squarely, since a wrong verdict would suck cloth in. On a
// part's border the same goes for one in front, which would stumble over the edge.
const LEAST_COSINE = 0.7;

struct Nearest {
    // Out of the mesh.
    normal: vec3f,
    // Negative inside.
    distance: f32,
    // How far the mesh moves there in the tick.
    displacement: vec3f,
    kind: u32,
    counts: bool,
}

fn distance_to_box(index: u32, point: vec3f) -> f32 {
    let sides = transpose(boxes[index]);
    let beyond = max(mix(sides[0], sides[1], elapsed) - point, mix(sides[2], sides[3], elapsed) + point);
    return length(max(beyond, vec3f()));
}

fn nearest_on_face(face: vec4u, first_shape: u32, point: vec3f) -> Nearest {
    let a = shapes[first_shape + face.x];
    let b = shapes[first_shape + face.y];
    let c = shapes[first_shape + face.z];
    let displacements = mat3x3f(a[1].xyz - a[0].xyz, b[1].xyz - b[0].xyz, c[1].xyz - c[0].xyz);
    let x = mat3x3f(a[0].xyz - point, b[0].xyz - point, c[0].xyz - point) + displacements * elapsed;
    let gap = vertex_face_gap(mat4x3f(vec3f(), x[0], x[1], x[2]));
    let weights = -gap.weights.yzw;
    let front = unit(cross(x[1] - x[0], x[2] - x[0]));
    let away = select(gap.normal, front, gap.distance < 1e-6);
    let cosine = dot(away, front);

    let bits = vec3u(1u, 2u, 4u);
    let features = select(vec3u(), FIRST_BORDER_EDGE * bits, weights == vec3f()) | select(vec3u(), FIRST_BORDER_CORNER * bits, weights == vec3f(1.0));
    let is_aside = (cosine < 0.0 || (dot(features, vec3u(1u)) & face.w) != 0u) && abs(cosine) < LEAST_COSINE;
    let side = select(1.0, -1.0, cosine < 0.0);
    let distance = gap.distance * (1.0 + SQUARENESS * (1.0 - abs(cosine)));
    return Nearest(side * away, side * distance, displacements * weights, face.w / FIRST_KIND, !is_aside);
}

// Nodes that are still to be entered, each under the high bits of its distance. So they sort by that.
var<private> waiting: array<u32, 32>;

fn entry_for(part: Part, node: u32, point: vec3f) -> u32 {
    let distance = distance_to_box(part.first_box + min(node, part.branches + part.faces - 1u), point);
    return select(NONE, ((bitcast<u32>(distance) << 1u) & ~NODE_MASK) | node, node < part.branches + part.faces);
}

fn is_within(entry: u32, distance: f32) -> bool {
    return (entry & ~NODE_MASK) <= bitcast<u32>(distance) << 1u;
}

fn sorted(values: vec4u) -> vec4u {
    let low = min(values.xz, values.yw);
    let high = max(values.xz, values.yw);
    let middle = vec2u(max(low.x, low.y), min(high.x, high.y));
    return vec4u(min(low.x, low.y), min(middle.x, middle.y), max(middle.x, middle.y), max(high.x, high.y));
}

// The point is at most `deepest` inside. `ignored` is as in a probe's word for the collider.
fn nearest_on_part(part: Part, point: vec3f, range: f32, deepest: f32, ignored: u32) -> Nearest {
    var nearest = Nearest();
    var within = select(range, max(range, min(part.depth, deepest)), distance_to_box(part.first_box, point) == 0.0);
    waiting[0] = 0u;
    var count = 1u;
    while count > 0u {
        // Lanes keep in step if each first goes down to a face.
        var face = NONE;
        while count > 0u && face == NONE {
            count--;
            let node = waiting[count] & NODE_MASK;
            if !is_within(waiting[count], within) {
                continue;
            }
            if node >= part.branches {
                face = node - part.branches;
                continue;
            }
            let first = 4u * node + 1u;
            let children = sorted(vec4u(entry_for(part, first, point), entry_for(part, first + 1u, point), entry_for(part, first + 2u, point), entry_for(part, first + 3u, point)));
            waiting[count] = children.w;
            count += u32(is_within(children.w, within));
            waiting[count] = children.z;
            count += u32(is_within(children.z, within));
            waiting[count] = children.y;
            count += u32(is_within(children.y, within));
            waiting[count] = children.x;
            count += u32(is_within(children.x, within));
        }
        if face == NONE {
            break;
        }
        var found = nearest_on_face(table[part.first_face + face], part.first_shape, point);
        if abs(found.distance) < within {
            let bit = part.first_own_face + face;
            let is_ignored = ignored != NONE && ((word(ignored + bit / 32u) >> (bit % 32u)) & 1u) != 0u;
            found.counts = found.counts && !is_ignored && found.distance < range && found.distance > -part.depth;
            within = abs(found.distance);
            nearest = found;
        }
    }
    return nearest;
}
