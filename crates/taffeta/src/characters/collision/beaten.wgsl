// Cloth that a character beats cannot be kept from crossing itself in a frame's time, and zones that
// try tear it. So for a while only the pushes keep its layers apart, between vertices and faces.

import contact::shared;
import host::contact::layout;

// After the last blow, in s.
const BEATEN_SECONDS = 0.5;
// In m/s.
const BLOW_SPEED = 3.0;
// After a mitten's last touch, in s. Its forearm comes next.
const IN_HAND_SECONDS = 0.15;

fn tick_after(seconds: f32) -> u32 {
    return work.control.ticks + u32(seconds / (setup.seconds * f32(setup.steps))) + 1u;
}

fn beat(point: u32) {
    if point < setup.first_ball_point {
        atomicMax(&work.tallies[point_body(point)].calm_at, tick_after(BEATEN_SECONDS));
    }
}

// Of a point of cloth and one of a character, which touch.
fn note_hand(own: u32, other: u32) {
    if point_mark(other).x != 0 {
        atomicStore(&work.tallies[own].released_at, tick_after(IN_HAND_SECONDS));
    }
}

fn is_beaten_by_hand(point: u32) -> bool {
    return is_beaten(point) && atomicLoad(&work.tallies[point].released_at) > work.control.ticks;
}

// Of two points of a pair.
fn are_beaten_layers(a: u32, b: u32) -> bool {
    return max(a, b) < setup.first_ball_point && (is_beaten(a) | is_beaten(b));
}
