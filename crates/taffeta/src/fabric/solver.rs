//! All of a world's fabric on the GPU. One run of dispatches serves every cloth.

use super::buffers::Buffers;
use super::layout::{Patch, Piece, TWIN};
use super::loads::{Held, RecentMotion, Surroundings};
use super::member::Member;
use super::schedule::Schedule;
use super::sizing::Loaded;
use super::upload::Upload;
use super::variants::{Variant, Variants};
use super::{Cloth, Fabric};
use crate::contact::{Contact, MeshSource, Needs, ProbedCloth, StepRules};
use crate::error::{self, Result};
use crate::gpu::{Gpu, Named, Recorder, Stage, wgsl};
use crate::ids::new_id;
use crate::mesh::NONE;
use crate::mover::{Handover, Mover};
use crate::slicing::Slicing;
use crate::surface::Surface;
use crate::{ClothId, Mesh, Warning};
use glam::Vec3;
use std::collections::BTreeMap;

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
    /// In a world with contact, with its islands.
    rules: Option<(StepRules, wgpu::Buffer)>,
    slicing: Slicing,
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
            rules: None,
            slicing: Slicing { slices: 1, segments: 1 },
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
                id: new_id(),
                foreseen: [0; 2],
                description,
                sizing,
                added_inertia_below,
                motion,
                held: Held::default(),
                is_weightless: false,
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

    /// In kg; 0 if it is not fabric.
    pub fn mass(&self, cloth: ClothId) -> f64 {
        self.members.get(&cloth).map_or(0.0, |member| member.sizing.exposure.mass())
    }

    /// The fabric must be scheduled afterwards.
    pub fn set_held(&mut self, cloth: ClothId, held: Held) {
        self.members.get_mut(&cloth).into_iter().for_each(|member| member.held = held);
    }

    pub fn delivery(&self, cloth: ClothId, around: &Surroundings) -> Option<Delivery> {
        let member = self.members.get(&cloth)?;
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

    /// In the order of their nodes.
    pub fn collision_meshes(&self) -> Vec<MeshSource<'_>> {
        self.members.iter().map(|(&cloth, member)| member.collision_mesh(cloth)).collect()
    }

    /// Likewise, but for their wearers.
    pub fn probed_cloths(&self) -> impl Iterator<Item = ProbedCloth<'_>> {
        self.members.iter().map(|(&cloth, member)| ProbedCloth {
            cloth,
            mesh: member.collision_mesh(cloth),
            self_collision: member.description.self_collision,
            quantum: member.piece.quantum,
            nodes: &member.nodes,
            wearer: None,
        })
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
    pub fn state(&self) -> impl Iterator<Item = &wgpu::Buffer> {
        let Buffers { nodes, creeps, transfers, .. } = &self.buffers;
        let holds = self.buffers.has_holds().then_some(&transfers.buffer);
        [&nodes[0].buffer, &creeps.buffer].into_iter().chain(holds)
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

    /// For ticks of this many segments, with this many rows of collision planes, and perhaps room for
    /// attachments. The surface must be packed first, and the fabric scheduled afterwards.
    pub fn pack(
        &mut self,
        gpu: &Gpu,
        surface: &Surface,
        contact: Option<(&Contact, StepRules)>,
        segments: u32,
        (plane_rows, has_constraints): (usize, bool),
    ) {
        self.slicing.segments = segments;
        self.buffers.make_room(plane_rows, has_constraints);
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
    }

    /// Plans each cloth's steps of contact for these loads, while its pins stand still.
    pub fn foresee(&mut self, around: &Surroundings) {
        for Member { sizing, foreseen, held, .. } in self.members.values_mut() {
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
    /// `velocities` has each cloth's lowest and highest in that tick: of its pins, and of its wearer's skin.
    pub fn bear_loads(
        &mut self,
        around: &Surroundings,
        (ends_at, seconds): (f64, f32),
        velocities: &[[[Vec3; 2]; 2]],
    ) -> bool {
        let mut has_changed = false;
        for (member, &velocities) in self.members.values_mut().zip(velocities) {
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
                self.slicing = slicing;
                all.iter().map(|own| (own.needs, own.for_counts(&counts))).unzip()
            }
            None => {
                self.slicing.slices = segments;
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
        recorder.each(&stages.begin, self.buffers.sources.len());
        recorder.each(&stages.restart_creep, self.members.len() as u32);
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
            recorder.each(&stages.propose, self.buffers.sources.len());
        }
    }
}
