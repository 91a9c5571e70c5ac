//! Constraints between vertices: stitches, and the attachments of pins that take hold and let go.
//!
//! Each keeps two points within a length of each other. A point is a blend of vertices, or a place in
//! a moving frame. This is the host's side; `contact::constraints` solves them all alike.
//!
//! | Module | Job |
//! | --- | --- |
//! | `stitch` | What the user describes |
//! | `pairing` | Which point of one side goes to which of the other |
//! | `attachment` | What a pin holds, when, and in which frame |
//! | `groups` | Which cloths are sewn together, and which of them hang from which |

mod attachment;
mod groups;
mod pairing;
mod stitch;

pub(crate) use attachment::Attachment;
pub(crate) use groups::{Groups, Hanging};
pub(crate) use stitch::Seam;
pub use stitch::{Stitch, StitchSide};

use crate::ClothId;
use crate::ids::new_id;

/// Of one world: the pairs of its stitches, and the vertices that it holds.
pub(crate) const MOST_CONSTRAINTS: u64 = 1 << 20;

#[derive(Default)]
pub(crate) struct Constraints {
    pub seams: Vec<Seam>,
    /// In the order of their ids.
    pub attachments: Vec<Attachment>,
    /// Whether any pin has been, or will be, an attachment. Contact then stays, so that the next one
    /// needs no new layout.
    pub has_attachments: bool,
    /// Whether the GPU has other attachments than those that hold now.
    pub is_stale: bool,
}

impl Constraints {
    pub fn are_used(&self) -> bool {
        self.has_attachments || !self.seams.is_empty()
    }

    pub fn count(&self) -> u64 {
        let held = self.attachments.iter().map(|it| it.vertices.len());
        self.seams.iter().map(|seam| seam.pairs.len()).chain(held).sum::<usize>() as u64
    }

    pub fn holding(&self) -> impl Iterator<Item = &Attachment> {
        self.attachments.iter().filter(|it| it.is_holding)
    }

    pub fn attach(&mut self, mut attachment: Attachment) {
        attachment.id = new_id();
        self.attachments.push(attachment);
        (self.has_attachments, self.is_stale) = (true, true);
    }

    pub fn detach(&mut self, is_chosen: impl Fn(&Attachment) -> bool) {
        let count = self.attachments.len();
        self.attachments.retain(|it| !is_chosen(it));
        self.is_stale |= self.attachments.len() < count;
    }

    /// Makes the attachments of some cloths take hold anew, where their vertices are by then.
    pub fn take_hold_anew(&mut self, is_chosen: impl Fn(ClothId) -> bool) {
        let chosen = Vec::from_iter(self.attachments.extract_if(.., |it| is_chosen(it.cloth)));
        chosen.into_iter().for_each(|attachment| self.attach(attachment));
    }

    /// For a tick that starts at a time of each cloth's own, in s. One that sleeps has none.
    pub fn keep_time(&mut self, time_of: &dyn Fn(ClothId) -> Option<f64>) {
        for attachment in &mut self.attachments {
            let holds = time_of(attachment.cloth).is_some_and(|it| attachment.pin.holds_at(it));
            self.is_stale |= std::mem::replace(&mut attachment.is_holding, holds) != holds;
        }
    }

    pub fn remove_cloth(&mut self, cloth: ClothId) {
        self.seams.retain(|seam| !seam.cloths.contains(&cloth));
        self.detach(|it| it.cloth == cloth);
    }
}
