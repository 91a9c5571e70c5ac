//! Chooses a cloth's substeps from its mesh and its fabric.
//!
//! A tick is some steps, of one dispatch each. A step applies bending and air once, as an impulse,
//! then takes a few substeps of stretch, shear and gravity.

use super::Cloth;
use super::stability::{System, percentile};

/// In-plane forces are taken this share of a substep ahead, which damps the fastest vibrations.
pub(super) const LOOKAHEAD: f64 = 0.15;
/// The highest (ω·substep)² of in-plane vibration. With the lookahead, 3.08 would be unstable.
const MEMBRANE_LIMIT: f64 = 2.8;
/// The highest (ω·step)² of bending. Higher, its impulses could resonate with the membrane.
const BENDING_LIMIT: f64 = 0.8;
/// The largest share of a fold's velocity that internal damping may take in a step.
const DAMPING_LIMIT: f64 = 0.4;

/// At quality 1 a cloth is at least so stiff that its own weight, hung over its whole span, is this
/// fraction of its stiffness; or else as stiff as its fabric.
const WEIGHT_STRAIN: f64 = 1.0 / 100.0;
const STANDARD_GRAVITY: f64 = 9.81;
/// At quality 1, air and tethers act at least this often a second.
const LEAST_STEP_RATE: f64 = 480.0;
/// At quality 1, stiff bending may ask for steps until nodes × steps a second comes to this.
const BENDING_WORK: f64 = 2.4e8;
const MOST_STEPS: f64 = 8192.0;

/// Deeper halos would cost more than the dispatches that they save.
pub(super) const MOST_SUBSTEPS: u32 = 4;
/// With one substep a step, bending and membrane would have to share their limits.
pub(super) const LEAST_SUBSTEPS: u32 = 2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// In a tick. Even, so that the state ends each tick in the buffer that it began in.
    pub steps: u32,
    /// In a step.
    pub substeps: u32,
    /// The length of a step, in s.
    pub step: f64,
}

/// The steps and substeps a second that a cloth asks for.
pub(super) struct Demand {
    steps: f64,
    substeps: f64,
    membrane_rates: Vec<f64>,
    bending_rates: Vec<f64>,
}

/// What each triangle may be given.
pub(super) struct Caps {
    /// In N/m.
    pub membrane: f64,
    /// Its bending rigidity, in N·m.
    pub rigidity: f64,
    /// Its internal damping, in s.
    pub lag: f64,
}

impl Demand {
    /// `span` is how far the cloth can hang from what holds it, in m.
    pub fn new(cloth: &Cloth, membrane: &System<3>, bending: &System<6>, span: f64) -> Self {
        let quality = f64::from(cloth.quality);
        // Percentiles, so that a few slivers do not set the cost. Stretch gathers where triangles
        // are small, so those count alike; folds are seen where the area is.
        let most = |rates: &[f64], share| percentile(rates, |_| 1.0, share);
        let most_area = |rates: &[f64]| percentile(rates, |at| bending.areas[at], 0.95);

        let rates = membrane.first_rates();
        let membrane_rates = membrane.refine(&rates, most(&rates, 0.9));
        let weight = f64::from(cloth.fabric.density) * STANDARD_GRAVITY * span;
        let enough = weight / WEIGHT_STRAIN * quality.powi(2) * most(&membrane_rates, 0.9);
        let exact = cloth.fabric.stiffest() * most(&membrane_rates, 0.99);

        let rates = bending.first_rates();
        let bending_rates = bending.refine(&rates, most_area(&rates));
        let folds =
            (f64::from(cloth.fabric.bend) * most_area(&bending_rates) / BENDING_LIMIT).sqrt();
        let affordable = quality * BENDING_WORK / bending.inverse_masses.len() as f64;
        Self {
            steps: (folds * quality.min(1.0)).min(affordable).max(LEAST_STEP_RATE * quality),
            substeps: (enough.min(exact) / MEMBRANE_LIMIT).sqrt(),
            membrane_rates,
            bending_rates,
        }
    }

