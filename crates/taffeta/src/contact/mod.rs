//! Contact between cloth, particles and colliders, on their vertices, edges and triangles.
//!
//! A tick is cut into steps. In each, every mover offers the displacements that it would make alone.
//! Contact corrects them, and the mover takes the correction into its positions and velocities. What
//! touches nothing gets no correction, so free cloth moves as it would without contact.
//!
//! | Phase | Job |
//! | --- | --- |
//! | `input` | The collision meshes of all things, and the motion of colliders |
//! | `broad_phase` | Lists the pairs that may touch, when the last list no longer holds |
//! | `intersections` | Once a tick, if there may be crossings: finds them, and how to undo them |
//! | `narrow_phase` | Makes contacts of the pairs that touch |
//! | `response` | Pushes them apart. This gives the physics: a thickness, and friction |
//! | `ccd` | Stops the pairs that would still meet. This gives the guarantee, whatever the pushes did |
//!
//! `stages` runs them. Fabric meets colliders that give way without any of this, through `planes`.

mod broad_phase;
mod ccd;
mod input;
mod intersections;
pub(crate) mod layout;
mod narrow_phase;
pub(crate) mod planes;
mod response;
mod saving;
mod spread;
mod stages;
mod watch;

pub(crate) use input::{CollisionMesh, ContactMaterial};
pub(crate) use planes::{CollisionPlanes, MeshParts, PlaneTables, Sleeves};
pub(crate) use watch::ContactWatch;

use crate::colliders::ColliderTrack;
use crate::error::{self, Result};
use crate::gpu::{Gpu, LANES, Named, Recorder, rows};
use crate::surface::Surface;
use crate::{ClothId, Settings};
use input::assemble::{Assembly, FACE_BLOCK, assemble};
use input::obstacles::{self, Obstacles};
use layout::{
    BOX_BYTES, CONTROL_BYTES, FIRST_CROSSINGS, PAIR_BYTES, PASSES, Point, Setup, Solid, TALLY_BYTES,
};
use spread::Spread;
use stages::Stages;
use std::collections::BTreeMap;

/// Steps a second. Between the two, contact takes as many as the stiffest fabric needs.
const STEP_RATES: [u32; 2] = [360, 3600];
/// The capacity that pairs and contacts start with, for each vertex and in all.
const FIRST_CAPACITY: [[u64; 2]; 2] = [[24, 1 << 18], [8, 1 << 16]];
/// A contact is kept for two steps.
const ITEM_BYTES: [u64; 2] = [PAIR_BYTES, 2 * size_of::<layout::Contact>() as u64];

/// The collision meshes of a world's movers, each kind in its own order.
pub(crate) struct Movers {
    pub fabric: Vec<CollisionMesh>,
    pub springs: Vec<CollisionMesh>,
    pub balls: Vec<CollisionMesh>,
    /// The most that any fabric needs in a tick.
    pub steps: u32,
}

pub(crate) struct Contact {
    setup: Setup,
    /// In a tick, under the loads that could be foreseen.
    least_steps: u32,
    /// The steps that the fabric asked for then. It may have got fewer.
    foreseen_steps: u32,
    /// The part of `lists` that says which colliders each cloth ignores.
    ignored: Vec<u32>,
    spread: Spread,
    first_points: BTreeMap<ClothId, u32>,
    lines: watch::Lines,
    uniform: wgpu::Buffer,
    points: wgpu::Buffer,
    work: wgpu::Buffer,
    lists: wgpu::Buffer,
    faces: wgpu::Buffer,
    boxes: wgpu::Buffer,
    /// What each pass moves each point by.
    moves: [wgpu::Buffer; PASSES],
    /// Pairs, then contacts.
    growing: [wgpu::Buffer; 2],
    report: wgpu::Buffer,
    obstacles: Obstacles,
    stages: Option<Stages>,
}

impl Contact {
    /// Refuses this many points and triangles, of this many things, if they cannot fit.
    pub fn require_capacity(gpu: &Gpu, [points, triangles, things]: [u64; 3]) -> Result<()> {
        let leaves = triangles + things * FACE_BLOCK as u64;
        let what = "the vertices, triangles or particles in contact";
        error::at_most(what, points.max(leaves), u64::from(LANES) * 65_535)?;
        gpu.require_capacity("the points in contact", rows::bytes::<Point>(points))?;
        gpu.require_capacity("the boxes of the triangles in contact", leaves * 3 * BOX_BYTES)
    }

