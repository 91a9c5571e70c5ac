//! The operator of the module's doc, on the CPU.

use super::super::plan::LOOKAHEAD;
use super::super::sizing::Sizing;
use super::super::stability::Stencil;
use super::super::{Cloth, encode};
use super::*;
use crate::{Mesh, Pin};
use glam::{DVec3, Vec3};

/// A seeded sheet whose edges grow tenfold: jittered, perhaps rolled up, with holes or with pins.
fn graded_sheet(seed: u64) -> Cloth {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut mesh = Mesh::grid([1.0, 1.0], [28, 28]).unwrap();
    let (jitter, roll) = (0.02 * random.f32(), 1e-3 + 12.0 * random.f32().powi(2));
    for [x, y, z] in &mut mesh.positions {
        let [u, v] = [*x, *z].map(|along| 0.1 * (2.3 * (along + jitter * random.f32())).exp());
        (*x, *y, *z) = (u, 2.0 * (v * roll / 2.0).sin().powi(2) / roll, (v * roll).sin() / roll);
    }
    let holes = if random.bool() { 0.03 } else { 0.0 };
    mesh.triangles.retain(|corners| corners.contains(&0) || random.f32() >= holes);
    mesh.uvs = None;
    let mut cloth = Cloth::new(mesh);
    cloth.fabric.bend = 10f32.powf(-6.0 + 3.0 * random.f32());
    cloth
        .pins
        .extend([None, Some(1), Some(56)][seed as usize % 3].map(|count| Pin::vertices(0..count)));
    cloth
}

struct Scaled {
    model: Model,
    bounds: Bounds,
    sizing: Sizing,
    level: CoarseLevel,
}

impl Scaled {
    fn new(cloth: &Cloth) -> Option<Self> {
        let (topology, pins) = cloth.analyse().unwrap();
        let model = Model::new(cloth, &topology, &pins.vertices);
        let bounds = Bounds::new(&model);
        let (sizing, level) = Sizing::new(cloth, &topology, &model, &bounds, 1.0 / 60.0);
        Some(Self { level: level?, model, bounds, sizing })
    }

    /// Those of the first seeds that get a coarse level.
    fn some(seeds: u64) -> Vec<Self> {
        let all = Vec::from_iter((0..seeds).filter_map(|seed| Self::new(&graded_sheet(seed))));
        assert!(3 * all.len() as u64 >= 2 * seeds, "only {} have a coarse level", all.len());
        all
    }

    fn fine_response(&self, node: usize) -> f64 {
        self.level.fine_shares[node] * self.model.inverse_masses[node]
    }

    fn response(&self, impulses: &[DVec3]) -> Vec<DVec3> {
        let coarse = self.level.response(&self.model, impulses).into_iter().enumerate();
        coarse.map(|(node, gain)| gain + impulses[node] * self.fine_response(node)).collect()
    }
}

fn noise(random: &mut fastrand::Rng, count: usize) -> Vec<DVec3> {
    Vec::from_iter((0..count).map(|_| DVec3::from([(); 3].map(|()| random.f64() - 0.5))))
}

#[test]
fn free_cloth_falls_and_keeps_its_momentum_and_no_impulse_moves_it_more_than_without() {
    let mut random = fastrand::Rng::with_seed(1);
    for cloth in Scaled::some(18) {
        let masses = &cloth.model.masses;
        let impulses = noise(&mut random, masses.len());
        let each = || cloth.response(&impulses).into_iter().zip(&impulses).zip(masses);
        let energy: f64 = each().map(|((velocity, impulse), _)| velocity.dot(*impulse)).sum();
        let unscaled: f64 =
            each().map(|((_, impulse), mass)| impulse.length_squared() / mass).sum();
        assert!(0.0 < energy && energy < unscaled);
        if (0..masses.len()).any(|node| cloth.model.is_pinned(node)) {
            continue;
        }
        let momentum: DVec3 = each().map(|((velocity, _), mass)| velocity * mass).sum();
        assert!(momentum.distance(impulses.iter().sum()) < 1e-9);
        let weights = Vec::from_iter(masses.iter().map(|mass| DVec3::Y * mass));
        assert!(cloth.response(&weights).iter().all(|fall| fall.distance(DVec3::Y) < 1e-9));
    }
}

