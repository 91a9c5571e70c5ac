//! Chooses the substeps of colliding particles from their size, speed and number.

use super::{ParticleStart, Particles};
use glam::Vec3;

/// Substeps a second. With fewer, a heap of large balls wobbles like jelly.
const RATES: [f32; 2] = [720.0, 3840.0];
/// The share of its diameter that the fastest particle may go in a substep: where bounces lose
/// energy, and where they must keep it.
const STRIDES: [f32; 2] = [0.5, 0.25];
/// A pile of n layers overlaps by under a tenth of its diameter d at √(this·n·g/d) substeps a second.
const PILE_STIFFNESS: f32 = 86.0;

/// The substeps a second that a set needs under this gravity.
pub(super) fn substep_rate(particles: &Particles, gravity: Vec3) -> f32 {
    let (diameter, [low, high]) = (2.0 * particles.radius(), particles.room());
    let (lowest, count) =
        (gravity.dot(Vec3::select(gravity.cmpgt(Vec3::ZERO), high, low)), particles.count());
    let fall = |at: Vec3| 2.0 * (lowest - gravity.dot(at)).max(0.0);
    let fastest_squared = match &particles.start {
        ParticleStart::Given { positions, velocities } => (positions.iter().zip(velocities))
            .map(|(&at, &velocity)| fall(at.into()) + Vec3::from(velocity).length_squared())
            .fold(0.0, f32::max),
        ParticleStart::Scattered { speed, .. } => {
            let [from, to] = particles.start_room();
            fall(Vec3::select(gravity.cmpgt(Vec3::ZERO), from, to)) + speed[1].powi(2)
        }
    };
    let stride = STRIDES[usize::from(particles.restitution > 0.9)];
    let for_speed = fastest_squared.sqrt() / (stride * diameter);

    let across = (high - low + diameter) / diameter;
    let down = gravity.abs().max_position();
    let in_layer: f32 =
        (0..particles.components()).filter(|&axis| axis != down).map(|axis| across[axis]).product();
    let layers = (0.88 * count as f32 / in_layer).max(4.0);
    let for_weight = (PILE_STIFFNESS * layers * gravity.length() / diameter).sqrt();
    for_speed.max(for_weight).clamp(RATES[0], RATES[1])
}
