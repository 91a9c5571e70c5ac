//! The phases of a step of contact, in order.

use super::Contact;
use super::broad_phase::BroadPhase;
use super::ccd::Ccd;
use super::constraints::Preparation;
use super::intersections::IntersectionTest;
use super::islands::Islands;
use super::layout::Setup;
use super::narrow_phase::NarrowPhase;
use super::response::Response;
use super::rigid::RigidStages;
use super::spread::Spread;
use crate::gpu::{Gpu, Named, Recorder, Shader, Stage, wgsl};
use crate::surface::Surface;

pub(super) struct Stages {
    enter_meshes: Stage,
    carry: Stage,
    rigid: Option<RigidStages>,
    islands: Islands,
    broad_phase: BroadPhase,
    intersections: IntersectionTest,
    narrow_phase: NarrowPhase,
    constraints: Option<Preparation>,
    response: Response,
    ccd: Ccd,
}

impl Stages {
    pub fn new(gpu: &Gpu, surface: &Surface, contact: &Contact) -> Self {
        let bindings = Bindings { gpu, surface, contact };
        let of_meshes = |name| bindings.stage(wgsl!(contact::input::carry), name, &[]);
        Self {
            enter_meshes: of_meshes("contact_enter_meshes"),
            carry: of_meshes("contact_carry"),
            rigid: (contact.setup.rigid_bodies > 0).then(|| RigidStages::new(&bindings)),
            islands: Islands::new(&bindings),
            broad_phase: BroadPhase::new(&bindings),
            intersections: IntersectionTest::new(&bindings),
            narrow_phase: NarrowPhase::new(&bindings),
            constraints: contact.constraints.as_ref().map(|it| Preparation::new(&bindings, it)),
            response: Response::new(&bindings),
            ccd: Ccd::new(&bindings),
        }
    }

    pub fn begin(&self, recorder: &mut Recorder, setup: &Setup) {
        recorder.each(&self.enter_meshes, setup.points - setup.first_collider_point);
        self.rigid.iter().for_each(|it| it.enter(recorder, setup));
        self.islands.record(recorder, setup);
    }

    pub fn finish(&self, recorder: &mut Recorder, setup: &Setup) {
        self.rigid.iter().for_each(|it| it.finish(recorder, setup));
    }

    /// `carries` says whether any mesh collider moves in this tick.
    pub fn record(
        &self,
        recorder: &mut Recorder,
        setup: &Setup,
        spread: Spread,
        slice: u32,
        carries: bool,
    ) {
        if carries {
            recorder.each(&self.carry, setup.points - setup.first_collider_point);
        }
        self.rigid.iter().for_each(|it| it.step(recorder, setup));
        self.broad_phase.record(recorder, setup, spread);
        if slice == 0 && setup.cloths > 0 {
            self.intersections.record(recorder, setup, spread);
        }
        self.narrow_phase.record(recorder, spread);
        self.constraints.iter().for_each(|it| it.record(recorder, setup));
        self.response.record(recorder, setup, spread);
        self.rigid.iter().for_each(|it| it.react(recorder, setup, spread));
        self.ccd.record(recorder, setup, spread);
    }
}

/// The buffers that every phase may use.
pub(super) struct Bindings<'a> {
    gpu: &'a Gpu,
    surface: &'a Surface,
    contact: &'a Contact,
}

impl Bindings<'_> {
    pub fn stage(&self, shader: Shader, name: &'static str, own: &[Named]) -> Stage {
        let Contact { lists, faces, boxes, obstacles, growing: [pairs, contacts], report, .. } =
            self.contact;
        let common = [
            ("lists", lists),
            ("faces", faces),
            ("boxes", boxes),
            ("pairs", &pairs.buffer),
            ("contacts", &contacts.buffer),
            ("report", report),
            ("contact_bodies", &self.contact.bodies.buffer),
        ];
        let mut all = [own, &common, &obstacles.buffers(), &self.contact.shared_buffers()].concat();
        all.extend(self.contact.constraints.iter().flat_map(|it| it.named()));
        all.extend(self.contact.force_sums.iter().map(|it| ("force_sums", it)));
        self.surface.stage(self.gpu, shader, name, &all)
    }

    /// What their stages use besides.
    pub fn for_rigid_bodies(&self) -> Vec<Named<'_>> {
        let Contact { rigid_buffers, obstacles, constraints, .. } = self.contact;
        let frames = constraints.as_ref().map_or(&self.contact.no_frames, |it| it.frames());
        let own = rigid_buffers.iter().map(|(name, buffer)| (*name, buffer));
        own.chain([("moving_solids", obstacles.buffers()[0].1), ("rigid_frames", frames)]).collect()
    }

    pub fn has_constraints(&self) -> bool {
        self.contact.constraints.is_some()
    }

    pub fn measures_forces(&self) -> bool {
        self.contact.force_sums.is_some()
    }

    pub fn moves(&self) -> [&wgpu::Buffer; 3] {
        self.contact.moves.each_ref()
    }
}
