//! Particles against exact results, and particles that a program owns.

use glam::Vec3;
use taffeta::{Dimensions, ParticleStart, Particles, Settings, World};

use crate::support::*;

/// Points between walls at ±1.
fn given(positions: &[Point], velocities: &[Point]) -> Particles {
    let (positions, velocities) = (positions.to_vec(), velocities.to_vec());
    let start = ParticleStart::Given { positions, velocities };
    let mut particles = Particles::new(Dimensions::Three, start);
    (particles.half_size, particles.collide) = ([0.0; 3], false);
    particles
}

#[test]
fn thrown_particles_follow_their_parabolas() {
    // Five, so that every axis falls on every place of the kernel's four floats.
    let starts = [0.0, 0.1, 0.2, 0.3, 0.4].map(|at| [at, 0.5 - at, -at]);
    let velocities = [0.5, 0.2, 0.0, -0.3, -0.6].map(|speed| [speed, 0.5, -speed]);
    let gravity = Vec3::new(1.0, -9.81, -2.0);
    let mut world = calm();
    world.set_gravity(gravity.into()).unwrap();
    let id = world.add_particles(&given(&starts, &velocities)).unwrap();
    world.step(24).unwrap();
    let flown = |at: usize| Vec3::from(starts[at]) + Vec3::from(velocities[at]) * 0.4;
    let wanted = [0, 1, 2, 3, 4].map(|at| (flown(at) + gravity * 0.08).to_array());
    assert_within(&places(&mut world, id), &wanted, 1e-5, "after 0.4 s");
}

#[test]
fn each_bounce_reaches_the_last_height_times_restitution_squared() {
    for restitution in [1.0f32, 0.8, 0.5] {
        let mut ball = given(&[[0.0; 3]], &[[0.0; 3]]);
        ball.restitution = restitution;
        let mut world = calm();
        let id = world.add_particles(&ball).unwrap();
        let height = |_| {
            world.step(1).unwrap();
            places(&mut world, id)[0][1] + 1.0
        };
        let heights: Vec<f32> = (0..180).map(height).collect();
        let peaks = heights.windows(3).filter(|three| three[0] < three[1] && three[1] >= three[2]);
        let peaks: Vec<f32> = peaks.map(|three| three[1]).take(3).collect();
        assert_eq!(peaks.len(), 3);
        for (bounce, peak) in (1..).zip(peaks) {
            // Half a tick from the top of its arc, it is 0.35 mm lower.
            let wanted = restitution.powi(2 * bounce);
            assert!((peak - wanted).abs() < 5e-4, "{restitution}: {peak} m, not {wanted} m");
        }
    }
}

#[test]
fn every_wall_returns_its_share_of_speed_and_leaves_the_other_axes_alone() {
    let headings = [Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z];
    let across = |heading: Vec3| Vec3::new(heading.y, heading.z, heading.x);
    let velocities = headings.map(|heading| 4.0 * heading + 0.5 * across(heading));
    let mut particles = given(&[[0.0; 3]; 6], &velocities.map(Into::into));
    (particles.restitution, particles.half_size) = (0.5, [0.1; 3]);
    let mut settings = Settings::default();
    settings.gravity = [0.0; 3];
    let mut world = World::new(&GPU, settings).unwrap();
    let id = world.add_particles(&particles).unwrap();

    // They reach 0.9 m in the fourteenth tick, and stop there for the rest of it.
    world.step(14 + 16).unwrap();
    let back = 0.9 - 2.0 * 16.0 / 60.0;
    let wanted = headings.map(|heading| (back * heading + 0.25 * across(heading)).to_array());
    assert_within(&places(&mut world, id), &wanted, 1e-5, "after the bounce");
}

#[test]
fn particles_that_lose_speed_come_to_rest_on_the_floor() {
    let mut particles = scattered(Dimensions::Three, 200);
    particles.restitution = 0.5;
    let mut world = calm();
    let id = world.add_particles(&particles).unwrap();
    world.step(240).unwrap();
    for at in places(&mut world, id) {
        assert!((at[1] + 0.99).abs() < 1e-4 && at.iter().all(|part| part.abs() <= 0.99), "{at:?}");
    }
}

#[test]
fn particles_that_the_program_owns_are_exactly_where_it_writes_them() {
    for (dimensions, depth) in [(Dimensions::Two, 0.0), (Dimensions::Three, 1.0)] {
        let mut particles = scattered(dimensions, 3);
        particles.simulated = false;
        let mut world = calm();
        let id = world.add_particles(&particles).unwrap();
        for frame in 0..8u8 {
            let path = |depth| [0.1, 0.2, 0.7].map(|rate| [rate * f32::from(frame), rate, depth]);
            world.write_particles(id, &path(1.0)).unwrap();
            world.advance(0.011).unwrap();
            assert_eq!(places(&mut world, id), path(depth));
        }
        assert_eq!((world.ticks(), world.stats().dispatches), (4, 0));
    }
}

#[test]
fn simulated_particles_fly_on_from_where_they_are_put() {
    let mut world = calm();
    world.set_gravity([0.0; 3]).unwrap();
    let id = world.add_particles(&given(&[[0.0; 3]], &[[0.6, 0.0, 0.0]])).unwrap();
    world.step(5).unwrap();
    world.write_particles(id, &[[-0.5, 0.5, 0.0]]).unwrap();
    world.step(10).unwrap();
    assert_within(&places(&mut world, id), &[[-0.4, 0.5, 0.0]], 1e-5, "after the move");
}

#[test]
fn a_particle_put_outside_the_walls_is_not_launched() {
    let start = ParticleStart::Given { positions: vec![[5.0; 3]], velocities: vec![[0.0; 3]] };
    let mut world = calm();
    let id = world.add_particles(&Particles::new(Dimensions::Three, start)).unwrap();
    world.step(6).unwrap();
    let [x, y, z] = world.read().unwrap().wait().unwrap().particles(id).unwrap()[0];
    assert_eq!([x, z], [0.99; 2]);
    assert!((y - (0.99 - 0.5 * 9.81 * 0.01)).abs() < 1e-4, "{y}");
}
