//! Chooses a cloth's steps and substeps, for the stiffness that it is to have.
//!
//! A tick is some steps. A step is a kick, which applies bending and air as one impulse, then some
//! runs of a few substeps of stretch, shear and gravity. The kick and each run are one dispatch.
//! A coarse level takes one more, at the end of each step.

use super::capacity::Capacity;
use super::stability::{Bounds, Rates};

/// In-plane forces are taken this share of a substep ahead, which damps the fastest vibrations.
pub(super) const LOOKAHEAD: f64 = 0.2;

/// The largest share of a fold's velocity that internal damping may take in a step, at this (ω·step)².
pub(super) fn damping_limit(bending: f64) -> f64 {
    (0.57 - 0.16 * bending).max(0.4)
}

/// The highest (ω·substep)² of in-plane vibration: just under where it would be unstable. In a short
/// step, bending adds to it.
fn membrane_limit(substeps_in_step: u32) -> f64 {
    let share = if substeps_in_step < SHORT_STEP { 0.91 } else { 0.97 };
    share * 4.0 / (1.0 + 2.0 * LOOKAHEAD)
}

/// The highest (ω·step)² of bending. Higher, its kicks could resonate with the membrane faster than
/// the lookahead damps it.
fn bending_limit(substeps_in_step: u32) -> f64 {
    LOOKAHEAD * 21.0 / f64::from(substeps_in_step.max(4))
}

/// The highest (ω·step)² of the coarse level.
pub(super) const COARSE_LIMITS: Rates = Rates { membrane: 1.8, bending: 0.2 };

/// In a tick.
pub(super) const MOST_STEPS: f64 = 8192.0;

/// The substeps that a step may have. With one, bending and membrane would have to share their
/// limits; more would leave bending too few steps; and each of these splits into shallow runs.
const SUBSTEPS_IN_STEP: [u32; 8] = [2, 3, 4, 6, 8, 9, 10, 12];
/// The fewest that keep the membrane's whole limit. With more between two steps of contact, taut
/// cloth would pull further through what holds it than contact can push back.
const SHORT_STEP: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Plan {
    /// In a tick. Even, since each kick and run swaps two buffers of nodes and a tick ends in the first.
    pub steps: u32,
    /// In a step.
    pub runs: u32,
    /// In a run.
    pub substeps: u32,
    /// The length of a step, in s.
    pub step: f64,
    pub has_coarse_level: bool,
}

/// The fastest vibrations of a cloth's nodes, with any inertia that they were given, and of its
/// coarse level.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spectrum {
    pub fine: Rates,
    pub coarse: Option<Rates>,
}

impl Spectrum {
    pub fn unscaled(bounds: &Bounds) -> Self {
        Self { fine: bounds.fastest(), coarse: None }
    }

    /// The squared steps a second that each N/m of stretch and each N·m of bend takes.
    fn step_rates(&self, in_step: u32) -> Rates {
        let (fine, coarse) = (self.fine, self.coarse.unwrap_or_default());
        let membrane = fine.membrane / membrane_limit(in_step) / f64::from(in_step).powi(2);
        Rates {
            membrane: membrane.max(coarse.membrane / COARSE_LIMITS.membrane),
            bending: (fine.bending / bending_limit(in_step))
                .max(coarse.bending / COARSE_LIMITS.bending),
        }
    }

    /// The most stretch stiffness that a tick of this length has steps for, in N/m.
    pub fn most_stretch(&self, tick: f64) -> f64 {
        (MOST_STEPS / tick).powi(2) / self.step_rates(SHORT_STEP).membrane
    }
}

/// What a plan must carry.
#[derive(Clone, Copy, Debug)]
pub(super) struct Demand {
    /// Against a sudden stretch, in N/m.
    pub stretch: f64,
    /// In N·m.
    pub bend: f64,
    /// The fewest steps in a tick.
    pub least_steps: f64,
    /// The most that bending may ask for.
    pub bending_steps: f64,
    /// In s.
    pub tick: f64,
    pub nodes: usize,
}

impl Demand {
    pub fn without_budget(self) -> Self {
        Self { bending_steps: f64::MAX, ..self }
    }

    /// The cheapest plan that meets it. That is the same on every device and in every world, which
    /// may only split its runs differently.
    pub fn plan(&self, spectrum: &Spectrum) -> Plan {
        let deepest_run = Capacity::REFERENCE.deepest_run(self.nodes, self.nodes);
        let has_coarse_level = spectrum.coarse.is_some();
        let with = |in_step: u32| {
            let rates = spectrum.step_rates(in_step);
            let folds = (self.bend * rates.bending).sqrt() * self.tick;
            let stretch = (self.stretch * rates.membrane).sqrt() * self.tick;
            let steps = folds.min(self.bending_steps).max(stretch).max(self.least_steps);
            // The allowance keeps a rounding error from costing two more steps.
            let steps = 2.0 * (steps.max(1.0) / 2.0 - 1e-4).ceil();
            let step = self.tick / steps;
            Plan { steps: steps as u32, runs: 1, substeps: in_step, step, has_coarse_level }
                .in_runs_of(deepest_run)
        };
        // The longer a step, the coarser its coarse level would have to be.
        let choices = if has_coarse_level { &[SHORT_STEP] } else { &SUBSTEPS_IN_STEP[..] };
        choices.iter().copied().map(with).min_by_key(Plan::cost).unwrap_or_else(|| with(SHORT_STEP))
    }
}

