// Moves the vertices of mesh colliders.

import contact::buffers;
import contact::narrow_phase::solids;
import contact::shared;
import host::contact::layout;

fn carried(solid: Solid, shape: mat2x4f, steps: f32) -> vec3f {
    let local = shape[0] + (shape[1] - shape[0]) * (steps / f32(setup.steps));
    return solid.position + solid.shift * steps + axes_after(solid, steps) * local.xyz;
}

@compute @workgroup_size(LANES)
fn contact_carry(@builtin(global_invocation_id) id: vec3u) {
    let point = setup.first_collider_point + id.x;
    if point >= setup.points {
        return;
    }
    let solid = solids[point_owner(point)];
    let at = carried(solid, shapes[id.x], steps_into_tick());
    set_point_at(point, at);
    offer(point, carried(solid, shapes[id.x], steps_into_tick() + 1.0) - at, 0.0);
}
