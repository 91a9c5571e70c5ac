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

fn count_edges(own: Face, other: Face) {
    for (var edge = 0u; edge < 3u; edge++) {
        if ((own.owns >> (3u + edge)) & 1u) == 1u && pierces(own.corners[edge], own.corners[(edge + 1u) % 3u], other) {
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
            count_edges(face, faces[leaf]);
            count_edges(faces[leaf], face);
        }
    }
}
