//! The mass-spring model: a grid of masses joined by linear springs, with a limit on strain.
//!
//! A substep is forces, velocity, position, strain limit and floor; then velocity is taken again
//! from the distance really moved. The limit is a few averaged passes over all structural edges,
//! then one that walks outward from the nearest pin and pulls each vertex in behind the last. That
//! walk is what holds a long curtain, where averaged passes alone converge too slowly.

pub(crate) mod solver;
#[cfg(test)]
mod twin;

pub(crate) use solver::SpringSolver;

use crate::contact::ContactMaterial;
use crate::error::{self, Result};
use crate::friction::DEFAULT_FRICTION;
use crate::mesh::check_grid;
use crate::pins::PinTrack;
use crate::{Mesh, Pin};

/// The walk from the pins costs each vertex its distance from them, so grids stay moderate.
const LONGEST_SIDE: u32 = 1024;
const MOST_SUBSTEPS: u32 = 256;

/// The parameters of a [`SpringCloth`]. The defaults make a light, slow curtain.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Springs {
    /// The springs to the four next vertices in the row and column, in N/m; 180 by default.
    pub structural: f32,
    /// The springs to the four diagonal neighbours, in N/m; 68.4 by default.
    pub shear: f32,
    /// The springs to the four vertices two away, in N/m; 63 by default.
    pub bend: f32,
    /// The force on a vertex for its velocity through the air, in N·s/m; 0.0061 by default.
    pub drag: f32,
    /// The share of its velocity that a vertex keeps over a tick; 0.992 by default.
    pub velocity_kept: f32,
    /// The longest that a structural edge may be, over its spacing; 1.06 by default.
    pub strain_limit: f32,
    /// Substeps in a tick; 3 by default. More are taken if the springs need them to stay stable.
    pub substeps: u32,
    /// The height of a floor, in m; none by default.
    pub floor: Option<f32>,
    /// The share of its horizontal velocity that a vertex keeps in a substep on the floor; 0.84 by
    /// default.
    pub floor_velocity_kept: f32,
}

impl Default for Springs {
    fn default() -> Self {
        Self {
            structural: 180.0,
            shear: 68.4,
            bend: 63.0,
            drag: 0.0061,
            velocity_kept: 0.992,
            strain_limit: 1.06,
            substeps: 3,
            floor: None,
            floor_velocity_kept: 0.84,
        }
    }
}

/// A mass-spring grid, to give to [`World::add_spring_cloth`](crate::World::add_spring_cloth).
/// For real fabric, or any other mesh, use [`Cloth`](crate::Cloth).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpringCloth {
    /// Its columns and rows, up to 1,024 of each.
    pub grid: [u32; 2],
    /// The rest distance between columns, and between rows, in m.
    pub spacing: [f32; 2],
    /// Where each vertex starts, row by row, in m. The first [`Sway`](crate::Sway) offset of its
    /// nearest pin is added, so the cloth starts out hanging from its pins.
    pub positions: Vec<[f32; 3]>,
    /// Each vertex's mass, in kg; 0.02 by default.
    pub masses: Vec<f32>,
    /// The model's parameters.
    pub springs: Springs,
    /// None by default.
    pub pins: Vec<Pin>,
    /// The rate at which all velocity decays, in 1/s; 0 by default.
    pub damping: f32,
    /// As [`Cloth::thickness`](crate::Cloth::thickness).
    pub thickness: Option<f32>,
    /// As [`Cloth::friction`](crate::Cloth::friction).
    pub friction: f32,
    /// As [`Cloth::self_collision`](crate::Cloth::self_collision).
    pub self_collision: bool,
}

