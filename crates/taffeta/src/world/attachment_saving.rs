//! What a snapshot keeps of the pins that take hold and let go. Calls add and remove those, so they
//! are state, and not things that both worlds must have.

use super::World;
use super::saving::ATTACHMENTS;
use crate::constraints::{Attachment, MOST_CONSTRAINTS};
use crate::snapshot::{Tape, unusable};
use crate::{Character, ClothId, ColliderId, Pin, Result, Snapshot};

/// An attachment, by the places of what it names.
#[derive(Default)]
struct Saved {
    cloth: usize,
    declared: Option<usize>,
    collider: Option<usize>,
    joint: Option<usize>,
    times: [Option<f32>; 2],
    is_holding: bool,
    vertices: Vec<(u32, bool)>,
}

impl Saved {
    fn walk(&mut self, tape: &mut Tape) {
        let any = u32::MAX as usize;
        self.cloth = tape.count(self.cloth as u64, any as u64) as usize;
        self.declared = tape.choice(self.declared, any);
        self.collider = tape.choice(self.collider, any);
        self.joint = tape.choice(self.joint, Character::MAX_JOINTS);
        for time in &mut self.times {
            tape.optional(time, || 0.0, |it, tape| tape.floats(std::slice::from_mut(it)));
        }
        self.is_holding = tape.flag(self.is_holding);
        let count = tape.length(self.vertices.len(), MOST_CONSTRAINTS);
        self.vertices.resize(count, (0, false));
        for (vertex, is_held) in &mut self.vertices {
            (*vertex, *is_held) =
                (tape.count((*vertex).into(), any as u64) as u32, tape.flag(*is_held));
        }
    }
}

fn walk_all(all: &mut Vec<Saved>, tape: &mut Tape) {
    all.resize_with(tape.length(all.len(), MOST_CONSTRAINTS), Saved::default);
    all.iter_mut().for_each(|saved| saved.walk(tape));
}

impl World {
    /// `None` in a world that has had none.
    pub(super) fn saved_attachments(&self) -> Option<Vec<f64>> {
        let saved = |own: &Attachment| Saved {
            cloth: self.surface.row(own.cloth) as usize,
            declared: own.declared,
            collider: self.colliders().position(|it| Some(it) == own.pin.collider()),
            joint: own.pin.joint().map(|joint| joint as usize),
            times: own.pin.times().map(|time| time.map(|it| it.min(f32::MAX))),
            is_holding: own.is_holding,
            vertices: own.vertices.clone(),
        };
        let mut tape = Tape::saving();
        walk_all(&mut self.constraints.attachments.iter().map(saved).collect(), &mut tape);
        self.constraints.has_attachments.then_some(tape.numbers)
    }

    pub(super) fn attachments_in(&self, snapshot: &Snapshot) -> Result<Option<Vec<Attachment>>> {
        let Ok(entry) = snapshot.entry(ATTACHMENTS) else { return Ok(None) };
        let (mut all, mut tape) = (Vec::new(), Tape::loading(bytemuck::pod_collect_to_vec(entry)));
        walk_all(&mut all, &mut tape);
        let (cloths, colliders) = (Vec::from_iter(self.cloths()), Vec::from_iter(self.colliders()));
        let all = all.into_iter().map(|saved| self.attachment_of(saved, &cloths, &colliders));
        let misfit = || unusable(format!("its entry {ATTACHMENTS} does not fit this world's pins"));
        all.collect::<Option<_>>().filter(|_| tape.is_spent()).map(Some).ok_or_else(misfit)
    }

    fn attachment_of(
        &self,
        saved: Saved,
        cloths: &[ClothId],
        colliders: &[ColliderId],
    ) -> Option<Attachment> {
        let cloth = *cloths.get(saved.cloth)?;
        let member = self.surface.member(cloth).ok()?;
        let vertices = Vec::from_iter(saved.vertices.iter().map(|vertex| vertex.0));
        let mut pin = Pin::vertices(vertices.iter().copied());
        pin.select(&member.start).ok()?;
        pin = saved.times[0].into_iter().fold(pin, Pin::with_from);
        pin = saved.times[1].into_iter().fold(pin, Pin::with_until);
        pin = saved.joint.into_iter().fold(pin, |pin, joint| pin.with_joint(joint as u32));
        if let Some(row) = saved.collider {
            pin = pin.with_collider(*colliders.get(row)?);
        }
        if let Some(place) = saved.declared {
            pin = member.pins.attachments.get(place)?.pin.clone();
        }
        self.check_frame(0, &pin, self.environments.around(cloth.0)).ok()?;
        let mut own = Attachment::new(cloth, &pin, &vertices, &member.start);
        (own.declared, own.is_holding, own.vertices) =
            (saved.declared, saved.is_holding, saved.vertices);
        Some(own)
    }

    /// A snapshot without any leaves each cloth those that it was made with.
    pub(super) fn restore_attachments(&mut self, saved: Option<Vec<Attachment>>) -> Result<()> {
        self.constraints.detach(|_| true);
        // Stitches that broke since then have lost their rows.
        (self.constraints.has_attachments, self.constraints.is_stale) = (saved.is_some(), true);
        match saved {
            Some(all) => all.into_iter().for_each(|it| self.constraints.attach(it)),
            None => self.declare_all_attachments()?,
        }
        self.count_constraints();
        self.pack()?;
        self.update_constraints();
        Ok(())
    }
}
