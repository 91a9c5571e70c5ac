//! Environments, and starting a part of a world again.

use super::World;
use crate::error::{self, Result};
use crate::maps::SortedMap;
use crate::{ClothId, ColliderId, EnvironmentId};

impl World {
    /// Begins an environment, which has every cloth and collider that is added from now until the next
    /// one begins. Things meet only those of their own environment, so many may share a place, and each
    /// gives the same bits alone as among others. What came before the first is apart from them all.
    pub fn add_environment(&mut self) -> EnvironmentId {
        self.packed = false;
        self.environments.add()
    }

    /// Its environments, in the order that they were added.
    pub fn environments(&self) -> impl Iterator<Item = EnvironmentId> {
        self.environments.all().iter().copied()
    }

    /// Puts the cloths, pins and colliders of an environment back at their start. Their motions, clips and
    /// times begin anew, though the world's time goes on, and nothing settles or dresses again.
    pub fn reset_environment(&mut self, environment: EnvironmentId) -> Result<()> {
        let ids = self.environments.things_of(environment)?;
        self.get_ready()?;
        let now = self.time();
        let colliders = self.colliders.range(ColliderId(ids.start)..ColliderId(ids.end));
        for id in Vec::from_iter(colliders.iter().map(|it| it.0)) {
            self.colliders[&id].rewind(now);
        }
        self.rewind_solids(ids.clone());
        self.shown = false;
        for cloth in self.surface.cloths_among(ids) {
            self.surface.member_mut(cloth)?.pins.rewind(now);
            self.reset_cloth(cloth)?;
        }
        Ok(())
    }

    /// Starts one cloth again, and leaves time and all else as they are.
    ///
    /// Worn cloth starts at its skinned positions, and moves as they do. Any other starts at rest in
    /// its first shape, moved and turned to where its pins are now. A grab on it lets go, and so does
    /// all that [took hold](Self::take_hold) of it by a call.
    pub fn reset_cloth(&mut self, cloth: ClothId) -> Result<()> {
        self.forget_past_of(cloth)?;
        match self.garments.get_mut(&cloth) {
            Some(garment) => {
                garment.is_on = false;
                self.put_garments_on()
            }
            None => self.surface.put_on_pins(&self.gpu, cloth, self.time()),
        }
    }

    /// Like [`reset_cloth`](Self::reset_cloth), but starts it at rest with its vertices at these positions,
    /// in m. Its pins go there too, unless it is worn.
    pub fn reset_cloth_to(&mut self, cloth: ClothId, positions: &[[f32; 3]]) -> Result<()> {
        self.check_positions(cloth, positions)?;
        self.forget_past_of(cloth)?;
        self.surface.put_at(&self.gpu, cloth, positions, self.time())
    }

    /// As [`reset_cloth_to`](Self::reset_cloth_to) does, for a caller that resets many or none.
    #[doc(hidden)]
    pub fn check_positions(&self, cloth: ClothId, positions: &[[f32; 3]]) -> Result<()> {
        let member = self.surface.member(cloth)?;
        error::one_each("positions", positions.len(), member.start.len(), "vertex")?;
        error::points("vertex", positions, "m")?;
        member.pins.check_spread("vertices", positions)
    }

    fn forget_past_of(&mut self, cloth: ClothId) -> Result<()> {
        self.surface.member(cloth)?;
        self.get_ready()?;
        self.surface.member_mut(cloth)?.forgets = true;
        self.fabric.forget(&self.gpu, cloth);
        self.mend_stitches(&|it| it == cloth);
        self.grab.take_if(|grab| grab.cloth == cloth);
        self.shown = false;
        self.declare_attachments(cloth)
    }
}
