//! All of a world's fabric on the GPU. One run of dispatches serves every cloth.

mod scheduling;
mod stages;
mod state;
mod tearing;

use super::buffers::Buffers;
use super::layout::{ClothFrame, Patch, Piece, TWIN};
use super::loads::{Held, RecentMotion, Surroundings};
use super::member::Member;
use super::schedule::Schedule;
use super::sizing::Loaded;
use super::upload::{PinnedNode, Upload};
use super::{Cloth, Fabric, Rope};
use crate::contact::{MeshSource, ProbedCloth, StepRules};
use crate::error::{self, Result};
use crate::gpu::{Gpu, Named};
use crate::ids::new_id;
use crate::maps::SortedMap;
use crate::mesh::NONE;
use crate::slicing::Slicing;
use crate::{ClothId, Mesh, Warning};
use litemap::LiteMap;
use stages::Stages;
use std::ops::Range;
use tearing::Tearing;

/// What a cloth gets under its present load.
#[derive(Clone, Copy)]
pub(crate) struct Delivery {
    pub fabric: Fabric,
    pub added_inertia_below: Option<f32>,
    /// In a tick.
    pub substeps: u32,
}

pub(crate) struct FabricSolver {
    /// Those that are awake.
    members: LiteMap<ClothId, Member>,
    /// They are in no buffer that a tick touches.
    sleeping: LiteMap<ClothId, Member>,
    patch_count: usize,
    buffers: Buffers,
    pieces: wgpu::Buffer,
    /// In a world with contact, with its islands.
    rules: Option<(StepRules, wgpu::Buffer)>,
    slicing: Slicing,
    /// The counts of steps that an island may have, in rising order.
    counts: Vec<u32>,
    stages: Option<Stages>,
    tearing: Option<Tearing>,
    schedules: Vec<Schedule>,
}

