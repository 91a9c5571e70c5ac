//! Bounds on how fast each node can vibrate.
//!
//! Each triangle's stiffness is bounded by springs that tie its nodes to the ground (Irons' bound).
//! No vibration of the whole cloth is then faster than the fastest node on the sum of its springs.
//! That tells a plan its substep, and each node the inertia that it would need for a longer one.
//!
//! A sliver is far stiffer than the triangles around it, and would set that cost alone. So it is
//! softened, to about their rate. A patch of small triangles is no sliver, and is left whole.

use super::model::Model;
use crate::matrix::{outer, trace};
use crate::parallel;
use crate::parallel::{BATCH, in_parallel};
use crate::sorting::sort_by_number;
use glam::{DMat3, Mat3, Vec3};

/// A triangle is a sliver if its membrane, or its bending, is this many times as fast as those around it.
const SLIVER: Rates = Rates { membrane: 4.0, bending: 16.0 };

/// How often the bound is tightened where it is highest.
const RELIEFS: u32 = 16;

/// Squared angular frequencies, for each N/m of stretch and for each N·m of bend.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rates {
    pub membrane: f64,
    pub bending: f64,
}

/// The energy ½·sᵀ·stiffness·s, with s the sum of each node's gradient times its displacement.
pub(super) struct Stencil<const N: usize> {
    pub nodes: [u32; N],
    pub gradients: [Vec3; N],
    pub stiffness: Mat3,
}

impl<const N: usize> Stencil<N> {
    /// How hard it can pull on each node. Springs in these proportions make the bound tight on
    /// regular meshes.
    fn pulls(&self) -> [f64; N] {
        let pulls = self.gradients.map(|gradient| {
            let response = self.stiffness * gradient;
            self.gradients.iter().map(|other| f64::from(response.dot(*other).abs())).sum::<f64>()
        });
        // No node's spring is nothing, however little it is pulled.
        let least = 1e-3 * pulls.iter().sum::<f64>();
        pulls.map(|pull| pull.max(least))
    }

    /// The weakest springs in these proportions that are stiffer than it. A node with none is pinned.
    fn springs(&self, proportions: [f64; N]) -> [f64; N] {
        let mut compliance = DMat3::ZERO;
        for (gradient, proportion) in self.gradients.iter().zip(proportions) {
            if proportion > 0.0 {
                compliance += outer(gradient.as_dvec3(), gradient.as_dvec3() / proportion);
            }
        }
        let system = self.stiffness.as_dmat3() * compliance;
        let sum = trace(system);
        if sum <= 0.0 {
            return [0.0; N];
        }
        // The eigenvalues' 32-norm: at most 3.5% above the largest, and never below it.
        let power = (0..5).fold(system * sum.recip(), |power, _| power * power);
        let largest = sum * (0..5).fold(trace(power).abs(), |root, _| root.sqrt());
        proportions.map(|proportion| proportion * largest)
    }
}

/// The bound on one kind of stiffness, over a whole cloth.
pub(super) struct Bound {
    /// The share of the cloth's stiffness that each triangle may have: 1, but for slivers.
    pub caps: Vec<f32>,
    /// Each node's squared angular frequency at unit stiffness; zero where it is pinned.
    pub rates: Vec<f64>,
    /// What each triangle adds to the stiffness of each of its nodes, before its cap.
    pub springs: Vec<f32>,
}

pub(super) struct Bounds {
    pub membrane: Bound,
    pub bending: Bound,
}

impl Bounds {
    pub fn new(model: &Model) -> Self {
        let (membrane, bending) = parallel::join(
            || Bound::new(model, &model.membranes, SLIVER.membrane),
            || Bound::new(model, &model.hinges, SLIVER.bending),
        );
        Self { membrane, bending }
    }

    /// A statistic of the nodes' rates, of each kind.
    pub fn each(&self, of_rates: impl Fn(&[f64]) -> f64) -> Rates {
        Rates { membrane: of_rates(&self.membrane.rates), bending: of_rates(&self.bending.rates) }
    }

    pub fn fastest(&self) -> Rates {
        self.each(|rates| rates.iter().copied().fold(0.0, f64::max))
    }
}

