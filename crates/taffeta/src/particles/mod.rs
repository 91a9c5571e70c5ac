//! Particles that fly under gravity and bounce inside a box of walls.

mod set;

pub(crate) use set::ParticleSet;

use crate::error::{self, Result};
use glam::Vec3;

/// Whether particles move in the xy plane or in space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dimensions {
    /// In the xy plane; z is always 0.
    Two,
    /// In space.
    Three,
}

/// Where particles start, and how fast.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ParticleStart {
    /// Spread evenly inside the walls, flying in all directions.
    Scattered {
        /// How many there are.
        count: u32,
        /// The lowest and the highest speed, in m/s.
        speed: [f32; 2],
        /// The same seed gives the same particles.
        seed: u64,
    },
    /// Listed one by one.
    Given {
        /// In m. Those outside the walls are brought in by the first tick.
        positions: Vec<[f32; 3]>,
        /// In m/s, one for each position.
        velocities: Vec<[f32; 3]>,
    },
}

/// A set of particles, to give to [`World::add_particles`](crate::World::add_particles). They pass
/// through each other.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particles {
    /// In the plane or in space.
    pub dimensions: Dimensions,
    /// How they start.
    pub start: ParticleStart,
    /// The low and the high corner of the box that holds them, in m; ±1 by default.
    pub walls: [[f32; 3]; 2],
    /// Half a particle's extent along each axis, in m; 0.01 by default.
    pub half_size: [f32; 3],
    /// The share of its speed toward a wall that a particle keeps, from 0 to 1; 1 by default.
    pub restitution: f32,
    /// True by default. If false, they move only by
    /// [`World::write_particles`](crate::World::write_particles).
    pub simulated: bool,
}

impl Particles {
    /// Particles with default walls, size and restitution.
    pub fn new(dimensions: Dimensions, start: ParticleStart) -> Self {
        Self {
            dimensions,
            start,
            walls: [[-1.0; 3], [1.0; 3]],
            half_size: [0.01; 3],
            restitution: 1.0,
            simulated: true,
        }
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        match &self.start {
            ParticleStart::Scattered { count, .. } => *count as usize,
            ParticleStart::Given { positions, .. } => positions.len(),
        }
    }

    /// Checks every value, as adding them to a world does, but without a GPU.
    pub fn validate(&self) -> Result<()> {
        error::require(self.count() > 0, "the count of particles", 0, "at least 1")?;
        error::points("walls' corner", &self.walls, "m")?;
        error::within("restitution", self.restitution, 0.0..=1.0)?;
        self.half_size.iter().try_for_each(|&half| error::not_negative("half_size", half, "m"))?;
        let [low, high] = self.room();
        let fits = (0..self.components()).all(|axis| low[axis] <= high[axis]);
        error::require(fits, "walls", self.walls, "min, then max, with room for a particle (m)")?;
        match &self.start {
            ParticleStart::Scattered { speed, .. } => {
                let ordered = 0.0 <= speed[0] && speed[0] <= speed[1] && speed[1] <= 1e9;
                error::require(
                    ordered,
                    "speed",
                    speed,
                    "the lowest, then the highest, from 0 to 1e9 (m/s)",
                )
            }
            ParticleStart::Given { positions, velocities } => {
                error::one_each("velocities", velocities.len(), positions.len(), "position")?;
                error::points("position", positions, "m")?;
                error::points("velocity", velocities, "m/s")
            }
        }
    }

    pub(crate) fn components(&self) -> usize {
        match self.dimensions {
            Dimensions::Two => 2,
            Dimensions::Three => 3,
        }
    }

    /// The box that a particle's centre stays in.
    fn room(&self) -> [Vec3; 2] {
        let half = Vec3::from(self.half_size);
        [Vec3::from(self.walls[0]) + half, Vec3::from(self.walls[1]) - half]
    }

    /// Each particle's first position and velocity, made one at a time.
    fn starts(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let mut random = fastrand::Rng::with_seed(match self.start {
            ParticleStart::Scattered { seed, .. } => seed,
            ParticleStart::Given { .. } => 0,
        });
        let [low, high] = self.room();
        let depth = (self.components() - 2) as f32;
        (0..self.count()).map(move |index| match &self.start {
            ParticleStart::Given { positions, velocities } => {
                [positions[index].into(), velocities[index].into()]
            }
            ParticleStart::Scattered { speed, .. } => {
                let speed = speed[0] + (speed[1] - speed[0]) * random.f32();
                let mut in_cube = || Vec3::from_array([(); 3].map(|()| random.f32()));
                let position = (low + (high - low) * in_cube()).min(high);
                // Rejection needs no sine, whose last bit differs between platforms.
                loop {
                    let heading = (in_cube() * 2.0 - 1.0) * Vec3::new(1.0, 1.0, depth);
                    if (1e-4..=1.0).contains(&heading.length_squared()) {
                        break [position, heading.normalize() * speed];
                    }
                }
            }
        })
    }
}
