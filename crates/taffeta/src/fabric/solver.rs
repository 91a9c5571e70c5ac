//! All of a world's fabric on the GPU. One run of dispatches serves every cloth.

use super::buffers::Buffers;
use super::layout::{Patch, Piece, TWIN};
use super::loads::{RecentMotion, Surroundings};
use super::plan::Plan;
use super::schedule::Schedule;
use super::sizing::{Loaded, Sizing};
use super::upload::Upload;
use super::{Cloth, Fabric, RestTriangles, encode};
use crate::contact::{CollisionMesh, Contact};
use crate::error::{self, Result};
use crate::gpu::{Gpu, Named, Recorder, Stage, wgsl};
use crate::mesh::{NONE, Topology, bounds};
use crate::mover::{Handover, Mover};
use crate::surface::Surface;
use crate::{ClothId, Mesh, Warning};
use glam::Vec3;
use rayon::prelude::*;
use std::collections::BTreeMap;

struct Member {
    description: Cloth,
    sizing: Sizing,
    added_inertia_below: Option<f32>,
    motion: RecentMotion,
    /// As the shaders have it.
    loaded: Loaded,
    piece: Piece,
    patches: Vec<Patch>,
    /// The node of each vertex, as in its source.
    nodes: Vec<u32>,
}

impl Member {
    fn under(&self, around: &Surroundings) -> Loaded {
        self.sizing.under(self.sizing.exposure.load(around, &self.motion))
    }
}

/// What a cloth gets under its present load.
#[derive(Clone, Copy)]
pub(crate) struct Delivery {
    pub fabric: Fabric,
    pub added_inertia_below: Option<f32>,
    /// In a tick.
    pub substeps: u32,
}

struct Stages {
    begin: Stage,
    restart_creep: Stage,
    propose: Stage,
    handover: Option<Handover>,
    find_buried: Option<Stage>,
}

pub(crate) struct FabricSolver {
    members: BTreeMap<ClothId, Member>,
    patch_count: usize,
    buffers: Buffers,
    pieces: wgpu::Buffer,
    /// Of a tick.
    slices: u32,
    stages: Option<Stages>,
    schedules: Vec<Schedule>,
}

