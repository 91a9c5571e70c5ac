//! A set of particles on the GPU.
//!
//! Walls and gravity act on each axis by itself, so the buffers are plain runs of floats that the
//! kernel takes four at a time, in two dimensions or three. Positions go from one buffer to the
//! other, which leaves the last tick's for blending; velocities are written only where they change.

use super::{ParticleStart, Particles};
use crate::error::{self, Result};
use crate::gpu::{Gpu, LANES, Recorder, Shared, Stage, shared_struct, wgsl};
use glam::Vec3;

shared_struct! {
    struct Walls {
        low: [f32; 3],
        restitution: f32,
        high: [f32; 3],
        components: u32,
    }
}

/// Particles are made and sent this many at a time, so that the host never holds them all.
const BATCH: usize = 1 << 20;

pub(crate) struct ParticleSet {
    pub description: Particles,
    /// The last tick's, then the newest.
    pub positions: [wgpu::Buffer; 2],
    pub velocities: wgpu::Buffer,
    /// Of the fastest, in m/s.
    start_speed: f32,
    /// The next tick's first.
    stages: [Stage; 2],
}

impl ParticleSet {
    pub fn new(gpu: &Gpu, description: &Particles, tick: &wgpu::Buffer) -> Result<Self> {
        description.validate()?;
        let floats = description.count() as u64 * description.components() as u64;
        let bytes = floats.next_multiple_of(4) * 4;
        gpu.require_capacity(&format!("{} particles", description.count()), bytes)?;
        error::at_most("the coordinates of one particle set", floats, 1 << 31)?;

        let walls = gpu.uniform::<Walls>("walls");
        let [low, high] = description.room().map(Into::into);
        let components = description.components() as u32;
        gpu.write(
            &walls,
            0,
            &[Walls { low, restitution: description.restitution, high, components }],
        );
        let positions = [(); 2].map(|()| gpu.storage("particle positions", bytes));
        let velocities = gpu.storage("particle velocities", bytes);
        let kernel = gpu.kernel(wgsl!(particles::fly), "fly");
        let stages = [(1, 0), (0, 1)].map(|(from, to)| {
            let (from, to) = (&positions[from], &positions[to]);
            let shared = [("tick", tick), ("walls", &walls), ("velocities", &velocities)];
            kernel.bind(gpu, &[&shared[..], &[("before", from), ("after", to)]].concat())
        });
        let start_speed = match &description.start {
            ParticleStart::Scattered { speed, .. } => speed[1],
            ParticleStart::Given { velocities, .. } => {
                velocities.iter().map(|&it| Vec3::from(it).length()).fold(0.0, f32::max)
            }
        };
        let description = description.clone();
        let set = Self { description, positions, velocities, start_speed, stages };
        set.rewind(gpu)?;
        Ok(set)
    }

    /// That of the fastest, in m/s, if it fell from wall to wall.
    pub fn top_speed(&self, gravity: Vec3) -> f32 {
        let [low, high] = self.description.room();
        self.start_speed.hypot((2.0 * gravity.abs().dot(high - low)).sqrt())
    }

    pub fn rewind(&self, gpu: &Gpu) -> Result<()> {
        let components = self.description.components();
        let mut starts = self.description.starts();
        let (mut positions, mut velocities) = (Vec::new(), Vec::new());
        for first in (0..self.description.count()).step_by(BATCH) {
            positions.clear();
            velocities.clear();
            for [position, velocity] in starts.by_ref().take(BATCH) {
                positions.extend_from_slice(&position.to_array()[..components]);
                velocities.extend_from_slice(&velocity.to_array()[..components]);
            }
            if first > 0 && !gpu.is_recording() {
                gpu.wait(Some(gpu.queue.submit([])))?;
            }
            self.positions.iter().for_each(|to| gpu.write(to, first * components, &positions));
            gpu.write(&self.velocities, first * components, &velocities);
        }
        gpu.check()
    }

