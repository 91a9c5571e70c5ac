//! Takes out the extra bending stiffness that an irregular mesh would have.
//!
//! A fold's angle is shared between its two triangles by area. On a regular mesh that is each one's
//! true share in any even curvature. On an irregular mesh it is not, and the misfit stores energy:
//! cloth comes out 5 to 15% too stiff, however fine the mesh. So this bends the mesh, on paper, in
//! each of the three even curvatures, lets the vertices give way a little, and measures the energy
//! that is left over. The cloth's rigidity is then divided by it.

use super::elements::curvature_of_folds;
use super::stability::Stencil;
use crate::matrix::{outer, trace};
use crate::mesh::{NONE, Topology};
use glam::{DMat3, DVec3};

/// A few sweeps of conjugate gradients take out all that is local.
const SWEEPS: u32 = 4;
/// The most energy that a triangle counts with, over that of the curvature. Slivers are capped.
const WORST_MISFIT: f64 = 3.0;
/// A larger mesh is judged by a few stretches of its triangles.
const SAMPLE: usize = 1 << 15;
const BLOBS: usize = 8;

/// One triangle. Each column is a hinge, and each row one of the three curvatures.
struct Misfit<'a> {
    stencil: &'a Stencil<6>,
    stiffness: DMat3,
    angles: DMat3,
}

impl Misfit<'_> {
    /// The folds that these heights of the nodes make.
    fn folds(&self, heights: &[DVec3]) -> DMat3 {
        let each = self.stencil.nodes.iter().zip(self.stencil.gradients);
        each.map(|(&node, slope)| outer(heights[node as usize], slope.as_dvec3())).sum()
    }

    fn energy(&self, angles: DMat3) -> DMat3 {
        angles * self.stiffness * angles.transpose()
    }
}

/// What to multiply rigidity by, as a matrix on the curvatures of [`curvature_of_folds`].
pub(super) fn correction(
    topology: &Topology,
    areas: &[f64],
    membranes: &[Stencil<3>],
    hinges: &[Stencil<6>],
    is_clamp: impl Fn(usize) -> bool,
) -> DMat3 {
    let true_shares =
        |triangle: usize| curvature_of_folds(&membranes[triangle]).inverse().transpose();
    let misfit = |&triangle: &usize| {
        let (own, area) = (true_shares(triangle), areas[triangle]);
        let angles = [0, 1, 2].map(|hinge| {
            let other = topology.across[triangle][hinge];
            if other == NONE || is_clamp(other as usize) {
                return DVec3::ZERO;
            }
            let back = topology.across[other as usize].iter().position(|&t| t as usize == triangle);
            let theirs = true_shares(other as usize).col(back.unwrap_or(0));
            theirs - own.col(hinge) * areas[other as usize] / area
        });
        let stencil = &hinges[triangle];
        let mut misfit = Misfit {
            stencil,
            stiffness: stencil.stiffness.as_dmat3(),
            angles: DMat3::from_cols_array_2d(&angles.map(Into::into)),
        };
        misfit.stiffness *=
            (WORST_MISFIT * area / trace(misfit.energy(misfit.angles))).clamp(0.0, 1.0);
        misfit
    };
    let mut triangles = sample(topology);
    triangles.retain(|&triangle| !is_clamp(triangle));
    let mut misfits: Vec<Misfit> = triangles.iter().map(misfit).collect();
    let area: f64 = triangles.iter().map(|&triangle| areas[triangle]).sum();
    let excess = |misfits: &[Misfit]| {
        misfits.iter().map(|misfit| misfit.energy(misfit.angles)).sum::<DMat3>() / area
    };
    if trace(excess(&misfits)) > 1e-4 {
        relax(&mut misfits, topology.nodes.len());
    }
    Some((DMat3::IDENTITY + excess(&misfits)).inverse())
        .filter(DMat3::is_finite)
        .unwrap_or(DMat3::IDENTITY)
}

/// Moves the nodes along their normals to lower the misfits, for all three curvatures at once.
fn relax(misfits: &mut [Misfit], nodes: usize) {
    let mut used: Vec<u32> = misfits.iter().flat_map(|misfit| misfit.stencil.nodes).collect();
    used.sort_unstable();
    used.dedup();
    let (mut direction, mut pull) = (vec![DVec3::ZERO; nodes], vec![(DVec3::ZERO, 0.0); nodes]);
    let mut last_size = DVec3::INFINITY;
    for _ in 0..SWEEPS {
        used.iter().for_each(|&node| pull[node as usize] = (DVec3::ZERO, f64::MIN_POSITIVE));
        for misfit in misfits.iter() {
            for (&node, slope) in misfit.stencil.nodes.iter().zip(misfit.stencil.gradients) {
                let moments = misfit.stiffness * slope.as_dvec3();
                pull[node as usize].0 -= misfit.angles * moments;
                pull[node as usize].1 += moments.dot(slope.as_dvec3()).abs();
            }
        }
        let pulls = || used.iter().map(|&node| (node as usize, pull[node as usize]));
        let size = pulls().map(|(_, (force, stiffness))| force * force / stiffness).sum::<DVec3>()
            + f64::MIN_POSITIVE;
        for (node, (force, stiffness)) in pulls() {
            direction[node] = force / stiffness + direction[node] * size / last_size;
        }
        let energy: DMat3 =
            misfits.iter().map(|misfit| misfit.energy(misfit.folds(&direction))).sum();
        let stride = size / (energy.diagonal() + 2.0 * f64::MIN_POSITIVE);
        for misfit in misfits.iter_mut() {
            misfit.angles += DMat3::from_diagonal(stride) * misfit.folds(&direction);
        }
        last_size = size;
    }
}

