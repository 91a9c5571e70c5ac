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

fn side_of(body: u32, side: u32) -> u32 {
    return atomicLoad(&islands[body].survey.sides[side]);
}

fn extent_of(body: u32) -> Extent {
    let high = from_order(vec3u(side_of(body, 0u), side_of(body, 1u), side_of(body, 2u)));
    let low = -from_order(vec3u(side_of(body, 3u), side_of(body, 4u), side_of(body, 5u)));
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
