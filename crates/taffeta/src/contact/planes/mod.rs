//! Collision planes: how fabric meets the colliders that give way.
//!
//! A collider that goes where it is told can ask the impossible of cloth, as a fist that sweeps through
//! a skirt does. One with a bounded pressure gives way instead: it passes through. It needs no pairs
//! and no continuous detection, only a plane or two for each node, as in Jolt's soft bodies.
//!
//! A hard plane has no edge, so it is met in this way too, by fabric without self-collision.
//!
//! Once a tick, `refit` fits a tree around each of the `parts` of each mesh. A few times a tick, `find`
//! takes the `nearest` point of each part to each of the `probes`, and keeps two as planes that move
//! with the collider. The fabric meets those in every substep, in `fabric/press.wgsl`.

pub(crate) mod layout;
mod parts;
mod probes;
mod tables;
#[cfg(test)]
mod twin;

pub(crate) use parts::MeshParts;
pub(crate) use tables::{PlaneTables, ProbedCloth};

use super::Contact;
use super::input::obstacles::Obstacles;
use super::layout::{BOX_BYTES, FEW_LANES};
use crate::Settings;
use crate::colliders::ColliderTrack;
use crate::error::Result;
use crate::fabric::FabricSolver;
use crate::fabric::layout::PLANE_ROWS;
use crate::forces::ForceSums;
use crate::gpu::{Gpu, LANES, Named, Recorder, Stage, wgsl};
use crate::surface::Surface;
use layout::{Probe, Search};

/// Searches a second.
const SEARCH_RATE: u32 = 360;
/// In m/s. What closes faster is in the cloth before a search has found it.
const FASTEST_CLOSING: f32 = 15.0;
/// With fewer probes than this many lanes, each gets several.
const BUSY_LANES: u32 = 1 << 17;

pub(crate) struct CollisionPlanes {
    pub obstacles: Obstacles,
    tables: PlaneTables,
    search: Search,
    sources: u32,
    enter: Stage,
    /// Faces, branches, and whole colliders.
    refit: [Stage; 3],
    /// For each segment of a tick: finding, and sharing what samples found.
    searches: Vec<[Stage; 2]>,
    /// In a world with contact.
    mark_islands: Option<Stage>,
    /// For each segment, in a world that measures forces.
    forces: Vec<Stage>,
    /// Parts, probes and boxes.
    buffers: [wgpu::Buffer; 3],
}

impl CollisionPlanes {
    /// Refuses this many triangles of colliders, if they cannot fit.
    pub fn require_capacity(gpu: &Gpu, triangles: u64) -> Result<()> {
        gpu.require_capacity("the boxes of colliders' triangles", 3 * triangles / 2 * BOX_BYTES)
    }

    /// That the fabric must have room for, with this many cloths and vertices.
    pub fn most_rows(cloths: u64, vertices: u64) -> u64 {
        u64::from(PLANE_ROWS) * (vertices + probes::most_samples(vertices, cloths))
    }

    /// In a tick.
    pub fn searches(settings: &Settings) -> u32 {
        SEARCH_RATE.div_ceil(settings.tick_rate)
    }

    /// What a new layout takes over.
    pub fn into_prepared(self) -> (PlaneTables, Obstacles) {
        (self.tables, self.obstacles)
    }

