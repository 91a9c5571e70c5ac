//! Chooses a cloth's substeps from its mesh and its fabric.
//!
//! A tick is some steps. A step is a kick, which applies bending and air as one impulse, then some
//! runs of a few substeps of stretch, shear and gravity. The kick and each run are one dispatch.

use super::capacity::Capacity;
use super::model::{Model, STANDARD_GRAVITY};
use super::stability::percentile;
use super::{BATCH, Cloth, Fabric};
use rayon::prelude::*;

/// In-plane forces are taken this share of a substep ahead, which damps the fastest vibrations.
pub(super) const LOOKAHEAD: f64 = 0.2;
/// The largest share of a fold's velocity that internal damping may take in a step.
const DAMPING_LIMIT: f64 = 0.4;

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

/// At quality 1 a cloth is so stiff that its own weight stretches it by this much at its pins, or
/// else as stiff as its fabric.
const WEIGHT_STRAIN: f64 = 1.0 / 100.0;
/// Nor is its fastest vibration slower than this, in rad/s: on a coarse mesh, the crack of a whip
/// falls on single triangles.
const LEAST_STRETCH_FREQUENCY: f64 = 5600.0;
/// From quality 1 up, air and tethers act at least this often a second.
const LEAST_STEP_RATE: f64 = 360.0;
/// And before a vertex has fallen by this share of an edge, or the tethers would jerk it.
const FALL_IN_STEP: f64 = 1.0 / 700.0;
/// At quality 1, stiff bending may ask for steps until nodes × steps a second comes to this.
const BENDING_WORK: f64 = 2.4e8;
/// Where ρ·g·span³/B is under this, bending makes the cloth's shape and not just its wrinkles, and
/// may ask for more work in proportion.
const SHAPING_WEIGHT: f64 = 3e4;
const MOST_STEPS: f64 = 8192.0;

/// The substeps that a step may have. With one, bending and membrane would have to share their
/// limits; more would leave bending too few steps; and each of these splits into shallow runs.
const SUBSTEPS_IN_STEP: [u32; 8] = [2, 3, 4, 6, 8, 9, 10, 12];
/// The fewest that keep the membrane's whole limit. With more between two steps of contact, taut
/// cloth would pull further through what holds it than contact can push back.
const SHORT_STEP: u32 = 4;
/// For its weight alone, contact need not act more often than it takes for a cloth's whole weight, on one vertex, to move
/// that by this many edges in a step; or than this often a second.
const BORNE_IN_STEP: f64 = 2.0;
const ENOUGH_CONTACT_RATE: f64 = 960.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// In a tick. Even, since each dispatch swaps two buffers of nodes and a tick ends in the first.
    pub steps: u32,
    /// In a step.
    pub runs: u32,
    /// In a run.
    pub substeps: u32,
    /// The length of a step, in s.
    pub step: f64,
    /// The steps of contact in a tick that bear the cloth's weight.
    bearing_steps: u32,
}

/// What a cloth asks for.
pub(super) struct Demand {
    /// The fewest steps a second.
    least_steps: f64,
    /// The most steps a second that bending may ask for.
    most_steps: f64,
    /// The squared angular frequency of its folds.
    folding: f64,
    /// And of its stretch.
    stretching: f64,
    /// The steps of contact a second that bear its weight.
    bearing: f64,
    membrane_rates: Vec<f64>,
    bending_rates: Vec<f64>,
}

/// What each triangle may be given.
pub(super) struct Caps {
    /// In N/m.
    pub membrane: f64,
    /// Its bending rigidity, in N·m.
    pub rigidity: f64,
    /// Its share of the fabric's internal damping.
    pub damping_share: f64,
}

impl Demand {
    pub fn new(cloth: &Cloth, model: &Model) -> Self {
        let quality = f64::from(cloth.quality);
        // Percentiles, so that a few slivers do not set the cost. Stretch gathers where triangles
        // are small, so those count alike; folds are seen where the area is.
        let most = |rates: &[f64], share| percentile(rates, |_| 1.0, share);
        let most_area = |rates: &[f64]| percentile(rates, |at| model.areas[at], 0.95);

        let rates = model.membrane().first_rates();
        let membrane_rates = model.membrane().refine(&rates, most(&rates, 0.9));
        let enough = model.tension / WEIGHT_STRAIN * quality.powi(2) * most(&membrane_rates, 0.9);
        let exact = cloth.fabric.stiffest() * most(&membrane_rates, 0.99);

        let rates = model.bending().first_rates();
        let bending_rates = model.bending().refine(&rates, most_area(&rates));
        let shaping = (SHAPING_WEIGHT * f64::from(cloth.fabric.bend)
            / (model.tension * model.span.powi(2)))
        .max(1.0);
        let edge = (2.0 * percentile(&model.areas, |at| model.areas[at], 0.5)).sqrt();
        let tethering = (STANDARD_GRAVITY / (2.0 * FALL_IN_STEP * edge)).sqrt();
        let vertices = model.areas.iter().sum::<f64>() / edge.powi(2);
        let bearing = (vertices * STANDARD_GRAVITY / (BORNE_IN_STEP * edge)).sqrt();
        Self {
            bearing: bearing.max(ENOUGH_CONTACT_RATE) * quality,
            least_steps: tethering.max(LEAST_STEP_RATE) * quality.min(1.0),
            most_steps: quality * BENDING_WORK * shaping / model.masses.len() as f64,
            folding: f64::from(cloth.fabric.bend)
                * most_area(&bending_rates)
                * quality.min(1.0).powi(2),
            stretching: enough.max((LEAST_STRETCH_FREQUENCY * quality).powi(2)).min(exact),
            membrane_rates,
            bending_rates,
        }
    }

