//! Which stitches have broken. Only the GPU knows, by a tension that it keeps for each pair of points.

use super::World;
use crate::constraints::Seam;
use crate::snapshot::Kept;
use crate::{ClothId, Result, Snapshot};

fn entry(number: usize) -> String {
    format!("stitch{number}/tensions.f32")
}

/// All need the world packed.
impl World {
    /// Each stitch that can break, with its number and the place of its first tension.
    fn breakable(&self) -> impl Iterator<Item = (usize, &Seam, usize)> {
        let all = self.constraints.seams.iter().enumerate().filter(|it| it.1.break_force.is_some());
        all.map(|(number, seam)| (number, seam, self.tensions.first(seam.id) as usize))
    }

    /// Makes the stitches of some cloths whole.
    pub(super) fn mend_stitches(&mut self, is_chosen: &dyn Fn(ClothId) -> bool) {
        let mut has_any = false;
        for (_, seam, first) in self.breakable().filter(|it| it.1.cloths.into_iter().any(is_chosen))
        {
            self.gpu.write(&self.tensions.buffer, first, &vec![0.0_f32; seam.pairs.len()]);
            has_any = true;
        }
        self.constraints.is_stale |= has_any;
    }

    pub(super) fn kept_tensions(&self) -> (Kept, &wgpu::Buffer) {
        let part = |(number, seam, first): (_, &Seam, usize)| {
            (entry(number), 4 * first..4 * (first + seam.pairs.len()))
        };
        (Kept::Parts(self.breakable().map(part).collect()), &self.tensions.buffer)
    }

    /// Of all, end to end. A stitch that could not break then is whole.
    pub(super) fn tensions_in(&self, snapshot: &Snapshot) -> Result<Vec<f32>> {
        let mut all = Vec::new();
        for (name, count) in self.breakable().map(|it| (entry(it.0), it.1.pairs.len())) {
            let is_saved = snapshot.entry(&name).is_ok();
            all.extend(if is_saved { snapshot.floats(&name, count)? } else { vec![0.0; count] });
        }
        Ok(all)
    }
}
