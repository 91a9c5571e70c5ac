//! Air inside a cloth: a constant pressure, or a trapped gas.
//!
//! A triangle is pushed along its normal by the pressure times its area, in each kick. Gas keeps
//! its temperature, so its absolute pressure times its volume stays the same. It is a spring that a step
//! must carry, as bending is. It gets the steps to be stiff enough, and is softened to fit those.

use super::regions::NodeValues;
use super::{Cloth, Stiffness};
use crate::error::{self, Result};
use crate::mesh::{NONE, Topology, bounds};

/// Of the air outside, in Pa.
pub(super) const ATMOSPHERE: f32 = 101_325.0;
/// The highest (ω·step)² of the gas.
pub(super) const GAS_LIMIT: f64 = 0.3;
/// In Pa. At quality 1, gas is so stiff that this would take all of its volume, and 50 a hundredth.
const LEAST_BULK_MODULUS: f64 = 5000.0;
/// In Pa: what fabric around gas is made stiff for at least, since anything may squash it.
const LEAST_SQUASH: f32 = 100.0;
/// A pressure is refused if it would stretch a ball of the cloth's size by more than this.
const BURSTING_STRAIN: f32 = 2.0;
/// In m: the least volume of gas, over its cloth's area.
const THINNEST: f64 = 1e-4;

#[derive(Default)]
pub(super) struct Pressure {
    /// What each triangle's front is pushed with: in Pa, or in multiples of the gas's pressure.
    /// Empty without any.
    pub triangles: Vec<f32>,
    /// That the gas starts with, in m³; 0 without gas.
    pub gas_volume: f64,
    /// The most that it gives the fabric, in N/m.
    pub tension: f64,
}

fn size(topology: &Topology) -> f32 {
    let [low, high] = bounds(topology.nodes.iter().copied());
    low.distance(high)
}

/// For each triangle, 1 if its front is the outside of a closed mesh and else -1; and its volume.
fn sides_and_volume(topology: &Topology) -> (Vec<f32>, f64) {
    let backward = topology.wound_backward().into_iter();
    let mut sides =
        Vec::from_iter(backward.map(|is_backward| if is_backward { -1.0 } else { 1.0 }));
    let (shell_of, shells) = topology.islands(|_| true);
    let shell = |triangle: usize| shell_of[topology.triangles[triangle][0] as usize] as usize;
    let mut volumes = vec![0.0; shells];
    for (triangle, &side) in sides.iter().enumerate() {
        let [a, b, c] = topology.corners(triangle).map(|at| (at - topology.nodes[0]).as_dvec3());
        volumes[shell(triangle)] += f64::from(side) * a.dot(b.cross(c)) / 6.0;
    }
    sides.iter_mut().enumerate().for_each(|(at, side)| *side *= volumes[shell(at)].signum() as f32);
    (sides, volumes.iter().map(|volume| volume.abs()).sum())
}

/// A constant pressure on a face that is flipped would drive its mesh like a rocket.
fn require_one_front(topology: &Topology) -> Result<()> {
    let flipped = topology.wound_backward().into_iter().filter(|&it| it).count();
    let name = "the number of triangles that are wound against the first of their piece";
    error::require(flipped == 0, name, flipped, "0 for a pressure; recalculate the mesh's normals")
}

impl Pressure {
    pub fn check(cloth: &Cloth, topology: &Topology) -> Result<()> {
        let of_regions = cloth.regions.iter().filter_map(|region| region.pressure);
        let stretches = cloth.regions.iter().filter_map(|region| region.stretch);
        let softest = stretches.chain(cloth.fabric.stretch).fold(f32::MAX, f32::min);
        let bursting = 2.0 * BURSTING_STRAIN * softest / size(topology);
        // No step can hold a greater impulse.
        let most = bursting.min(1e5 * cloth.fabric.density).min(ATMOSPHERE / 2.0);
        let expected =
            format!("within ±{most:.0} (Pa); more would burst a cloth of this size and fabric");
        error::require(cloth.pressure.abs() <= most, "the pressure", cloth.pressure, &expected)?;
        for (number, region) in cloth.regions.iter().enumerate() {
            let (name, own) =
                (format!("the pressure of region {number}"), region.pressure.unwrap_or(0.0));
            error::require(own.abs() <= most, &name, own, &expected)?;
        }
        if !cloth.trapped_gas {
            let is_pushed = of_regions.chain([cloth.pressure]).any(|pressure| pressure != 0.0);
            return if is_pushed { require_one_front(topology) } else { Ok(()) };
        }
        let regions = of_regions.count();
        let expected = "0, as trapped gas has one pressure throughout";
        error::require(regions == 0, "the number of regions with a pressure", regions, expected)?;
        let open = topology.edges.boundary + topology.edges.non_manifold;
        let corners = topology.triangles.as_flattened().iter().zip(topology.across.as_flattened());
        if let Some(at) = corners.clone().position(|(_, &across)| across == NONE) {
            let [a, b] = [1, 2].map(|step| topology.triangles[at / 3][(at + step) % 3]);
            let [a, b] = [a, b].map(|node| topology.vertex_of[node as usize]);
            let found = format_args!("{open}, such as that from vertex {a} to vertex {b}");
            let name = "the number of open or branching edges";
            return Err(error::invalid(name, found, "0: only a closed mesh can trap gas"));
        }
        let area: f64 = (0..topology.triangles.len()).map(|triangle| topology.area(triangle)).sum();
        let (volume, least) = (sides_and_volume(topology).1 as f32, (THINNEST * area) as f32);
        let expected = format!("at least {least:e} (m³), to trap gas");
        error::require(volume >= least, "the volume of the mesh", volume, &expected)
    }

    pub fn new(cloth: &Cloth, topology: &Topology) -> Self {
        let tension = |pressure: f32| f64::from(pressure * size(topology) / 2.0);
        if cloth.trapped_gas {
            let (triangles, gas_volume) = sides_and_volume(topology);
            let tension = tension(cloth.pressure.abs().max(LEAST_SQUASH));
            return Self { triangles, gas_volume, tension };
        }
        let at_nodes = NodeValues::new(cloth, topology, cloth.pressure, |it| it.pressure);
        if cloth.pressure == 0.0 && !at_nodes.vary() {
            return Self::default();
        }
        let mean =
            |corners: &[u32; 3]| corners.iter().map(|&at| at_nodes.at(at) as f32 / 3.0).sum();
        let triangles: Vec<f32> = topology.triangles.iter().map(mean).collect();
        let highest = triangles.iter().fold(0.0, |most: f32, own| most.max(own.abs()));
        Self { triangles, gas_volume: 0.0, tension: tension(highest) }
    }

    /// The steps a second that its gas takes, in a cloth of this area over this density.
    pub fn step_rate(&self, cloth: &Cloth, area_over_density: f64) -> f64 {
        let real = f64::from(ATMOSPHERE + cloth.pressure);
        let modulus = match cloth.stiffness {
            _ if self.gas_volume == 0.0 => return 0.0,
            Stiffness::Auto => real.min(LEAST_BULK_MODULUS * f64::from(cloth.quality).powi(2)),
            Stiffness::Real => real,
        };
        (modulus / self.gas_volume * area_over_density / GAS_LIMIT).sqrt()
    }
}
