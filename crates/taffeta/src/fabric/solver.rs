//! All of a world's fabric on the GPU. One run of dispatches serves every cloth.

use super::capacity::Capacity;
use super::layout::{self, Cell, Folds, Node, Patch, Piece, Slot, TWIN, Tether, Weaves};
use super::plan::Plan;
use super::prepare::prepare;
use super::schedule::{self, Schedule};
use super::{Cloth, Fabric, encode};
use crate::contact::{Contact, Hull, Shares};
use crate::error::{self, Result};
use crate::gpu::{AnyPool, Gpu, Pool, Recorder, Stage};
use crate::mesh::{NONE, Topology};
use crate::mover::{Handover, Mover};
use crate::surface::{Binding, Surface};
use crate::{ClothId, Mesh, Settings, Warning};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::BTreeMap;

struct Member {
    description: Cloth,
    delivered: Fabric,
    plan: Plan,
    piece: Piece,
    patches: Vec<Patch>,
    sources: Vec<u32>,
}

struct Stages {
    begin: Stage,
    schedules: Vec<Schedule>,
    propose: Stage,
    handover: Option<Handover>,
}

pub(crate) struct FabricSolver {
    capacity: Capacity,
    members: BTreeMap<ClothId, Member>,
    patch_count: usize,
    nodes: [Pool<Node>; 2],
    tethers: Pool<Tether>,
    weaves: Pool<Weaves>,
    folds: Pool<Folds>,
    sources: Pool<u32>,
    halos: Pool<u32>,
    cells: Pool<Cell>,
    slots: Pool<Slot>,
    /// Of a tick, as of the last `pack`.
    slices: u32,
    stages: Option<Stages>,
}

