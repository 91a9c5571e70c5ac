//! Ropes and hair: strands of the fabric's nodes, with rods between them in place of triangles.
//!
//! Each segment has a frame, as a quaternion with an inertia of its own (a Cosserat rod, as in Kugelstadt and
//! Schömer, 2016). Its energy is ½·EA·ℓ·ε² for its strain, S·(1 − t·d) for the angle between its tangent t and its
//! frame's axis d, and ½·(EI/ℓ)·θ² for the turn θ by which it and the last are out of their rest curve. So it twists
//! as stiffly as it bends. S is no property of the rope: it is as stiff as the substeps allow.
//!
//! To all else a rope is a strip of cloth as wide as it is thick. That gives it loads, steps, pins, stitches,
//! contact, wear and sleep.

mod rods;
mod strands;
#[cfg(test)]
mod twin;

pub(super) use rods::{LANES, upload};

use super::layout::Rod;
use super::{Cloth, Fabric, RestShape, Stiffness};
use crate::error::{self, Result};
use crate::friction::DEFAULT_FRICTION;
use crate::gpu::Shared;
use crate::mesh::{NONE, Topology};
use crate::pins::PinTrack;
use crate::{Mesh, Pin};

/// Of a rope of `USUAL_RADIUS`: its density, its stretch and its bend.
const USUAL: [f32; 3] = [0.05, 5000.0, 1e-4];
const USUAL_RADIUS: f32 = 0.005;

pub(crate) fn wgsl() -> String {
    let (share, shear) = (rods::INERTIA_SHARE, rods::LEAST_SHEAR);
    Rod::wgsl() + &format!("const INERTIA_SHARE = {share:?};\nconst LEAST_SHEAR = {shear:?};\n")
}

/// One or many strands of one material, to give to [`World::add_rope`](crate::World::add_rope).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rope {
    /// Where its vertices start, in m. By default this is its curve at rest.
    pub points: Vec<[f32; 3]>,
    /// Each is a run of indices into `points`. Lines that share an end are one strand, which may
    /// neither branch nor close on itself.
    pub lines: Vec<Vec<u32>>,
    /// In m; 0.005 by default.
    pub radius: f32,
    /// In kg/m. By default 0.05 at the default radius, and in proportion to its square.
    pub density: Option<f32>,
    /// Tension over strain, in N. By default 5,000 at the default radius, and likewise.
    pub stretch: Option<f32>,
    /// Against bending and twisting, in N·m². By default 1e-4 at the default radius, and in proportion
    /// to its fourth power.
    pub bend: Option<f32>,
    /// None by default. Two neighbours that lasting pins hold clamp a strand, as a scalp does a hair.
    pub pins: Vec<Pin>,
    /// As [`Cloth::damping`].
    pub damping: f32,
    /// As [`Cloth::quality`].
    pub quality: f32,
    /// As [`Cloth::stiffness`], for its stretch.
    pub stiffness: Stiffness,
    /// The curve of its points by default, or else straight.
    pub rest_shape: RestShape,
    /// As [`Cloth::friction`].
    pub friction: f32,
    /// Whether its strands meet themselves and other ropes; false by default. They meet any cloth
    /// that has self-collision.
    pub self_collision: bool,
}

impl Rope {
    /// One unpinned strand through these points.
    pub fn new(points: Vec<[f32; 3]>) -> Self {
        let line = Vec::from_iter(0..points.len() as u32);
        Self::with_lines(points, vec![line])
    }

    /// Any number of unpinned strands.
    pub fn with_lines(points: Vec<[f32; 3]>, lines: Vec<Vec<u32>>) -> Self {
        Self {
            points,
            lines,
            radius: USUAL_RADIUS,
            density: None,
            stretch: None,
            bend: None,
            pins: Vec::new(),
            damping: 0.0,
            quality: 1.0,
            stiffness: Stiffness::default(),
            rest_shape: RestShape::default(),
            friction: DEFAULT_FRICTION,
            self_collision: false,
        }
    }

    /// Checks every value, as adding it to a world does, but without a GPU.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        self.analyse().map(drop)
    }

    /// Its density, stretch and bend, given or not.
    #[doc(hidden)]
    pub fn material(&self) -> [f32; 3] {
        let area = (self.radius / USUAL_RADIUS).powi(2);
        let usual = [USUAL[0] * area, USUAL[1] * area, USUAL[2] * area * area];
        let given = [self.density, self.stretch, self.bend];
        [0, 1, 2].map(|at| given[at].unwrap_or(usual[at]))
    }

    /// The cloth that stands for it.
    pub(crate) fn strip(&self) -> Cloth {
        let width = 2.0 * self.radius;
        let [density, stretch, bend] = self.material().map(|value| value / width);
        let Self { damping, quality, stiffness, rest_shape, friction, self_collision, .. } = *self;
        Cloth {
            fabric: Fabric {
                density,
                stretch: [stretch; 2],
                shear: stretch / 2.0,
                bend,
                ..Fabric::default()
            },
            pins: self.pins.clone(),
            thickness: Some(width),
            damping,
            quality,
            stiffness,
            rest_shape,
            friction,
            self_collision,
            ..Cloth::new(Mesh::new(self.points.clone(), Vec::new()))
        }
    }

    /// Itself with a line for each strand, and the nodes and pins of that.
    pub(super) fn analyse(&self) -> Result<(Self, Topology, PinTrack)> {
        let within = |name, value, [least, most]: [f32; 2], unit| {
            let expected = format!("from {least:e} to {most:e} ({unit})");
            error::require((least..=most).contains(&value), name, value, &expected)
        };
        let [density, stretch, bend] = self.material();
        within("radius", self.radius, [1e-6, 10.0], "m")?;
        within("density", density, [1e-9, 1e5], "kg/m")?;
        within("stretch", stretch, [1e-6, 1e12], "N")?;
        within("bend", bend, [0.0, 1e12], "N·m²")?;
        self.strip().check_solving()?;
        let whole = Self { lines: self.strands()?, ..self.clone() };
        let topology = Topology::of_strands(&whole.points, &whole.lines)?;
        let in_use = |vertex| topology.node_of[vertex as usize] != NONE;
        let pins = PinTrack::new(&self.pins, &self.points, in_use)?;
        Ok((whole, topology, pins))
    }
}
