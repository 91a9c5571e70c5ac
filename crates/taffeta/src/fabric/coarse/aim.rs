//! Whether a cloth should have a coarse level, and how coarse, judged before one is built.

use super::super::model::Model;
use super::super::plan::{COARSE_LIMITS, Demand, Plan, Spectrum};
use super::super::stability::{Bounds, Rates, percentile};

/// At quality 1, a coarse mesh this fine may cover a whole cloth: in m, and as a share of the cloth's size.
const FINE_SPACING: [f64; 2] = [0.05, 1.0 / 28.0];
/// Below this quality it grows no wider: its lattice already shows in limp cloth.
const LEAST_QUALITY: f64 = 0.85;
/// A coarser one must leave this share of the cloth's area the substeps that it needs by itself,
const UNSCALED_SHARE: f64 = 0.9;
/// and its spacing is at most this share of the cloth's size.
const WIDEST_SPACING: f64 = 0.25;
/// No node gets more than this many times its mass.
const MOST_INERTIA: f64 = 1024.0;
/// A coarse level is used only if it costs less than this share of going without.
const WORTHWHILE: f64 = 0.9;
/// Of a coarse mesh of spacing H over edges of length ℓ: its membrane's in 1/(ρH²), and its
/// bending's in 1/(ρH³ℓ).
const USUAL_RATES: Rates = Rates { membrane: 7.5, bending: 150.0 };
/// Measured on the crack of a whip, whose strain this holds about level from mesh to mesh.
const STIFFENING_POWER: f64 = 0.28;
/// In typical edges. A finer coarse mesh would be hardly slower than the cloth's own.
const LEAST_SPACING: f64 = 3.0;

/// What a coarse level is expected to give.
#[derive(Clone, Copy)]
pub(in crate::fabric) struct Aim {
    pub(super) spectrum: Spectrum,
    /// The most that its spacing may be, in m.
    pub(super) widest: f64,
}

impl Aim {
    /// Inertia for a whole cloth, but only for its finest wrinkles.
    pub fn throughout(model: &Model, bounds: &Bounds, quality: f64) -> Self {
        let (fastest, spacing) = (
            bounds.fastest(),
            FINE_SPACING[0].min(FINE_SPACING[1] * model.size) / quality.max(LEAST_QUALITY),
        );
        let fine = Rates {
            membrane: fastest.membrane / MOST_INERTIA,
            bending: fastest.bending / MOST_INERTIA,
        };
        let coarse = Rates {
            membrane: USUAL_RATES.membrane / (model.density * spacing.powi(2)),
            bending: USUAL_RATES.bending / (model.density * spacing.powi(3) * model.edge),
        };
        Self { spectrum: Spectrum { fine, coarse: Some(coarse) }, widest: spacing }
    }

    /// Inertia only where triangles are smaller than most.
    fn in_places(model: &Model, bounds: &Bounds) -> Self {
        let least = Self::throughout(model, bounds, 1.0).spectrum.fine;
        let usual = bounds.each(|rates| percentile(rates, |at| model.masses[at], UNSCALED_SHARE));
        let fine = Rates {
            membrane: usual.membrane.max(least.membrane),
            bending: usual.bending.max(least.bending),
        };
        let spectrum = Spectrum { fine, coarse: Some(Rates::default()) };
        Self { spectrum, widest: WIDEST_SPACING * model.size }
    }

    /// How many times as stiff a cloth should be with this. Heavy wrinkles strike harder, and the
    /// more so the more edges they span.
    pub fn stiffening(&self, model: &Model) -> f64 {
        (2.0 * self.widest / model.edge).powf(STIFFENING_POWER).max(1.0)
    }

    /// The same, with the steps that a cloth so much stiffer would take. One that is not then needs
    /// less inertia.
    pub fn stiffened(mut self, factor: f64) -> Self {
        self.spectrum.coarse.iter_mut().for_each(|rates| rates.membrane *= factor);
        self
    }

    /// The cheaper of those that pay, with this one for inertia throughout.
    pub(super) fn best(
        model: &Model,
        bounds: &Bounds,
        demand: &Demand,
        throughout: Self,
    ) -> Option<Self> {
        let choices = [Self::in_places(model, bounds), throughout].into_iter();
        let paying = choices.filter(|aim| aim.pays(model, bounds, demand));
        paying.min_by_key(|aim| cost(demand, &aim.spectrum))
    }

    /// The rigidity that it leaves the cloth in these steps, in N·m. Past bending's budget, nodes
    /// get as much inertia as in the `heaviest` aim before they get less rigidity.
    pub(super) fn most_bend(&self, demand: &Demand, plan: Plan, heaviest: &Self) -> f64 {
        demand.bend.min(plan.most_bend(&Spectrum { fine: heaviest.spectrum.fine, ..self.spectrum }))
    }

    /// In m: as far as a wave goes in a step, unless it has settled on another.
    pub(super) fn first_spacing(&self, model: &Model, demand: &Demand, plan: Plan) -> f64 {
        let settled = self.spectrum.coarse.map(|rates| rates.membrane).filter(|&rate| rate > 0.0);
        let rate = settled.unwrap_or(COARSE_LIMITS.membrane / (demand.stretch * plan.step.powi(2)));
        let spacing = (USUAL_RATES.membrane / (model.density * rate)).sqrt();
        spacing.max(LEAST_SPACING * model.edge).min(self.widest)
    }

    /// Whether it is well worth having.
    pub fn pays(&self, model: &Model, bounds: &Bounds, demand: &Demand) -> bool {
        let [with, without] =
            [self.spectrum, Spectrum::unscaled(bounds)].map(|it| cost(demand, &it));
        self.widest >= LEAST_SPACING * model.edge && (with as f64) < WORTHWHILE * without as f64
    }
}

/// With all of its bending: steps that bending's budget leaves out are not saved, but missing.
fn cost(demand: &Demand, spectrum: &Spectrum) -> u64 {
    demand.without_budget().plan(spectrum).cost()
}