    /// The tables must be for these colliders, and the fabric packed with room for their rows.
    pub fn new(
        gpu: &Gpu,
        surface: &Surface,
        settings: &Settings,
        (fabric, contact, sums): (&FabricSolver, Option<&Contact>, Option<&ForceSums>),
        colliders: &[&ColliderTrack],
        (tables, mut obstacles): (PlaneTables, Obstacles),
    ) -> Self {
        let wanted = Self::searches(settings);
        let [nodes, probes] = tables.probes();
        let is_software = gpu.kind == wgpu::DeviceType::Cpu;
        let lanes = if is_software { 1 } else { (BUSY_LANES / probes).clamp(1, 32) };
        let search = Search {
            range: FASTEST_CLOSING * settings.tick_seconds() / wanted as f32,
            lanes: 1 << lanes.ilog2(),
            colliders: colliders.len() as u32,
            parts: tables.parts.len() as u32,
            boxes: tables.boxes,
            probes,
            nodes,
            segments: wanted,
            cloths: tables.placements.len() as u32,
            first_row: fabric.first_plane_row(),
            first_sum: sums.map_or(0, ForceSums::first_of_planes),
            segment: 0,
        };
        obstacles.update(gpu, colliders, tables.solids.clone());
        let own = [
            ("parts", &gpu.storage_with("collider parts", &tables.parts)),
            ("probes", &gpu.storage("cloth probes", u64::from(probes) * size_of::<Probe>() as u64)),
            ("boxes", &gpu.storage("collider boxes", u64::from(tables.boxes) * BOX_BYTES)),
        ];
        let prepared = [
            ("table", &tables.table.buffer),
            ("table_words", &tables.table.buffer),
            ("prepared", &tables.prepared_probes.buffer),
            ("placements", &gpu.storage_with("probe placements", &tables.placements)),
        ];
        let mut buffers: Vec<Named> =
            [&own[..], &prepared, &obstacles.buffers(), &fabric.buffers()].concat();
        buffers.extend(contact.into_iter().flat_map(Contact::shared_buffers));
        buffers.extend(sums.map(ForceSums::named));
        let stage = |shader, name, uniform: &wgpu::Buffer| {
            surface.stage(gpu, shader, name, &[&buffers[..], &[("search", uniform)]].concat())
        };
        let find =
            |name, uniform: &wgpu::Buffer| stage(wgsl!(contact::planes::find), name, uniform);
        let uniform = |segment| {
            let uniform = gpu.uniform::<Search>("search for planes");
            gpu.write(&uniform, 0, &[Search { segment, ..search }]);
            uniform
        };
        let uniforms = Vec::from_iter((0..wanted).map(uniform));
        let place = stage(wgsl!(contact::planes::place), "planes_place", &uniforms[0]);
        let most = tables.placements.iter().map(|own| own.probes).max().unwrap_or(0);
        place.run_for_each_of(search.cloths, most);

        let stages = |uniform| ["planes_find", "planes_share_samples"].map(|it| find(it, uniform));
        let refit = ["planes_fit_faces", "planes_fit_branches", "planes_fit_colliders"];
        Self {
            search,
            sources: fabric.sources(),
            enter: find("planes_enter", &uniforms[0]),
            refit: refit.map(|name| stage(wgsl!(contact::planes::refit), name, &uniforms[0])),
            searches: uniforms.iter().map(stages).collect(),
            mark_islands: contact.filter(|_| colliders.iter().any(|it| it.gives_way())).map(|_| {
                stage(wgsl!(contact::planes::islands), "planes_mark_islands", &uniforms[0])
            }),
            forces: (uniforms.iter().filter(|_| sums.is_some()))
                .map(|it| stage(wgsl!(contact::planes::forces), "forces_of_planes", it))
                .collect(),
            buffers: own.map(|named| named.1.clone()),
            obstacles,
            tables,
        }
    }

    pub fn send_tick(&mut self, gpu: &Gpu, colliders: &[&ColliderTrack]) {
        self.obstacles.send(gpu, colliders, [0.0; 3]);
    }

    /// After the fabric has begun its tick, and before islands are formed.
    pub fn fit(&self, recorder: &mut Recorder) {
        let (Search { parts, boxes, colliders, .. }, [faces, branches, whole]) =
            (self.search, &self.refit);
        self.obstacles.skin(recorder);
        if parts > 0 {
            recorder.each(faces, boxes);
            recorder.groups(branches, [parts.min(1 << 15), 1]);
        }
        recorder.each(whole, colliders);
        self.mark_islands.iter().for_each(|stage| recorder.each(stage, self.search.cloths));
    }

    /// Once each cloth has its steps.
    pub fn enter(&self, recorder: &mut Recorder) {
        recorder.each(&self.enter, self.sources);
    }

    /// After the last segment.
    pub fn finish(&self, recorder: &mut Recorder) {
        self.forces.first().into_iter().for_each(|it| recorder.each(it, self.search.nodes));
    }

    /// Before each segment of the tick.
    pub fn find(&self, recorder: &mut Recorder, segment: u32) {
        let Search { probes, nodes, lanes, .. } = self.search;
        let [find, share_samples] = &self.searches[segment as usize];
        if let Some(forces) = self.forces.get(segment as usize).filter(|_| segment > 0) {
            recorder.each(forces, nodes);
        }
        let groups = (probes * lanes).div_ceil(FEW_LANES);
        let rows = groups.div_ceil(LANES * LANES - 1);
        recorder.groups(find, [groups.div_ceil(rows), rows]);
        recorder.each(share_samples, if probes > nodes { nodes } else { 0 });
    }

    pub fn bytes(&self) -> u64 {
        let prepared = self.tables.table.bytes() + self.tables.prepared_probes.bytes();
        self.buffers.iter().map(wgpu::Buffer::size).sum::<u64>() + prepared + self.obstacles.bytes()
    }
}
