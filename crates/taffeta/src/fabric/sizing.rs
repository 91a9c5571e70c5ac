//! What a cloth is given under a load: its stiffness, and the steps that carry that.
//!
//! A cloth is prepared once, for its own weight. Four times the stiffness in twice the steps
//! leaves every limit as it was, so a greater load changes only a few numbers.

use super::coarse::{Aim, CoarseLevel};
use super::loads::{Exposure, Load};
use super::model::{Model, STANDARD_GRAVITY};
use super::plan::{Demand, MOST_STEPS, Plan, Spectrum};
use super::stability::{Bounds, Rates, percentile};
use super::{Cloth, Fabric, Stiffness};
use crate::mesh::Topology;

/// At quality 1, a cloth's fastest vibration is no slower than this, in rad/s: on a coarse mesh,
/// the crack of a whip falls on single triangles.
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
/// For its weight alone, contact need not act more often than it takes for a cloth's whole weight,
/// on one vertex, to move that by this many edges in a step; or than this often a second.
const BORNE_IN_STEP: f64 = 2.0;
const ENOUGH_CONTACT_RATE: f64 = 960.0;
/// Tethers leave room for this many times the strain that its load would really give a cloth.
const TETHER_SLACK: f64 = 1.25;
/// And for this strain, if it has its real stiffness. They then only keep it from coming apart.
const REAL_SLACK: f64 = 1.0;
/// A rope has no tethers and few vertices, so it gets the stiffness of cloth of this many times its quality.
const ROPE_QUALITY: f64 = 2.0;
/// A rope's substeps that carry a stretch k carry a bend of this share of k·ℓ², and leave room for its damping.
const BEND_SHARE: f64 = 0.06;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sizing {
    pub exposure: Exposure,
    pub spectrum: Spectrum,
    /// For its own weight. No other load gets longer steps.
    pub plan: Plan,
    /// The most substeps that its patches can take in a run.
    pub deepest_run: u32,
    /// What that plan carries.
    demand: Demand,
    /// With the bending that it gets.
    fabric: Fabric,
    /// What a load's stiffness is multiplied by, and the least and the most that it then is, in N/m.
    gain: f64,
    stretch_range: [f64; 2],
    least_slack: f64,
    /// As that of its fabric, where it is softest.
    compliance: f64,
    /// The steps of contact in a tick that bear its weight.
    bearing_steps: u32,
}

/// A cloth under one load.
#[derive(Clone, Copy, Debug)]
pub(super) struct Loaded {
    pub load: Load,
    pub plan: Plan,
    pub delivered: Fabric,
    /// What tethers' lengths are multiplied by.
    pub tether_stretch: f64,
}

impl Sizing {
    /// For ticks of this length, in s.
    pub fn new(
        cloth: &Cloth,
        topology: &Topology,
        model: &Model,
        bounds: &Bounds,
        tick: f64,
    ) -> (Self, Option<CoarseLevel>) {
        let (fabric, quality) = (cloth.fabric, f64::from(cloth.quality));
        let (is_real, nodes) = (cloth.stiffness == Stiffness::Real, model.masses.len());
        let (exposure, unscaled) = (Exposure::new(&fabric, model), Spectrum::unscaled(bounds));

        let sudden = fabric.creep().stiffening;
        let most = fabric.stiffest().min(unscaled.most_stretch(tick) / sudden).min(1e30);
        // Stretch gathers where triangles are small, so all nodes count alike.
        let rate = percentile(&bounds.membrane.rates, |_| 1.0, 0.9);
        let least = if is_real { most } else { (LEAST_STRETCH_FREQUENCY * quality).powi(2) / rate };
        let tethering = (STANDARD_GRAVITY / (2.0 * FALL_IN_STEP * model.edge)).sqrt();
        let area: f64 = model.areas.iter().sum();
        let for_gas = model.pressure.step_rate(cloth, area / f64::from(model.least_density));
        let least_rate = (tethering.max(LEAST_STEP_RATE) * quality.min(1.0)).max(for_gas);
        let least_steps = (least_rate * tick).min(MOST_STEPS);
        let enough = |gain: f64| (gain * exposure.own_weight().stiffness).max(least).min(most);

        // Its stretch is settled before its bending has a say.
        let mut gain = quality.powi(2);
        let stretch = sudden * enough(gain);
        let limp = Demand { stretch, bend: 0.0, least_steps, bending_steps: 0.0, tick, nodes };
        let aim = Aim::throughout(model, bounds, quality);
        let mut throughout = aim.stiffened(aim.stiffening(model));
        if !cloth.can_tear() && throughout.pays(model, bounds, &limp) {
            (gain, throughout) = (gain * aim.stiffening(model), aim);
        }
        // Steps are rounded up, and it may as well have all that they carry.
        let rounded = Demand { stretch: sudden * enough(gain), ..limp }.plan(&unscaled);
        let stretch = (rounded.most_stretch(&unscaled) / sudden).max(enough(gain)).min(most);

        let bend = f64::from(fabric.bend);
        let shaping = (SHAPING_WEIGHT * bend / (model.tension * model.span.powi(2))).max(1.0);
        let budget = quality * BENDING_WORK * shaping / nodes as f64 * tick;
        let demand = Demand {
            stretch: sudden * stretch,
            bend: if is_real { bend } else { bend * quality.min(1.0).powi(2) },
            bending_steps: if is_real { MOST_STEPS } else { budget.min(MOST_STEPS) },
            ..limp
        };
        let level = || CoarseLevel::new(topology, model, bounds, &demand, throughout);
        let level = if cloth.can_tear() { None } else { level() };
        let spectrum = level.as_ref().map_or(unscaled, |level| level.spectrum);
        let plan = demand.plan(&spectrum);
        let bend = bend.min(plan.most_bend(&spectrum));

        let sizing = Self {
            exposure,
            spectrum,
            plan,
            deepest_run: u32::MAX,
            demand: Demand { bend, least_steps: plan.steps.into(), ..demand }.without_budget(),
            fabric: Fabric { bend: fabric.bend.min(bend as f32), ..fabric },
            gain,
            stretch_range: [stretch, most],
            least_slack: if is_real { REAL_SLACK } else { 0.0 },
            compliance: fabric.compliance()
                / f64::from(model.stretch_shares.iter().copied().fold(1.0, f32::min)),
            bearing_steps: bearing_steps(area / model.edge.powi(2), model.edge, quality, tick),
        };
        (sizing, level)
    }