#[test]
fn the_coarse_mesh_of_a_flat_sheet_follows_any_linear_field() {
    let mut mesh = Mesh::grid([1.0, 0.6], [80, 50]).unwrap();
    fastrand::Rng::with_seed(2).shuffle(&mut mesh.triangles);
    let topology = Topology::new(&mesh);
    let coarse = CoarseMesh::new(&topology, |_| false, 0.1);
    // A coarse node is where its weight is 1.
    let mut sites = vec![Vec3::NAN; coarse.nodes];
    for (weights, &at) in coarse.weights.iter().zip(&topology.nodes) {
        weights.each().filter(|it| it.1 == 1.0).for_each(|(site, _)| sites[site] = at);
    }
    assert!((55..90).contains(&coarse.nodes), "{} nodes", coarse.nodes);
    for (weights, at) in coarse.weights.iter().zip(&topology.nodes) {
        let found: Vec3 = weights.each().map(|(site, weight)| sites[site] * weight as f32).sum();
        assert!(found.distance(*at) < 1e-4, "{found} for {at}");
    }
}

/// Adds the impulses of a linear stiffness to `impulses`. `gain` and `displacement` are a triangle's.
fn pull<const N: usize>(
    stencils: &[Stencil<N>],
    gain: impl Fn(usize) -> f64,
    displacement: impl Fn(usize, usize) -> DVec3,
    impulses: &mut [DVec3],
) {
    for (triangle, stencil) in stencils.iter().enumerate() {
        let each = || stencil.nodes.into_iter().zip(stencil.gradients.map(|it| it.as_dvec3()));
        let strains = each()
            .map(|(node, it)| crate::matrix::outer(displacement(triangle, node as usize), it));
        let stresses = strains.sum::<glam::DMat3>() * stencil.stiffness.as_dmat3() * gain(triangle);
        each().for_each(|(node, gradient)| impulses[node as usize] -= stresses * gradient);
    }
}

/// The three axes take the membrane alone, bending alone, and both.
#[test]
fn no_vibration_of_a_scaled_cloth_grows() {
    let mut random = fastrand::Rng::with_seed(3);
    for (number, cloth) in Scaled::some(12).into_iter().enumerate() {
        let Scaled { model, bounds, sizing, level } = &cloth;
        let (count, loaded) = (model.masses.len(), sizing.under(sizing.exposure.own_weight()));
        let (step, substep) = (loaded.plan.step, loaded.plan.substep());
        let stretch = loaded.delivered.stiffest() * loaded.delivered.creep().stiffening;
        let lags = Vec::from_iter(model.hinges.iter().map(|hinges| {
            let share = |node: usize| level.fine_shares[node];
            let longest = encode::longest_lag(sizing, &bounds.bending, hinges.nodes, share);
            assert!(longest >= LEAST_LAG);
            step * if number % 2 == 0 { longest } else { LEAST_LAG }
        }));

        let (mut at, mut velocities) = (vec![DVec3::ZERO; count], noise(&mut random, count));
        (0..count).filter(|&node| model.is_pinned(node)).for_each(|node| velocities[node] *= 0.0);
        let mut fastest = Vec::new();
        for _ in 0..1500 {
            let mut given = vec![DVec3::ZERO; count];
            for turn in 0..=loaded.plan.in_step() {
                let mut impulses = vec![DVec3::ZERO; count];
                if turn == 0 {
                    let gain = |t: usize| step * sizing.bend() * f64::from(bounds.bending.caps[t]);
                    let lagging =
                        |t: usize, node: usize| (at[node] + lags[t] * velocities[node]).with_x(0.0);
                    pull(&model.hinges, gain, lagging, &mut impulses);
                } else {
                    let gain = |t: usize| substep * stretch * f64::from(bounds.membrane.caps[t]);
                    let ahead = |_, node: usize| {
                        (at[node] + LOOKAHEAD * substep * velocities[node]).with_y(0.0)
                    };
                    pull(&model.membranes, gain, ahead, &mut impulses);
                }
                for (node, impulse) in impulses.into_iter().enumerate() {
                    velocities[node] += impulse * cloth.fine_response(node);
                    at[node] += velocities[node] * if turn == 0 { 0.0 } else { substep };
                    given[node] += impulse;
                }
            }
            for (node, gain) in level.response(model, &given).into_iter().enumerate() {
                velocities[node] += gain;
                at[node] += gain * CATCH_UP * step;
            }
            fastest.push(velocities.iter().fold(0.0, |most, it| it.abs().max_element().max(most)));
        }
        let [early, late] = [&fastest[..500], &fastest[1000..]].map(|it| it.iter().sum::<f64>());
        assert!(late < early, "cloth {number} went from {early} to {late}");
    }
}
