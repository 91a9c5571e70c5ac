//! Particles meet each other, colliders and cloth.

use glam::Vec3;
use taffeta::{Collider, Dimensions, ParticleStart, Particles, ParticlesId, Pin};

use super::*;
use crate::support::{airless, assert_same_bits, centre, places, positions};

const RADIUS: f32 = 0.02;

fn thrown(positions: &[Point], velocities: &[Point]) -> Particles {
    let start = ParticleStart::Given { positions: positions.into(), velocities: velocities.into() };
    let mut balls = Particles::new(Dimensions::Three, start);
    (balls.half_size, balls.walls) = ([RADIUS; 3], [[-100.0; 3], [100.0; 3]]);
    balls
}

/// They start at rest, and do not bounce.
pub fn dropped(positions: &[Point]) -> Particles {
    let mut balls = thrown(positions, &vec![[0.0; 3]; positions.len()]);
    (balls.restitution, balls.walls) = (0.0, [[-2.0; 3], [2.0; 3]]);
    balls
}

fn cloud(count: u32, half_room: f32) -> Particles {
    let start = ParticleStart::Scattered { count, speed: [0.2, 1.0], seed: 3 };
    let mut balls = Particles::new(Dimensions::Three, start);
    (balls.half_size, balls.walls) = ([RADIUS; 3], [[-half_room; 3], [half_room; 3]]);
    balls
}

/// Over the next tick, so they are wrong for any that bounce in it.
fn velocities(world: &mut World, set: ParticlesId) -> Vec<Vec3> {
    let before = places(world, set);
    world.step(1).unwrap();
    let rate = world.settings().tick_rate as f32;
    let way = |(to, from): (Point, Point)| (Vec3::from(to) - Vec3::from(from)) * rate;
    places(world, set).into_iter().zip(before).map(way).collect()
}

#[test]
fn two_particles_of_different_mass_bounce_as_in_the_textbook() {
    for restitution in [1.0, 0.5] {
        let mut world = vacuum_with_gravity(Vec3::ZERO);
        let sets = [(-0.1, 2.0, 1.0), (0.1, 0.0, 3.0)].map(|(x, speed, mass)| {
            let mut ball = thrown(&[[x, 0.0, 0.0]], &[[speed, 0.0, 0.0]]);
            (ball.mass, ball.restitution) = (mass, restitution);
            world.add_particles(&ball).unwrap()
        });
        world.step(12).unwrap();
        for (set, expected) in
            sets.into_iter().zip([0.5 - 1.5 * restitution, 0.5 + 0.5 * restitution])
        {
            let speed = velocities(&mut world, set)[0].x;
            assert!((speed - expected).abs() < 0.02, "{speed} for {expected}");
        }
    }
}

#[test]
fn a_deep_pile_comes_to_rest_barely_overlaps_and_repeats() {
    let piled = || {
        let mut world = airless();
        // Twenty layers, as in the benchmark, and wide enough that most are clear of the walls.
        let mut balls = cloud(1500, 0.04);
        (balls.half_size, balls.walls[1][1], balls.restitution) = ([0.005; 3], 0.9, 0.2);
        let set = world.add_particles(&balls).unwrap();
        world.step(100).unwrap();
        let speed = velocities(&mut world, set).into_iter().map(Vec3::length).sum::<f32>() / 1500.0;
        assert!(speed < 0.01, "{speed} m/s");
        places(&mut world, set)
    };
    let pile = piled();
    let pairs = (0..pile.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let distances = pairs.map(|(a, b)| Vec3::from(pile[a]).distance(pile[b].into()));
    let overlaps: Vec<_> = distances.map(|it| 1.0 - it / 0.01).filter(|&it| it > 0.0).collect();
    let deep = overlaps.iter().filter(|&&overlap| overlap > 0.1).count();
    assert!(100 * deep < overlaps.len() && highest(&pile) > 0.15, "{deep} of {}", overlaps.len());
    assert_same_bits(&pile, &piled(), "a pile");
}

#[test]
fn a_particle_bounces_off_solids_and_meshes_with_its_restitution() {
    let grounds = [floor(), Collider::sphere([0.0, -1.0, 0.0], 1.0)];
    for ground in grounds.into_iter().chain([Collider::mesh(level(1.0, 2, [0.1, 0.0, 0.3]))]) {
        let mut world = vacuum_with_gravity(Vec3::ZERO);
        let mut ball = thrown(&[[0.0, 0.5, 0.0]], &[[0.0, -20.0, 0.0]]);
        ball.restitution = 0.6;
        let set = world.add_particles(&ball).unwrap();
        world.add_collider(&ground).unwrap();
        world.step(3).unwrap();
        let after = velocities(&mut world, set)[0];
        assert!(after.distance(Vec3::Y * 12.0) < 0.2, "{after} off {:?}", ground.shape);
    }
}

#[test]
fn a_particle_and_free_cloth_share_their_momentum() {
    let mut world = vacuum_with_gravity(Vec3::ZERO);
    let square = square(0.2, 2, [0.0; 3]);
    let cloth = world.add_cloth(&square).unwrap();
    let mut ball = thrown(&[[0.0, 0.05, 0.0]], &[[0.0, -1.0, 0.0]]);
    // As heavy as the cloth, so the middle of the two keeps half its speed.
    ball.mass = 0.04 * square.fabric.density;
    let set = world.add_particles(&ball).unwrap();
    world.step(12).unwrap();
    let corners = positions(&mut world, cloth);
    let triangles = square.mesh.triangles.as_flattened().iter().map(|&at| corners[at as usize]);
    let cloth_at = centre(&triangles.collect::<Vec<_>>()).y;
    assert!(cloth_at < -0.05, "{cloth_at}");
    assert!((cloth_at + places(&mut world, set)[0][1] - (0.05 - 0.2)).abs() < 0.001);
}

#[test]
fn heavy_particles_smaller_than_its_triangles_do_not_leak_through_cloth() {
    let mut world = airless();
    let mut net = square(0.8, 7, [0.0; 3]);
    net.mesh.positions.iter_mut().for_each(|at| at[1] = 1.5 * (at[0] * at[0] + at[2] * at[2]));
    net.pins.push(Pin::in_box([-1.0, 0.23, -1.0], [1.0; 3]));
    world.add_cloth(&net).unwrap();
    let mut balls = cloud(40, 3.0);
    (balls.start_box, balls.restitution) = (Some([[-0.1, 0.1, -0.1], [0.1, 0.5, 0.1]]), 0.1);
    balls.mass = 0.05;
    let set = world.add_particles(&balls).unwrap();
    world.step(60).unwrap();
    assert!(lowest(&places(&mut world, set)) > -0.15, "{:?}", places(&mut world, set));
}

#[test]
fn particles_that_do_not_collide_pass_through_everything() {
    let mut world = airless();
    let mut ghosts = dropped(&[[0.0, 0.1, 0.0]; 2]);
    ghosts.collide = false;
    let set = world.add_particles(&ghosts).unwrap();
    world.add_collider(&floor()).unwrap();
    world.step(30).unwrap();
    let fallen = places(&mut world, set);
    assert!(fallen[0] == fallen[1] && fallen[0][1] < -1.0);
}
