//! One spring cloth on the GPU.

use super::SpringCloth;
use crate::contact::{Contact, ContactMaterial};
use crate::gpu::{Gpu, Named, Recorder, Shared, Stage, shared_struct, wgsl};
use crate::mesh::{NONE, bounds};
use crate::mover::{Handover, Mover};
use crate::pins::PinTrack;
use crate::slicing::Slicing;
use crate::surface::Surface;
use crate::{ClothId, Result};
use glam::Vec3;
use std::collections::VecDeque;

/// Averaged passes of the strain limit. An even number, so they end in the buffer they start in.
pub(super) const LIMIT_PASSES: u32 = 4;

shared_struct! {
    pub(super) struct Grid {
        /// Positions are kept from here, so the cloth behaves alike anywhere.
        origin: [f32; 3],
        body: u32,
        /// Structural, shear and bend.
        stiffness: [f32; 3],
        drag: f32,
        size: [u32; 2],
        spacing: [f32; 2],
        substep: f32,
        velocity_kept: f32,
        strain_limit: f32,
        floor: f32,
        floor_velocity_kept: f32,
        /// Among the points of contact.
        first_point: u32,
        /// The binary logarithms of both shares of velocity that are kept, over a whole tick.
        losses: [f32; 2],
        /// In a tick, as the cloth asks.
        least_substeps: u32,
        /// No substep starts after this many seconds of the tick. Negative in a slice that it sits out.
        until: f32,
        padding: [f32; 2],
    }
}

shared_struct! {
    /// A vertex of the grid.
    pub(super) struct Mass {
        position: [f32; 3],
        /// Zero where it is pinned.
        inverse_mass: f32,
        velocity: [f32; 3],
        /// Seconds since the tick began.
        clock: f32,
        /// The nearest pinned vertex, or `NONE`.
        root: u32,
        /// That pin's place in the cloth's list.
        pin: u32,
        padding: [u32; 2],
    }
}

struct Stages {
    begin: Stage,
    forces: Stage,
    limit: [Stage; 2],
    settle: Stage,
    propose: Stage,
    /// With contact.
    pace: Option<Stage>,
    handover: Option<Handover>,
}

pub(crate) fn wgsl() -> String {
    Grid::wgsl() + &Mass::wgsl()
}

pub(crate) struct SpringSolver {
    grid: Grid,
    pub contact_material: ContactMaterial,
    /// The most that it may take in each slice of a tick.
    substeps: Vec<u32>,
    /// In a tick, when nothing near it needs more.
    fewest_steps: u32,
    uniform: wgpu::Buffer,
    pub masses: wgpu::Buffer,
    /// Of the masses at the start.
    checksum: u32,
    trials: [wgpu::Buffer; 2],
    stages: Option<Stages>,
}

impl SpringSolver {
    /// Also returns the pins, and where the cloth starts.
    pub fn new(
        gpu: &Gpu,
        cloth: &SpringCloth,
        tick_seconds: f32,
    ) -> Result<(Self, PinTrack, Vec<[f32; 3]>)> {
        cloth.check_values()?;
        let pins = PinTrack::new(&cloth.pins, &cloth.positions, |_| true)?;
        let substeps = cloth.substeps(tick_seconds)?;
        let masses = masses(cloth, &pins.vertices);
        let sway = |(at, &vertex): (Vec3, &u32)| at - Vec3::from(cloth.positions[vertex as usize]);
        let sways: Vec<Vec3> = pins.positions(0.0).zip(&pins.vertices).map(sway).collect();
        let hang = |(mass, &at): (&Mass, &[f32; 3])| {
            (Vec3::from(at) + sways.get(mass.pin as usize).copied().unwrap_or_default()).into()
        };
        let start = masses.iter().zip(&cloth.positions).map(hang).collect();

        let solver = Self {
            grid: grid(cloth, tick_seconds, substeps),
            contact_material: cloth.contact_material(),
            substeps: Vec::new(),
            fewest_steps: 1,
            uniform: gpu.writable_uniform::<Grid>("spring grid"),
            masses: gpu.storage("spring masses", size_of_val(&masses[..]) as u64),
            checksum: crc32fast::hash(bytemuck::cast_slice(&masses)),
            trials: [(); 2].map(|()| gpu.storage("spring trials", 16 * masses.len() as u64)),
            stages: None,
        };
        gpu.write(&solver.masses, 0, &masses);
        Ok((solver, pins, start))
    }

    /// All that decides what its masses mean.
    pub fn key(&self) -> String {
        format!("{:?}", (self.grid, self.contact_material, self.checksum))
    }

    pub fn size(&self) -> [u32; 2] {
        self.grid.size
    }

    /// In a tick.
    pub fn substeps(&self) -> u32 {
        self.grid.least_substeps.next_multiple_of(self.fewest_steps)
    }

    fn vertices(&self) -> u32 {
        self.grid.size[0] * self.grid.size[1]
    }

    /// Its island may take any of these counts of steps, which rise.
    pub fn set_steps(&mut self, slicing: Slicing, counts: &[u32]) {
        self.substeps = slicing.most_substeps(self.grid.least_substeps, counts);
        self.fewest_steps = counts[0];
    }

