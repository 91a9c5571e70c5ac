// Where a body may go in this tick.

import contact::islands::shared;
import contact::narrow_phase::solids;
import host::contact::layout;
import host::surface::layout;
import surface::shared;

// In m/s: what a body may gain in a tick, beyond doubling its speed, falling, being blown and
// bouncing off solids.
const SPEED_GAINED = 10.0;

struct Extent {
    centre: vec3f,
    half: vec3f,
}

fn extent_of(body: u32) -> Extent {
    let sides = &islands[body].survey.sides;
    let high = from_order(vec3u(atomicLoad(&(*sides)[0]), atomicLoad(&(*sides)[1]), atomicLoad(&(*sides)[2])));
    let low = -from_order(vec3u(atomicLoad(&(*sides)[3]), atomicLoad(&(*sides)[4]), atomicLoad(&(*sides)[5])));
    return Extent(0.5 * (low + high), 0.5 * (high - low));
}

// How far a solid moves in this tick if it may come within a reach of a box, or else -1.
fn travel_if_near(solid: Solid, extent: Extent, reach: f32) -> f32 {
    let arm = extent.centre - solid.position;
    let radius = select(length(solid.size), length(arm) + length(extent.half), solid.shape == PLANE);
    let travel = length(solid.shift) + length(solid.turn) * radius;
    let axes = rotation_of(solid.rotation);
    let out = field(solid.shape, solid.size, arm * axes);
    return select(-1.0, travel, out.w - dot(abs(axes * out.xyz), extent.half) < reach + travel);
}

// How far beyond its box a body's points may go, if no solid strikes them.
fn travel_of(body: u32) -> f32 {
    let gained = SPEED_GAINED + length(tick.gravity) * tick.seconds + length(tick.wind) * (1.0 + tick.gust);
    return bitcast<f32>(atomicLoad(&islands[body].survey.travel)) + gained * tick.seconds;
}
