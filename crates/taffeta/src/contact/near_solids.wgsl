// Calls `visit` for each feature of a face that may be near a solid.

fn local_way(point: u32, solid: Solid, centre: vec3f, axes: mat3x3f) -> vec3f {
    let way = points[point].way - solid.shift;
    // Halfway along, so that it is exact both for a point that is carried and for one that is still.
    return (way - cross(solid.turn, points[point].at + 0.5 * way - centre)) * axes;
}

fn visit_solids(face_index: u32) {
    if !can_be_pushed(face_index) {
        return;
    }
    let face = faces[face_index];
    let p = face.corners;
    let radius = points[p.x].radius;
    for (var index = 0u; index < setup.solids; index++) {
        let solid = solids[index];
        let centre = solid.position + solid.shift * steps_into_tick();
        let axes = axes_after(solid, steps_into_tick());
        var at = array((points[p.x].at - centre) * axes, (points[p.y].at - centre) * axes, (points[p.z].at - centre) * axes);
        var way = array(local_way(p.x, solid, centre, axes), local_way(p.y, solid, centre, axes), local_way(p.z, solid, centre, axes));
        // The solid lies behind the plane that touches it nearest the first corner.
        let out = field(solid.shape, solid.size, at[0]);
        let heights = out.w + out.xyz * mat3x3f(vec3f(), at[1] - at[0], at[2] - at[0]);
        let lowest = heights + min(out.xyz * mat3x3f(way[0], way[1], way[2]), vec3f());
        if all(lowest > vec3f(MARGIN * radius)) {
            continue;
        }
        var features = face.owns & select(OWNS_ALL, OWNS_VERTICES, solid.shape == PLANE);
        for (; features != 0u; features &= features - 1u) {
            let feature = firstTrailingBit(features);
            let kind = VERTEX_SOLID + feature / 3u;
            let a = feature % 3u;
            let b = select((a + 1u) % 3u, a, kind == VERTEX_SOLID);
            let c = select(b, 2u, kind == FACE_SOLID);
            let pair = vec4u(p[a] | (kind << KIND_SHIFT), p[b], p[c], index);
            let ends = mat4x3f(at[a], at[b], at[c], at[c]);
            let ways = mat4x3f(way[a], way[b], way[c], way[c]);
            visit(Sweep(pair, ends, ways, axes, solid.shape, solid.size, radius), true);
        }
    }
}
