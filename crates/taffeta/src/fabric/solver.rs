//! All of a world's fabric on the GPU. One run of dispatches serves every cloth.

use super::buffers::{Buffers, Room};
use super::layout::{ClothFrame, Patch, Piece, TWIN};
use super::loads::{Demands, Held, RecentMotion, Surroundings};
use super::member::Member;
use super::schedule::Schedule;
use super::sizing::Loaded;
use super::tearing::Tearing;
use super::upload::{PinnedNode, Upload};
use super::variants::{Variant, Variants};
use super::{Cloth, Fabric, Rope};
use crate::contact::{Contact, MeshSource, Needs, ProbedCloth, StepRules};
use crate::error::{self, Result};
use crate::forces::ForceSums;
use crate::gpu::{Gpu, Named, Recorder, Stage, wgsl};
use crate::ids::new_id;
use crate::maps::SortedMap;
use crate::mesh::NONE;
use crate::mover::{Handover, Mover};
use crate::slicing::Slicing;
use crate::surface::Surface;
use crate::{ClothId, Mesh, Warning};
use litemap::LiteMap;
use std::ops::Range;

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
    restart_ropes: Option<Stage>,
    propose: Stage,
    handover: Option<Handover>,
    find_buried: Option<Stage>,
    follow_frame: Stage,
    forces: Option<Stage>,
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
        let variant = member.usual_variant(plan, rules, self.slicing.segments);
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

    /// All that decides the order and the unit of a cloth's nodes. The fabric must be packed.
    pub fn key(&self, cloth: ClothId, checksum: &mut crc32fast::Hasher) {
        let Some(member) = self.members.get(&cloth) else { return };
        let Member { description, sizing, piece, .. } = member;
        // Measuring forces moves only these, and changes no result.
        let piece = Piece { first_force_row: 0, first_frame_row: 0, ..*piece };
        let values = (
            description.damping,
            description.tear_strain,
            description.contact_material(),
            sizing,
            piece,
        );
        checksum.update(format!("{values:?}{}", wgsl!(fabric::coarse::shared).text()).as_bytes());
        checksum.update(bytemuck::cast_slice(&description.mesh.positions));
        checksum.update(bytemuck::cast_slice(&member.nodes));
        if let Some(rope) = &member.rope {
            checksum.update(&[rope.rest_shape as u8]);
            rope.lines.iter().for_each(|it| checksum.update(bytemuck::cast_slice(it)));
        }
        description.regions.iter().for_each(|it| checksum.update(format!("{it:?}").as_bytes()));
    }

    /// The buffers that a tick leaves for the next, with their bytes that matter.
    pub fn state(&self) -> impl Iterator<Item = (&wgpu::Buffer, u64)> {
        let Buffers { nodes, creeps, rods, tears, sources, transfers, room, .. } = &self.buffers;
        let holds = (&transfers.buffer, 16 * u64::from(self.buffers.first_rows()[2]));
        let torn = self.tearing.iter().flat_map(|_| [&tears.buffer, &sources.buffer]);
        let whole = [&nodes[0].buffer, &creeps.buffer, &rods.buffer].into_iter().chain(torn);
        whole.map(|buffer| (buffer, buffer.size())).chain(room.has_holds.then_some(holds))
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

    /// How a cloth has lately moved, and been held. The fabric must be packed.
    pub fn forget(&mut self, gpu: &Gpu, cloth: ClothId) {
        let Some(Member { motion, piece, .. }) = self.members.get_mut(&cloth) else { return };
        *motion = RecentMotion::default();
        if piece.first_hold_row != NONE {
            let first = (piece.first_hold_row + piece.first_node) as usize;
            gpu.write(
                &self.buffers.transfers.buffer,
                first,
                &vec![[0u32; 4]; piece.nodes as usize],
            );
        }
    }

    pub fn buffers(&self) -> Vec<Named<'_>> {
        [&self.buffers.named()[..], &[("pieces", &self.pieces)]].concat()
    }

    /// For ticks of this many segments. The surface must be packed first, and the fabric scheduled afterwards.
    pub fn pack(
        &mut self,
        gpu: &Gpu,
        surface: &Surface,
        contact: Option<(&Contact, StepRules)>,
        segments: u32,
        room: Room,
        sums: Option<&ForceSums>,
    ) {
        self.slicing.segments = segments;
        self.buffers.make_room(room, self.members.len() as u32);
        self.rules = contact.map(|(contact, rules)| (rules, contact.islands().clone()));
        let contact = contact.map(|(contact, _)| contact);
        let mut encoder = gpu.encoder();
        self.buffers.pools().into_iter().for_each(|pool| pool.pack(gpu, &mut encoder));
        encoder.submit();
        for (row, (&cloth, member)) in (0..).zip(&mut self.members) {
            let piece = Piece { body: surface.row(cloth), row, ..member.piece };
            member.piece =
                self.buffers.place_piece(cloth, piece, member.sizing.plan.has_coarse_level);
        }
        self.pieces = gpu.storage("fabric pieces", (self.piece_rows() * size_of::<Piece>()) as u64);
        let mut buffers = self.buffers();
        buffers.extend(sums.map(ForceSums::named));
        let stage = |name| surface.stage(gpu, wgsl!(fabric::exchange), name, &buffers);
        let shared = [&buffers[..], &surface.buffers_for_tears()].concat();
        let tearing =
            Tearing::new(gpu, surface, contact, (&self.buffers, &shared), self.members.iter());
        self.stages = (!self.members.is_empty()).then(|| Stages {
            begin: stage("fabric_begin"),
            restart_creep: stage("fabric_restart_creep"),
            restart_ropes: (self.buffers.rods.len() > 0).then(|| {
                surface.stage(gpu, wgsl!(fabric::rope::restart), "rope_restart", &buffers)
            }),
            propose: stage("fabric_propose"),
            follow_frame: stage("fabric_follow_frame"),
            forces: sums.map(|_| stage("forces_of_fabric")),
            handover: contact.map(|contact| self.bind_handover(gpu, surface, contact)),
            find_buried: contact.filter(|contact| contact.has_solids()).map(|contact| {
                let buffers = [self.buffers(), contact.buffers_for_solids()].concat();
                surface.stage(gpu, wgsl!(fabric::buried), "fabric_find_buried", &buffers)
            }),
        });
        self.tearing = tearing;
    }

    /// Of those that are awake.
    pub fn can_tear(&self) -> bool {
        self.members.values().any(|member| member.piece.can_tear != 0)
    }

    /// Before a slice of the tick.
    pub fn tear(&self, recorder: &mut Recorder) {
        self.tearing.iter().for_each(|it| it.tear(recorder));
    }

    /// Once the buffers of its `state` have been written.
    pub fn resume(&self, gpu: &Gpu) {
        self.tearing.iter().for_each(|it| it.derive_again(gpu, &self.buffers));
    }

    /// Plans each cloth's steps of contact for its surroundings, while its pins stand still.
    pub fn foresee(&mut self, all: &[Surroundings]) {
        for (Member { sizing, foreseen, held, .. }, around) in self.members.values_mut().zip(all) {
            let lasting = Held { vertices: 0, ..*held };
            let load = sizing.exposure.load(around, &RecentMotion::default(), &lasting);
            *foreseen = sizing.contact_steps(sizing.under(load).plan);
        }
    }

    /// The shaders search the whole buffer of pieces, which is never smaller than this.
    fn piece_rows(&self) -> usize {
        self.members.len().max(4)
    }

    /// Gives each cloth the stiffness for the next tick's loads, and returns whether that changed any.
    pub fn bear_loads(&mut self, demands: &[Demands], seconds: f32) -> bool {
        let mut has_changed = false;
        for (member, &Demands { ref around, velocities, ends_at }) in
            self.members.values_mut().zip(demands)
        {
            member.motion.observe(velocities, seconds);
            let until = f64::from(member.description.weightless_until);
            let is_weightless = until > 0.0 && ends_at - f64::from(seconds) / 2.0 < until;
            has_changed |=
                std::mem::replace(&mut member.is_weightless, is_weightless) != is_weightless;
            let load = member.sizing.exposure.load(around, &member.motion, &member.held);
            if load != member.loaded.load {
                (member.loaded, has_changed) = (member.sizing.under(load), true);
            }
        }
        has_changed
    }

    /// Plans the ticks for the present loads. Returns the steps of contact that each cloth needs.
    pub fn schedule(&mut self, gpu: &Gpu, surface: &Surface) -> Vec<Needs> {
        let (members, segments) = (self.members.values(), self.slicing.segments);
        let (needs, variants): (Vec<_>, Vec<_>) = match self.rules {
            Some((rules, _)) => {
                let all =
                    Vec::from_iter(members.map(|it| it.variants(it.loaded.plan, rules, segments)));
                let (slicing, counts) = Variants::slicing(&all, rules, segments);
                (self.slicing, self.counts) = (slicing, counts);
                all.iter().map(|own| (own.needs, own.for_counts(&self.counts))).unzip()
            }
            None => {
                (self.slicing.slices, self.counts) = (segments, vec![segments]);
                let only = |it: &Member| vec![Variant::without_contact(it.loaded.plan, segments)];
                (Vec::new(), members.map(only).collect())
            }
        };
        let (mut pieces, mut all_pieces, mut listings) = (Vec::new(), Vec::new(), Vec::new());
        for ((&cloth, member), variants) in self.members.iter().zip(variants) {
            let patches = Vec::from_iter(self.buffers.place_patches(cloth, &member.patches));
            let first = all_pieces.len();
            listings.extend(member.list(&patches, variants, &mut all_pieces));
            pieces.push(all_pieces[first]);
        }
        // Spare rows must lie past all sources.
        pieces.resize(self.piece_rows(), Piece { first_source: NONE, ..Piece::default() });
        gpu.write(&self.pieces, 0, &pieces);
        gpu.write(&self.buffers.slices[0], 0, &[self.slicing.first()]);
        let variants = gpu.storage_with("fabric variants", &all_pieces);
        let choosing = self.rules.as_ref().map(|(_, islands)| {
            [("islands", islands), ("variants", &variants), ("chosen_pieces", &self.pieces)]
        });
        let choosing = choosing.as_ref().map(|it| &it[..]);
        self.schedules =
            Schedule::all(gpu, surface, &self.buffers, choosing, self.slicing, listings);
        needs
    }

    /// Once contact has formed its islands.
    pub fn choose_steps(&self, recorder: &mut Recorder) {
        self.schedules.iter().for_each(|schedule| schedule.choose(recorder));
    }

    /// After the last slice of a tick in which contact or skin constraints act.
    pub fn transfer_corrections(&self, recorder: &mut Recorder) {
        self.schedules.iter().for_each(|schedule| schedule.transfer_corrections(recorder));
    }

    fn bind_handover(&self, gpu: &Gpu, surface: &Surface, contact: &Contact) -> Handover {
        let [next, offered] = &self.buffers.slices;
        let stage = |name, slice, other| {
            let own = [("slice", slice), ("other_slice", other)];
            let buffers = [&own[..], &self.buffers(), &contact.shared_buffers()].concat();
            surface.stage(gpu, wgsl!(fabric::contact), name, &buffers)
        };
        Handover {
            enter: stage("fabric_enter", next, offered),
            offer: stage("fabric_offer", next, offered),
            accept: stage("fabric_accept", offered, next),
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
        self.tearing.iter().for_each(|it| it.restart(recorder));
        recorder.each(&stages.begin, self.buffers.sources.len());
        recorder.each(&stages.restart_creep, self.members.len() as u32);
        stages.restart_ropes.iter().for_each(|it| recorder.each(it, self.buffers.sources.len()));
        if self.has_frames() {
            recorder.each(&stages.follow_frame, self.buffers.sources.len());
        }
        if let Some(handover) = &stages.handover {
            recorder.each(&handover.enter, self.buffers.sources.len());
        }
        stages.find_buried.iter().for_each(|it| recorder.each(it, self.buffers.nodes[0].len()));
    }

    fn advance(&self, recorder: &mut Recorder, slice: u32) {
        self.schedules.iter().for_each(|schedule| schedule.advance(recorder, slice));
    }

    fn handover(&self) -> Option<(&Handover, u32)> {
        Some((self.stages.as_ref()?.handover.as_ref()?, self.buffers.nodes[0].len()))
    }

    fn finish(&self, recorder: &mut Recorder) {
        if let Some(stages) = &self.stages {
            self.tearing.iter().for_each(|it| it.finish(recorder));
            recorder.each(&stages.propose, self.buffers.sources.len());
            stages.forces.iter().for_each(|it| recorder.each(it, self.buffers.sources.len()));
        }
    }
}