impl FabricSolver {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            members: BTreeMap::new(),
            patch_count: 0,
            buffers: Buffers::new(gpu),
            pieces: gpu.storage("fabric pieces", 0),
            slices: 1,
            stages: None,
            schedules: Vec::new(),
        }
    }

    /// Refuses what cannot fit before any time or memory goes into preparing it.
    pub fn require_capacity(&self, gpu: &Gpu, cloth: ClothId, mesh: &Mesh) -> Result<()> {
        self.buffers.require_capacity(gpu, cloth, mesh)
    }

    /// Of all cloths.
    pub fn nodes(&self) -> usize {
        self.buffers.nodes[0].len() as usize
    }

    /// Adds a cloth, or replaces it. Its state comes from the surface when it next restarts.
    pub fn insert(
        &mut self,
        gpu: &Gpu,
        cloth: ClothId,
        description: Cloth,
        upload: Upload,
    ) -> Result<()> {
        let Upload { sizing, added_inertia_below, piece, patches, tables } = upload;
        let replaced = self.members.get(&cloth);
        let patch_count =
            self.patch_count - replaced.map_or(0, |old| old.patches.len()) + patches.len();
        error::at_most("the patches of one world's fabric", patch_count as u64, u16::MAX.into())?;
        let nodes = tables.sources.iter().map(|source| source.node).collect();
        self.buffers.insert(gpu, cloth, tables, patches.len())?;

        let motion = replaced.map(|old| old.motion).unwrap_or_default();
        let loaded = sizing.under(sizing.exposure.own_weight());
        self.patch_count = patch_count;
        self.members.insert(
            cloth,
            Member {
                description,
                sizing,
                added_inertia_below,
                motion,
                loaded,
                piece,
                patches,
                nodes,
            },
        );
        Ok(())
    }

    pub fn remove(&mut self, cloth: ClothId) {
        self.patch_count -= self.members.remove(&cloth).map_or(0, |member| member.patches.len());
        self.buffers.pools().into_iter().for_each(|pool| pool.remove(cloth));
    }

    pub fn description(&self, cloth: ClothId) -> Option<&Cloth> {
        self.members.get(&cloth).map(|member| &member.description)
    }

    pub fn delivery(&self, cloth: ClothId, around: &Surroundings) -> Option<Delivery> {
        let member = self.members.get(&cloth)?;
        let Loaded { plan, delivered, .. } = member.under(around);
        let slice = self.slice(plan);
        Some(Delivery {
            fabric: delivered,
            added_inertia_below: member.added_inertia_below,
            substeps: self.slices * slice.steps * slice.in_step(),
        })
    }

    /// Contact brings nodes back to the first buffer after each slice.
    fn slice(&self, plan: Plan) -> Plan {
        match self.handover() {
            Some(_) => plan.slice(self.slices),
            None => plan.even_slice(self.slices),
        }
    }

    /// Of a tick.
    pub fn slices(&self) -> u32 {
        self.slices
    }

    /// Of all cloths.
    pub fn sources(&self) -> u32 {
        self.buffers.sources.len()
    }

    /// The unit of a cloth's positions, in m.
    pub fn quantum(&self, cloth: ClothId) -> f32 {
        self.members[&cloth].piece.quantum
    }

    /// Where the room for collision planes starts in `transfers`.
    pub fn first_plane_row(&self) -> u32 {
        self.buffers.transfers.len()
    }

    /// For each of a cloth's nodes, the value of its first vertex.
    pub fn at_nodes(&self, cloth: ClothId, values: &[u32]) -> Vec<u32> {
        let member = &self.members[&cloth];
        let mut at_nodes = vec![NONE; member.piece.nodes as usize];
        let firsts = member.nodes.iter().zip(values).filter(|entry| *entry.0 < TWIN);
        firsts.for_each(|(&node, &value)| at_nodes[node as usize] = value);
        at_nodes
    }

    /// What the user should know of how the cloth is solved.
    pub fn warnings(&self, cloth: ClothId, around: &Surroundings) -> Vec<Warning> {
        /// Some milliseconds of launches, however small the cloth.
        const MANY_DISPATCHES: u32 = 2000;
        let Some(member) = self.members.get(&cloth) else { return Vec::new() };
        let Loaded { plan, delivered, .. } = member.under(around);
        let (asked, dispatches) = (member.description.fabric, plan.dispatches());
        let warnings = [
            (delivered != asked).then_some(Warning::Softened { cloth, asked, delivered }),
            member.added_inertia_below.map(|below| Warning::AddedInertia { cloth, below }),
            (dispatches > MANY_DISPATCHES).then_some(Warning::Slow { cloth, dispatches }),
        ];
        warnings.into_iter().flatten().collect()
    }

    /// The most steps of contact that any cloth needs in a tick, while its pins stand still.
    pub fn contact_steps(&self, around: &Surroundings) -> [u32; 2] {
        let sizings = self.members.values().map(|member| &member.sizing);
        let each =
            sizings.map(|it| it.contact_steps(it.exposure.load(around, &Default::default())));
        each.fold([0; 2], |most, own| [most[0].max(own[0]), most[1].max(own[1])])
    }

    /// What contact needs to know of each cloth, in the order of their nodes.
    pub fn collision_meshes(&self) -> Vec<CollisionMesh> {
        let mesh = |(&cloth, member): (&ClothId, &Member)| {
            let topology = Topology::new(&member.description.mesh);
            let node = |old: u32| member.nodes[topology.vertex_of[old as usize] as usize];
            let mut rest = topology.nodes.clone();
            (0..).zip(&topology.nodes).for_each(|(old, &at)| rest[node(old) as usize] = at);
            // Contact wants one position a node, so it gets the starting shape at the size of rest.
            let at_rest = RestTriangles::new(&member.description, &topology);
            if at_rest.differs() {
                let ([low, high], growth) = (bounds(rest.iter().copied()), at_rest.growth() as f32);
                rest.iter_mut().for_each(|at| *at = low.midpoint(high).lerp(*at, growth));
            }
            let triangles = topology.triangles.iter().map(|corners| corners.map(node)).collect();
            CollisionMesh::cloth(cloth, rest, triangles, member.description.contact_material())
        };
        self.members.par_iter().map(mesh).collect()
    }

    /// `None` if the cloth is not fabric, and `NONE` for an unused vertex.
    pub fn node_of(&self, cloth: ClothId, vertex: u32) -> Option<u32> {
        let node = self.members.get(&cloth)?.nodes[vertex as usize];
        Some(if node == NONE { NONE } else { node & !TWIN })
    }

    /// What the shaders know of a cloth under any load. The fabric must be packed.
    pub fn piece(&self, cloth: ClothId) -> &Piece {
        &self.members[&cloth].piece
    }

    /// All that decides the order and the unit of a cloth's nodes. The fabric must be packed.
    pub fn key(&self, cloth: ClothId, checksum: &mut crc32fast::Hasher) {
        let Some(member) = self.members.get(&cloth) else { return };
        let Member { description, sizing, piece, .. } = member;
        let values = (description.damping, description.contact_material(), sizing, piece);
        checksum.update(format!("{values:?}{}", wgsl!(fabric::coarse::shared).text()).as_bytes());
        checksum.update(bytemuck::cast_slice(&description.mesh.positions));
        checksum.update(bytemuck::cast_slice(&member.nodes));
        description.regions.iter().for_each(|it| checksum.update(format!("{it:?}").as_bytes()));
    }

    /// The buffers that a tick leaves for the next.
    pub fn state(&self) -> [&wgpu::Buffer; 2] {
        [&self.buffers.nodes[0].buffer, &self.buffers.creeps.buffer]
    }

    /// And what it leaves on the host, for each cloth.
    pub fn motions(&self) -> Vec<RecentMotion> {
        self.members.values().map(|member| member.motion).collect()
    }

    /// Cloths past the end of the list have lately been at rest.
    pub fn set_motions(&mut self, motions: &[RecentMotion]) {
        for (row, member) in self.members.values_mut().enumerate() {
            member.motion = motions.get(row).copied().unwrap_or_default();
        }
    }

    pub fn buffers(&self) -> Vec<Named<'_>> {
        [&self.buffers.named()[..], &[("pieces", &self.pieces)]].concat()
    }

    /// For ticks of this many slices, with this many rows of collision planes. The surface must be
    /// packed first.
    pub fn pack(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        surface: &Surface,
        contact: Option<&Contact>,
        slices: u32,
        plane_rows: usize,
    ) {
        (self.slices, self.buffers.transfers.spare) = (slices, plane_rows);
        self.buffers.pools().into_iter().for_each(|pool| pool.pack(gpu, encoder));
        for (row, (&cloth, member)) in (0..).zip(&mut self.members) {
            let piece = Piece { body: surface.row(cloth), row, ..member.piece };
            member.piece =
                self.buffers.place_piece(cloth, piece, member.sizing.plan.has_coarse_level);
        }
        self.pieces = gpu.storage("fabric pieces", (self.piece_rows() * size_of::<Piece>()) as u64);
        let stage = |name| surface.stage(gpu, wgsl!(fabric::exchange), name, &self.buffers());
        self.stages = (!self.members.is_empty()).then(|| Stages {
            begin: stage("fabric_begin"),
            restart_creep: stage("fabric_restart_creep"),
            propose: stage("fabric_propose"),
            handover: contact.map(|contact| self.bind_handover(gpu, surface, contact)),
            find_buried: contact.filter(|contact| contact.has_solids()).map(|contact| {
                let buffers = [self.buffers(), contact.buffers_for_solids()].concat();
                surface.stage(gpu, wgsl!(fabric::buried), "fabric_find_buried", &buffers)
            }),
        });
        self.schedule(gpu, surface);
    }

    /// The shaders search the whole buffer of pieces, which is never smaller than this.
    fn piece_rows(&self) -> usize {
        self.members.len().max(4)
    }

    /// Gives each cloth the stiffness for the next tick's loads, and returns whether that changed any.
    /// `velocities` has the lowest and the highest in that tick: of its pins, and of its wearer's skin.
    pub fn bear_loads(
        &mut self,
        around: &Surroundings,
        seconds: f32,
        velocities: impl Fn(ClothId) -> [[Vec3; 2]; 2],
    ) -> bool {
        let mut has_changed = false;
        for (&cloth, member) in &mut self.members {
            member.motion.observe(velocities(cloth), seconds);
            let load = member.sizing.exposure.load(around, &member.motion);
            if load != member.loaded.load {
                (member.loaded, has_changed) = (member.sizing.under(load), true);
            }
        }
        has_changed
    }

    /// The most that any cloth needs against blows, under its present load.
    pub fn steps_for_blows(&self) -> u32 {
        self.members.values().map(|it| it.loaded.plan.contact_steps(0)[1]).max().unwrap_or(0)
    }

    /// Plans the present loads for ticks of this many slices. The fabric must be packed.
    pub fn set_slices(&mut self, gpu: &Gpu, surface: &Surface, slices: u32) {
        self.slices = slices;
        self.schedule(gpu, surface);
    }

    fn schedule(&mut self, gpu: &Gpu, surface: &Surface) {
        let (mut pieces, mut patches) = (Vec::new(), Vec::new());
        for (&cloth, member) in &self.members {
            let Member { description, sizing, loaded, .. } = member;
            let plan = self.slice(loaded.plan);
            let piece = encode::under_load(member.piece, description, sizing, loaded, plan);
            let placed = self.buffers.place_patches(cloth, &member.patches);
            patches.extend(placed.map(|patch| (plan, Patch { piece, ..patch })));
            pieces.push(piece);
        }
        // Spare rows must lie past all sources.
        pieces.resize(self.piece_rows(), Piece { first_source: NONE, ..Piece::default() });
        gpu.write(&self.pieces, 0, &pieces);
        self.schedules = Schedule::all(gpu, surface, &self.buffers, patches);
    }

    fn bind_handover(&self, gpu: &Gpu, surface: &Surface, contact: &Contact) -> Handover {
        let buffers = [&self.buffers()[..], &contact.shared_buffers()].concat();
        let stage = |name| surface.stage(gpu, wgsl!(fabric::contact), name, &buffers);
        Handover {
            enter: stage("fabric_enter"),
            offer: stage("fabric_offer"),
            accept: stage("fabric_accept"),
        }
    }

    pub fn bytes(&self) -> u64 {
        let tables =
            self.patch_count * size_of::<Patch>() + self.members.len() * size_of::<Piece>();
        self.buffers.bytes() + tables as u64
    }
}

impl Mover for FabricSolver {
    fn begin(&self, recorder: &mut Recorder) {
        let Some(stages) = &self.stages else { return };
        recorder.each(&stages.begin, self.buffers.sources.len());
        recorder.each(&stages.restart_creep, self.members.len() as u32);
        if let Some(handover) = &stages.handover {
            recorder.each(&handover.enter, self.buffers.sources.len());
        }
        stages.find_buried.iter().for_each(|it| recorder.each(it, self.buffers.nodes[0].len()));
    }

    fn advance(&self, recorder: &mut Recorder) {
        self.schedules.iter().for_each(|schedule| schedule.advance(recorder));
    }

    fn handover(&self) -> Option<(&Handover, u32)> {
        Some((self.stages.as_ref()?.handover.as_ref()?, self.buffers.nodes[0].len()))
    }

    fn accept(&self, recorder: &mut Recorder) {
        if let Some((handover, points)) = self.handover() {
            recorder.each(&handover.accept, points);
            self.schedules.iter().for_each(|schedule| schedule.transfer_contact(recorder));
        }
    }

    fn finish(&self, recorder: &mut Recorder) {
        if let Some(stages) = &self.stages {
            recorder.each(&stages.propose, self.buffers.sources.len());
        }
    }
}
