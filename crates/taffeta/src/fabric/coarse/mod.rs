//! Selective mass scaling: where the mesh is too fine for the substep, short wrinkles get more
//! inertia, and the cloth keeps its stiffness.
//!
//! With forces f, lumped masses M, and the linear interpolation P from a coarse `mesh` whose lumped
//! masses are M_c = PᵀM·1, the nodes accelerate by
//!
//! ```text
//! a = α·M⁻¹·f + P·(1 − α_c)·M_c⁻¹·Pᵀ·f,   α = P·α_c
//! ```
//!
//! Each coarse node's α_c is the most that all its children's substeps allow. That operator is
//! constant, symmetric and positive, so a cloth at rest is where it would be without it. It turns
//! M·g into g, so free fall and momentum are exact, and it is never more than M⁻¹.
//!
//! The first term is local, and acts in every substep. The second acts once a step, on the sum of
//! the step's impulses, so patches still take their runs alone. That takes a coarse mesh so wide
//! that no wave crosses one of its edges in a step; `matrix` measures whether it is.
//!
//! Pins do not move with the coarse level, so it is stiffer beside them. Those coarse nodes get
//! more mass. That changes no state of rest, and pins take momentum anyway.

mod aim;
mod matrix;
mod mesh;
#[cfg(test)]
mod tests;

pub(super) use aim::Aim;

use super::layout::{Child, CoarseNode, RESTRICT_LANES};
use super::model::Model;
use super::plan::{COARSE_LIMITS, Demand, Plan, Spectrum};
use super::stability::{Bounds, Rates};
use crate::mesh::Topology;
use crate::parallel;
use matrix::Matrix;
use mesh::CoarseMesh;

/// Positions move by this share of a step times the velocity that the coarse level adds. A half
/// would be exact for a steady force; more damps the vibrations that a step would set off.
pub(super) const CATCH_UP: f64 = 0.7;
/// A kick comes at the start of its step, so its catching up falls short by the rest. Folds must lag
/// by this many steps to make up for that.
pub(super) const LEAST_LAG: f64 = 0.35;

/// The share of the coarse level's limits that a node beside a pin is given, so that it sets no step.
const HELD_SHARE: f64 = 0.8;

pub(super) struct CoarseLevel {
    /// In m.
    pub spacing: f64,
    pub spectrum: Spectrum,
    /// Each node's α.
    pub fine_shares: Vec<f64>,
    mesh: CoarseMesh,
    /// Of each coarse node: its children's, and the inverse of what it acts as having.
    masses: Vec<f64>,
    inverse_masses: Vec<f64>,
    membrane: Matrix,
    bending: Matrix,
}

impl CoarseLevel {
    /// One that meets the demand at less cost than the mesh alone, if there is any.
    pub fn new(
        topology: &Topology,
        model: &Model,
        bounds: &Bounds,
        demand: &Demand,
        throughout: Aim,
    ) -> Option<Self> {
        let aim = Aim::best(model, bounds, demand, throughout)?;
        let (asked, plan, widest) = (*demand, demand.plan(&aim.spectrum), aim.widest);
        let demand = Demand { bend: aim.most_bend(demand, plan, &throughout), ..asked };
        let mut spacing = aim.first_spacing(model, &demand, plan);
        loop {
            let mut level = Self::spaced(topology, model, bounds, spacing);
            level.scale_for(model, bounds, &demand, plan);
            let needed = demand.without_budget().plan(&level.spectrum);
            let excess = f64::from(needed.steps) / f64::from(plan.steps);
            if excess <= 1.1 || spacing > 0.99 * widest {
                // With shorter steps than were aimed at, less inertia will do.
                level.scale_for(model, bounds, &demand, demand.plan(&level.spectrum));
                let reached = Aim { spectrum: level.spectrum, widest };
                return reached.pays(model, bounds, &asked).then_some(level);
            }
            spacing = (spacing * excess.clamp(1.2, 2.0)).min(widest);
        }
    }

    /// As yet without any share in the cloth's motion.
    fn spaced(topology: &Topology, model: &Model, bounds: &Bounds, spacing: f64) -> Self {
        let is_pinned = |node: u32| model.is_pinned(node as usize);
        let mesh = CoarseMesh::new(topology, is_pinned, spacing);
        let (membrane, bending) = parallel::join(
            || Matrix::new(&mesh, &model.membranes, &bounds.membrane.caps, is_pinned),
            || Matrix::new(&mesh, &model.hinges, &bounds.bending.caps, is_pinned),
        );
        let mut masses = vec![0.0; mesh.nodes];
        for (node, weights) in mesh.weights.iter().enumerate().filter(|it| !model.is_pinned(it.0)) {
            weights
                .each()
                .for_each(|(parent, weight)| masses[parent] += weight * model.masses[node]);
        }
        let (spectrum, inverse_masses) = (Spectrum::unscaled(bounds), vec![0.0; mesh.nodes]);
        let fine_shares = vec![1.0; model.masses.len()];
        Self { spacing, spectrum, fine_shares, mesh, masses, inverse_masses, membrane, bending }
    }

