//! Particles that fly under gravity and bounce inside a box of walls, each `set` by itself, or
//! all together in `colliding`.

mod colliding;
mod lattice;
pub(crate) mod layout;
mod pace;
pub(crate) mod set;
#[cfg(test)]
mod twin;

pub(crate) use colliding::CollidingParticles;
pub(crate) use set::ParticleSet;

use crate::error::{self, Result};
use crate::friction::check_friction;
use glam::Vec3;
use lattice::Lattice;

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
    /// Spread evenly, flying in all directions. Those that collide start on a jittered lattice.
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

/// A set of particles, to give to [`World::add_particles`](crate::World::add_particles).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particles {
    /// In the plane or in space.
    pub dimensions: Dimensions,
    /// How they start.
    pub start: ParticleStart,
    /// The low and the high corner of the box that holds them, in m; ±1 by default.
    pub walls: [[f32; 3]; 2],
    /// The box that scattered particles start in, as far as it is inside the walls; all of that by
    /// default.
    pub start_box: Option<[[f32; 3]; 2]>,
    /// Half a particle's extent along each axis, in m; 0.01 by default. It collides as a sphere with
    /// the largest of these as its radius.
    pub half_size: [f32; 3],
    /// The share of its speed toward a wall, a collider or another particle that a particle keeps,
    /// from 0 to 1; 1 by default. Two particles meet with the lower of their values.
    pub restitution: f32,
    /// Whether they meet each other, other such sets, colliders and cloth; true by default. If
    /// false, they meet only their walls, and cost far less.
    pub collide: bool,
    /// Of each, in kg; 0.001 by default.
    pub mass: f32,
    /// Against cloth and colliders; 0 by default. Particles do not spin, so with friction they
    /// slide and stop where a ball would roll.
    pub friction: f32,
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
            start_box: None,
            half_size: [0.01; 3],
            restitution: 1.0,
            collide: true,
            mass: 0.001,
            friction: 0.0,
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
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        error::require(self.count() > 0, "the count of particles", 0, "at least 1")?;
        error::points("walls' corner", &self.walls, "m")?;
        error::within("restitution", self.restitution, 0.0..=1.0)?;
        self.half_size.iter().try_for_each(|&half| error::not_negative("half_size", half, "m"))?;
        let [low, high] = self.room();
        let fits = (0..self.components()).all(|axis| low[axis] <= high[axis]);
        error::require(fits, "walls", self.walls, "min, then max, with room for a particle (m)")?;
        let weighable = (1e-12..=1e9).contains(&self.mass);
        error::require(weighable, "mass", self.mass, "from 1e-12 to 1e9 (kg)")?;
        check_friction(self.friction)?;
        let has_size = !self.is_colliding() || self.radius() >= 1e-6;
        error::require(has_size, "the radius", self.radius(), "at least 1e-6 (m), or collide off")?;
        match &self.start {
            ParticleStart::Scattered { speed, .. } => {
                self.check_start_box()?;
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

    fn check_start_box(&self) -> Result<()> {
        error::points("start_box's corner", self.start_box.as_slice().as_flattened(), "m")?;
        let [low, high] = self.start_room();
        let expected = "min, then max, with room for a particle inside the walls (m)";
        let corners = self.start_box.unwrap_or(self.walls);
        error::require(low.cmple(high).all(), "start_box", corners, expected)?;
        let fit = !self.is_colliding() || self.lattice().is_some();
        let expected = format!(
            "no more than fit side by side where they start, at a radius of {} m; or turn collide off",
            self.radius()
        );
        error::require(fit, "the count of particles", self.count(), &expected)
    }

    pub(crate) fn is_colliding(&self) -> bool {
        self.collide && self.simulated
    }

    pub(crate) fn radius(&self) -> f32 {
        self.half_size[..self.components()].iter().copied().fold(0.0, f32::max)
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

    /// The box that a scattered particle's centre starts in.
    fn start_room(&self) -> [Vec3; 2] {
        let ([low, high], half) = (self.room(), Vec3::from(self.half_size));
        let [from, to] = self.start_box.unwrap_or(self.walls).map(Vec3::from);
        let is_flat = glam::BVec3::new(false, false, self.components() == 2);
        [low.max(from + half), high.min(to - half)].map(|at| Vec3::select(is_flat, Vec3::ZERO, at))
    }

    fn lattice(&self) -> Option<Lattice> {
        Lattice::new(self.start_room(), 2.0 * self.radius(), self.count())
    }

    /// Each particle's first position and velocity, made one at a time.
    fn starts(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let mut random = fastrand::Rng::with_seed(match self.start {
            ParticleStart::Scattered { seed, .. } => seed,
            ParticleStart::Given { .. } => 0,
        });
        let [low, high] = self.start_room();
        let lattice = self.is_colliding().then(|| self.lattice()).flatten();
        let depth = (self.components() - 2) as f32;
        (0..self.count()).map(move |index| match &self.start {
            ParticleStart::Given { positions, velocities } => {
                [positions[index].into(), velocities[index].into()]
            }
            ParticleStart::Scattered { speed, .. } => {
                let speed = speed[0] + (speed[1] - speed[0]) * random.f32();
                let mut in_cube = || Vec3::from_array([(); 3].map(|()| random.f32()));
                let position = match &lattice {
                    Some(lattice) => lattice.place(index as u32, in_cube()),
                    None => low + (high - low) * in_cube(),
                };
                let position = position.min(high);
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