    pub fn write(&self, gpu: &Gpu, positions: &[[f32; 3]]) -> Result<()> {
        error::one_each("positions", positions.len(), self.description.count(), "particle")?;
        error::points("position", positions, "m")?;
        let components = self.description.components();
        let packed: Vec<f32> = positions.iter().flat_map(|at| &at[..components]).copied().collect();
        self.positions.iter().for_each(|buffer| gpu.write(buffer, 0, &packed));
        gpu.check()
    }

    /// Moves particles that meet nothing but their walls. `colliding` moves the others.
    pub fn fly(&self, recorder: &mut Recorder) {
        if !self.description.simulated || self.description.collide {
            return;
        }
        let groups = ((self.velocities.size() / 16) as u32).div_ceil(LANES);
        let rows = groups.div_ceil(u16::MAX.into());
        recorder.groups(&self.stages[0], [groups.div_ceil(rows), rows]);
    }

    /// Makes what the tick wrote the newest.
    pub fn swap(&mut self) {
        if self.description.simulated {
            self.stages.swap(0, 1);
            self.positions.swap(0, 1);
        }
    }

    pub fn bytes(&self) -> u64 {
        3 * self.velocities.size()
    }
}

pub(crate) fn wgsl() -> String {
    Walls::wgsl()
}

#[cfg(test)]
mod tests {
    use crate::{Dimensions, Gpu, ParticleStart, Particles, Settings, World};

    /// The plain rule: move, and past a wall clamp to it and turn around.
    fn twin(particles: &Particles, ticks: u32) -> Vec<[f32; 3]> {
        let [low, high] = particles.room();
        let fly = |[mut at, mut velocity]: [glam::Vec3; 2]| {
            for _ in 0..ticks {
                at += velocity * (1.0 / 120.0);
                for axis in (0..3).filter(|&k| at[k] < low[k] || at[k] > high[k]) {
                    velocity[axis] *= -particles.restitution;
                }
                at = at.clamp(low, high);
            }
            at.to_array()
        };
        particles.starts().map(fly).collect()
    }

    #[test]
    fn bouncing_matches_a_cpu_twin_and_stays_inside_the_walls() {
        let gpu = Gpu::new().unwrap();
        for (dimensions, count, restitution) in
            [(Dimensions::Two, 50, 1.0), (Dimensions::Three, 333, 0.8)]
        {
            let start = ParticleStart::Scattered { count, speed: [0.3, 0.8], seed: 7 };
            let mut particles = Particles::new(dimensions, start);
            (particles.half_size, particles.restitution) = ([0.0225, 0.03, 0.1], restitution);
            particles.collide = false;
            let settings = Settings { gravity: [0.0; 3], tick_rate: 120, ..Default::default() };
            let mut world = World::new(&gpu, settings).unwrap();
            let id = world.add_particles(&particles).unwrap();
            let [low, high] = particles.room();
            for second in 1..=10 {
                world.step(120).unwrap();
                let frame = world.read().unwrap().wait().unwrap();
                for (got, wanted) in
                    frame.particles(id).unwrap().iter().zip(twin(&particles, 120 * second))
                {
                    for axis in 0..particles.components() {
                        assert!(
                            (got[axis] - wanted[axis]).abs() < 1e-4,
                            "{got:?} is not {wanted:?}"
                        );
                        assert!((low[axis]..=high[axis]).contains(&got[axis]));
                    }
                }
            }
        }
    }

    #[test]
    fn scattered_particles_start_inside_at_their_speeds_in_all_directions() {
        let start = ParticleStart::Scattered { count: 8000, speed: [0.3, 0.8], seed: 1 };
        let mut particles = Particles::new(Dimensions::Two, start);
        particles.collide = false;
        let mut sectors = [0; 16];
        for [at, velocity] in particles.starts() {
            assert!(at.abs().max_element() <= 0.99);
            assert!((0.2999..0.8001).contains(&velocity.length()) && velocity.z == 0.0);
            let turns = velocity.y.atan2(velocity.x) / std::f32::consts::TAU + 0.5;
            sectors[(turns * 16.0) as usize % 16] += 1;
        }
        assert!(sectors.iter().all(|count| (430..570).contains(count)), "{sectors:?}");
    }
}
