// A complete tree of moving boxes, four to a node, with the faces as its leaves. A box has a place
// now and one later, so cloth that flies fast as a whole meets no more boxes than cloth at rest.

fn first_node(level: u32) -> u32 {
    return 0x55555555u & ((1u << (2u * level)) - 1u);
}

fn no_box() -> mat3x4f {
    return mat3x4f(vec4f(1e30), vec4f(1e30), vec4f(1e30));
}

fn joined(a: mat3x4f, b: mat3x4f) -> mat3x4f {
    return mat3x4f(min(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2]));
}

fn point_box(point: u32, way: vec3f, margin: f32) -> mat3x4f {
    let now = points[point].at;
    let later = now + way;
    return transpose(mat4x3f(now - margin, later - margin, -now - margin, -later - margin));
}

fn corners_box(p: vec3u, ways: mat3x3f, margin: f32) -> mat3x4f {
    return joined(joined(point_box(p.x, ways[0], margin), point_box(p.y, ways[1], margin)), point_box(p.z, ways[2], margin));
}

fn face_box(face: Face, steps: f32, margin: f32) -> mat3x4f {
    let p = face.corners;
    return corners_box(p, mat3x3f(points[p.x].way, points[p.y].way, points[p.z].way) * steps, margin);
}

// The way that a point is expected to go in each step: what rests is pushed back every time. This
// step's own way stays within its skin of that.
fn pace_of(point: u32) -> vec3f {
    let pushed = points[point].pushed;
    return points[point].way + pushed * min(1.0, 0.9 * points[point].skin / (length(pushed) + 1e-20));
}

// How many steps ahead the pairs that are found in this step must look.
fn next_life() -> f32 {
    return f32(max(atomicLoad(&work.control.next_life), 1u));
}

// Around everywhere that a face can touch while its points keep to their paths.
fn leaf_box(face: Face) -> mat3x4f {
    let p = face.corners;
    let ways = mat3x3f(pace_of(p.x), pace_of(p.y), pace_of(p.z)) * next_life();
    return corners_box(p, ways, MARGIN * points[p.x].radius + points[p.x].skin);
}

fn apart(own: vec4f, node: vec4f, times: vec2f) -> bool {
    let sides = node.zzxx * (1.0 - times.xyxy) + node.wwyy * times.xyxy + own;
    return all(sides.xy > vec2f()) || all(sides.zw > vec2f());
}

// A way through the leaves that may meet a box, in their order.
struct Walk {
    own: mat3x4f,
    // The box's two times, as shares of the pairs' life.
    times: vec2f,
    // The first leaf that is not yet passed.
    next: u32,
    leaves_left: u32,
}

fn walk_from(first: u32, own: mat3x4f, times: vec2f) -> Walk {
    return Walk(own, times, first, setup.most_leaves);
}

// The next leaf of a walk, or NONE.
fn next_leaf(walk: ptr<function, Walk>) -> u32 {
    let own = (*walk).own;
    let times = (*walk).times;
    var next = (*walk).next;
    // The node that is tested is the one this many levels over the leaf `next`.
    var height = min(countTrailingZeros(next) / 2u, setup.depth - 1u);
    while next < setup.leaves && (*walk).leaves_left > 0u {
        let node = boxes[first_node(setup.depth - height) + (next >> (2u * height))];
        if apart(own[0], node[0], times) || apart(own[1], node[1], times) || apart(own[2], node[2], times) {
            next += 1u << (2u * height);
            height = min(countTrailingZeros(next) / 2u, setup.depth - 1u);
        } else if height > 0u {
            height--;
        } else {
            (*walk).next = next + 1u;
            (*walk).leaves_left--;
            return next;
        }
    }
    if next < setup.leaves {
        atomicStore(&work.control.cut_short, 1u);
    }
    return NONE;
}

// The first leaf that a face must look at, if every face looks at those after it.
fn first_later_leaf(face: u32) -> u32 {
    if face >= setup.first_ball_face {
        return 0u;
    }
    return select(face + 1u, setup.first_collider_leaf, face >= setup.first_loner_leaf);
}

// The pairs of features that two faces own, as bits: three vertices of each, then nine of edges.
fn pairs_between(own: Face, other: Face) -> u32 {
    let a = own.corners;
    let b = other.corners;
    let bits = vec3u(1u, 2u, 4u);
    // For each corner of the first, the corners of the second that it is.
    let same = vec3u(
        dot(select(vec3u(), bits, a.xxx == b), vec3u(1u)),
        dot(select(vec3u(), bits, a.yyy == b), vec3u(1u)),
        dot(select(vec3u(), bits, a.zzz == b), vec3u(1u)),
    );
    let own_vertices = own.owns & dot(select(vec3u(), bits, same == vec3u()), vec3u(1u));
    let is_triangle = a.x != a.y;
    let other_vertices = select(0u, other.owns & 7u & ~(same.x | same.y | same.z), is_triangle);
    let ends = same | same.yzx;
    let touched = ends | (ends >> vec3u(1u)) | (ends << vec3u(2u));
    let owned = (vec3u(own.owns >> 3u) & bits) != vec3u();
    let edges = select(vec3u(), vec3u((other.owns >> 3u) & 7u) & ~touched, owned);
    return own_vertices | (other_vertices << 3u) | (edges.x << 6u) | (edges.y << 9u) | (edges.z << 12u);
}

fn pair_of(own: Face, other: Face, bit: u32) -> vec4u {
    let a = own.corners;
    let b = other.corners;
    let corner = bit % 3u;
    if bit < 6u {
        return select(vec4u(b[corner], a), vec4u(a[corner], b), bit < 3u);
    }
    let edge = bit / 3u - 2u;
    return vec4u(a[edge] | (EDGE_EDGE << KIND_SHIFT), a[(edge + 1u) % 3u], b[corner], b[(corner + 1u) % 3u]);
}