    /// For a rope's strip, with the length of its shortest segment, of a typical one and of its longest strand.
    pub fn of_rope(
        strip: &Cloth,
        exposure: Exposure,
        [shortest, typical, span]: [f64; 3],
        tick: f64,
    ) -> Self {
        let (fabric, quality) = (strip.fabric, f64::from(strip.quality));
        // Of a chain, and a quarter more for the shear that keeps its frames along it.
        let rate = |length: f64| 5.0 / (f64::from(fabric.density) * length.powi(2));
        let spectrum =
            Spectrum { fine: Rates { membrane: rate(shortest), bending: 0.0 }, coarse: None };
        let (sudden, carried) = (fabric.creep().stiffening, spectrum.most_stretch(tick));
        let (most, gain) =
            (fabric.stiffest().min(carried / sudden), (ROPE_QUALITY * quality).powi(2));
        let least = match strip.stiffness {
            Stiffness::Real => most,
            Stiffness::Auto => {
                gain * (LEAST_STRETCH_FREQUENCY.powi(2) / rate(typical))
                    .max(exposure.own_weight().stiffness)
            }
        };
        // Its bending is in the substeps, so it asks for those of some stretch.
        let in_bend = BEND_SHARE * shortest.powi(2);
        let bend = f64::from(fabric.bend).min(carried * in_bend);
        let stretch = (sudden * least.min(most)).max(bend / in_bend);
        let least_steps = LEAST_STEP_RATE * quality.min(1.0) * tick;
        let demand = Demand { stretch, bend: 0.0, least_steps, bending_steps: 0.0, tick, nodes: 0 };
        let plan = demand.plan(&spectrum);
        let carried = plan.most_stretch(&spectrum).max(stretch);
        Self {
            exposure,
            spectrum,
            plan,
            deepest_run: u32::MAX,
            demand: Demand { stretch: carried, least_steps: plan.steps.into(), ..demand },
            fabric: Fabric { bend: fabric.bend.min(bend as f32), ..fabric },
            gain,
            stretch_range: [(carried / sudden).min(most), most],
            least_slack: 0.0,
            compliance: fabric.compliance(),
            bearing_steps: bearing_steps(span / typical, typical, quality, tick),
        }
    }

    /// The stiffness that it gets under the least load, in N/m.
    pub fn least_stretch(&self) -> f64 {
        self.stretch_range[0]
    }

    /// The bending rigidity that it gets under any load, in N·m.
    pub fn bend(&self) -> f64 {
        self.fabric.bend.into()
    }

    pub fn under(&self, load: Load) -> Loaded {
        let (fabric, [least, most]) = (self.fabric, self.stretch_range);
        let cap = (self.gain * load.stiffness).clamp(least, most);
        let stretch = fabric.creep().stiffening * cap;
        let plan = if stretch > self.demand.stretch {
            Demand { stretch, ..self.demand }.plan(&self.spectrum)
        } else {
            self.plan
        };
        let slack = TETHER_SLACK * load.tension * self.compliance;
        Loaded {
            load,
            plan: plan.in_runs_of(self.deepest_run),
            delivered: Fabric {
                stretch: fabric.stretch.map(|along| along.min(cap as f32)),
                shear: fabric.shear.min(cap as f32 / 2.0),
                ..fabric
            },
            tether_stretch: 1.0 + slack.clamp(self.least_slack, 1e3),
        }
    }

    /// How often in a tick contact must act to hold it under a load: against its weight, and blows.
    pub fn contact_steps(&self, plan: Plan) -> [u32; 2] {
        plan.contact_steps(self.bearing_steps)
    }
}

/// For this many vertices, with edges of this length.
fn bearing_steps(vertices: f64, edge: f64, quality: f64, tick: f64) -> u32 {
    let rate = (vertices * STANDARD_GRAVITY / (BORNE_IN_STEP * edge)).sqrt();
    (rate.max(ENOUGH_CONTACT_RATE) * quality * tick - 1e-3).ceil() as u32
}
