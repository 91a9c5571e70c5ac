//! Collision planes: how fabric meets the colliders that give way.
//!
//! A collider that goes where it is told can ask the impossible of cloth, as a fist that sweeps through
//! a skirt does. One with a bounded pressure gives way instead: it passes through. It needs no pairs
//! and no continuous detection, only a plane or two for each node, as in Jolt's soft bodies.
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
pub(crate) use tables::{PlaneTables, Sleeves};

use super::input::obstacles::Obstacles;
use super::layout::{BOX_BYTES, FEW_LANES};
use crate::Settings;
use crate::colliders::ColliderTrack;
use crate::error::Result;
use crate::fabric::FabricSolver;
use crate::fabric::layout::PLANE_ROWS;
use crate::gpu::{Gpu, LANES, Named, Recorder, Stage, wgsl};
use crate::surface::Surface;
use layout::Search;
use probes::MOST_SAMPLES;

/// Searches a second.
const SEARCH_RATE: u32 = 360;
/// In m/s. What closes faster is in the cloth before a search has found it.
const FASTEST_CLOSING: f32 = 15.0;
/// With fewer probes than this many lanes, each gets several.
const BUSY_LANES: u32 = 1 << 17;

pub(crate) struct CollisionPlanes {
    pub obstacles: Obstacles,
    search: Search,
    sources: u32,
    enter: Stage,
    /// Faces, branches, and whole colliders.
    refit: [Stage; 3],
    /// Each with its uniform: finding, and sharing what samples found.
    searches: Vec<(wgpu::Buffer, [Stage; 2])>,
    /// The slice of a tick that each comes before.
    slices: Vec<u32>,
    /// Parts, probes, the table, and boxes.
    buffers: [wgpu::Buffer; 4],
}

impl CollisionPlanes {
    /// Refuses this many vertices and triangles, of cloth and colliders together, if they cannot fit.
    pub fn require_capacity(gpu: &Gpu, vertices: u64, triangles: u64) -> Result<()> {
        let probes = vertices + MOST_SAMPLES as u64;
        // The coarse level has under three rows a node in the same buffer.
        gpu.require_capacity("the collision planes", 16 * u64::from(PLANE_ROWS + 3) * probes)?;
        gpu.require_capacity("the boxes of colliders' triangles", 3 * triangles / 2 * BOX_BYTES)
    }

    /// In a tick.
    pub fn searches(settings: &Settings) -> u32 {
        SEARCH_RATE.div_ceil(settings.tick_rate)
    }

    /// The fabric must be packed, with room for the tables' rows.
    pub fn new(
        gpu: &Gpu,
        surface: &Surface,
        settings: &Settings,
        fabric: &FabricSolver,
        colliders: &[&ColliderTrack],
        tables: PlaneTables,
    ) -> Self {
        let wanted = Self::searches(settings);
        let probes = tables.probes.len() as u32;
        let is_software = gpu.kind == wgpu::DeviceType::Cpu;
        let lanes = if is_software { 1 } else { (BUSY_LANES / probes).clamp(1, 16) };
        let search = Search {
            range: FASTEST_CLOSING * settings.tick_seconds() / wanted as f32,
            lanes: 1 << lanes.ilog2(),
            colliders: colliders.len() as u32,
            parts: tables.parts.len() as u32,
            boxes: tables.boxes,
            probes,
            nodes: tables.nodes,
            first_row: fabric.first_plane_row(),
            ..Search::default()
        };
        let obstacles = Obstacles::new(gpu, colliders, tables.solids);
        let own = [
            ("parts", &gpu.storage_with("collider parts", &tables.parts)),
            ("probes", &gpu.storage_with("cloth probes", &tables.probes)),
            ("table", &gpu.storage_with("collider faces", &tables.table)),
            ("boxes", &gpu.storage("collider boxes", u64::from(tables.boxes) * BOX_BYTES)),
        ];
        let buffers: Vec<Named> = [&own[..], &obstacles.buffers(), &fabric.buffers()].concat();
        let stage = |shader, name, uniform: &wgpu::Buffer| {
            surface.stage(gpu, shader, name, &[&buffers[..], &[("search", uniform)]].concat())
        };
        let find =
            |name, uniform: &wgpu::Buffer| stage(wgsl!(contact::planes::find), name, uniform);
        let new_search = |_| {
            let uniform = gpu.uniform::<Search>("search for planes");
            let stages = ["planes_find", "planes_share_samples"].map(|name| find(name, &uniform));
            (uniform, stages)
        };
        let searches: Vec<_> = (0..wanted).map(new_search).collect();
        let refit = ["planes_fit_faces", "planes_fit_branches", "planes_fit_colliders"];
        let mut planes = Self {
            search,
            sources: fabric.sources(),
            enter: find("planes_enter", &searches[0].0),
            refit: refit.map(|name| stage(wgsl!(contact::planes::refit), name, &searches[0].0)),
            searches,
            slices: Vec::new(),
            buffers: own.map(|named| named.1.clone()),
            obstacles,
        };
        planes.set_slices(gpu, fabric.slices());
        planes
    }

    /// Spreads the searches over ticks of this many slices.
    pub fn set_slices(&mut self, gpu: &Gpu, slices: u32) {
        let count = self.searches.len() as u32;
        self.slices = (0..count).map(|search| search * slices / count).collect();
        for ((uniform, _), &slice) in self.searches.iter().zip(&self.slices) {
            gpu.write(uniform, 0, &[Search { share: slice as f32 / slices as f32, ..self.search }]);
        }
    }

    pub fn send_tick(&mut self, gpu: &Gpu, colliders: &[&ColliderTrack]) {
        self.obstacles.send(gpu, colliders, [0.0; 3], 1);
    }

    /// After the fabric has begun its tick.
    pub fn begin(&self, recorder: &mut Recorder) {
        let (Search { parts, boxes, colliders, .. }, [faces, branches, whole]) =
            (self.search, &self.refit);
        self.obstacles.skin(recorder);
        if parts > 0 {
            recorder.each(faces, boxes);
            recorder.groups(branches, [parts.min(1 << 15), 1]);
        }
        recorder.each(whole, colliders);
        recorder.each(&self.enter, self.sources);
    }

    /// Before each slice of the tick.
    pub fn find(&self, recorder: &mut Recorder, slice: u32) {
        let Search { probes, nodes, lanes, .. } = self.search;
        if let Ok(search) = self.slices.binary_search(&slice) {
            let [find, share_samples] = &self.searches[search].1;
            let groups = (probes * lanes).div_ceil(FEW_LANES);
            let rows = groups.div_ceil(LANES * LANES - 1);
            recorder.groups(find, [groups.div_ceil(rows), rows]);
            recorder.each(share_samples, if probes > nodes { nodes } else { 0 });
        }
    }

    pub fn bytes(&self) -> u64 {
        self.buffers.iter().map(wgpu::Buffer::size).sum::<u64>() + self.obstacles.bytes()
    }
}