impl FabricSolver {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            capacity: Capacity::of(gpu),
            members: BTreeMap::new(),
            patch_count: 0,
            nodes: [(); 2].map(|()| Pool::new(gpu, "fabric nodes")),
            tethers: Pool::new(gpu, "fabric tethers"),
            weaves: Pool::new(gpu, "fabric weaves"),
            folds: Pool::new(gpu, "fabric triangles"),
            sources: Pool::new(gpu, "fabric sources"),
            halos: Pool::new(gpu, "fabric halos"),
            cells: Pool::new(gpu, "fabric cells"),
            slots: Pool::new(gpu, "fabric slots"),
            slices: 1,
            stages: None,
        }
    }

    /// Refuses what cannot fit before any time or memory goes into preparing it.
    pub fn require_room(&self, gpu: &Gpu, cloth: ClothId, mesh: &Mesh) -> Result<()> {
        self.nodes[0].require_room(gpu, cloth, mesh.positions.len())?;
        self.folds.require_room(gpu, cloth, mesh.triangles.len())
    }

    /// Adds a cloth, or replaces it. Its state comes from the surface when it next restarts.
    pub fn insert(
        &mut self,
        gpu: &Gpu,
        cloth: ClothId,
        description: Cloth,
        topology: &Topology,
        pinned: &[u32],
        settings: &Settings,
    ) -> Result<()> {
        let replaced = self.members.get(&cloth);
        let crowd = self.nodes[0].len() as usize + replaced.map_or(topology.nodes.len(), |_| 0);
        let prepared = prepare(&description, topology, pinned, settings, self.capacity, crowd)?;
        let lists = prepared.lists;
        let patch_count =
            self.patch_count - replaced.map_or(0, |old| old.patches.len()) + lists.patches.len();
        error::at_most("the patches of one world's fabric", patch_count as u64, u16::MAX.into())?;
        self.halos.require_room(gpu, cloth, lists.halos.len())?;
        self.cells.require_room(gpu, cloth, lists.cells.len())?;
        self.slots.require_room(gpu, cloth, lists.slots.len())?;

        self.patch_count = patch_count;
        self.nodes[1].insert_zeroed(cloth, prepared.nodes.len());
        self.nodes[0].insert(cloth, prepared.nodes);
        self.tethers.insert(cloth, prepared.tethers);
        self.weaves.insert(cloth, prepared.weaves);
        self.folds.insert(cloth, prepared.folds);
        self.sources.insert(cloth, prepared.sources.clone());
        self.halos.insert(cloth, lists.halos);
        self.cells.insert(cloth, lists.cells);
        self.slots.insert(cloth, lists.slots);
        let (plan, piece, patches, sources) =
            (prepared.plan, prepared.piece, lists.patches, prepared.sources);
        self.members.insert(
            cloth,
            Member { description, delivered: prepared.delivered, plan, piece, patches, sources },
        );
        Ok(())
    }

    pub fn remove(&mut self, cloth: ClothId) {
        self.patch_count -= self.members.remove(&cloth).map_or(0, |member| member.patches.len());
        self.pools().into_iter().for_each(|pool| pool.remove(cloth));
    }

    fn pools(&mut self) -> [&mut dyn AnyPool; 9] {
        let Self {
            nodes: [even, odd], tethers, weaves, folds, sources, halos, cells, slots, ..
        } = self;
        [even, odd, tethers, weaves, folds, sources, halos, cells, slots]
    }

    pub fn description(&self, cloth: ClothId) -> Option<&Cloth> {
        self.members.get(&cloth).map(|member| &member.description)
    }

    pub fn delivered(&self, cloth: ClothId) -> Option<Fabric> {
        self.members.get(&cloth).map(|member| member.delivered)
    }

    /// What the user should know of how the cloth is solved.
    pub fn warnings(&self, cloth: ClothId) -> Vec<Warning> {
        /// Some milliseconds of launches, however small the cloth.
        const MANY_DISPATCHES: u32 = 2000;
        let Member { description, delivered, plan, .. } = &self.members[&cloth];
        let (asked, dispatches) = (description.fabric, plan.steps * (1 + plan.runs));
        let softened = Warning::Softened { cloth, asked, delivered: *delivered };
        let mut warnings = Vec::from_iter((*delivered != asked).then_some(softened));
        warnings
            .extend((dispatches > MANY_DISPATCHES).then_some(Warning::Slow { cloth, dispatches }));
        warnings
    }

    pub fn substeps(&self, cloth: ClothId) -> u32 {
        let plan = self.members.get(&cloth).map(|member| member.plan.slice(self.slices));
        plan.map_or(0, |plan| self.slices * plan.steps * plan.runs * plan.substeps)
    }

    /// The most steps of contact that any cloth needs in a tick.
    pub fn contact_steps(&self) -> [u32; 2] {
        let each = self.members.values().map(|member| member.plan.contact_steps());
        each.fold([0; 2], |most, own| [most[0].max(own[0]), most[1].max(own[1])])
    }

    /// What contact needs to know of each cloth, in the order of their nodes.
    pub fn hulls(&self) -> Vec<Hull> {
        let hull = |(&cloth, member): (&ClothId, &Member)| {
            let topology = Topology::new(&member.description.mesh);
            let node = |old: u32| member.sources[topology.vertex_of[old as usize] as usize];
            let mut rest = topology.nodes.clone();
            (0..).zip(&topology.nodes).for_each(|(old, &at)| rest[node(old) as usize] = at);
            let triangles = topology.triangles.iter().map(|corners| corners.map(node)).collect();
            Hull::cloth(cloth, rest, triangles, member.description.coat())
        };
        self.members.par_iter().map(hull).collect()
    }

    /// `None` if the cloth is not fabric, and `NONE` for an unused vertex.
    pub fn node_of(&self, cloth: ClothId, vertex: u32) -> Option<u32> {
        let source = self.members.get(&cloth)?.sources[vertex as usize];
        Some(if source == NONE { NONE } else { source & !TWIN })
    }

    /// What the shaders know of a cloth. The fabric must be packed.
    pub(super) fn piece(&self, cloth: ClothId) -> Piece {
        let member = &self.members[&cloth];
        let plan = member.plan.slice(self.slices);
        Piece {
            first_node: self.nodes[0].first(cloth),
            first_source: self.sources.first(cloth),
            ends_odd: plan.steps * (1 + plan.runs) % 2,
            ..encode::timed(member.piece, &member.description, plan)
        }
    }

    /// All that decides the order and the unit of a cloth's nodes. The fabric must be packed.
    pub fn key(&self, cloth: ClothId, checksum: &mut crc32fast::Hasher) {
        let Some(Member { description, sources, .. }) = self.members.get(&cloth) else { return };
        let values = (description.fabric, description.coat(), self.piece(cloth));
        checksum.update(format!("{values:?}{}", layout::wgsl()).as_bytes());
        checksum.update(bytemuck::cast_slice(&description.mesh.positions));
        checksum.update(bytemuck::cast_slice(sources));
    }

    pub fn node_buffers(&self) -> [&wgpu::Buffer; 2] {
        self.nodes.each_ref().map(|pool| &pool.buffer)
    }

    /// The surface must be packed first.
    pub fn pack(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        surface: &Surface,
        contact: Option<&Contact>,
    ) {
        self.slices = contact.map_or(1, Contact::steps);
        self.pools().into_iter().for_each(|pool| pool.pack(gpu, encoder));
        let (mut pieces, mut patches) = (Vec::new(), Vec::new());
        for (piece, (&cloth, member)) in (0..).zip(&self.members) {
            let (first_node, plan) = (self.nodes[0].first(cloth), member.plan.slice(self.slices));
            pieces.push(Piece { body: surface.row(cloth), row: piece, ..self.piece(cloth) });
            let firsts =
                [self.halos.first(cloth), self.cells.first(cloth), self.slots.first(cloth)];
            let (first_weaves, first_folds) = (self.weaves.first(cloth), self.folds.first(cloth));
            let placed = |patch: &Patch| Patch {
                piece,
                first_node,
                first_weaves,
                first_folds,
                ..patch.moved_by(firsts)
            };
            patches.extend(member.patches.iter().map(|patch| (plan, placed(patch))));
        }
        patches.sort_by_key(|(plan, _)| (plan.runs, Reverse(plan.steps)));
        // The shaders search the whole buffer, so its spare room must lie past all sources.
        pieces.resize(pieces.len().max(4), Piece { first_source: NONE, ..Piece::default() });
        self.stages = (!patches.is_empty()).then(|| {
            use Binding::*;
            let pieces = gpu.storage_with("fabric pieces", &pieces);
            let exchange = |name, shared: &[Binding]| {
                let source = || layout::wgsl() + include_str!("exchange.wgsl");
                let own = [(8, &pieces), (9, &self.sources.buffer), (10, &self.nodes[0].buffer)];
                surface.stage(gpu, name, source, shared, &own)
            };
            let alike = patches.chunk_by(|a, b| a.0.runs == b.0.runs);
            Stages {
                begin: exchange("fabric_begin", &[Tick, Bodies, Faults, Pins, Previous, Current]),
                schedules: alike
                    .map(|patches| self.schedule(gpu, surface, &pieces, patches))
                    .collect(),
                propose: exchange("fabric_propose", &[Tick, Bodies, Faults, Pins, Current, Shown]),
                handover: contact.map(|contact| self.handover(gpu, surface, contact, &pieces)),
            }
        });
    }

    fn handover(
        &self,
        gpu: &Gpu,
        surface: &Surface,
        contact: &Contact,
        pieces: &wgpu::Buffer,
    ) -> Handover {
        let [even, odd] = self.node_buffers();
        let source = || layout::wgsl() + include_str!("contact.wgsl");
        let Shares { enter, step } = contact.shares();
        let published = [Binding::Tick, Binding::Bodies, Binding::Current];
        let entering = [&[(8, pieces), (9, even), (11, &self.sources.buffer)], &enter[..]].concat();
        let stepping = [&[(8, pieces), (9, even), (10, odd)], &step[..]].concat();
        let accepting = [&stepping[..], &[(12, &self.tethers.buffer)]].concat();
        let stage = |name, shared: &[Binding], own: &[(u32, &wgpu::Buffer)]| {
            surface.stage(gpu, name, || Contact::prelude() + &source(), shared, own)
        };
        Handover {
            enter: stage("fabric_enter", &published, &entering),
            offer: stage("fabric_offer", &[], &stepping),
            accept: stage("fabric_accept", &[], &accepting),
        }
    }

    fn schedule(
        &self,
        gpu: &Gpu,
        surface: &Surface,
        pieces: &wgpu::Buffer,
        patches: &[(Plan, Patch)],
    ) -> Schedule {
        let list: Vec<Patch> = patches.iter().map(|patch| patch.1).collect();
        let list = gpu.storage_with("fabric patches", &list);
        let [even, odd] = self.node_buffers();
        let both_ways = |name, workgroup, stage: &str, own: &[&wgpu::Buffer]| {
            [(even, odd), (odd, even)].map(|(before, after)| {
                let buffers = [&[pieces, &list, &self.halos.buffer, before, after], own].concat();
                let buffers: Vec<_> = (8..).zip(buffers).collect();
                let source = || schedule::source(workgroup, stage);
                surface.stage(gpu, name, source, &[Binding::Tick], &buffers)
            })
        };
        let kick = concat!(
            include_str!("bending.wgsl"),
            include_str!("air.wgsl"),
            include_str!("kick.wgsl")
        );
        Schedule {
            runs: patches[0].0.runs,
            patches: Schedule::count(patches),
            kick: both_ways(
                "fabric_kick",
                self.capacity.kick,
                kick,
                &[&self.slots.buffer, &self.folds.buffer, &self.tethers.buffer],
            ),
            stretch: both_ways(
                "fabric_stretch",
                self.capacity.stretch,
                include_str!("stretch.wgsl"),
                &[&self.cells.buffer, &self.weaves.buffer],
            ),
        }
    }

    pub fn bytes(&self) -> u64 {
        let tables =
            self.patch_count * size_of::<Patch>() + self.members.len() * size_of::<Piece>();
        let nodes = 2 * self.nodes[0].bytes() + self.tethers.bytes() + self.sources.bytes();
        let lists = self.halos.bytes() + self.cells.bytes() + self.slots.bytes();
        nodes + self.weaves.bytes() + self.folds.bytes() + lists + tables as u64
    }
}

impl Mover for FabricSolver {
    fn begin(&self, recorder: &mut Recorder) {
        let Some(stages) = &self.stages else { return };
        recorder.each(&stages.begin, self.sources.len());
        if let Some(handover) = &stages.handover {
            recorder.each(&handover.enter, self.sources.len());
        }
    }

    fn advance(&self, recorder: &mut Recorder) {
        let schedules = self.stages.iter().flat_map(|stages| &stages.schedules);
        schedules.for_each(|schedule| schedule.advance(recorder));
    }

    fn handover(&self) -> Option<(&Handover, u32)> {
        Some((self.stages.as_ref()?.handover.as_ref()?, self.nodes[0].len()))
    }

    fn finish(&self, recorder: &mut Recorder) {
        if let Some(stages) = &self.stages {
            recorder.each(&stages.propose, self.sources.len());
        }
    }
}
