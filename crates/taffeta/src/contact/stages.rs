//! The dispatches of a step of contact.

use super::Contact;
use super::layout::{self, FEW_LANES, PASSES, Pass};
use crate::gpu::{Gpu, Recorder, Stage};
use crate::surface::{Binding, Surface};

/// The numbers of the bindings in `shared.wgsl` and `buffers.wgsl`.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Setup = 16,
    Points,
    Work,
    Lists,
    Faces,
    Boxes,
    Solids,
    Pairs,
    Contacts,
    Report,
}

/// A stage's one buffer of its own.
const OWN: u32 = 26;

pub(super) struct Stages {
    carry: Stage,
    leaves: Stage,
    crown: Stage,
    search: Stage,
    audit: Stage,
    touch: Stage,
    push: Vec<Stage>,
    apply: Stage,
    guard: Stage,
    merge: Stage,
    recheck: Stage,
    settle: Stage,
    /// How many invocations share a list of unknown length, and how many share the faces.
    lanes: [u32; 2],
}

impl Stages {
    pub fn new(gpu: &Gpu, surface: &Surface, contact: &Contact) -> Self {
        use Slot::*;
        let bind = |name,
                    files: &[&str],
                    shared: &[Binding],
                    slots: &[Slot],
                    own: Option<&wgpu::Buffer>| {
            let slots = slots.iter().map(|&slot| contact.binding(slot));
            let buffers: Vec<_> = slots.chain(own.map(|buffer| (OWN, buffer))).collect();
            let source = || Contact::prelude() + &layout::own_wgsl() + &files.concat();
            surface.stage(gpu, name, source, shared, &buffers)
        };
        let stage = |name, files: &[&str], slots: &[Slot]| bind(name, files, &[], slots, None);
        let near_solids = include_str!("near_solids.wgsl");
        let (search, push) = ([include_str!("search.wgsl")], [include_str!("push.wgsl")]);
        let guard = [near_solids, include_str!("guard.wgsl"), include_str!("zones.wgsl")];
        let checking = [Setup, Points, Work, Lists, Faces, Boxes, Solids];
        let pass = |index| {
            let which = gpu.uniform::<[Pass; 4]>("contact pass");
            gpu.write(&which, 0, &[Pass { index }]);
            bind("contact_push", &push, &[], &[Work, Contacts], Some(&which))
        };
        Self {
            carry: bind(
                "contact_carry",
                &[include_str!("carry.wgsl")],
                &[],
                &[Setup, Points, Work, Solids],
                Some(&contact.obstacles.shapes),
            ),
            leaves: stage("contact_leaves", &search, &[Setup, Points, Work, Faces, Boxes]),
            crown: stage("contact_crown", &search, &[Setup, Work, Boxes]),
            search: stage("contact_search", &search, &[Setup, Points, Work, Faces, Boxes, Pairs]),
            audit: stage(
                "contact_audit",
                &[near_solids, include_str!("audit.wgsl")],
                &[Setup, Points, Work, Faces, Boxes, Solids, Report],
            ),
            touch: bind(
                "contact_touch",
                &[near_solids, include_str!("touch.wgsl")],
                &[Binding::Tick],
                &[Setup, Points, Work, Faces, Solids, Pairs, Contacts],
                None,
            ),
            push: (0..PASSES).map(pass).collect(),
            apply: stage("contact_apply", &push, &[Setup, Points, Work, Lists, Faces]),
            guard: stage("contact_guard", &guard, &[&checking[..], &[Pairs]].concat()),
            merge: stage("contact_merge", &guard, &[Setup, Points, Work, Lists]),
            recheck: stage("contact_recheck", &guard, &checking),
            settle: stage("contact_settle", &guard, &[&checking[..], &[Report]].concat()),
            // A software driver pays for every invocation, busy or not.
            lanes: match (gpu.kind, contact.setup.faces) {
                (wgpu::DeviceType::Cpu, faces) => [faces.div_ceil(8), faces.min(1 << 21)],
                (_, faces) => [(4 * faces).min(1 << 18), faces.min(1 << 21)],
            },
        }
    }

    pub fn record(&self, recorder: &mut Recorder, setup: &layout::Setup, audit: bool) {
        let [spread, each_face] = self.lanes.map(|lanes| [lanes.div_ceil(FEW_LANES), 1]);
        recorder.each(&self.carry, setup.points - setup.first_collider_point);
        if setup.leaves > 0 {
            recorder.each(&self.leaves, setup.leaves);
            recorder.groups(&self.crown, [u32::from(setup.depth > 5), 1]);
            recorder.groups(&self.search, each_face);
        }
        if audit {
            recorder.groups(&self.audit, each_face);
        }
        recorder.groups(&self.touch, spread);
        self.push.iter().for_each(|pass| recorder.groups(pass, spread));
        recorder.each(&self.apply, setup.points);
        recorder.groups(&self.guard, spread);
        for _ in 0..setup.spread_rounds {
            recorder.groups(&self.merge, [1, 1]);
            recorder.groups(&self.recheck, spread);
        }
        recorder.groups(&self.settle, [1, 1]);
    }
}
