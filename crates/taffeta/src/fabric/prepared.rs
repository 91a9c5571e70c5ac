//! A valid cloth, and the one that is solved for it: itself, or one with its simulation mesh.

use super::upload::upload;
use super::{Cloth, RestTriangles, Rope, Upload, rope};
use crate::error;
use crate::mesh::{SimulationMesh, Topology};
use crate::pins::PinTrack;
use crate::{Gpu, Pin, Result, Settings};
use glam::Vec3;
use std::ops::RangeInclusive;

pub(crate) struct PreparedCloth {
    /// Of the user's mesh.
    pub topology: Topology,
    pub pins: PinTrack,
    pub simulation: Option<(SimulationMesh, Topology)>,
    pub solved: Cloth,
    /// Of which `solved` is the strip, with a line for each strand.
    pub rope: Option<Box<Rope>>,
    /// As in [`ClothInfo::rest_lengths`](crate::ClothInfo::rest_lengths).
    pub rest_lengths: Option<Vec<[f32; 3]>>,
}

impl PreparedCloth {
    pub fn new(cloth: &Cloth) -> Result<Self> {
        let (topology, pins) = cloth.analyse()?;
        let mut solved = cloth.clone();
        let mut simulation = None;
        if let Some(length) = solved.edge_length.take().filter(|&it| !has_edges_of(&topology, it)) {
            let expected = "none, for cloth that can tear; refine its mesh";
            error::require(!cloth.can_tear(), "edge_length", length, expected)?;
            let made = SimulationMesh::new(&cloth.mesh, &topology, length, &pins.vertices)?;
            let pin = (!made.pinned.is_empty()).then(|| Pin::vertices(made.pinned.clone()));
            (solved.mesh, solved.pins) = (made.mesh.clone(), Vec::from_iter(pin));
            for region in &mut solved.regions {
                region.vertices = made.mostly_among(&region.vertices);
            }
            let topology = made.topology();
            simulation = Some((made, topology));
        }
        let rest_lengths = RestTriangles::new(cloth, &topology).lengths(cloth.mesh.triangles.len());
        Ok(Self { topology, pins, simulation, solved, rope: None, rest_lengths })
    }

    pub fn of_rope(rope: &Rope) -> Result<Self> {
        let (whole, topology, pins) = rope.analyse()?;
        let (solved, rope) = (whole.strip(), Some(Box::new(whole)));
        Ok(Self { topology, pins, simulation: None, solved, rope, rest_lengths: None })
    }

    pub fn solved_topology(&self) -> &Topology {
        self.simulation.as_ref().map_or(&self.topology, |simulation| &simulation.1)
    }

    pub fn solved_pins(&self) -> &[u32] {
        self.simulation.as_ref().map_or(&self.pins.vertices, |simulation| &simulation.0.pinned)
    }

    /// `world_nodes` counts those of all fabric in its environment, with this.
    pub fn upload(&self, gpu: &Gpu, settings: &Settings, world_nodes: usize) -> Result<Upload> {
        if let Some(own) = &self.rope {
            let tick = settings.tick_seconds().into();
            return Ok(rope::upload(own, &self.solved, &self.topology, &self.pins, tick));
        }
        upload(gpu, &self.solved, self.solved_topology(), self.solved_pins(), settings, world_nodes)
    }

    /// From a value for each of the user's vertices, one for each that is solved.
    pub fn carry<T: Clone>(&self, values: &[T], mix: impl Fn([(&T, f32); 3]) -> T) -> Vec<T> {
        self.simulation.as_ref().map_or_else(|| values.to_vec(), |it| it.0.carry(values, mix))
    }
}

/// Whether a mesh is about what would be made for this edge length. It is then solved itself, since a
/// mesh that follows another can cross where that does not.
fn has_edges_of(mesh: &Topology, length: f32) -> bool {
    /// The ratios to it of the median edge, of any edge, and of any triangle's height.
    const MEDIAN: RangeInclusive<f32> = 0.8..=1.25;
    const LONGEST: f32 = 2.0;
    const LOWEST: f32 = 0.25;
    let mut edges = Vec::new();
    for triangle in 0..mesh.triangles.len() {
        let [a, b, c] = mesh.corners(triangle);
        let own = Vec3::new(a.distance(b), b.distance(c), c.distance(a));
        let height = 2.0 * mesh.area(triangle) as f32 / own.max_element();
        if own.max_element() > LONGEST * length || height < LOWEST * length {
            return false;
        }
        edges.extend(own.to_array());
    }
    let middle = edges.len() / 2;
    MEDIAN.contains(&(*edges.select_nth_unstable_by(middle, f32::total_cmp).1 / length))
}
