//! What contact remembers from one tick to the next.

use super::layout::Setup;
use super::{Contact, ITEM_BYTES, allocate};
use crate::gpu::{Gpu, wgsl};
use crate::surface::Surface;

impl Contact {
    /// All that decides what its buffers mean.
    pub fn key(&self) -> String {
        let setup =
            Setup { most_pairs: 0, most_contacts: 0, slices: 0, spread_rounds: 0, ..self.setup };
        format!("{setup:?}{:?}{}", self.ignored, wgsl!(contact::narrow_phase::touch).text())
    }

    /// Those whose size is fixed.
    pub fn state(&self) -> [&wgpu::Buffer; 4] {
        [&self.points, &self.work, &self.lists, &self.islands]
    }

    /// The list of contacts, which grows. Pairs are listed anew in each tick.
    pub fn contacts(&self) -> &wgpu::Buffer {
        &self.growing[1]
    }

    /// Gives it a new list that starts with these bytes, and is as large as it would have grown.
    pub fn restore_contacts(&mut self, gpu: &Gpu, surface: &Surface, used: &[u8]) {
        let bytes = self.contacts().size().max(3 * used.len() as u64);
        self.growing[1] = allocate(gpu, 1, bytes / ITEM_BYTES[1]);
        let fitting = used.len().min(self.contacts().size() as usize) / 4 * 4;
        gpu.write(self.contacts(), 0, &used[..fitting]);
        self.bind(gpu, surface);
    }
}
