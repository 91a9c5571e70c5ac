//! Parts of a cloth that differ from the rest.

use super::Cloth;
use super::rest::REST_SCALES;
use crate::error::{self, Error, Result};
use crate::mesh::{NONE, Topology};

/// How many times the cloth's own a region's density and bend may be. More would cost many substeps.
const DENSITIES: [f32; 2] = [0.1, 100.0];
const BENDS: [f32; 2] = [0.0, 1000.0];
/// And its stretch. The steps are those of the cloth's own.
const STRETCHES: [f32; 2] = [0.001, 1.0];

/// Some vertices of a cloth that differ from the rest. Each value that it has stands in place of the
/// cloth's. Where regions overlap, the last one that has a value counts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Region {
    /// Counted from 0.
    pub vertices: Vec<u32>,
    /// As [`Cloth::rest_scale`], for elastic. An edge takes the mean of its two ends.
    pub rest_scale: Option<f32>,
    /// In kg/m², as for a weighted hem: from 0.1 to 100 times the fabric's.
    pub density: Option<f32>,
    /// In N·m, as for a stiff collar: up to 1,000 times the fabric's.
    pub bend: Option<f32>,
    /// In N/m, as for a knitted cuff: from a thousandth of the fabric's stiffer way up to all of it.
    /// The other way and shear are softened in proportion.
    pub stretch: Option<f32>,
    /// As [`Cloth::pressure`]. A triangle takes the mean of its corners.
    pub pressure: Option<f32>,
    /// As [`Cloth::tear_strain`], for a weak line or a strong hem.
    pub tear_strain: Option<f32>,
}

impl Region {
    /// These vertices, with nothing changed yet.
    pub fn vertices(vertices: impl IntoIterator<Item = u32>) -> Self {
        Self {
            vertices: vertices.into_iter().collect(),
            rest_scale: None,
            density: None,
            bend: None,
            stretch: None,
            pressure: None,
            tear_strain: None,
        }
    }

    pub(super) fn validate(&self, number: usize, cloth: &Cloth) -> Result<()> {
        let count = cloth.mesh.positions.len();
        if let Some(&index) = self.vertices.iter().find(|&&vertex| vertex as usize >= count) {
            return Err(Error::IndexOutOfRange { name: format!("region {number}"), index, count });
        }
        let name = |value: &str| format!("the {value} of region {number}");
        self.rest_scale
            .iter()
            .try_for_each(|&it| error::within(&name("rest_scale"), it, REST_SCALES))?;
        let values = [
            ("density", self.density, cloth.fabric.density, DENSITIES),
            ("bend", self.bend, cloth.fabric.bend, BENDS),
            ("stretch", self.stretch, cloth.fabric.stiffer_way(), STRETCHES),
        ];
        for (key, given, own, [least, most]) in values {
            let (value, expected) =
                (given.unwrap_or(own), format!("from {least} to {most} times the fabric's {own}"));
            error::require(
                (least * own..=most * own).contains(&value),
                &name(key),
                value,
                &expected,
            )?;
        }
        Ok(())
    }
}

/// One value of a cloth, at each node of its topology.
pub(super) struct NodeValues {
    usual: f32,
    /// Empty if no region has the value.
    each: Vec<f32>,
}

impl NodeValues {
    pub fn new(
        cloth: &Cloth,
        topology: &Topology,
        usual: f32,
        of_region: fn(&Region) -> Option<f32>,
    ) -> Self {
        let mut each = Vec::new();
        for (region, value) in cloth.regions.iter().filter_map(|it| Some((it, of_region(it)?))) {
            each.resize(topology.nodes.len(), usual);
            let nodes = region.vertices.iter().map(|&vertex| topology.node_of[vertex as usize]);
            nodes.filter(|&node| node != NONE).for_each(|node| each[node as usize] = value);
        }
        Self { usual, each }
    }

    pub fn vary(&self) -> bool {
        !self.each.is_empty()
    }

    pub fn at(&self, node: u32) -> f64 {
        self.each.get(node as usize).copied().unwrap_or(self.usual).into()
    }

    pub fn least(&self) -> f32 {
        self.each.iter().copied().fold(self.usual, f32::min)
    }

    /// A triangle's value, over the usual one. Its corners count as springs in series do.
    pub fn share_in_series(&self, corners: [u32; 3]) -> f32 {
        if !self.vary() || self.usual == 0.0 {
            return 1.0;
        }
        (3.0 / corners.iter().map(|&node| f64::from(self.usual) / self.at(node)).sum::<f64>())
            as f32
    }
}
