// Cloth and particles against solids, in each solid's own frame.

import contact::broad_phase::tree;
import contact::buffers;
import contact::narrow_phase::solids;
import contact::narrow_phase::sweep;
import host::contact::layout;

// A solid at the start of a step.
struct Stance {
    // With its shift and turn in a step.
    solid: Solid,
    centre: vec3f,
    axes: mat3x3f,
}

// For this step of a point's island.
fn stance_of(row: u32, point: u32) -> Stance {
    let island = island_of(point);
    let share = share_of_tick(island, 0u);
    let solid = solids[row];
    var stance = Stance(solid, solid.position + solid.shift * share, axes_after(solid, share));
    stance.solid.shift /= f32(islands[island].steps);
    stance.solid.turn /= f32(islands[island].steps);
    return stance;
}

fn arms_of(p: vec3u, stance: Stance) -> mat3x3f {
    return mat3x3f(point_at(p.x) - stance.centre, point_at(p.y) - stance.centre, point_at(p.z) - stance.centre);
}

fn relative_displacement(arm: vec3f, predicted: vec3f, steps: f32, solid: Solid) -> vec3f {
    let displacement = (predicted - solid.shift) * steps;
    // Halfway along, so that it is exact both for a point that is carried and for one that is still.
    return displacement - cross(solid.turn * steps, arm + 0.5 * displacement);
}

fn relative_displacements(arms: mat3x3f, predictions: mat3x3f, steps: f32, solid: Solid) -> mat3x3f {
    return mat3x3f(relative_displacement(arms[0], predictions[0], steps, solid), relative_displacement(arms[1], predictions[1], steps, solid), relative_displacement(arms[2], predictions[2], steps, solid));
}

fn longest(vectors: mat3x3f) -> f32 {
    return sqrt(max(dot(vectors[0], vectors[0]), max(dot(vectors[1], vectors[1]), dot(vectors[2], vectors[2]))));
}

// Whether some points, in a box's frame, stay over the side that has this normal, with a margin to spare.
fn stay_over_side(size: vec3f, normal: vec3f, points: mat3x3f, margin: f32) -> bool {
    let furthest = max(abs(points[0]), max(abs(points[1]), abs(points[2])));
    return all((furthest + margin < size) | (abs(normal) > vec3f(0.999)));
}

// The features of a face that may come within a range of a solid, in some steps of these displacements.
fn features_near(face: Face, index: u32, predictions: mat3x3f, steps: f32, range: f32) -> u32 {
    let stance = stance_of(index, face.corners.x);
    let solid = stance.solid;
    let arms = arms_of(face.corners, stance);
    let displacements = relative_displacements(arms, predictions, steps, solid);
    // The solid lies behind the plane that touches it nearest the first corner.
    let out = field(solid.shape, solid.size, arms[0] * stance.axes);
    let normal = stance.axes * out.xyz;
    let heights = out.w + normal * mat3x3f(vec3f(), arms[1] - arms[0], arms[2] - arms[0]);
    // Seen from a solid that turns, a straight path bends by at most this.
    let turn = length(solid.turn) * steps;
    let displacement = (longest(predictions) + length(solid.shift)) * steps;
    let bend = turn * (0.5 * turn * (longest(arms) + displacement) + 1.5 * displacement);
    let is_near = heights + min(normal * displacements, vec3f()) <= vec3f(range + bend);
    let vertices = dot(select(vec3u(), vec3u(1u, 2u, 4u), is_near), vec3u(1u));
    let needs_pairs = !is_met_in_substeps(face.corners.x, solid) || islands[island_of(face.corners.x)].is_alone == 0u;
    let owns = select(0u, face.owns, vertices != 0u && needs_pairs && meets_collider(face.corners.x, index));
    // Only corners can touch what is flat.
    let margin = range + bend + longest(displacements);
    let is_flat = solid.shape == PLANE || (solid.shape == BOX && out.w > 0.0 && stay_over_side(solid.size, out.xyz, transpose(stance.axes) * arms, margin));
    return owns & (vertices | select(OWNS_ALL - OWNS_VERTICES, 0u, is_flat));
}

fn solid_pair(face: Face, feature: u32, solid: u32) -> vec4u {
    let p = face.corners;
    let kind = VERTEX_SOLID + feature / 3u;
    let a = feature % 3u;
    let b = select((a + 1u) % 3u, a, kind == VERTEX_SOLID);
    return vec4u(p[a] | (kind << KIND_SHIFT), p[b], select(p[b], p.z, kind == FACE_SOLID), solid);
}

fn solid_sweep(pair: vec4u) -> Sweep {
    let p = points_of(pair).xyz;
    let stance = stance_of(pair.w, p.x);
    let solid = stance.solid;
    let arms = arms_of(p, stance);
    let at = transpose(stance.axes) * arms;
    let displacement = transpose(stance.axes) * relative_displacements(arms, displacements_of(p), 1.0, solid);
    return Sweep(pair, mat4x3f(at[0], at[1], at[2], at[2]), mat4x3f(displacement[0], displacement[1], displacement[2], displacement[2]), stance.axes, solid.shape, solid.size, point_radius(p.x));
}
