//! A valid cloth, and the one that is solved for it: itself, or one with its simulation mesh.

use super::Cloth;
use crate::mesh::{SimulationMesh, Topology};
use crate::pins::PinTrack;
use crate::{Pin, Result};

pub(crate) struct Pattern {
    /// Of the user's mesh.
    pub topology: Topology,
    pub pins: PinTrack,
    pub simulation: Option<(SimulationMesh, Topology)>,
    pub solved: Cloth,
}

impl Pattern {
    pub fn new(cloth: &Cloth) -> Result<Self> {
        let (topology, pins) = cloth.analyse()?;
        let mut solved = cloth.clone();
        let mut simulation = None;
        if let Some(length) = solved.edge_length.take() {
            let made = SimulationMesh::new(&cloth.mesh, &topology, length, &pins.vertices)?;
            let pin = (!made.pinned.is_empty()).then(|| Pin::vertices(made.pinned.clone()));
            (solved.mesh, solved.pins) = (made.mesh.clone(), Vec::from_iter(pin));
            let topology = made.topology();
            simulation = Some((made, topology));
        }
        Ok(Self { topology, pins, simulation, solved })
    }

    pub fn solved_topology(&self) -> &Topology {
        self.simulation.as_ref().map_or(&self.topology, |simulation| &simulation.1)
    }

    pub fn solved_pins(&self) -> &[u32] {
        self.simulation.as_ref().map_or(&self.pins.vertices, |simulation| &simulation.0.pinned)
    }

    /// From a value for each of the user's vertices, one for each that is solved.
    pub fn carry<T: Clone>(&self, values: &[T], mix: impl Fn([(&T, f32); 3]) -> T) -> Vec<T> {
        self.simulation.as_ref().map_or_else(|| values.to_vec(), |it| it.0.carry(values, mix))
    }
}