    /// Adds the inertia that the nodes need to meet a demand in the steps of a plan.
    fn scale_for(&mut self, model: &Model, bounds: &Bounds, demand: &Demand, plan: Plan) {
        let (limits, rates) = (plan.limits(), [&bounds.membrane.rates, &bounds.bending.rates]);
        let mut shares = vec![1.0_f64; self.mesh.nodes];
        let mut is_held = vec![false; self.mesh.nodes];
        for (node, weights) in self.mesh.weights.iter().enumerate() {
            let stretching = demand.stretch * rates[0][node] / limits.membrane;
            let share = stretching.max(demand.bend * rates[1][node] / limits.bending).recip();
            for (parent, _) in weights.each() {
                shares[parent] = shares[parent].min(share);
                is_held[parent] |= model.is_pinned(node);
            }
        }
        for (parent, inverse_mass) in self.inverse_masses.iter_mut().enumerate() {
            let mass = self.masses[parent];
            *inverse_mass = if mass > 0.0 { (1.0 - shares[parent]) / mass } else { 0.0 };
            if is_held[parent] && *inverse_mass > 0.0 {
                let stretching = demand.stretch * self.membrane.row_sum(parent);
                let folding = demand.bend * self.bending.row_sum(parent);
                let least_mass = plan.step.powi(2) / HELD_SHARE
                    * (stretching / COARSE_LIMITS.membrane).max(folding / COARSE_LIMITS.bending);
                *inverse_mass = inverse_mass.recip().max(least_mass).recip();
            }
        }
        for (share, weights) in self.fine_shares.iter_mut().zip(&self.mesh.weights) {
            let sum = weights.each().map(|(parent, weight)| weight * shares[parent]).sum::<f64>();
            *share = sum.min(1.0);
        }
        let scaled = |rates: &[f64]| {
            rates
                .iter()
                .zip(&self.fine_shares)
                .map(|(rate, share)| rate * share)
                .fold(0.0, f64::max)
        };
        let [membrane, bending] =
            [&self.membrane, &self.bending].map(|it| it.fastest_rate(&self.inverse_masses));
        self.spectrum =
            Spectrum { fine: bounds.each(scaled), coarse: Some(Rates { membrane, bending }) };
    }

    /// The velocities that it adds for these impulses.
    #[cfg(test)]
    pub fn response(&self, model: &Model, impulses: &[glam::DVec3]) -> Vec<glam::DVec3> {
        let parents =
            |node: usize| self.mesh.weights[node].each().filter(move |_| !model.is_pinned(node));
        let mut gains = vec![glam::DVec3::ZERO; self.mesh.nodes];
        for (node, impulse) in impulses.iter().enumerate() {
            parents(node)
                .for_each(|(at, weight)| gains[at] += impulse * weight * self.inverse_masses[at]);
        }
        (0..impulses.len())
            .map(|node| parents(node).map(|(at, weight)| gains[at] * weight).sum())
            .collect()
    }

    /// As the shaders read it, for the nodes in this order.
    pub fn encode(&self, model: &Model, order: &[u32]) -> Transfer {
        let mut children = vec![Vec::new(); self.mesh.nodes];
        for (node, &old) in (0..).zip(order).filter(|it| !model.is_pinned(*it.1 as usize)) {
            for (parent, weight) in self.mesh.weights[old as usize].each() {
                if self.inverse_masses[parent] > 0.0 {
                    children[parent].push(Child { node, weight: weight as f32 });
                }
            }
        }
        // Those without children gain nothing, and all share the last row of gains.
        let acting = Vec::from_iter((0..self.mesh.nodes).filter(|&at| !children[at].is_empty()));
        let mut number = vec![acting.len() as u32; self.mesh.nodes];
        (0..).zip(&acting).for_each(|(new, &old)| number[old] = new);
        let mut next_child = 0;
        let coarse_node = |&parent: &usize| {
            let (first_child, own) = (next_child, &children[parent]);
            next_child += own.len() as u32;
            CoarseNode {
                first_child,
                children: own.len() as u32,
                inverse_mass: self.inverse_masses[parent] as f32,
                gravity_share: (self.inverse_masses[parent] * self.masses[parent]) as f32,
            }
        };
        let parents = |&old: &u32| {
            let mesh::Weights { nodes, parts } = self.mesh.weights[old as usize];
            let [a, b, c] = nodes.map(|parent| number[parent as usize]);
            [a, b, c, u32::from(parts[0]) | u32::from(parts[1]) << 16]
        };
        let zeros = |rows| std::iter::repeat_n([0; 4], rows);
        let rows =
            zeros(order.len()).chain(order.iter().map(parents)).chain(zeros(acting.len() + 1));
        Transfer {
            coarse_nodes: acting.iter().map(coarse_node).collect(),
            children: children.concat(),
            rows: rows.collect(),
        }
    }
}

/// What `transfer.wgsl` reads. It is empty for a cloth without a coarse level.
#[derive(Default)]
pub(super) struct Transfer {
    pub coarse_nodes: Vec<CoarseNode>,
    pub children: Vec<Child>,
    /// As `shared.wgsl` describes.
    pub rows: Vec<[u32; 4]>,
}

impl Transfer {
    /// Enough for each lane to take up to four children of the busiest coarse node.
    pub fn restrict_lanes(&self) -> u32 {
        let most = self.coarse_nodes.iter().map(|node| node.children).max().unwrap_or(0);
        (1 << (most.max(4).ilog2() / 2 * 2)).min(RESTRICT_LANES)
    }
}
