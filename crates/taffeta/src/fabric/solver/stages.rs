//! Binds the solver's stages, and records them in a tick.

use super::FabricSolver;
use super::tearing::Tearing;
use crate::contact::{Contact, StepRules};
use crate::fabric::buffers::Room;
use crate::fabric::layout::Piece;
use crate::forces::ForceSums;
use crate::gpu::{Gpu, Recorder, Stage, wgsl};
use crate::mover::{Handover, Mover};
use crate::surface::Surface;

pub(super) struct Stages {
    begin: Stage,
    restart_creep: Stage,
    restart_ropes: Option<Stage>,
    propose: Stage,
    handover: Option<Handover>,
    find_buried: Option<Stage>,
    follow_frame: Stage,
    forces: Option<Stage>,
}

impl FabricSolver {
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

    /// Before a slice of the tick.
    pub fn tear(&self, recorder: &mut Recorder) {
        self.tearing.iter().for_each(|it| it.tear(recorder));
    }

    /// Once contact has formed its islands.
    pub fn choose_steps(&self, recorder: &mut Recorder) {
        self.schedules.iter().for_each(|schedule| schedule.choose(recorder));
    }

    /// After the last slice of a tick in which contact or skin constraints act.
    pub fn transfer_corrections(&self, recorder: &mut Recorder) {
        self.schedules.iter().for_each(|schedule| schedule.transfer_corrections(recorder));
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
