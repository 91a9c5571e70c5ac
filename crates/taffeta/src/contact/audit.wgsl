// Counts, for each cloth, the edges and vertices that start through something.

fn blame(point: u32) {
    let body = points[point].body;
    if body < setup.cloths {
        atomicAdd(&report[FIRST_CROSSINGS + body], 1u);
    }
}

fn pierces(start: u32, end: u32, face: Face) -> bool {
    let p = face.corners;
    if any(vec3u(start) == p) || any(vec3u(end) == p) {
        return false;
    }
    let x = from_first(points[start].at, points[p.x].at, points[p.y].at, points[p.z].at);
    let span = points[end].at - points[start].at;
    let normal = unit(cross(x[2] - x[1], x[3] - x[1]));
    let heights = vec2f(dot(-x[1], normal), dot(span - x[1], normal));
    // Neighbours in a flat piece are on either side of each other only by rounding.
    let blur = 1e-4 * length(span);
    return min(heights.x, heights.y) < -blur && max(heights.x, heights.y) > blur
        && all(barycentric(span * (heights.x / (heights.x - heights.y)), x[1], x[2], x[3]) >= vec3f());
}

// Such a vertex is on neither side of the face.
fn lies_in(vertex: u32, face: Face) -> bool {
    let sweep = mesh_sweep(vec4u(vertex, face.corners));
    return all(vec3u(vertex) != face.corners) && gap_at(sweep, 0.0, false).distance < blur(sweep);
}

fn count_features(own: Face, other: Face) {
    for (var at = 0u; at < 3u; at++) {
        let vertex = own.corners[at];
        let by_edge = ((own.owns >> (3u + at)) & 1u) == 1u && pierces(vertex, own.corners[(at + 1u) % 3u], other);
        if by_edge || (((own.owns >> at) & 1u) == 1u && lies_in(vertex, other)) {
            blame(own.corners.x);
            if points[other.corners.x].body != points[own.corners.x].body {
                blame(other.corners.x);
            }
        }
    }
}

fn visit(sweep: Sweep, is_solid: bool) {
    let gap = gap_at(sweep, 0.0, is_solid);
    if gap.counts && gap.distance < -0.1 * sweep.reach {
        blame(points_of(sweep.pair).x);
    }
}

@compute @workgroup_size(FEW_LANES)
fn contact_audit(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var index = id.x; index < setup.first_collider_leaf; index += groups.x * FEW_LANES) {
        let face = faces[index];
        if !can_be_pushed(index) {
            continue;
        }
        visit_solids(index);
        var walk = walk_from(first_later_leaf(index), face_box(face, 0.0, 0.0), vec2f());
        for (var leaf = next_leaf(&walk); leaf != NONE; leaf = next_leaf(&walk)) {
            count_features(face, faces[leaf]);
            count_features(faces[leaf], face);
        }
    }
}
