// What a step does about the crossings found at the tick's start: contact that would hold them
// is waived, and their points are led out.

import contact::buffers;
import contact::narrow_phase::gaps;
import contact::narrow_phase::sweep;
import contact::shared;
import host::contact::layout;

// Crossed, and not for so long that it is left as it is.
const PARTING = 1u;
// Of an edge or a triangle that does.
const CROSSES_CLOTH = 2u;
const CROSSES_MESH = 4u;
const INSIDE_MESH = 8u;

// The least speed at which a point is led out, in m/s, and the most that that accelerates it, in
// m/s²: far too little to stretch cloth.
const FROM_MESH = vec2f(0.1, 300.0);
const FROM_CLOTH = vec2f(0.015, 50.0);

fn tangle_of(point: u32) -> u32 {
    let tangle = atomicLoad(&work.tallies[point].tangle);
    // Cloth that is mostly inside was put there, as in a room.
    if tangle >= CROSSES_MESH && atomicLoad(&islands[point_body(point)].inside_votes) >= 0 {
        return tangle % CROSSES_MESH;
    }
    return tangle;
}

fn is_waived(pair: vec4u) -> bool {
    let p = points_of(pair);
    if any_is_loose(p) {
        return true;
    }
    if kind_of(pair) >= VERTEX_SOLID {
        return (work.tallies[p.x].is_buried | work.tallies[p.y].is_buried | work.tallies[p.z].is_buried) != 0u;
    }
    if work.control.is_clear != 0u {
        return false;
    }
    let tangles = vec4u(tangle_of(p.x), tangle_of(p.y), tangle_of(p.z), tangle_of(p.w));
    let is_edge = kind_of(pair) == EDGE_EDGE;
    let first = tangles.x | select(0u, tangles.y, is_edge);
    let second = tangles.z | tangles.w | select(tangles.y, 0u, is_edge);
    if max(p.x, p.w) < setup.first_collider_point {
        return (first & second) % CROSSES_MESH == (PARTING | CROSSES_CLOTH);
    }
    // No vertex that is outside may follow the others in.
    let is_vertex = !is_edge && p.x < setup.first_collider_point;
    return ((first | second) & select(CROSSES_MESH | INSIDE_MESH, INSIDE_MESH, is_vertex)) != 0u;
}

// What to add to a point's displacement, to lead it out of what it crosses.
fn exit_push(point: u32, displacement: vec3f) -> vec3f {
    let tally = &work.tallies[point];
    // A lead out of cloth is taken back in the next step, so it leaves no speed. Crossings that cannot
    // be undone would otherwise drive their cloth like a motor.
    let last = vec3f((*tally).lead[0], (*tally).lead[1], (*tally).lead[2]);
    let lead = lead_out(point, displacement - last);
    let lent = select(lead, vec3f(), atomicLoad(&(*tally).guide) >= setup.first_collider_point);
    if any(lent != last) {
        (*tally).lead = array(lent.x, lent.y, lent.z);
    }
    return lead - last;
}

fn lead_out(point: u32, displacement: vec3f) -> vec3f {
    if work.control.is_clear != 0u {
        return vec3f();
    }
    let tangle = tangle_of(point);
    let tally = &work.tallies[point];
    let was_found_inside = (atomicLoad(&(*tally).tangle) & INSIDE_MESH) != 0u;
    if (tangle & select(PARTING, INSIDE_MESH, was_found_inside)) == 0u || point_inverse_mass(point) == 0.0 {
        return vec3f();
    }
    let exit = unit(vec3f(vec3i(atomicLoad(&(*tally).exit[0]), atomicLoad(&(*tally).exit[1]), atomicLoad(&(*tally).exit[2]))));
    let guide = atomicLoad(&(*tally).guide);
    var progress = dot(displacement - point_predicted(guide), exit);
    let is_from_mesh = guide >= setup.first_collider_point;
    if !is_from_mesh {
        // Or two layers could chase each other, ever faster.
        progress = max(progress, dot(displacement, exit));
    }
    let seconds = step_length(point);
    let limits = select(FROM_CLOTH, FROM_MESH, is_from_mesh) * seconds;
    return exit * clamp(max((*tally).exit_speed * seconds, limits.x) - progress, 0.0, limits.y * seconds);
}