    pub fn plan(&self, tick_seconds: f64, most_substeps: u32) -> Plan {
        let substeps = self.substeps * tick_seconds;
        let steps = (self.steps * tick_seconds).max(substeps / f64::from(most_substeps));
        // The allowance keeps a rounding error from costing two more steps.
        let steps = 2.0 * (steps.clamp(1.0, MOST_STEPS) / 2.0 - 1e-4).ceil();
        Plan {
            steps: steps as u32,
            substeps: ((substeps / steps).ceil() as u32).clamp(LEAST_SUBSTEPS, most_substeps),
            step: tick_seconds / steps,
        }
    }

    pub fn caps(
        &self,
        cloth: &Cloth,
        membrane: &System<3>,
        bending: &System<6>,
        plan: Plan,
    ) -> Vec<Caps> {
        let fabric = &cloth.fabric;
        let membrane_limit = MEMBRANE_LIMIT / plan.substep().powi(2);
        let bending_limit = BENDING_LIMIT / plan.step.powi(2);
        let membrane_rates =
            membrane.refine(&self.membrane_rates, membrane_limit / fabric.stiffest());
        let bending_rates =
            bending.refine(&self.bending_rates, bending_limit / f64::from(fabric.bend));
        let caps = |(membrane_rate, bending_rate): (f64, f64)| {
            let rigidity = f64::from(fabric.bend).min(bending_limit / bending_rate);
            let most_lag = DAMPING_LIMIT / (rigidity * bending_rate * plan.step);
            Caps {
                membrane: if membrane_rate > 0.0 {
                    fabric.stiffest().min(membrane_limit / membrane_rate)
                } else {
                    0.0
                },
                rigidity: if bending_rate > 0.0 { rigidity } else { 0.0 },
                lag: f64::from(fabric.internal_damping).min(most_lag),
            }
        };
        membrane_rates.into_iter().zip(bending_rates).map(caps).collect()
    }
}

impl Plan {
    /// In s.
    pub fn substep(&self) -> f64 {
        self.step / f64::from(self.substeps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{DMat2, DVec2};

    /// How much one step amplifies a vibration that both membrane and bending drive.
    fn growth(substeps: u32, membrane: f64, bending: f64, damping: f64) -> f64 {
        let count = f64::from(substeps);
        let step = |DVec2 { mut x, y: mut v }| {
            let mut kick = -bending / count * (x + LOOKAHEAD * v) - damping * v;
            for _ in 0..substeps {
                v += std::mem::take(&mut kick) - membrane * (x + LOOKAHEAD * v);
                x += v;
            }
            DVec2::new(x, v)
        };
        let map = DMat2::from_cols(step(DVec2::X), step(DVec2::Y));
        let (half_trace, determinant) = ((map.x_axis.x + map.y_axis.y) / 2.0, map.determinant());
        match half_trace.powi(2) - determinant {
            real if real >= 0.0 => half_trace.abs() + real.sqrt(),
            _ => determinant.sqrt(),
        }
    }

    #[test]
    fn no_vibration_within_the_limits_grows() {
        let up_to = |limit: f64, parts: u32| {
            (0..=parts).map(move |part| limit * f64::from(part) / f64::from(parts))
        };
        for substeps in LEAST_SUBSTEPS..=MOST_SUBSTEPS {
            for membrane in up_to(MEMBRANE_LIMIT, 400) {
                for bending in up_to(BENDING_LIMIT, 8) {
                    for damping in up_to(DAMPING_LIMIT, 8) {
                        let growth = growth(substeps, membrane, bending, damping);
                        assert!(
                            growth <= 1.0 + 1e-9,
                            "{substeps} {membrane} {bending} {damping}: {growth}"
                        );
                    }
                }
            }
        }
        assert!(growth(4, 3.2, 0.0, 0.0) > 1.0);
    }
}
