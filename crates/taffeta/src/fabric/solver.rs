//! All of a world's fabric on the GPU. One run of dispatches serves every cloth.

use super::Cloth;
use super::layout::{self, Element, Node, Patch, Piece, Slot, TWIN, Tether};
use super::patches::Capacity;
use super::plan::{LOOKAHEAD, Plan};
use super::prepare::prepare;
use crate::error::{self, Result};
use crate::gpu::{AnyPool, Gpu, Pool, Recorder, Stage, Table};
use crate::mesh::{NONE, Topology};
use crate::surface::{Binding, Surface};
use crate::{ClothId, Mesh};
use std::cmp::Reverse;
use std::collections::BTreeMap;

struct Member {
    description: Cloth,
    plan: Plan,
    piece: Piece,
    patches: Vec<Patch>,
    sources: Vec<u32>,
}

struct Stages {
    begin: Stage,
    step: [Stage; 2],
    propose: Stage,
    /// The patches that take each step of a tick. Cloths with the most steps come first.
    patches: Vec<u32>,
}

pub(crate) struct FabricSolver {
    capacity: Capacity,
    members: BTreeMap<ClothId, Member>,
    patch_count: usize,
    nodes: [Pool<Node>; 2],
    tethers: Pool<Tether>,
    elements: Pool<Element>,
    sources: Pool<u32>,
    halos: Pool<u32>,
    slots: Pool<Slot>,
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
            elements: Pool::new(gpu, "fabric triangles"),
            sources: Pool::new(gpu, "fabric sources"),
            halos: Pool::new(gpu, "fabric halos"),
            slots: Pool::new(gpu, "fabric patches"),
            stages: None,
        }
    }

    /// Refuses what cannot fit before any time or memory goes into preparing it.
    pub fn require_room(&self, gpu: &Gpu, cloth: ClothId, mesh: &Mesh) -> Result<()> {
        self.nodes[0].require_room(gpu, cloth, mesh.positions.len())?;
        self.elements.require_room(gpu, cloth, mesh.triangles.len())
    }

    /// Adds a cloth, or replaces it. Its state comes from the surface when it next restarts.
    pub fn insert(
        &mut self,
        gpu: &Gpu,
        cloth: ClothId,
        description: Cloth,
        topology: &Topology,
        pinned: &[u32],
        tick_seconds: f32,
    ) -> Result<()> {
        let replaced = self.members.get(&cloth);
        let crowd = self.nodes[0].len() as usize + replaced.map_or(topology.nodes.len(), |_| 0);
        let prepared = prepare(&description, topology, pinned, tick_seconds, self.capacity, crowd)?;
        let patch_count =
            self.patch_count - replaced.map_or(0, |old| old.patches.len()) + prepared.patches.len();
        error::at_most("the patches of one world's fabric", patch_count as u64, u16::MAX.into())?;
        self.halos.require_room(gpu, cloth, prepared.halos.len())?;
        self.slots.require_room(gpu, cloth, prepared.slots.len())?;

        self.patch_count = patch_count;
        self.nodes[1].insert_zeroed(cloth, prepared.nodes.len());
        self.nodes[0].insert(cloth, prepared.nodes);
        self.tethers.insert(cloth, prepared.tethers);
        self.elements.insert(cloth, prepared.elements);
        self.sources.insert(cloth, prepared.sources.clone());
        self.halos.insert(cloth, prepared.halos);
        self.slots.insert(cloth, prepared.slots);
        let (plan, piece, patches, sources) =
            (prepared.plan, prepared.piece, prepared.patches, prepared.sources);
        self.members.insert(cloth, Member { description, plan, piece, patches, sources });
        Ok(())
    }

    pub fn remove(&mut self, cloth: ClothId) {
        self.patch_count -= self.members.remove(&cloth).map_or(0, |member| member.patches.len());
        self.pools().into_iter().for_each(|pool| pool.remove(cloth));
    }

    fn pools(&mut self) -> [&mut dyn AnyPool; 7] {
        let Self { nodes: [even, odd], tethers, elements, sources, halos, slots, .. } = self;
        [even, odd, tethers, elements, sources, halos, slots]
    }

    pub fn description(&self, cloth: ClothId) -> Option<&Cloth> {
        self.members.get(&cloth).map(|member| &member.description)
    }

    pub fn substeps(&self, cloth: ClothId) -> u32 {
        self.members.get(&cloth).map_or(0, |member| member.plan.steps * member.plan.substeps)
    }

    /// `None` if the cloth is not fabric, and `NONE` for an unused vertex.
    pub fn node_of(&self, cloth: ClothId, vertex: u32) -> Option<u32> {
        let source = self.members.get(&cloth)?.sources[vertex as usize];
        Some(if source == NONE { NONE } else { source & !TWIN })
    }

    /// The surface must be packed first.
    pub fn pack(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, surface: &Surface) {
        self.pools().into_iter().for_each(|pool| pool.pack(gpu, encoder));
        let (mut pieces, mut patches) = (Vec::new(), Vec::new());
        for (piece, (&cloth, member)) in (0..).zip(&self.members) {
            let first_node = self.nodes[0].first(cloth);
            let (body, first_source) = (surface.row(cloth), self.sources.first(cloth));
            pieces.push(Piece { body, first_node, first_source, ..member.piece });
            let placed = |patch: &Patch| Patch {
                piece,
                first_node,
                first_element: self.elements.first(cloth),
                first_halo: self.halos.first(cloth) + patch.first_halo,
                first_slot: self.slots.first(cloth) + patch.first_slot,
                ..*patch
            };
            patches.extend(member.patches.iter().map(|patch| (member.plan.steps, placed(patch))));
        }
        patches.sort_by_key(|&(steps, patch)| (Reverse(steps), Reverse(patch.slots)));
        self.stages = patches.first().map(|&(most_steps, _)| {
            let taking = |step| patches.partition_point(|patch| patch.0 > step) as u32;
            let counts = (0..most_steps).map(taking).collect();
            // The shaders search the whole buffer, so its spare room must lie past all sources.
            pieces.resize(pieces.len().max(4), Piece { first_source: NONE, ..Piece::default() });
            let mut pieces = Table::new(gpu, "fabric pieces", pieces);
            let mut patches =
                Table::new(gpu, "fabric patch list", patches.iter().map(|patch| patch.1).collect());
            pieces.send(gpu);
            patches.send(gpu);
            self.bind(gpu, surface, &pieces.buffer, &patches.buffer, counts)
        });
    }

    fn bind(
        &self,
        gpu: &Gpu,
        surface: &Surface,
        pieces: &wgpu::Buffer,
        patches: &wgpu::Buffer,
        counts: Vec<u32>,
    ) -> Stages {
        use Binding::*;
        let [even, odd] = self.nodes.each_ref().map(|pool| &pool.buffer);
        let exchange = |name, shared: &[Binding]| {
            let source = || layout::wgsl() + include_str!("exchange.wgsl");
            surface.stage(
                gpu,
                name,
                source,
                shared,
                &[(8, pieces), (9, &self.sources.buffer), (10, even)],
            )
        };
        let step = |(before, after)| {
            let Capacity { lanes, nodes, .. } = self.capacity;
            let source = || {
                let sizes =
                    format!("const PATCH_LANES = {lanes}u;\nconst PATCH_NODES = {nodes}u;\n");
                let lookahead = format!("const LOOKAHEAD = {LOOKAHEAD:?};\n");
                let stages = concat!(include_str!("forces.wgsl"), include_str!("step.wgsl"));
                layout::wgsl() + &sizes + &lookahead + stages
            };
            let (halos, slots) = (&self.halos.buffer, &self.slots.buffer);
            let own = [
                pieces,
                patches,
                halos,
                slots,
                &self.elements.buffer,
                &self.tethers.buffer,
                before,
                after,
            ];
            surface.stage(gpu, "fabric_step", source, &[Tick], &(8..).zip(own).collect::<Vec<_>>())
        };
        Stages {
            begin: exchange("fabric_begin", &[Tick, Bodies, Faults, Pins, Previous, Current]),
            step: [(even, odd), (odd, even)].map(step),
            propose: exchange("fabric_propose", &[Tick, Bodies, Faults, Pins, Current, Shown]),
            patches: counts,
        }
    }

    pub fn tick(&self, recorder: &mut Recorder) {
        let Some(stages) = &self.stages else { return };
        recorder.each(&stages.begin, self.sources.len());
        for (stage, &patches) in stages.step.iter().cycle().zip(&stages.patches) {
            recorder.groups(stage, [patches, 1]);
        }
        recorder.each(&stages.propose, self.sources.len());
    }

    pub fn bytes(&self) -> u64 {
        let tables =
            self.patch_count * size_of::<Patch>() + self.members.len() * size_of::<Piece>();
        let nodes = 2 * self.nodes[0].bytes() + self.tethers.bytes() + self.sources.bytes();
        nodes + self.elements.bytes() + self.halos.bytes() + self.slots.bytes() + tables as u64
    }
}
