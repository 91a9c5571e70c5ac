//! What contact remembers from one tick to the next.

use super::layout::Setup;
use super::{Contact, ITEM_BYTES, allocate};
use crate::gpu::{Gpu, wgsl};
use crate::surface::Surface;

impl Contact {
    /// All that decides what its buffers mean.
    pub fn key(&self) -> String {
        let steps = self.least_steps;
        let setup = Setup {
            most_pairs: 0,
            most_contacts: 0,
            steps,
            seconds: 0.0,
            spread_rounds: 0,
            ..self.setup
        };
        format!("{setup:?}{:?}{}", self.ignored, wgsl!(contact::narrow_phase::touch).text())
    }

    /// Those whose size is fixed.
    pub fn state(&self) -> [&wgpu::Buffer; 4] {
        [&self.points, &self.work, &self.lists, &self.boxes]
    }

    /// Pairs, then contacts.
    pub fn growing(&self) -> &[wgpu::Buffer; 2] {
        &self.growing
    }

    /// Gives it new lists that start with these bytes, and are as large as they would have grown.
    pub fn restore_growing(&mut self, gpu: &Gpu, surface: &Surface, used: [&[u8]; 2]) {
        for (kind, used) in used.into_iter().enumerate() {
            let bytes = self.growing[kind].size().max(3 * used.len() as u64);
            self.growing[kind] = allocate(gpu, kind, bytes / ITEM_BYTES[kind]);
            let fitting = used.len().min(self.growing[kind].size() as usize) / 4 * 4;
            gpu.write(&self.growing[kind], 0, &used[..fitting]);
        }
        self.bind(gpu, surface);
    }
}
