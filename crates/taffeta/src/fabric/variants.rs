//! The ways in which a cloth may come to take a tick.
//!
//! Its steps of contact are those of its island, which only the GPU knows. So the host plans a variant
//! for each count that an island could have, and `choose.wgsl` picks one at the start of each tick.

use super::plan::Plan;
use crate::contact::{Needs, StepRules};
use crate::slicing::Slicing;

#[derive(Clone, Copy)]
pub(super) struct Variant {
    /// That it takes in a tick.
    pub slices: u32,
    /// Of each.
    pub plan: Plan,
}

impl Variant {
    /// In a world without contact, which would bring nodes back to the first buffer after each slice.
    pub fn without_contact(whole: Plan, segments: u32) -> Self {
        Self { slices: segments, plan: whole.even_slice(segments) }
    }

    /// The slices, this many or up to twice that, at which these plans cost least without contact, if cloth tears
    /// before each. Most counts would round their steps up.
    pub fn cheapest_slices(wholes: &[Plan], fewest: u32) -> u32 {
        /// In the unit of a plan's.
        const COST_OF_TEARING: u64 = 20;
        let cost = |&slices: &u32| {
            let dearest = wholes.iter().map(|whole| whole.even_slice(slices).cost()).max();
            u64::from(slices) * (dearest.unwrap_or(0) + COST_OF_TEARING)
        };
        (fewest..2 * fewest).min_by_key(cost).unwrap_or(fewest)
    }

    pub fn in_contact(whole: Plan, slices: u32) -> Self {
        Self { slices, plan: whole.slice(slices) }
    }

    /// The steps that it has without contact. They are spread over up to this many slices, where they
    /// share dispatches with its other variants.
    pub fn alone(whole: Plan, segments: u32, most_slices: u32) -> Self {
        let plan = Self::without_contact(whole, segments).plan;
        let parts = (1..=most_slices / segments).rfind(|&parts| plan.steps.is_multiple_of(parts));
        let parts = parts.unwrap_or(1);
        Self { slices: segments * parts, plan: Plan { steps: plan.steps / parts, ..plan } }
    }

    /// In a tick.
    pub fn substeps(self) -> u32 {
        self.slices * self.plan.steps * self.plan.in_step()
    }
}

/// The variants of one cloth in a world with contact.
pub(super) struct Variants {
    whole: Plan,
    alone: Variant,
    pub needs: Needs,
}

impl Variants {
    /// For a tick's plan. `foreseen` and `wanted` have its steps of contact for its weight and for
    /// blows, under the loads that last and under the present ones.
    pub fn new(
        whole: Plan,
        has_self_collision: bool,
        rules: StepRules,
        segments: u32,
        [foreseen, wanted]: [[u32; 2]; 2],
    ) -> Self {
        let for_weight = rules.steps(foreseen[0], 0);
        let for_blows =
            if rules.presses_layers { rules.steps(foreseen[1], wanted[1]) } else { for_weight };
        let for_blows = for_blows.max(for_weight);
        let alone = if has_self_collision {
            Variant::in_contact(whole, for_weight)
        } else {
            Variant::alone(whole, segments, for_weight)
        };
        Self { whole, alone, needs: Needs { alone: alone.slices, for_weight, for_blows } }
    }

    /// The same for a cloth with constraints. They are pulled open between two steps, as layers are
    /// driven together by a blow. With twice those steps, a seam gives about as much as an edge does.
    pub fn constrained(
        whole: Plan,
        rules: StepRules,
        [foreseen, wanted]: [[u32; 2]; 2],
        is_sewn: bool,
    ) -> Self {
        Self::only(whole, rules.steps(foreseen[1], wanted[1]) << u32::from(is_sewn))
    }

    /// For a cloth that needs these steps in any company. Each other variant would cost idle dispatches.
    pub fn only(whole: Plan, steps: u32) -> Self {
        Self { whole, alone: Variant::in_contact(whole, steps), needs: Needs::always(steps) }
    }

    /// That of a world with these cloths, and the counts of steps that its islands may have, in rising order.
    pub fn slicing(all: &[Self], rules: StepRules, segments: u32) -> (Slicing, Vec<u32>) {
        let needs = all.iter().flat_map(|own| own.needs.all());
        let mut counts = Vec::from_iter(needs.chain([rules.fewest]));
        let slicing = Slicing::fitting(&counts, segments);
        counts = all.iter().flat_map(|own| [own.needs.for_weight, own.needs.for_blows]).collect();
        counts.push(rules.fewest);
        counts.sort_unstable();
        counts.dedup();
        (slicing, counts)
    }

    /// As `choose.wgsl` reads them, for islands with these counts of steps, in rising order.
    pub fn for_counts(&self, counts: &[u32]) -> Vec<Variant> {
        let possible = counts.iter().filter(|&&steps| steps >= self.needs.for_weight);
        let in_company = possible.map(|&steps| Variant::in_contact(self.whole, steps));
        std::iter::once(self.alone).chain(in_company).collect()
    }
}

#[test]
fn tearing_cuts_a_tick_where_that_adds_no_steps() {
    for (steps, expected) in [(12, 6), (14, 7), (16, 8), (48, 6)] {
        let whole = Plan { steps, runs: 2, substeps: 4, step: 1e-3, has_coarse_level: false };
        let slices = Variant::cheapest_slices(&[whole], 6);
        assert_eq!(
            (slices, Variant::without_contact(whole, slices).substeps()),
            (expected, 8 * steps)
        );
    }
}