    pub fn new(
        gpu: &Gpu,
        surface: &Surface,
        settings: &Settings,
        movers: Movers,
        colliders: &[&ColliderTrack],
    ) -> Self {
        let fabrics = movers.fabric.len();
        let first_spring_point = movers.fabric.iter().map(|mesh| mesh.points as u32).sum();
        let mut collision_meshes: Vec<CollisionMesh> =
            [movers.fabric, movers.springs, movers.balls].into_iter().flatten().collect();
        let skin = collision_meshes.iter().map(|mesh| mesh.skin).fold(f32::MAX, f32::min);
        let meshes = || {
            let rows = (0..).zip(obstacles::in_rows(colliders));
            rows.filter_map(|(row, track)| Some((row, track, track.surface()?)))
        };
        let first_mesh = collision_meshes.len();
        collision_meshes.extend(meshes().map(|(_, track, surface)| {
            CollisionMesh::collider(surface, track.description.friction, skin)
        }));
        let Assembly { setup, mut points, faces, fans, first_points } = assemble(&collision_meshes);
        for ((row, ..), run) in meshes().zip(first_points[first_mesh..].windows(2)) {
            points[run[0] as usize..run[1] as usize].iter_mut().for_each(|point| point.owner = row);
        }

        let [fewest, most] = STEP_RATES.map(|rate| rate.div_ceil(settings.tick_rate));
        let wanted = movers.steps.max(fewest);
        let steps = wanted.div_ceil(wanted.div_ceil(most));
        let mut setup = Setup {
            steps,
            seconds: settings.tick_seconds() / steps as f32,
            solids: (colliders.len() - meshes().count()) as u32,
            first_spring_point,
            first_ignored: setup.first_fan + fans.len() as u32,
            ignored_words: colliders.len().div_ceil(32) as u32,
            ..setup
        };
        let spread = Spread::fit(gpu, &mut setup);

        let ignored = obstacles::ignored_colliders(&collision_meshes, fabrics, colliders);
        let words = u64::from(setup.first_ignored) + ignored.len() as u64;
        let lists = gpu.storage("contact lists", 4 * words);
        gpu.write(&lists, setup.first_fan as usize, &[&fans[..], &ignored].concat());
        let nodes = ((1 << (2 * setup.depth)) - 1) / 3
            + u64::from(setup.leaves.max(1).next_multiple_of(LANES));
        let cloths = collision_meshes
            .iter()
            .zip(&first_points)
            .filter_map(|(mesh, &first)| Some((mesh.cloth?, first)));
        let (vertices, balls) =
            (setup.first_ball_point, setup.first_collider_point - setup.first_ball_point);
        let growing = [0, 1].map(|kind| {
            let [each, least] = FIRST_CAPACITY[kind];
            let items = each * u64::from(vertices + balls / 4);
            allocate(gpu, kind, items.max(least.min(16 * items)).max(256))
        });
        let mut contact = Self {
            setup,
            least_steps: steps,
            foreseen_steps: wanted,
            ignored,
            spread,
            first_points: cloths.clone().collect(),
            lines: cloths.map(|cloth| cloth.0).collect(),
            uniform: gpu.uniform::<Setup>("contact"),
            points: gpu.storage_with("contact points", &rows::arrange(&points)),
            work: gpu.storage("contact tallies", CONTROL_BYTES + TALLY_BYTES * points.len() as u64),
            lists,
            faces: gpu.storage_with("contact faces", &faces),
            boxes: gpu.storage("contact boxes", nodes * BOX_BYTES),
            moves: [(); PASSES].map(|()| gpu.storage("contact moves", 16 * points.len() as u64)),
            growing,
            report: gpu
                .storage("contact report", 4 * (FIRST_CROSSINGS as u64 + u64::from(setup.cloths))),
            obstacles: Obstacles::new(gpu, colliders, vec![Solid::default(); colliders.len()]),
            stages: None,
        };
        contact.bind(gpu, surface);
        contact
    }

    fn capacity(&self, kind: usize) -> u32 {
        (self.growing[kind].size() / ITEM_BYTES[kind]) as u32
    }

