//! Bounds on how fast each triangle can make the cloth vibrate.
//!
//! Split every node's mass among the triangles that pull on it, in any way. No vibration of the
//! whole cloth is then faster than the fastest of those small, separate systems (Irons' bound). So
//! capping each triangle by itself keeps the cloth stable, and a sliver weakens only itself.

use super::BATCH;
use crate::matrix::{outer, trace};
use glam::{DMat3, Mat3, Vec3};
use rayon::prelude::*;

/// The energy ½·sᵀ·stiffness·s, with s the sum of each node's gradient times its displacement.
pub(super) struct Stencil<const N: usize> {
    pub nodes: [u32; N],
    pub gradients: [Vec3; N],
    pub stiffness: Mat3,
}

impl<const N: usize> Stencil<N> {
    /// How hard it can pull on each node. Mass shared in these proportions makes the bound tight
    /// on regular meshes.
    fn pulls(&self) -> [f64; N] {
        self.gradients.map(|gradient| {
            let response = self.stiffness * gradient;
            self.gradients.iter().map(|other| f64::from(response.dot(*other).abs())).sum()
        })
    }

    /// An upper bound on its highest squared angular frequency, with these inverse masses.
    fn rate(&self, inverse_masses: [f64; N]) -> f64 {
        let mut mobility = DMat3::ZERO;
        for (gradient, inverse_mass) in self.gradients.iter().zip(inverse_masses) {
            mobility += outer(gradient.as_dvec3(), gradient.as_dvec3() * inverse_mass);
        }
        let system = self.stiffness.as_dmat3() * mobility;
        let sum = trace(system);
        if sum <= 0.0 {
            return 0.0;
        }
        // The eigenvalues' 16-norm: at most 7% above the largest, and never below it.
        let power = (0..4).fold(system * sum.recip(), |power, _| power * power);
        sum * trace(power).abs().sqrt().sqrt().sqrt().sqrt()
    }
}

/// The stencils of one kind of stiffness, over a whole cloth.
pub(super) struct System<'a, const N: usize> {
    pub stencils: &'a [Stencil<N>],
    pub areas: &'a [f64],
    pub inverse_masses: &'a [f64],
}

impl<const N: usize> System<'_, N> {
    /// Each triangle's rate, with mass shared by area. Rough, but no sliver sways its neighbours'.
    pub fn first_rates(&self) -> Vec<f64> {
        self.rates(|triangle| [self.areas[triangle]; N])
    }

    /// Better rates, given that triangles faster than `limit` will be capped and need less mass.
    pub fn refine(&self, rates: &[f64], limit: f64) -> Vec<f64> {
        self.rates(|triangle| {
            let kept = if rates[triangle] > limit { limit / rates[triangle] } else { 1.0 };
            let pulls = self.stencils[triangle].pulls();
            // No node's share is nothing, however little it is pulled.
            let least = 1e-3 * pulls.iter().sum::<f64>();
            pulls.map(|pull| kept * pull.max(least))
        })
    }

    fn rates(&self, claim: impl Fn(usize) -> [f64; N] + Send + Sync) -> Vec<f64> {
        let claims: Vec<[f64; N]> =
            (0..self.stencils.len()).into_par_iter().with_min_len(BATCH).map(claim).collect();
        let mut totals = vec![0.0; self.inverse_masses.len()];
        for (stencil, claims) in self.stencils.iter().zip(&claims) {
            (0..N).for_each(|at| totals[stencil.nodes[at] as usize] += claims[at]);
        }
        let rate = |(stencil, claims): (&Stencil<N>, &[f64; N])| {
            stencil.rate(std::array::from_fn(|at| {
                let node = stencil.nodes[at] as usize;
                if claims[at] > 0.0 {
                    self.inverse_masses[node] * totals[node] / claims[at]
                } else {
                    0.0
                }
            }))
        };
        self.stencils.par_iter().zip(&claims).with_min_len(BATCH).map(rate).collect()
    }
}

/// The rate that this share of the moving triangles stay under, by weight; from a sample of them.
pub(super) fn percentile(rates: &[f64], weight: impl Fn(usize) -> f64, share: f64) -> f64 {
    let mut random = fastrand::Rng::with_seed(0);
    let stride = rates.len().div_ceil(1 << 15);
    let picks = (0..rates.len() / stride)
        .map(|block| block * stride + random.u32(..stride as u32) as usize);
    let mut sample: Vec<_> =
        picks.filter(|&at| rates[at] > 0.0).map(|at| (rates[at], weight(at))).collect();
    sample.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = share * sample.iter().map(|entry| entry.1).sum::<f64>();
    let reached = sample.iter().find(|entry| {
        left -= entry.1;
        left <= 0.0
    });
    reached.or(sample.last()).map_or(0.0, |entry| entry.0)
}