impl SpringCloth {
    /// A grid at rest, laid out as [`Mesh::grid`] does.
    pub fn new(size: [f32; 2], vertices: [u32; 2]) -> Result<Self> {
        check_sides(size, vertices)?;
        let positions = Mesh::grid(size, vertices)?.positions;
        Ok(Self {
            grid: vertices,
            spacing: [0, 1].map(|axis| size[axis] / (vertices[axis] - 1) as f32),
            masses: vec![0.02; positions.len()],
            positions,
            springs: Springs::default(),
            pins: Vec::new(),
            damping: 0.0,
            thickness: None,
            friction: DEFAULT_FRICTION,
            self_collision: true,
        })
    }

    /// Checks every value, as adding it to a world does, but without a GPU.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        self.check_values()?;
        PinTrack::new(&self.pins, &self.positions, |_| true).map(drop)
    }

    pub(crate) fn contact_material(&self) -> ContactMaterial {
        let Self { thickness, friction, self_collision, .. } = *self;
        ContactMaterial { thickness, friction, self_collision, is_pinned: !self.pins.is_empty() }
    }

    /// As in [`ClothInfo::rest_lengths`](crate::ClothInfo::rest_lengths): those of the flat grid.
    pub(crate) fn rest_lengths(&self, triangles: &[[u32; 3]]) -> Vec<[f32; 3]> {
        let columns = self.grid[0];
        let length = |a: u32, b: u32| {
            let cells = [(a % columns).abs_diff(b % columns), (a / columns).abs_diff(b / columns)];
            (glam::Vec2::from(cells.map(|it| it as f32)) * glam::Vec2::from(self.spacing)).length()
        };
        triangles.iter().map(|&[a, b, c]| [length(a, b), length(b, c), length(c, a)]).collect()
    }

    fn check_values(&self) -> Result<()> {
        self.contact_material().validate()?;
        check_sides(self.spacing, self.grid)?;
        let count = (self.grid[0] * self.grid[1]) as usize;
        error::one_each("positions", self.positions.len(), count, "vertex of the grid")?;
        error::one_each("masses", self.masses.len(), count, "vertex of the grid")?;
        error::points("vertex", &self.positions, "m")?;
        if let Some(vertex) = self.masses.iter().position(|mass| !(mass.is_normal() && *mass > 0.0))
        {
            let name = format!("the mass of vertex {vertex}");
            return Err(error::invalid(&name, self.masses[vertex], "a positive number (kg)"));
        }
        let springs = &self.springs;
        error::not_negative("structural", springs.structural, "N/m")?;
        error::not_negative("shear", springs.shear, "N/m")?;
        error::not_negative("bend", springs.bend, "N/m")?;
        error::not_negative("drag", springs.drag, "N·s/m")?;
        error::within("velocity_kept", springs.velocity_kept, 0.0..=1.0)?;
        error::within("strain_limit", springs.strain_limit, 1.0..=1000.0)?;
        error::within("substeps", springs.substeps, 1..=MOST_SUBSTEPS)?;
        error::finite("floor", springs.floor.as_slice(), "m")?;
        error::within("floor_velocity_kept", springs.floor_velocity_kept, 0.0..=1.0)?;
        error::not_negative("damping", self.damping, "1/s")
    }

    /// The substeps asked for, or as many as keep the lightest vertex stable.
    fn substeps(&self, tick_seconds: f32) -> Result<u32> {
        let Springs { structural, shear, bend, substeps, .. } = self.springs;
        let lightest = self.masses.iter().copied().fold(f32::INFINITY, f32::min);
        let fastest = (8.0 * (structural + shear + bend) / lightest).sqrt();
        let needed = (fastest * tick_seconds / 2.0).ceil() as u64;
        let what = "the substeps that such stiff springs need for such a light vertex";
        error::at_most(what, needed, MOST_SUBSTEPS.into())?;
        Ok(substeps.max(needed as u32))
    }
}

fn check_sides(size: [f32; 2], vertices: [u32; 2]) -> Result<()> {
    check_grid(size, vertices)?;
    let longest = vertices[0].max(vertices[1]);
    error::at_most("the vertices along a spring cloth", longest.into(), LONGEST_SIDE.into())
}