impl Plan {
    /// The same steps and substeps, in as few runs as have at most this many each.
    pub fn in_runs_of(self, most: u32) -> Self {
        let in_step = self.in_step();
        let runs = (1..in_step)
            .find(|&runs| in_step.is_multiple_of(runs) && in_step / runs <= most)
            .unwrap_or(in_step);
        Self { runs, substeps: in_step / runs, ..self }
    }

    /// The most stretch stiffness that it carries, in N/m.
    pub fn most_stretch(&self, spectrum: &Spectrum) -> f64 {
        1.0 / (self.step.powi(2) * spectrum.step_rates(self.in_step()).membrane)
    }

    /// The most bending rigidity that it carries, in N·m.
    pub fn most_bend(&self, spectrum: &Spectrum) -> f64 {
        // With the allowance that its steps were rounded by.
        1.001 / (self.step.powi(2) * spectrum.step_rates(self.in_step()).bending)
    }

    /// The highest squared angular frequencies that it carries, of stretch and of bending.
    pub fn limits(&self) -> Rates {
        Rates {
            membrane: membrane_limit(self.in_step()) / self.substep().powi(2),
            bending: bending_limit(self.in_step()) / self.step.powi(2),
        }
    }

    /// How often in a tick contact must act to hold this cloth: against its weight, for which this
    /// many steps are enough, and against blows.
    pub fn contact_steps(&self, bearing_steps: u32) -> [u32; 2] {
        let short = (self.steps * self.in_step()).div_ceil(SHORT_STEP);
        [short.min(bearing_steps), short].map(|steps| steps.max(self.steps))
    }

    /// One of this many equal slices of the tick. Its steps and substeps are no longer than the
    /// whole's, so it is as stable.
    pub fn slice(self, slices: u32) -> Self {
        let in_step = self.in_step();
        let with = |substeps: u32| {
            let steps = (self.steps * in_step).div_ceil(slices * substeps);
            let step = self.step * (f64::from(self.steps) / f64::from(steps * slices));
            Self { steps, runs: 1, substeps, step, ..self }.in_runs_of(self.substeps)
        };
        let shorter = SUBSTEPS_IN_STEP.into_iter().filter(|n| (SHORT_STEP..in_step).contains(n));
        let shorter = shorter.filter(|_| slices > 1).map(with);
        shorter.chain([with(in_step)]).min_by_key(Self::cost).unwrap_or(self)
    }

    /// Like [`slice`](Self::slice), for slices that must end in the first buffer of nodes.
    pub fn even_slice(self, slices: u32) -> Self {
        let slice = self.slice(slices);
        let steps = slice.steps + slice.steps * (1 + slice.runs) % 2;
        Self { steps, step: slice.step * (f64::from(slice.steps) / f64::from(steps)), ..slice }
    }

    /// Measured, in the time of a substep: a kick takes about ten, starting a run five, and the
    /// coarse level three.
    pub fn cost(&self) -> u64 {
        let in_step = 10 + self.runs * (5 + self.substeps) + 3 * u32::from(self.has_coarse_level);
        u64::from(self.steps) * u64::from(in_step)
    }

    pub fn dispatches(&self) -> u32 {
        self.steps * (1 + self.runs + u32::from(self.has_coarse_level))
    }

    /// The same for plans with the same steps and runs.
    pub fn name(&self) -> u32 {
        16 * self.steps + self.runs
    }

    /// Its substeps in a step.
    pub fn in_step(&self) -> u32 {
        self.runs * self.substeps
    }

    /// In s.
    pub fn substep(&self) -> f64 {
        self.step / f64::from(self.in_step())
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
            v -= bending / count * x + damping * v;
            for _ in 0..substeps {
                v -= membrane * (x + LOOKAHEAD * v);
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
    fn slices_fill_the_tick_with_steps_that_are_as_stable_as_the_wholes() {
        let counts = |most| (1..=most).flat_map(|a| (1..=60).map(move |b| (a, b)));
        for (in_step, depth) in SUBSTEPS_IN_STEP.into_iter().flat_map(|n| [(n, 2), (n, 5), (n, 12)])
        {
            for (steps, slices) in counts(40) {
                let step = 1.0 / f64::from(steps);
                let whole =
                    Plan { steps, runs: 1, substeps: in_step, step, has_coarse_level: false }
                        .in_runs_of(depth);
                let part = whole.slice(slices);
                let own = part.runs * part.substeps;
                assert!((part.step * f64::from(part.steps * slices) - 1.0).abs() < 1e-12);
                assert!(part.step <= step + 1e-12 && part.substep() <= whole.substep() + 1e-12);
                assert!(membrane_limit(own) >= membrane_limit(in_step));
                assert!(bending_limit(own) >= bending_limit(in_step));
                assert!(part.substeps <= whole.substeps, "its halos are only so deep");
            }
        }
    }

    #[test]
    fn no_vibration_within_the_limits_grows() {
        let up_to = |limit: f64, parts: u32| {
            (0..=parts).map(move |part| limit * f64::from(part) / f64::from(parts))
        };
        for substeps in SUBSTEPS_IN_STEP {
            for membrane in up_to(membrane_limit(substeps), 400) {
                for bending in up_to(bending_limit(substeps), 8) {
                    for damping in up_to(damping_limit(bending), 8) {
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