    /// The cheapest plan that meets the demand. It is the same on every device and in every world,
    /// which may only split its runs differently.
    pub fn plan(&self, tick_seconds: f64, nodes: usize) -> Plan {
        let deepest_run = Capacity::REFERENCE.deepest_run(nodes, nodes);
        let bearing_steps = (self.bearing * tick_seconds - 1e-3).ceil() as u32;
        let plans = SUBSTEPS_IN_STEP.map(|in_step| {
            let folds = (self.folding / bending_limit(in_step)).sqrt().min(self.most_steps);
            let stretch = (self.stretching / membrane_limit(in_step)).sqrt() / f64::from(in_step);
            let steps = folds.max(stretch).max(self.least_steps) * tick_seconds;
            // The allowance keeps a rounding error from costing two more steps.
            let steps = 2.0 * (steps.clamp(1.0, MOST_STEPS) / 2.0 - 1e-4).ceil();
            let step = tick_seconds / steps;
            Plan { steps: steps as u32, runs: 1, substeps: in_step, step, bearing_steps }
                .in_runs_of(deepest_run)
        });
        plans.into_iter().min_by_key(Plan::cost).unwrap_or(plans[0])
    }

    pub fn caps(&self, cloth: &Cloth, model: &Model, plan: Plan) -> Vec<Caps> {
        let (bend, lag) = (f64::from(cloth.fabric.bend), f64::from(cloth.fabric.internal_damping));
        let membrane_limit = membrane_limit(plan.runs * plan.substeps) / plan.substep().powi(2);
        let bending_limit = bending_limit(plan.runs * plan.substeps) / plan.step.powi(2);
        let membrane_rates =
            model.membrane().refine(&self.membrane_rates, membrane_limit / cloth.fabric.stiffest());
        let bending_rates = model.bending().refine(&self.bending_rates, bending_limit / bend);
        let caps = |(membrane_rate, bending_rate): (f64, f64)| {
            let rigidity = bend.min(bending_limit / bending_rate);
            Caps {
                membrane: if membrane_rate > 0.0 { membrane_limit / membrane_rate } else { 0.0 },
                rigidity: if bending_rate > 0.0 { rigidity } else { 0.0 },
                damping_share: (DAMPING_LIMIT / (rigidity * bending_rate * plan.step * lag))
                    .min(1.0),
            }
        };
        membrane_rates.into_par_iter().zip(bending_rates).with_min_len(BATCH).map(caps).collect()
    }
}

/// The fabric that a typical triangle gets under these caps.
pub(super) fn delivered(fabric: &Fabric, model: &Model, caps: &[Caps]) -> Fabric {
    let typical = |cap: fn(&Caps) -> f64| {
        let values: Vec<f64> = caps.iter().map(cap).collect();
        // Triangles that cannot move have no stiffness, and are not counted.
        Some(percentile(&values, |at| model.areas[at], 0.5) as f32)
            .filter(|&value| value > 0.0)
            .unwrap_or(f32::MAX)
    };
    let membrane = typical(|caps| caps.membrane);
    Fabric {
        stretch: fabric.stretch.map(|along| along.min(membrane)),
        shear: fabric.shear.min(membrane / 2.0),
        bend: fabric.bend.min(typical(|caps| caps.rigidity)),
        ..*fabric
    }
}

impl Plan {
    /// The same steps and substeps, in as few runs as have at most this many each.
    pub fn in_runs_of(self, most: u32) -> Self {
        let in_step = self.runs * self.substeps;
        let runs = (1..in_step)
            .find(|&runs| in_step.is_multiple_of(runs) && in_step / runs <= most)
            .unwrap_or(in_step);
        Self { runs, substeps: in_step / runs, ..self }
    }

    /// How often in a tick contact must act to hold this cloth: against its weight, and blows.
    pub fn contact_steps(&self) -> [u32; 2] {
        let short = (self.steps * self.runs * self.substeps).div_ceil(SHORT_STEP);
        [short.min(self.bearing_steps), short].map(|steps| steps.max(self.steps))
    }

    /// One of this many equal slices of the tick. Its steps and substeps are no longer than the
    /// whole's, so it is as stable.
    pub fn slice(self, slices: u32) -> Self {
        let in_step = self.runs * self.substeps;
        let with = |substeps: u32| {
            let steps = (self.steps * in_step).div_ceil(slices * substeps);
            let step = self.step * (f64::from(self.steps) / f64::from(steps * slices));
            Self { steps, runs: 1, substeps, step, ..self }.in_runs_of(self.substeps)
        };
        let shorter = SUBSTEPS_IN_STEP.into_iter().filter(|n| (SHORT_STEP..in_step).contains(n));
        let shorter = shorter.filter(|_| slices > 1).map(with);
        shorter.chain([with(in_step)]).min_by_key(Self::cost).unwrap_or(self)
    }

    /// Measured, in the time of a substep: a kick takes about ten, and starting a run five.
    fn cost(&self) -> u32 {
        self.steps * (10 + self.runs * (5 + self.substeps))
    }

    /// In s.
    pub fn substep(&self) -> f64 {
        self.step / f64::from(self.runs * self.substeps)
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
                let whole = Plan { steps, runs: 1, substeps: in_step, step, bearing_steps: 1 }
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
