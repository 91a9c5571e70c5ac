// Moves the vertices of mesh colliders.

import contact::buffers;
import contact::narrow_phase::solids;
import contact::shared;
import host::contact::layout;

// After this share of the tick.
fn carried(point: u32, share: f32) -> vec3f {
    let solid = solids[point_owner(point)];
    let shape = shapes[point - setup.first_collider_point];
    let local = shape[0] + (shape[1] - shape[0]) * share;
    return solid.position + solid.shift * share + axes_after(solid, share) * local.xyz;
}

// Puts them where they start the tick, at rest. That is all that a mesh which stands still needs.
@compute @workgroup_size(LANES)
fn contact_enter_meshes(@builtin(global_invocation_id) id: vec3u) {
    let point = setup.first_collider_point + id.x;
    if point < setup.points {
        set_point_at(point, carried(point, 0.0));
        set_point_displacement(point, vec3f());
        set_point_predicted(point, vec3f());
        enter(point, carried(point, 1.0) - point_at(point));
    }
}

@compute @workgroup_size(LANES)
fn contact_carry(@builtin(global_invocation_id) id: vec3u) {
    let point = setup.first_collider_point + id.x;
    if point >= setup.points {
        return;
    }
    let island = island_of(point);
    if is_due(island) && islands[island].is_still == 0u {
        let at = carried(point, share_of_tick(island, 0u));
        set_point_at(point, at);
        offer(point, carried(point, share_of_tick(island, 1u)) - at, 0.0);
    }
}
