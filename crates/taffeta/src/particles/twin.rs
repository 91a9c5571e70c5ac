//! A plain CPU twin of the colliding kernels, for like particles far from their walls, and the tests
//! that need the velocities that only the GPU holds.

use super::pace::substep_rate;
use crate::gpu::Mapping;
use crate::{Dimensions, Gpu, ParticleStart, Particles, ParticlesId, Settings, World};
use glam::{DVec3, Vec3};

/// Every pair, in every substep.
fn twin(set: &Particles, ticks: u32) -> Vec<DVec3> {
    let substeps = (substep_rate(set, Vec3::ZERO) / 60.0 - 1e-3).ceil() as u32;
    let (substep, reach) = (1.0 / f64::from(60 * substeps), 2.0 * f64::from(set.radius()));
    let mut balls: Vec<_> = set.starts().map(|start| start.map(Vec3::as_dvec3)).collect();
    for _ in 0..ticks * substeps {
        let mut pushes = vec![DVec3::ZERO; balls.len()];
        let mut meetings = vec![(substep, usize::MAX, DVec3::ZERO); balls.len()];
        for (own, other) in (0..balls.len()).flat_map(|a| (0..balls.len()).map(move |b| (a, b))) {
            let [offset, velocity] = [0, 1].map(|part| balls[own][part] - balls[other][part]);
            let (overlap, speed) = (reach - offset.length(), velocity.length());
            if own != other && overlap > 0.0 {
                let parting = velocity.dot(offset.normalize());
                let fastest = (0.08 * reach / substep - parting).max(0.0);
                let change = (0.38 * overlap / substep - 0.19 * parting).clamp(0.0, fastest);
                pushes[own] += offset.normalize() * change / 2.0;
            }
            let along = offset.dot(velocity);
            let root = along * along + speed * speed * (reach * reach - offset.length_squared());
            let time = ((-along - root.sqrt()) / (speed * speed)).max(0.0);
            let meets = along < 0.0 && root > 0.0 && overlap < 2.0 * speed * substep;
            if meets && time < meetings[own].0 {
                let bounce = -velocity.project_onto(offset + velocity * time);
                meetings[own] = (time, other, bounce * f64::from(1.0 + set.restitution) / 2.0);
            }
        }
        for (own, [at, velocity]) in balls.iter_mut().enumerate() {
            *velocity += pushes[own];
            *at += *velocity * substep;
            let (time, partner, bounce) = meetings[own];
            if meetings.get(partner).is_some_and(|theirs| theirs.1 == own) {
                (*at, *velocity) = (*at + bounce * (substep - time), *velocity + bounce);
            }
        }
    }
    balls.into_iter().map(|[at, _]| at).collect()
}

fn cloud(dimensions: Dimensions, count: u32, [start, room]: [f32; 2]) -> Particles {
    let mut set =
        Particles::new(dimensions, ParticleStart::Scattered { count, speed: [0.2, 1.0], seed: 3 });
    (set.half_size, set.walls) = ([0.02; 3], [[-room; 3], [room; 3]]);
    set.start_box = Some([[-start; 3], [start; 3]]);
    set
}

fn weightless(set: &Particles) -> (World, ParticlesId) {
    let settings = Settings { gravity: [0.0; 3], ..Settings::default() };
    let mut world = World::new(&Gpu::new().unwrap(), settings).unwrap();
    let id = world.add_particles(set).unwrap();
    (world, id)
}

fn velocities(world: &World, id: ParticlesId) -> Vec<Vec3> {
    let (gpu, set) = (world.gpu(), world.particle_set(id).unwrap());
    let floats: Vec<f32> = Mapping::read_now(gpu, &set.velocities);
    let each = floats.chunks(set.description.components()).take(set.description.count());
    each.map(|parts| Vec3::new(parts[0], parts[1], parts.get(2).copied().unwrap_or(0.0))).collect()
}

fn energy(velocities: &[Vec3]) -> f32 {
    velocities.iter().map(|velocity| velocity.length_squared()).sum()
}

#[test]
fn the_kernels_match_a_cpu_twin() {
    let set = Particles { restitution: 0.5, ..cloud(Dimensions::Three, 120, [0.12, 10.0]) };
    let (mut world, id) = weightless(&set);
    world.step(6).unwrap();
    let (frame, wanted) = (world.read().unwrap().wait().unwrap(), twin(&set, 6));
    let free = set.starts().map(|[at, velocity]| (at + velocity * 0.1).as_dvec3());
    assert!(free.zip(&wanted).filter(|(free, at)| free.distance(**at) > 1e-3).count() > 60);
    for (&got, wanted) in frame.particles(id).unwrap().iter().zip(wanted) {
        assert!(Vec3::from(got).as_dvec3().distance(wanted) < 1e-4, "{got:?} is not {wanted}");
    }
}

#[test]
fn a_bursting_cloud_keeps_its_momentum() {
    let (mut world, id) = weightless(&cloud(Dimensions::Three, 200, [0.15, 100.0]));
    let before = velocities(&world, id);
    world.step(60).unwrap();
    let after = velocities(&world, id);
    assert!(before.iter().zip(&after).filter(|(a, b)| a.distance(**b) > 0.01).count() > 100);
    assert!(before.iter().sum::<Vec3>().distance(after.iter().sum()) < 1e-4);
}

#[test]
fn a_gas_in_a_box_keeps_its_energy_for_ten_seconds() {
    for (dimensions, count) in [(Dimensions::Three, 200), (Dimensions::Two, 30)] {
        let (mut world, id) = weightless(&cloud(dimensions, count, [0.18; 2]));
        let before = energy(&velocities(&world, id));
        world.step(600).unwrap();
        let kept = energy(&velocities(&world, id)) / before;
        assert!((kept - 1.0).abs() < 0.02, "{dimensions:?} kept {kept}");
    }
}
