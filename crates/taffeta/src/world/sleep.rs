//! Cloth that is left out of the ticks for a while.

use super::World;
use crate::{ClothId, Result};

impl World {
    /// Stops simulating a cloth, and all that is sewn to it. It keeps its shape and meets nothing. Worn cloth
    /// goes on with its wearer's skin, and any other with the middle of its pins.
    pub fn sleep(&mut self, cloth: ClothId) -> Result<()> {
        let all = self.sewn_to(cloth)?;
        let can_tear = |it: &ClothId| {
            self.surface.member(*it).is_ok_and(|it| it.copies > 0 && it.pins.are_worn)
        };
        crate::characters::wear::require_whole(!all.iter().any(can_tear))?;
        all.into_iter().try_for_each(|cloth| self.set_asleep(cloth, true))
    }

    /// Simulates them again, from where they are and with the speed that they have.
    pub fn wake(&mut self, cloth: ClothId) -> Result<()> {
        let all = self.sewn_to(cloth)?;
        // All or none.
        let mut woken = super::Census::default();
        for &cloth in &all {
            if self.surface.member(cloth)?.is_asleep {
                woken = woken.with(self.census_of(cloth)?, 1);
            }
        }
        self.census_with(woken)?;
        all.into_iter().try_for_each(|cloth| self.set_asleep(cloth, false))
    }

    pub(super) fn set_asleep(&mut self, cloth: ClothId, is_asleep: bool) -> Result<()> {
        self.gpu.check()?;
        if self.surface.member(cloth)?.is_asleep == is_asleep {
            return Ok(());
        }
        self.gpu.require_in_order()?;
        self.census = self.census.with(self.census_of(cloth)?, if is_asleep { -1 } else { 1 });
        self.fabric.set_asleep(&self.gpu, cloth, is_asleep);
        let member = self.surface.member_mut(cloth)?;
        (member.is_asleep, member.restart, self.packed) = (is_asleep, true, false);
        Ok(())
    }

    pub(super) fn is_awake(&self, cloth: ClothId) -> bool {
        self.surface.member(cloth).is_ok_and(|member| !member.is_asleep)
    }

    /// With itself, however indirectly.
    fn sewn_to(&self, cloth: ClothId) -> Result<Vec<ClothId>> {
        self.surface.member(cloth)?;
        let (mut all, mut next) = (vec![cloth], 0);
        while let Some(&own) = all.get(next) {
            for seam in self.constraints.seams.iter().filter(|seam| seam.cloths.contains(&own)) {
                all.extend(seam.cloths.into_iter().find(|it| !all.contains(it)));
            }
            next += 1;
        }
        Ok(all)
    }
}
