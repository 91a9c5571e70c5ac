// Counts, for each cloth, the edges and vertices that start through something.

fn blame(point: u32) {
    let body = point_body(point);
    if body < setup.cloths {
        atomicAdd(&report[FIRST_CROSSINGS + body], 1u);
    }
}

fn pierces(start: u32, end: u32, face: Face) -> bool {
    let p = face.corners;
    if any(vec3u(start) == p) || any(vec3u(end) == p) {
        return false;
    }
    let x = from_first(point_at(start), point_at(p.x), point_at(p.y), point_at(p.z));
    let span = point_at(end) - point_at(start);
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
            if point_body(other.corners.x) != point_body(own.corners.x) {
                blame(other.corners.x);
            }
        }
    }
}

fn count_inside(face: Face, solid: u32) {
    for (var bits = features_near(face, solid, mat3x3f(), 0.0, 0.0); bits != 0u; bits &= bits - 1u) {
        let sweep = solid_sweep(solid_pair(face, firstTrailingBit(bits), solid));
        let gap = gap_at(sweep, 0.0, true);
        if gap.counts && gap.distance < -0.1 * sweep.reach {
            blame(face.corners.x);
        }
    }
}

@compute @workgroup_size(FEW_LANES)
fn contact_audit(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var index = id.x; index < setup.first_collider_leaf; index += groups.x * FEW_LANES) {
        let face = faces[index];
        if !can_be_pushed(index) {
            continue;
        }
        for (var solid = 0u; solid < setup.solids; solid++) {
            count_inside(face, solid);
        }
        var walk = walk_from(first_later_leaf(index), face_box(face.corners, mat3x3f(), 0.0), vec2f(), Share());
        for (var leaf = next_leaf(&walk); leaf != NONE; leaf = next_leaf(&walk)) {
            count_features(face, faces[leaf]);
            count_features(faces[leaf], face);
        }
    }
}
