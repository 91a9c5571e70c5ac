//! A cloth as masses, elements and tethers, in the topology's numbers.

use super::layout::{ENDLESS, Tether};
use super::pressure::Pressure;
use super::regions::NodeValues;
use super::stability::{Stencil, percentile};
use super::{Cloth, RestTriangles, calibration, elements, tethers};
use crate::mesh::{NONE, Topology, bounds};
use crate::parallel;
use crate::parallel::{BATCH, in_parallel};
use glam::DMat3;

pub(super) const STANDARD_GRAVITY: f64 = 9.81;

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
    /// Each triangle's share of the fabric's stretch. Empty if no region has its own.
    pub stretch_shares: Vec<f32>,
    pub pressure: Pressure,
    /// Its mean and its least, in kg/m².
    pub density: f64,
    pub least_density: f32,
    /// The side of a square of two typical triangles, in m.
    pub edge: f64,
    /// The diagonal of its box, in m.
    pub size: f64,
    /// How far it can hang from what holds it, in m.
    pub span: f64,
    /// The tension that its weight gives it where it is held, in standard gravity, in N/m.
    pub tension: f64,
}

impl Model {
    pub fn new(cloth: &Cloth, topology: &Topology, pinned: &[u32]) -> Self {
        let pin_of = topology.pin_places(pinned);
        let is_pinned = |node: u32| pin_of[node as usize] != NONE;
        let rest = RestTriangles::new(cloth, topology);
        let areas = in_parallel(topology.triangles.len(), BATCH, &|triangle| rest.area(triangle));
        let densities = NodeValues::new(cloth, topology, cloth.fabric.density, |it| it.density);
        let area_around =
            |node| topology.fans.around(node).iter().map(|&t| areas[t as usize]).sum::<f64>();
        let nodes = 0..topology.nodes.len() as u32;
        let masses: Vec<f64> =
            nodes.map(|node| area_around(node) * densities.at(node) / 3.0).collect();
        let density = match densities.vary() {
            true => masses.iter().sum::<f64>() / areas.iter().sum::<f64>(),
            false => cloth.fabric.density.into(),
        };
        let inverse = |(node, mass): (u32, &f64)| if is_pinned(node) { 0.0 } else { mass.recip() };

        let (paths, (membranes, rest_angles, hinges)) = parallel::join(
            || tethers::paths_to_pins(topology, &rest, is_pinned),
            || stencils(cloth, topology, &rest, &areas, is_pinned),
        );
        let [min, max] = bounds(topology.nodes.iter().copied());
        let size = f64::from(min.distance(max)) * rest.growth();
        let farthest = paths.iter().map(|[a, b]| a.length.min(b.length)).fold(0.0, f64::max);
        let span = if farthest.is_finite() && farthest > 0.0 { farthest } else { size };

        // Pins that are mere points spread their load over about the span.
        let width = held_length(topology, is_pinned).max(span);
        let tension = density * STANDARD_GRAVITY * span.max(areas.iter().sum::<f64>() / width);
        let tether = |paths: &[tethers::Path; 2]| Tether {
            anchors: paths.map(|path| if path.pin == NONE { 0 } else { path.pin }),
            reach: paths.map(|path| (path.length as f32).min(ENDLESS)),
        };
        let can_tear = cloth.can_tear();
        let stretches =
            NodeValues::new(cloth, topology, cloth.fabric.stiffer_way(), |it| it.stretch);
        let softened = topology.triangles.iter().take_while(|_| stretches.vary());
        Self {
            stretch_shares: softened.map(|&corners| stretches.share_in_series(corners)).collect(),
            pressure: Pressure::new(cloth, topology),
            inverse_masses: (0..).zip(&masses).map(inverse).collect(),
            tethers: paths
                .iter()
                .map(|it| if can_tear { Tether::SLACK } else { tether(it) })
                .collect(),
            edge: (2.0 * percentile(&areas, |at| areas[at], 0.5)).sqrt(),
            density,
            least_density: densities.least(),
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

    pub fn is_pinned(&self, node: usize) -> bool {
        self.pin_of[node] != NONE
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
    rest: &RestTriangles,
    areas: &[f64],
    is_pinned: impl Fn(u32) -> bool + Sync,
) -> (Vec<Stencil<3>>, Vec<[f32; 3]>, Vec<Stencil<6>>) {
    let count = topology.triangles.len();
    let membranes = in_parallel(count, BATCH, &|t| elements::membrane(cloth, topology, rest, t));
    // A triangle pinned at every corner cannot turn.
    let is_clamp = |triangle: usize| topology.triangles[triangle].into_iter().all(&is_pinned);
    let stiffness = |t: usize, rigidity| {
        elements::bending_stiffness(topology, areas, &membranes[t], rigidity, is_clamp, t)
    };
    let plain = |t| elements::hinges(topology, rest, stiffness(t, DMat3::IDENTITY), t);
    let (rest_angles, mut hinges): (Vec<_>, Vec<_>) =
        in_parallel(count, BATCH, &plain).into_iter().unzip();
    let correction = calibration::correction(topology, areas, &membranes, &hinges, is_clamp);
    let bends = NodeValues::new(cloth, topology, cloth.fabric.bend, |it| it.bend);
    let share = |t: usize| bends.share_in_series(topology.triangles[t]);
    parallel::map_in_parallel(hinges.iter_mut().enumerate(), BATCH, |(t, hinges)| {
        hinges.stiffness = stiffness(t, correction) * share(t)
    });
    (membranes, rest_angles, hinges)
}
