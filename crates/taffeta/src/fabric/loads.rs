//! The loads on a cloth, and the stiffness that bears them.
//!
//! They are estimated on the host, from what a tick is given: gravity, wind, particles, pressure, and the
//! motion of pins, wearers and colliders. Measuring the cloth itself would need a readback, whose delay
//! differs from run to run.

use super::Fabric;
use super::model::{Model, STANDARD_GRAVITY};
use crate::Settings;
use glam::Vec3;
use std::f64::consts::{PI, SQRT_2};

/// At quality 1 a cloth is so stiff that a lasting weight stretches it by this much,
const WEIGHT_STRAIN: f64 = 0.01;
/// and the worst that a gust or a jerk could do by this much.
const PEAK_STRAIN: f64 = 0.04;
/// A change of velocity is a jerk if it comes within this time, in s: about what a wave takes to
/// cross a garment and come back.
const SUDDEN: f32 = 1.0 / 60.0;
/// In s: how slowly the peaks of a cloth's motion are forgotten. It goes on swinging after them.
const MEMORY: f32 = 1.0;

/// What loads every cloth in a world.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Surroundings {
    /// In m/s².
    gravity: f64,
    air_density: f64,
    /// With its strongest gust, in m/s.
    wind: f64,
    /// Of all colliding particles and solids with mass, in kg.
    particles_mass: f64,
    /// The most that one of them can have, in J.
    particle_energy: f64,
    /// Of the smallest collider that could have picked cloth up, in 1/m.
    inverse_radius: f64,
}

impl Surroundings {
    pub fn new(settings: &Settings) -> Self {
        let wind = Vec3::from(settings.wind.velocity).as_dvec3().length();
        Self {
            gravity: Vec3::from(settings.gravity).as_dvec3().length(),
            air_density: settings.air_density.into(),
            wind: wind * f64::from(1.0 + settings.wind.gust),
            ..Self::default()
        }
    }

    /// With a collider of this radius, in m, that may carry cloth.
    pub fn with_carrier(self, radius: f32) -> Self {
        Self { inverse_radius: self.inverse_radius.max(f64::from(radius).recip()), ..self }
    }

    /// With this many more particles or solids of this mass, in kg, and top speed, in m/s.
    pub fn with_particles(self, count: usize, mass: f32, speed: f32) -> Self {
        let energy = 0.5 * f64::from(mass) * f64::from(speed).powi(2);
        Self {
            particles_mass: self.particles_mass + count as f64 * f64::from(mass),
            particle_energy: self.particle_energy.max(energy),
            ..self
        }
    }
}

/// What one tick asks of a cloth.
pub(crate) struct Demands {
    pub around: Surroundings,
    /// Its lowest and highest: of its pins, and of its wearer's skin.
    pub velocities: [[Vec3; 2]; 2],
    /// In s since it started.
    pub ends_at: f64,
}

/// How a cloth's pins and wearer have lately moved, in m/s.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct RecentMotion {
    /// Of the pins and of the skin: the lowest and the highest along each axis, a moment ago.
    velocities: [[Vec3; 2]; 2],
    top_speed: f32,
    /// Of each.
    hardest_jerks: [f32; 2],
}

impl RecentMotion {
    /// Takes in those velocities, for a tick of this length.
    pub fn observe(&mut self, velocities: [[Vec3; 2]; 2], seconds: f32) {
        let (share, kept) = ((seconds / SUDDEN).min(1.0), 1.0 - seconds / MEMORY);
        self.top_speed *= kept;
        for (kind, [low, high]) in velocities.into_iter().enumerate() {
            let [was_low, was_high] = self.velocities[kind];
            let jerk = low.distance(was_low).max(high.distance(was_high));
            self.hardest_jerks[kind] = jerk.max(kept * self.hardest_jerks[kind]);
            self.top_speed = self.top_speed.max(low.abs().max(high.abs()).length());
            self.velocities[kind] = [was_low.lerp(low, share), was_high.lerp(high, share)];
        }
    }
}

/// What constraints ask of a cloth.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Held {
    pub is_sewn: bool,
    /// The mass of the cloth that is sewn to it and hangs from it, in kg.
    pub borne: f64,
    /// That attachments hold.
    pub vertices: usize,
}

impl Held {
    pub fn is_constrained(&self) -> bool {
        self.is_sewn || self.vertices > 0
    }
}

