//! A cloth as masses, elements and tethers, in the topology's numbers.

use super::layout::Tether;
use super::stability::{Stencil, System};
use super::{BATCH, Cloth, calibration, elements, tethers};
use crate::mesh::{NONE, Topology, bounds};
use glam::{DMat3, Vec3};
use rayon::prelude::*;

pub(super) const STANDARD_GRAVITY: f64 = 9.81;
/// Tethers leave room for this many times the strain that the cloth's weight gives it at its pins.
const TETHER_SLACK: f64 = 1.25;

pub(super) struct Model {
    /// Each node's place in the list of pins, or `NONE`.
    pub pin_of: Vec<u32>,
    pub masses: Vec<f64>,
    /// Zero where it is pinned.
    pub inverse_masses: Vec<f64>,
    pub tethers: Vec<Tether>,
    pub areas: Vec<f64>,
    pub membranes: Vec<Stencil<3>>,
    pub hinges: Vec<Stencil<6>>,
    pub rest_angles: Vec<[f32; 3]>,
    /// The diagonal of its box, in m.
    pub size: f64,
    /// How far it can hang from what holds it, in m.
    pub span: f64,
    /// The tension that its weight gives it where it is held, in standard gravity, in N/m.
    pub tension: f64,
}

impl Model {
    pub fn new(cloth: &Cloth, topology: &Topology, pinned: &[u32], gravity: [f32; 3]) -> Self {
        let mut pin_of = vec![NONE; topology.nodes.len()];
        for (pin, &vertex) in pinned.iter().enumerate().rev() {
            if let Some(slot) = pin_of.get_mut(topology.node_of[vertex as usize] as usize) {
                *slot = pin as u32;
            }
        }
        let is_pinned = |node: u32| pin_of[node as usize] != NONE;
        let triangles = || (0..topology.triangles.len()).into_par_iter().with_min_len(BATCH);
        let areas: Vec<f64> = triangles().map(|triangle| topology.area(triangle)).collect();
        let density = f64::from(cloth.fabric.density);
        let area_around =
            |node| topology.fans.around(node).iter().map(|&t| areas[t as usize]).sum::<f64>();
        let nodes = 0..topology.nodes.len() as u32;
        let masses: Vec<f64> = nodes.map(|node| area_around(node) * density / 3.0).collect();
        let inverse = |(node, mass): (u32, &f64)| if is_pinned(node) { 0.0 } else { mass.recip() };

        let (ways, (membranes, rest_angles, hinges)) = rayon::join(
            || tethers::ways_to_pins(topology, is_pinned),
            || stencils(cloth, topology, is_pinned),
        );
        let [min, max] = bounds(topology.nodes.iter().copied());
        let size = f64::from(min.distance(max));
        let farthest = ways.iter().map(|[a, b]| a.length.min(b.length)).fold(0.0, f64::max);
        let span = if farthest.is_finite() { farthest } else { size };

        // Pins that are mere points spread their load over about the span.
        let width = held_length(topology, is_pinned).max(span);
        let tension = density * STANDARD_GRAVITY * span.max(areas.iter().sum::<f64>() / width);
        let heavier = (Vec3::from(gravity).as_dvec3().length() / STANDARD_GRAVITY).max(1.0);
        let strain = heavier * tension * cloth.fabric.compliance();
        let stretched = 1.0 + (TETHER_SLACK * strain).min(1e3);
        let tether = |ways: &[tethers::Way; 2]| Tether {
            anchors: ways.map(|way| if way.pin == NONE { 0 } else { way.pin }),
            reach: ways.map(|way| ((way.length * stretched) as f32).min(f32::MAX)),
        };
        Self {
            inverse_masses: (0..).zip(&masses).map(inverse).collect(),
            tethers: ways.iter().map(tether).collect(),
            pin_of,
            masses,
            areas,
            membranes,
            hinges,
            rest_angles,
            size,
            span,
            tension,
        }
    }

    pub fn membrane(&self) -> System<'_, 3> {
        System {
            stencils: &self.membranes,
            areas: &self.areas,
            inverse_masses: &self.inverse_masses,
        }
    }

    pub fn bending(&self) -> System<'_, 6> {
        System { stencils: &self.hinges, areas: &self.areas, inverse_masses: &self.inverse_masses }
    }
}

/// The length of the pinned edges that free cloth hangs from.
fn held_length(topology: &Topology, is_pinned: impl Fn(u32) -> bool) -> f64 {
    let held = |corners: &[u32; 3]| {
        let mut pins = corners
            .iter()
            .filter(|&&node| is_pinned(node))
            .map(|&node| topology.nodes[node as usize]);
        match [pins.next(), pins.next(), pins.next()] {
            [Some(start), Some(end), None] => f64::from(start.distance(end)),
            _ => 0.0,
        }
    };
    topology.triangles.iter().map(held).sum()
}

/// Each triangle's membrane, rest angles and hinges.
fn stencils(
    cloth: &Cloth,
    topology: &Topology,
    is_pinned: impl Fn(u32) -> bool + Sync,
) -> (Vec<Stencil<3>>, Vec<[f32; 3]>, Vec<Stencil<6>>) {
    let triangles = || (0..topology.triangles.len()).into_par_iter().with_min_len(BATCH);
    let membranes: Vec<_> = triangles().map(|t| elements::membrane(cloth, topology, t)).collect();
    // A triangle pinned at every corner cannot turn.
    let is_clamp = |triangle: usize| topology.triangles[triangle].into_iter().all(&is_pinned);
    let stiffness = |t: usize, rigidity| {
        elements::bending_stiffness(topology, &membranes[t], rigidity, is_clamp, t)
    };
    let plain = |t| elements::hinges(cloth, topology, stiffness(t, DMat3::IDENTITY), t);
    let (mut rest_angles, mut hinges) = (Vec::new(), Vec::new());
    triangles().map(plain).unzip_into_vecs(&mut rest_angles, &mut hinges);
    let correction = calibration::correction(topology, &membranes, &hinges, is_clamp);
    hinges
        .par_iter_mut()
        .with_min_len(BATCH)
        .enumerate()
        .for_each(|(t, hinges)| hinges.stiffness = stiffness(t, correction));
    (membranes, rest_angles, hinges)
}