    /// Binds to the surface's buffers, which change whenever it is packed.
    pub fn bind(&mut self, gpu: &Gpu, surface: &Surface, contact: Option<&Contact>, id: ClothId) {
        let first_point = contact.map_or(0, |contact| contact.first_point(id));
        let grid = Grid { body: surface.row(id), first_point, ..self.grid };
        gpu.write(&self.uniform, 0, &[grid]);
        let state =
            [("grid", &self.uniform), ("paced_grid", &self.uniform), ("masses", &self.masses)];
        let bind =
            |shader, name, own: &[Named]| surface.stage(gpu, shader, name, &[own, &state].concat());
        let stage = |name, own: &[Named]| bind(wgsl!(springs::springs), name, own);
        let in_contact = |contact: &Contact, name| {
            bind(wgsl!(springs::contact), name, &contact.shared_buffers())
        };
        let [a, b] = &self.trials;
        self.stages = Some(Stages {
            begin: stage("springs_begin", &[]),
            forces: stage("springs_forces", &[("next_trials", a)]),
            limit: [(a, b), (b, a)]
                .map(|(from, to)| stage("springs_limit", &[("trials", from), ("next_trials", to)])),
            settle: stage("springs_settle", &[("trials", a)]),
            propose: stage("springs_propose", &[]),
            pace: contact.map(|contact| in_contact(contact, "springs_pace")),
            handover: contact.map(|contact| Handover {
                enter: in_contact(contact, "springs_enter"),
                offer: in_contact(contact, "springs_offer"),
                accept: in_contact(contact, "springs_accept"),
            }),
        });
    }

    pub fn bytes(&self) -> u64 {
        self.masses.size() + 2 * self.trials[0].size()
    }
}

impl Mover for SpringSolver {
    fn begin(&self, recorder: &mut Recorder) {
        let Some(stages) = &self.stages else { return };
        recorder.each(&stages.begin, self.vertices());
        if let Some(handover) = &stages.handover {
            recorder.each(&handover.enter, self.vertices());
        }
    }

    fn advance(&self, recorder: &mut Recorder, slice: u32) {
        let Some(stages) = &self.stages else { return };
        stages.pace.iter().for_each(|pace| recorder.each(pace, 1));
        let mut run = |stage| recorder.each(stage, self.vertices());
        for _ in 0..self.substeps[slice as usize] {
            run(&stages.forces);
            stages.limit.iter().cycle().take(LIMIT_PASSES as usize).for_each(&mut run);
            run(&stages.settle);
        }
    }

    fn handover(&self) -> Option<(&Handover, u32)> {
        Some((self.stages.as_ref()?.handover.as_ref()?, self.vertices()))
    }

    fn finish(&self, recorder: &mut Recorder) {
        if let Some(stages) = &self.stages {
            recorder.each(&stages.propose, self.vertices());
        }
    }
}

pub(super) fn grid(cloth: &SpringCloth, tick_seconds: f32, substeps: u32) -> Grid {
    let springs = &cloth.springs;
    let [min, max] = bounds(cloth.positions.iter().copied().map(Vec3::from));
    let origin = min.midpoint(max).round();
    let substep = tick_seconds / substeps as f32;
    let velocity_kept =
        springs.velocity_kept.powf(1.0 / substeps as f32) * (-cloth.damping * substep).exp();
    let loss = |kept: f32| substeps as f32 * kept.max(f32::MIN_POSITIVE).log2();
    Grid {
        origin: origin.into(),
        stiffness: [springs.structural, springs.shear, springs.bend],
        drag: springs.drag,
        size: cloth.grid,
        spacing: cloth.spacing,
        substep,
        velocity_kept,
        losses: [velocity_kept, springs.floor_velocity_kept].map(loss),
        least_substeps: substeps,
        until: f32::MAX,
        strain_limit: springs.strain_limit,
        floor: springs.floor.map_or(f32::MIN, |height| height - origin.y),
        floor_velocity_kept: springs.floor_velocity_kept,
        ..Grid::default()
    }
}

/// Finds each vertex's nearest pin, breadth first. Ties go to the earlier pin, so all vertices on
/// the way to a root share it, and their walks agree.
fn masses(cloth: &SpringCloth, pinned: &[u32]) -> Vec<Mass> {
    let free =
        |mass: &f32| Mass { inverse_mass: mass.recip(), root: NONE, pin: NONE, ..Mass::default() };
    let mut masses: Vec<Mass> = cloth.masses.iter().map(free).collect();
    for (pin, &root) in (0..).zip(pinned) {
        masses[root as usize] = Mass { root, pin, ..Mass::default() };
    }
    let [columns, rows] = cloth.grid;
    let mut open: VecDeque<u32> = pinned.iter().copied().collect();
    while let Some(vertex) = open.pop_front() {
        let Mass { root, pin, .. } = masses[vertex as usize];
        for (right, down) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
            let column = (vertex % columns).wrapping_add_signed(right);
            let row = (vertex / columns).wrapping_add_signed(down);
            if column < columns
                && row < rows
                && masses[(row * columns + column) as usize].root == NONE
            {
                let next = &mut masses[(row * columns + column) as usize];
                (next.root, next.pin) = (root, pin);
                open.push_back(row * columns + column);
            }
        }
    }
    masses
}