/// What a cloth must bear. Both figures rise by steps, so that they seldom change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Load {
    /// The stiffness that it takes at quality 1, in N/m.
    pub stiffness: f64,
    /// The highest tension, in N/m.
    pub tension: f64,
}

/// What a cloth offers to loads.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exposure {
    /// As in the model.
    tension: f64,
    span: f64,
    density: f64,
    /// Across which one vertex bears a load.
    edge: f64,
    /// Of it all; or of a rope's longest strand, with how many such it comes to.
    area: f64,
    strands: f64,
    /// The length that bears a weight which lies in it.
    rim: f64,
    /// The larger of its drag and its lift.
    drag: f64,
    /// The tension from its pressure.
    inflation: f64,
}

impl Exposure {
    pub fn new(fabric: &Fabric, model: &Model) -> Self {
        let Model { tension, span, density, edge, .. } = *model;
        let (area, drag) = (model.areas.iter().sum::<f64>(), fabric.drag.max(fabric.lift).into());
        let (rim, inflation) = (2.0 * f64::sqrt(PI * area), model.pressure.tension);
        Self { tension, span, density, edge, area, strands: 1.0, rim, drag, inflation }
    }

    /// Of a strip of this width, with the length of its longest strand and of all, in m.
    pub fn of_rope(fabric: &Fabric, width: f64, span: f64, length: f64) -> Self {
        let (density, drag) = (fabric.density.into(), fabric.drag.into());
        let (tension, area) = (density * STANDARD_GRAVITY * span, width * span);
        Self {
            tension,
            span,
            density,
            edge: width,
            area,
            strands: length / span,
            rim: 2.0 * width,
            drag,
            inflation: 0.0,
        }
    }

    /// In kg.
    pub fn mass(&self) -> f64 {
        self.density * self.area * self.strands
    }

    /// That of its own weight on Earth, which is the least that it is given.
    pub fn own_weight(&self) -> Load {
        Load { stiffness: self.tension / WEIGHT_STRAIN, tension: self.tension }
    }

    pub fn load(&self, around: &Surroundings, motion: &RecentMotion, held: &Held) -> Load {
        let mass = self.mass() + held.borne;
        let weight = self.tension * (mass / self.mass()) * around.gravity / STANDARD_GRAVITY;
        // Face on to the air, it bellies with a radius of about its span.
        let airspeed = around.wind + f64::from(motion.top_speed);
        let wind = 0.5 * around.air_density * self.drag * airspeed.powi(2) * self.span;
        // A pin's jerk sends a wave along it, whose strain is the jerk's speed over the wave's. Skin
        // strikes across it, which takes 2·strain^1.5 for the square of that (Smith and others, 1958).
        let [along, across] = motion.hardest_jerks.map(|it| self.density * f64::from(it).powi(2));
        let jerk = (along / PEAK_STRAIN).max(across / (2.0 * PEAK_STRAIN.sqrt()));
        // A round hammock bears a weight by a slope of the square root of its strain.
        let particles = around.particles_mass * around.gravity / (self.rim * WEIGHT_STRAIN.sqrt());
        // A gripper bears it all, on one edge if it is smaller than that.
        let carried =
            mass / self.strands * around.gravity * around.inverse_radius.min(self.edge.recip());
        // Attachments have no tethers to help them, so the edges around them bear it all.
        let hung = if held.vertices == 0 {
            0.0
        } else {
            mass * around.gravity / (held.vertices as f64 * self.edge)
        };
        // About half of it takes up the energy of a blow.
        let blow = 4.0 * around.particle_energy / (self.area * PEAK_STRAIN);

        let lasting = weight.max(particles).max(carried).max(self.inflation);
        let passing = wind.max(jerk).max(blow).max(hung);
        let least = self.own_weight();
        Load {
            stiffness: step_up(
                least.stiffness,
                (lasting / WEIGHT_STRAIN).max(passing / PEAK_STRAIN),
            ),
            tension: step_up(least.tension, lasting.max(passing)),
        }
    }
}

/// The least, times the first power of √2 that comes within 5% of what is wanted.
fn step_up(least: f64, wanted: f64) -> f64 {
    let ladder = std::iter::successors(Some(least), |rung| Some(rung * SQRT_2));
    ladder.take(128).find(|rung| 1.05 * rung >= wanted).unwrap_or(least * 2f64.powi(64))
}
