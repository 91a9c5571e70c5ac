//! The phases of a step of contact, in order.

use super::Contact;
use super::broad_phase::BroadPhase;
use super::ccd::Ccd;
use super::intersections::IntersectionTest;
use super::layout::{PASSES, Setup};
use super::narrow_phase::NarrowPhase;
use super::response::Response;
use super::spread::Spread;
use crate::gpu::{Gpu, Named, Recorder, Shader, Stage, wgsl};
use crate::surface::Surface;

pub(super) struct Stages {
    carry: Stage,
    broad_phase: BroadPhase,
    intersections: IntersectionTest,
    narrow_phase: NarrowPhase,
    response: Response,
    ccd: Ccd,
}

impl Stages {
    pub fn new(gpu: &Gpu, surface: &Surface, contact: &Contact) -> Self {
        let bindings = Bindings { gpu, surface, contact };
        Self {
            carry: bindings.stage(wgsl!(contact::input::carry), "contact_carry", &[]),
            broad_phase: BroadPhase::new(&bindings),
            intersections: IntersectionTest::new(&bindings),
            narrow_phase: NarrowPhase::new(&bindings),
            response: Response::new(&bindings),
            ccd: Ccd::new(&bindings),
        }
    }

    pub fn record(&self, recorder: &mut Recorder, setup: &Setup, spread: Spread, step: u32) {
        recorder.each(&self.carry, setup.points - setup.first_collider_point);
        self.broad_phase.record(recorder, setup, spread);
        if step == 0 && setup.cloths > 0 {
            self.intersections.record(recorder, setup, spread);
        }
        self.narrow_phase.record(recorder, spread);
        self.response.record(recorder, setup, spread);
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
            ("pairs", pairs),
            ("contacts", contacts),
            ("report", report),
        ];
        let all = [own, &common, &obstacles.buffers(), &self.contact.shared_buffers()].concat();
        self.surface.stage(self.gpu, shader, name, &all)
    }

    pub fn moves(&self) -> [&wgpu::Buffer; PASSES] {
        self.contact.moves.each_ref()
    }
}
