//! The dispatches of a step of contact.

use super::Contact;
use super::layout::{self, FEW_LANES, PASSES};
use super::spread::{LOW_LEVELS, Spread};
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

/// A stage's own buffers follow.
const FIRST_OWN: u32 = 26;

pub(super) struct Stages {
    carry: Stage,
    leaves: Stage,
    crown: Stage,
    search: Stage,
    forget: Stage,
    audit: Stage,
    enclose: Stage,
    touch: Stage,
    push: Vec<Stage>,
    apply: Stage,
    evict: Option<Stage>,
    guard: Stage,
    merge: Stage,
    recheck: Stage,
    settle: Stage,
}

impl Stages {
    pub fn new(gpu: &Gpu, surface: &Surface, contact: &Contact) -> Self {
        use Slot::*;
        let bind = |name, file: &str, shared: &[Binding], slots: &[Slot], own: &[&wgpu::Buffer]| {
            let slots = slots.iter().map(|&slot| contact.binding(slot));
            let buffers: Vec<_> = slots.chain((FIRST_OWN..).zip(own.iter().copied())).collect();
            let source = || Contact::prelude() + &layout::own_wgsl() + file;
            surface.stage(gpu, name, source, shared, &buffers)
        };
        let stage = |name, file: &str, slots: &[Slot]| bind(name, file, &[], slots, &[]);
        let search = concat!(include_str!("descent.wgsl"), include_str!("search.wgsl"));
        let audit = concat!(
            include_str!("descent.wgsl"),
            include_str!("rays.wgsl"),
            include_str!("audit.wgsl")
        );
        let guard = concat!(include_str!("guard.wgsl"), include_str!("zones.wgsl"));
        let walking = [Setup, Points, Work, Faces, Boxes, Solids];
        let moves = contact.moves.each_ref();
        let pass = |index: usize| {
            let own = [moves[(index + PASSES - 1) % PASSES], moves[index]];
            bind("contact_push", include_str!("push.wgsl"), &[], &[Setup, Work, Contacts], &own)
        };
        Self {
            carry: bind(
                "contact_carry",
                include_str!("carry.wgsl"),
                &[],
                &[Setup, Points, Work, Solids],
                &[&contact.obstacles.shapes],
            ),
            leaves: stage("contact_leaves", search, &[Setup, Points, Work, Faces, Boxes]),
            crown: stage("contact_crown", search, &[Setup, Work, Boxes]),
            search: stage("contact_search", search, &[&walking[..], &[Pairs]].concat()),
            forget: stage("contact_forget", audit, &[Setup, Work, Lists]),
            audit: stage("contact_audit", audit, &[&walking[..], &[Lists, Report]].concat()),
            enclose: stage("contact_enclose", audit, &[Setup, Points, Work, Lists, Faces, Boxes]),
            touch: bind(
                "contact_touch",
                include_str!("touch.wgsl"),
                &[Binding::Tick],
                &[Setup, Points, Work, Lists, Solids, Pairs, Contacts],
                &[moves[PASSES - 1]],
            ),
            push: (0..PASSES).map(pass).collect(),
            apply: bind(
                "contact_apply",
                concat!(include_str!("keep_out.wgsl"), include_str!("apply.wgsl")),
                &[],
                &[Setup, Points, Work, Lists, Contacts],
                &moves,
            ),
            evict: contact.setup.has_characters().then(|| {
                let source = concat!(include_str!("rays.wgsl"), include_str!("evict.wgsl"));
                stage("contact_evict", source, &[Setup, Points, Work, Lists, Faces, Boxes])
            }),
            guard: stage("contact_guard", guard, &[Setup, Points, Work, Lists, Solids, Pairs]),
            merge: stage("contact_merge", guard, &[Setup, Points, Work, Lists]),
            recheck: stage("contact_recheck", guard, &[&walking[..], &[Lists]].concat()),
            settle: stage("contact_settle", guard, &[&walking[..], &[Lists, Report]].concat()),
        }
    }

    pub fn record(
        &self,
        recorder: &mut Recorder,
        setup: &layout::Setup,
        spread: Spread,
        step: u32,
    ) {
        let for_vertices = |lanes| setup.first_ball_point.div_ceil(FEW_LANES / lanes).min(1 << 15);
        recorder.each(&self.carry, setup.points - setup.first_collider_point);
        recorder.each(&self.leaves, setup.leaves.max(1));
        recorder.groups(&self.crown, [u32::from(setup.top > LOW_LEVELS), 1]);
        recorder.groups(&self.search, [spread.search, 1]);
        if step == 0 && setup.cloths > 0 {
            recorder.each(&self.forget, setup.first_ball_point);
            recorder.groups(&self.audit, [spread.search, 1]);
            let has_meshes = setup.points > setup.first_collider_point;
            recorder.groups(&self.enclose, [u32::from(has_meshes) * for_vertices(1), 1]);
        }
        recorder.groups(&self.touch, [spread.pairs, 1]);
        self.push.iter().for_each(|pass| recorder.groups(pass, [spread.contacts, 1]));
        recorder.each(&self.apply, setup.points);
        if let Some(evict) = self.evict.as_ref().filter(|_| step + 1 == setup.steps) {
            recorder.groups(evict, [for_vertices(4), 1]);
        }
        recorder.groups(&self.guard, [spread.pairs, 1]);
        for _ in 0..setup.spread_rounds {
            recorder.groups(&self.merge, [1, 1]);
            recorder.groups(&self.recheck, [spread.recheck, 1]);
        }
        recorder.groups(&self.settle, [1, 1]);
    }
}