    fn bind(&mut self, gpu: &Gpu, surface: &Surface) {
        (self.setup.most_pairs, self.setup.most_contacts) = (self.capacity(0), self.capacity(1));
        gpu.write(&self.uniform, 0, &[self.setup]);
        self.stages = Some(Stages::new(gpu, surface, self));
    }

    /// What a mover binds, to enter a tick and to offer and accept a step.
    pub fn shared_buffers(&self) -> [Named<'_>; 3] {
        [("setup", &self.uniform), ("points", &self.points), ("work", &self.work)]
    }

    pub fn has_solids(&self) -> bool {
        self.setup.solids > 0
    }

    /// The same, for a stage that measures its points against the solids.
    pub fn buffers_for_solids(&self) -> Vec<Named<'_>> {
        [&self.shared_buffers()[..], &self.obstacles.buffers(), &[("lists", &self.lists)]].concat()
    }

    /// In a tick.
    pub fn steps(&self) -> u32 {
        self.setup.steps
    }

    /// What it takes for fabric that asks for this many, under a load that was not foreseen.
    pub fn steps_for(&self, wanted: u32) -> u32 {
        self.least_steps.max(wanted.div_ceil(self.foreseen_steps.div_ceil(self.least_steps)))
    }

    /// From the next tick on.
    pub fn set_steps(&mut self, gpu: &Gpu, settings: &Settings, steps: u32) {
        (self.setup.steps, self.setup.seconds) = (steps, settings.tick_seconds() / steps as f32);
        gpu.write(&self.uniform, 0, &[self.setup]);
    }

    pub fn first_point(&self, cloth: ClothId) -> u32 {
        self.first_points[&cloth]
    }

    /// Sends the colliders' motion in the next tick, and grows what is over half full.
    pub fn send_tick(
        &mut self,
        gpu: &Gpu,
        surface: &Surface,
        colliders: &[&ColliderTrack],
        watch: &mut ContactWatch,
    ) {
        self.obstacles.send(gpu, colliders, self.setup.origin, self.setup.steps);
        let rounds = self.spread.rounds_after(&watch.rounds);
        if std::mem::replace(&mut self.setup.spread_rounds, rounds) != rounds {
            gpu.write(&self.uniform, 0, &[self.setup]);
        }
        watch.outdated = true;
        for (kind, peak) in watch.peaks.map(u64::from).into_iter().enumerate() {
            let has = self.growing[kind].size();
            if 2 * peak * ITEM_BYTES[kind] > has
                && u64::from(self.capacity(kind)) < most_items(gpu, kind)
            {
                let grown = allocate(gpu, kind, 3 * peak);
                let mut encoder = gpu.encoder();
                encoder.copy_buffer_to_buffer(&self.growing[kind], 0, &grown, 0, has);
                encoder.submit();
                self.growing[kind] = grown;
                self.bind(gpu, surface);
            }
        }
    }

    pub fn begin(&self, recorder: &mut Recorder) {
        self.obstacles.skin(recorder);
    }

    /// Corrects what the movers have offered for this step of the tick.
    pub fn resolve(&self, recorder: &mut Recorder, step: u32) {
        if let Some(stages) = &self.stages {
            stages.record(recorder, &self.setup, self.spread, step);
        }
    }

    pub fn request_report(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        watch: &mut ContactWatch,
    ) {
        watch.request(gpu, encoder, &self.report, &self.lines);
    }

    pub fn bytes(&self) -> u64 {
        let own = [&self.points, &self.work, &self.lists, &self.faces, &self.boxes, &self.report];
        let all = own.into_iter().chain(&self.moves).chain(&self.growing);
        all.map(wgpu::Buffer::size).sum::<u64>() + self.obstacles.bytes()
    }
}

/// A buffer for this many pairs or contacts, or for as many as the device can bind.
fn allocate(gpu: &Gpu, kind: usize, items: u64) -> wgpu::Buffer {
    let items = items.next_multiple_of(rows::BATCH as u64).min(most_items(gpu, kind));
    gpu.storage(["contact pairs", "contacts"][kind], items * ITEM_BYTES[kind])
}

fn most_items(gpu: &Gpu, kind: usize) -> u64 {
    gpu.largest_buffer() / ITEM_BYTES[kind] / rows::BATCH as u64 * rows::BATCH as u64
}
