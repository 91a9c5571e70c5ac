//! The stiffness that the coarse level feels, PᵀKP, and its fastest vibration.

use super::super::stability::Stencil;
use super::mesh::CoarseMesh;
use crate::parallel::in_parallel;
use glam::Vec3;

/// Sums are taken in this many parts on any machine, so that they round alike.
const PARTS: usize = 16;
/// Enough to come within about 2% of the fastest vibration among a hundred thousand.
const POWER_ITERATIONS: u32 = 160;

/// For each coarse node, its neighbours and itself, with their entries.
pub(super) struct Matrix(Vec<Vec<(u32, f64)>>);

impl Matrix {
    /// `caps` has each triangle's share of its stencil's stiffness. Pinned nodes do not move.
    pub fn new<const N: usize>(
        mesh: &CoarseMesh,
        stencils: &[Stencil<N>],
        caps: &[f32],
        is_pinned: impl Fn(u32) -> bool + Sync,
    ) -> Self {
        let length = stencils.len().div_ceil(PARTS);
        let part = |part: usize| {
            let mut matrix = Self(vec![Vec::new(); mesh.nodes]);
            let mut gradients: Vec<(u32, Vec3)> = Vec::new();
            for (stencil, &cap) in stencils.iter().zip(caps).skip(part * length).take(length) {
                gradients.clear();
                let free = stencil.nodes.iter().zip(stencil.gradients);
                for (&node, gradient) in free.filter(|(node, _)| !is_pinned(**node)) {
                    for (parent, weight) in mesh.weights[node as usize].each() {
                        add(&mut gradients, parent as u32, gradient * weight as f32);
                    }
                }
                for &(row, gradient) in &gradients {
                    let response = stencil.stiffness * gradient * cap;
                    for &(column, other) in &gradients {
                        add(&mut matrix.0[row as usize], column, response.dot(other).into());
                    }
                }
            }
            matrix
        };
        let parts = in_parallel(PARTS, 1, &part);
        let sum = |row: usize| {
            let mut sum = Vec::new();
            let entries = parts.iter().flat_map(|part| &part.0[row]);
            entries.for_each(|&(column, entry)| add(&mut sum, column, entry));
            sum
        };
        Self((0..mesh.nodes).map(sum).collect())
    }

    /// Gershgorin's bound on how stiffly a node is held.
    pub fn row_sum(&self, row: usize) -> f64 {
        self.0[row].iter().map(|entry| entry.1.abs()).sum()
    }

    /// The highest squared angular frequency with these inverse masses, by power iteration.
    pub fn fastest_rate(&self, inverse_masses: &[f64]) -> f64 {
        let roots = Vec::from_iter(inverse_masses.iter().map(|inverse| inverse.sqrt()));
        let mut random = fastrand::Rng::with_seed(0);
        let mut mode = Vec::from_iter(roots.iter().map(|_| random.f64() - 0.5));
        let mut rate = 0.0;
        for _ in 0..POWER_ITERATIONS {
            let moved = |&(column, entry): &(u32, f64)| {
                entry * roots[column as usize] * mode[column as usize]
            };
            let force = |(row, root): (&Vec<_>, &f64)| root * row.iter().map(moved).sum::<f64>();
            let forces = Vec::from_iter(self.0.iter().zip(&roots).map(force));
            rate = forces.iter().map(|force| force * force).sum::<f64>().sqrt();
            mode = Vec::from_iter(forces.iter().map(|force| force / rate.max(f64::MIN_POSITIVE)));
        }
        rate
    }
}

fn add<T: std::ops::AddAssign>(entries: &mut Vec<(u32, T)>, key: u32, value: T) {
    match entries.iter_mut().find(|entry| entry.0 == key) {
        Some(entry) => entry.1 += value,
        None => entries.push((key, value)),
    }
}
