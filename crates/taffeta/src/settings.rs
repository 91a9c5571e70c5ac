//! What a whole world shares: gravity, air and the length of a tick.

use crate::error::{self, Result};

/// The settings of a [`World`](crate::World).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// In m/s². `[0, -9.81, 0]` by default.
    pub gravity: [f32; 3],
    /// In kg/m³; 1.2 by default. 0 turns the lift and drag of fabric off.
    pub air_density: f32,
    /// Calm by default.
    pub wind: Wind,
    /// Ticks in a second of simulated time, from 10 to 1,000; 60 by default.
    pub tick_rate: u32,
    /// How long cloth and particles settle before the first frame and after a reset, from 0 to 60 s; 0 by
    /// default. Colliders and pins wait where they start, and time still starts at 0.
    pub settle: f32,
    /// Whether ticks sum the forces on pins and colliders, for
    /// [`World::read_forces`](crate::World::read_forces). It takes some time and changes no result; false by
    /// default.
    pub measure_forces: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: [0.0, -9.81, 0.0],
            air_density: 1.2,
            wind: Wind::default(),
            tick_rate: 60,
            settle: 0.0,
            measure_forces: false,
        }
    }
}

impl Settings {
    /// Checks every value, as [`World::new`](crate::World::new) does, but without a GPU.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        error::finite("gravity", &self.gravity, "m/s²")?;
        error::not_negative("air_density", self.air_density, "kg/m³")?;
        error::within("tick_rate", self.tick_rate, 10..=1000)?;
        error::within("settle (s)", self.settle, 0.0..=60.0)?;
        self.wind.validate()
    }

    pub(crate) fn tick_seconds(&self) -> f32 {
        1.0 / self.tick_rate as f32
    }
}

/// The motion of the air. It is a function of simulated time, so it pauses and rewinds with it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Wind {
    /// The mean velocity, in m/s.
    pub velocity: [f32; 3],
    /// How much the velocity varies in time and space, as a share of its speed, from 0 to 1.
    pub gust: f32,
    /// The strength of a slowly reversing force along z on each vertex of a
    /// [`SpringCloth`](crate::SpringCloth), in N.
    pub breeze: f32,
}

impl Wind {
    /// A wind without gusts, in m/s.
    pub fn steady(velocity: [f32; 3]) -> Self {
        Self { velocity, ..Self::default() }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        error::finite("wind", &self.velocity, "m/s")?;
        error::within("gust", self.gust, 0.0..=1.0)?;
        error::not_negative("breeze", self.breeze, "N")
    }
}