/// All triangles, or blobs of them grown from evenly spaced seeds.
fn sample(topology: &Topology) -> Vec<usize> {
    let count = topology.triangles.len();
    if count <= SAMPLE {
        return (0..count).collect();
    }
    let (mut taken, mut sample) = (vec![false; count], Vec::new());
    for blob in 0..BLOBS {
        let mut open = std::collections::VecDeque::from([(2 * blob + 1) * count / (2 * BLOBS)]);
        let full = sample.len() + SAMPLE / BLOBS;
        while sample.len() < full
            && let Some(triangle) = open.pop_front()
        {
            if taken.get_mut(triangle).is_some_and(|taken| !std::mem::replace(taken, true)) {
                sample.push(triangle);
                open.extend(topology.across[triangle].map(|other| other as usize));
            }
        }
    }
    sample
}

#[cfg(test)]
mod tests {
    use super::super::model::Model;
    use crate::{Cloth, Mesh, Pin};

    /// The small sag of a clamped strip under its weight, over the exact ρgL⁴/8B.
    fn sag(jitter: f32, flips: bool) -> f64 {
        let (columns, rows) = (6, 26);
        let edge = 1.0 / (rows - 2) as f32;
        let mut mesh =
            Mesh::grid([(columns - 1) as f32 * edge, 1.0 + edge], [columns, rows]).unwrap();
        let mut random = fastrand::Rng::with_seed(5);
        for (vertex, at) in (0..).zip(&mut mesh.positions).skip(2 * columns as usize) {
            let inside =
                [(1..columns - 1).contains(&(vertex % columns)), vertex / columns < rows - 1];
            for (axis, _) in [0, 2].into_iter().zip(inside).filter(|pair| pair.1) {
                at[axis] += jitter * edge * (2.0 * random.f32() - 1.0);
            }
        }
        for halves in mesh.triangles.chunks_mut(2).filter(|_| flips && random.bool()) {
            let ([a, b, c], d) = (halves[0], halves[1][2]);
            halves.copy_from_slice(&[[a, b, d], [b, c, d]]);
        }
        mesh.uvs = None;
        let mut cloth = Cloth::new(mesh);
        cloth.fabric.density = 1.0;
        cloth.pins.push(Pin::vertices(0..2 * columns));
        let (topology, pins) = cloth.analyse().unwrap();
        let model = Model::new(&cloth, &topology, &pins.vertices);

        // Gaussian elimination, with the load as the last column.
        let count = model.masses.len();
        let mut system = vec![vec![0.0; count + 1]; count];
        for stencil in &model.hinges {
            let each =
                || stencil.nodes.into_iter().zip(stencil.gradients.map(|slope| slope.as_dvec3()));
            for ((row, left), (column, right)) in each().flat_map(|a| each().map(move |b| (a, b))) {
                system[row as usize][column as usize] +=
                    left.dot(stencil.stiffness.as_dmat3() * right);
            }
        }
        for (node, row) in system.iter_mut().enumerate() {
            row[count] = model.masses[node];
            row[node] += if model.inverse_masses[node] == 0.0 { 1e15 } else { 0.0 };
        }
        for pivot in 0..count {
            let pivot_row = system[pivot].clone();
            for (_, row) in system.iter_mut().enumerate().filter(|row| row.0 != pivot) {
                let factor = row[pivot] / pivot_row[pivot];
                row.iter_mut().zip(&pivot_row).for_each(|(entry, by)| *entry -= factor * by);
            }
        }
        let tip = topology.node_of[((rows - 1) * columns + columns / 2) as usize] as usize;
        8.0 * system[tip][count] / system[tip][tip]
    }

    #[test]
    fn irregular_meshes_bend_as_much_as_regular_ones() {
        for (jitter, flips, tolerance) in
            [(0.0, false, 0.005), (0.0, true, 0.005), (0.25, false, 0.03), (0.25, true, 0.03)]
        {
            let sag = sag(jitter, flips);
            assert!((sag - 1.0).abs() < tolerance, "{sag} with jitter {jitter} and flips {flips}");
        }
    }
}
