//! A stitch of a scene, ready for the engine.

use taffeta::{ClothId, World};
use taffeta_keys::{SelectedSide, Thread};

/// One `[[stitch]]`, or all that a cloth's own file sews.
#[derive(Clone, Debug)]
pub(crate) struct SceneStitch {
    /// The places of their tables, among those of cloths and then of ropes.
    pub cloths: [usize; 2],
    pub sides: [SelectedSide; 2],
    pub thread: Thread,
}

impl SceneStitch {
    /// Each copy of one cloth is sewn to the same copy of the other. `cloths` has those of each table.
    pub fn add_to(&self, world: &mut World, cloths: &[Vec<ClothId>]) -> taffeta::Result<()> {
        let [a, b] = self.cloths.map(|table| &cloths[table]);
        let mut copies = a.iter().zip(b).map(|(&a, &b)| self.thread.stitch(&self.sides, [a, b]));
        copies.try_for_each(|copy| world.add_stitch(&copy).map(drop))
    }
}