impl Bound {
    fn new<const N: usize>(model: &Model, stencils: &[Stencil<N>], sliver: f64) -> Self {
        let inverse_mass = |node: u32| model.inverse_masses[node as usize];
        let first = |triangle: usize| {
            let stencil = &stencils[triangle];
            let pulls = stencil.pulls();
            let free =
                |at: usize| if inverse_mass(stencil.nodes[at]) > 0.0 { pulls[at] } else { 0.0 };
            stencil.springs(std::array::from_fn(free))
        };
        let mut springs = in_parallel(stencils.len(), BATCH, &first);
        let own_rate = |triangle: usize| {
            let (stencil, springs) = (&stencils[triangle], springs[triangle]);
            (0..N).map(|at| springs[at] * inverse_mass(stencil.nodes[at])).fold(0.0, f64::max)
        };
        let own_rates = in_parallel(stencils.len(), BATCH, &own_rate);
        let caps = sliver_caps(model, &own_rates, sliver);
        let add = |rates: &mut [f64], triangle: usize, springs: [f64; N], sign: f64| {
            for (&node, spring) in stencils[triangle].nodes.iter().zip(springs) {
                rates[node as usize] +=
                    sign * spring * f64::from(caps[triangle]) * inverse_mass(node);
            }
        };
        let mut rates = vec![0.0; model.masses.len()];
        springs.iter().enumerate().for_each(|(at, &springs)| add(&mut rates, at, springs, 1.0));

        // Any proportions give a true bound. Moving springs off the fastest nodes tightens it.
        let usual = percentile(&rates, |_| 1.0, 0.95);
        for _ in 0..RELIEFS {
            let fastest = rates.iter().copied().fold(0.0, f64::max);
            if fastest < 1.02 * usual {
                break;
            }
            let is_fast = |&node: &u32| rates[node as usize] > (fastest / 1.3).max(1.01 * usual);
            let is_beside = |triangle: usize| stencils[triangle].nodes.iter().any(is_fast);
            let beside = in_parallel(stencils.len(), BATCH, &is_beside);
            for triangle in (0..stencils.len()).filter(|&triangle| beside[triangle]) {
                let (stencil, was) = (&stencils[triangle], springs[triangle]);
                let rate = |at: usize| rates[stencil.nodes[at] as usize].max(0.5 * usual);
                springs[triangle] = stencil.springs(std::array::from_fn(|at| was[at] / rate(at)));
                add(&mut rates, triangle, was, -1.0);
                add(&mut rates, triangle, springs[triangle], 1.0);
            }
        }
        Self { caps, rates, springs: springs.as_flattened().iter().map(|&it| it as f32).collect() }
    }
}

/// A triangle is judged by that one of its corners whose slowest triangle is fastest. No triangle is a
/// sliver among slower than typical ones, and any is that is far faster than nearly all.
fn sliver_caps(model: &Model, rates: &[f64], sliver: f64) -> Vec<f32> {
    let corners = |triangle: usize| model.membranes[triangle].nodes.map(|node| node as usize);
    let mut slowest = vec![f64::INFINITY; model.masses.len()];
    for (triangle, &rate) in rates.iter().enumerate().filter(|(_, rate)| **rate > 0.0) {
        corners(triangle).into_iter().for_each(|node| slowest[node] = slowest[node].min(rate));
    }
    let typical = percentile(rates, |at| model.areas[at], 0.5);
    let most = sliver * percentile(rates, |_| 1.0, 0.99);
    let cap = |(triangle, rate): (usize, &f64)| {
        let around =
            corners(triangle).map(|node| slowest[node]).into_iter().fold(typical, f64::max);
        let share = (sliver * around.min(most) / rate).min(1.0);
        // The worst slivers end up no faster than their neighbours.
        (share * share.max(sliver.recip())) as f32
    };
    rates.iter().enumerate().map(cap).collect()
}

/// The rate that this share of what moves stays under, by weight; from a sample.
pub(super) fn percentile(rates: &[f64], weight: impl Fn(usize) -> f64, share: f64) -> f64 {
    let mut random = fastrand::Rng::with_seed(0);
    let stride = rates.len().div_ceil(1 << 15);
    let picks = (0..rates.len() / stride)
        .map(|block| block * stride + random.u32(..stride as u32) as usize);
    let mut sample: Vec<_> =
        picks.filter(|&at| rates[at] > 0.0).map(|at| (rates[at], weight(at))).collect();
    sort_by_number(&mut sample, |it| it.0);
    let mut left = share * sample.iter().map(|entry| entry.1).sum::<f64>();
    let reached = sample.iter().find(|entry| {
        left -= entry.1;
        left <= 0.0
    });
    reached.or(sample.last()).map_or(0.0, |entry| entry.0)
}