impl FabricSolver {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            members: LiteMap::new(),
            sleeping: LiteMap::new(),
            counts: vec![1],
            patch_count: 0,
            buffers: Buffers::new(gpu),
            pieces: gpu.storage("fabric pieces", 0),
            rules: None,
            slicing: Slicing { slices: 1, segments: 1 },
            stages: None,
            tearing: None,
            schedules: Vec::new(),
        }
    }

    /// Refuses what cannot fit before any time or memory goes into preparing it.
    pub fn require_capacity(&self, gpu: &Gpu, cloth: ClothId, mesh: &Mesh) -> Result<()> {
        self.buffers.require_capacity(gpu, cloth, mesh)
    }

    /// Of all cloths that are awake.
    pub fn nodes(&self) -> u32 {
        self.buffers.nodes[0].len()
    }

    /// Of the cloths with these ids.
    pub fn nodes_among(&self, ids: Range<u64>) -> usize {
        let ids = ClothId(ids.start)..ClothId(ids.end);
        let all = self.members.range(ids.clone()).iter().chain(self.sleeping.range(ids));
        all.map(|(_, member)| member.piece.nodes as usize).sum()
    }

    fn member(&self, cloth: ClothId) -> Option<&Member> {
        self.members.get(&cloth).or_else(|| self.sleeping.get(&cloth))
    }

    /// Takes a cloth out of the ticks, or puts it back. It must be packed afterwards.
    pub fn set_asleep(&mut self, gpu: &Gpu, cloth: ClothId, is_asleep: bool) {
        let Self { members, sleeping, buffers, .. } = self;
        let (from, to) = if is_asleep { (members, sleeping) } else { (sleeping, members) };
        let Some(member) = from.remove(&cloth) else { return };
        to.insert(
            cloth,
            Member {
                motion: RecentMotion::default(),
                has_frame: false,
                is_always_pressed: false,
                ..member
            },
        );
        let mut encoder = gpu.encoder();
        for pool in buffers.pools() {
            if is_asleep { pool.set_aside(gpu, &mut encoder, cloth) } else { pool.put_back(cloth) }
        }
        encoder.submit();
    }

    /// Adds a cloth, or replaces it. Its state comes from the surface when it next restarts.
    pub fn insert(
        &mut self,
        gpu: &Gpu,
        cloth: ClothId,
        (description, rope): (Cloth, Option<Box<Rope>>),
        upload: Upload,
    ) -> Result<()> {
        let Upload { sizing, added_inertia_below, piece, patches, torn_patches, pinned, tables } =
            upload;
        let replaced = self.member(cloth);
        let patch_count =
            self.patch_count - replaced.map_or(0, |old| old.patches.len()) + patches.len();
        error::at_most("the patches of one world's fabric", patch_count as u64, u16::MAX.into())?;
        let motion = replaced.map(|old| old.motion).unwrap_or_default();
        let nodes = tables.sources.iter().map(|source| source.node).collect();
        self.buffers.insert(gpu, cloth, tables, patches.len())?;

        let loaded = sizing.under(sizing.exposure.own_weight());
        self.patch_count = patch_count;
        self.members.insert(
            cloth,
            Member {
                id: new_id(),
                foreseen: [0; 2],
                description,
                rope,
                sizing,
                added_inertia_below,
                motion,
                held: Held::default(),
                is_weightless: false,
                loaded,
                piece,
                patches,
                torn_patches,
                nodes,
                pinned,
                has_frame: false,
                is_always_pressed: false,
            },
        );
        if self.sleeping.remove(&cloth).is_some() {
            self.set_asleep(gpu, cloth, true);
        }
        Ok(())
    }

    pub fn remove(&mut self, cloth: ClothId) {
        let member = self.members.remove(&cloth).or_else(|| self.sleeping.remove(&cloth));
        self.patch_count -= member.map_or(0, |member| member.patches.len());
        self.buffers.pools().into_iter().for_each(|pool| pool.remove(cloth));
    }

    pub fn description(&self, cloth: ClothId) -> Option<&Cloth> {
        self.member(cloth).map(|member| &member.description)
    }

    pub fn rope(&self, cloth: ClothId) -> Option<&Rope> {
        self.member(cloth)?.rope.as_deref()
    }

    /// In kg; 0 if it is not fabric.
    pub fn mass(&self, cloth: ClothId) -> f64 {
        self.member(cloth).map_or(0.0, |member| member.sizing.exposure.mass())
    }

    /// The fabric must be scheduled afterwards.
    pub fn set_held(&mut self, cloth: ClothId, held: Held) {
        self.members.get_mut(&cloth).into_iter().for_each(|member| member.held = held);
    }

    /// Likewise.
    pub fn set_has_frame(&mut self, cloth: ClothId, has_frame: bool) {
        self.members.get_mut(&cloth).into_iter().for_each(|member| member.has_frame = has_frame);
    }

    /// For the next tick. `frame_of` is asked for the cloths that have one.
    pub fn send_frames(&self, gpu: &Gpu, frame_of: &dyn Fn(ClothId) -> Option<ClothFrame>) {
        if self.has_frames() {
            let all = self.members.keys().map(|&cloth| frame_of(cloth).unwrap_or_default());
            let rows: Vec<[u32; 4]> = bytemuck::pod_collect_to_vec(&Vec::from_iter(all));
            gpu.write(&self.buffers.transfers.buffer, self.buffers.first_rows()[3] as usize, &rows);
        }
    }

    pub fn set_always_pressed(&mut self, cloth: ClothId, is_pressed: bool) {
        self.members.get_mut(&cloth).into_iter().for_each(|it| it.is_always_pressed = is_pressed);
    }

    fn has_frames(&self) -> bool {
        self.members.values().any(|member| member.has_frame)
    }

    pub fn pinned_nodes(&self, cloth: ClothId) -> &[PinnedNode] {
        self.member(cloth).map_or(&[], |member| &member.pinned)
    }

    /// Those that are awake, in the order of their nodes.
    pub fn cloths(&self) -> impl Iterator<Item = ClothId> {
        self.members.keys().copied()
    }

    pub fn delivery(&self, cloth: ClothId, around: &Surroundings) -> Option<Delivery> {
        let member = self.member(cloth)?;
        let Loaded { plan, delivered, .. } = member.under(around);
        let rules = self.rules.as_ref().map(|(rules, _)| *rules);
        let variant = member.usual_variant(plan, rules, self.slicing);
        Some(Delivery {
            fabric: delivered,
            added_inertia_below: member.added_inertia_below,
            substeps: variant.substeps(),
        })
    }

    pub fn slicing(&self) -> Slicing {
        self.slicing
    }

    /// The counts of steps that an island may have, in rising order.
    pub fn counts(&self) -> &[u32] {
        &self.counts
    }

    /// Of all cloths.
    pub fn sources(&self) -> u32 {
        self.buffers.sources.len()
    }

    /// Where the room for collision planes starts in `transfers`.
    pub fn first_plane_row(&self) -> u32 {
        self.buffers.transfers.len()
    }

    /// What the user should know of how the cloth is solved.
    pub fn warnings(&self, cloth: ClothId, around: &Surroundings) -> Vec<Warning> {
        /// Some milliseconds of launches, however small the cloth.
        const MANY_DISPATCHES: u32 = 2000;
        let Some(member) = self.member(cloth) else { return Vec::new() };
        let Loaded { plan, delivered, .. } = member.under(around);
        let (asked, dispatches) = (member.description.fabric, plan.dispatches());
        let warnings = [
            (delivered != asked && member.rope.is_none()).then_some(Warning::Softened {
                cloth,
                asked,
                delivered,
            }),
            member.added_inertia_below.map(|below| Warning::AddedInertia { cloth, below }),
            (dispatches > MANY_DISPATCHES).then_some(Warning::Slow { cloth, dispatches }),
        ];
        warnings.into_iter().flatten().collect()
    }

    /// In the order of their nodes.
    pub fn collision_meshes(&self) -> Vec<MeshSource<'_>> {
        self.members.iter().map(|(&cloth, member)| member.collision_mesh(cloth)).collect()
    }

    /// Likewise, but for their wearers and environments.
    pub fn probed_cloths(&self) -> impl Iterator<Item = ProbedCloth<'_>> {
        self.members.iter().map(|(&cloth, member)| ProbedCloth {
            cloth,
            mesh: member.collision_mesh(cloth),
            self_collision: member.description.self_collision,
            can_tear: member.piece.can_tear != 0,
            quantum: member.piece.quantum,
            nodes: &member.nodes,
            wearer: None,
            environment: 0,
        })
    }

    /// `None` if the cloth is not fabric, and `NONE` for an unused vertex.
    pub fn node_of(&self, cloth: ClothId, vertex: u32) -> Option<u32> {
        let node = self.member(cloth)?.nodes[vertex as usize];
        Some(if node == NONE { NONE } else { node & !TWIN })
    }

    /// What the shaders know of a cloth under any load. The fabric must be packed.
    pub fn piece(&self, cloth: ClothId) -> &Piece {
        &self.members[&cloth].piece
    }

    pub fn buffers(&self) -> Vec<Named<'_>> {
        [&self.buffers.named()[..], &[("pieces", &self.pieces)]].concat()
    }

    /// Of those that are awake.
    pub fn can_tear(&self) -> bool {
        self.members.values().any(|member| member.piece.can_tear != 0)
    }

    /// The shaders search the whole buffer of pieces, which is never smaller than this.
    fn piece_rows(&self) -> usize {
        self.members.len().max(4)
    }

    pub fn bytes(&self) -> u64 {
        let tables =
            self.patch_count * size_of::<Patch>() + self.members.len() * size_of::<Piece>();
        self.buffers.bytes() + tables as u64
    }
}
