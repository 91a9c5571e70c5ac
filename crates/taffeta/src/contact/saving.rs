//! What contact remembers from one tick to the next.

use super::layout::Setup;
use super::{Contact, ITEM_BYTES, make_room};
use crate::gpu::Gpu;
use crate::surface::Surface;

impl Contact {
    /// All that decides what its buffers mean.
    pub fn key(&self) -> String {
        let setup = Setup { most_pairs: 0, most_contacts: 0, ..self.setup };
        format!("{setup:?}{}{}", Self::prelude(), super::layout::own_wgsl())
    }

    /// Those whose size is fixed.
    pub fn state(&self) -> [&wgpu::Buffer; 4] {
        [&self.points, &self.work, &self.lists, &self.boxes]
    }

    /// Pairs, then contacts.
    pub fn rooms(&self) -> &[wgpu::Buffer; 2] {
        &self.room
    }

    /// Gives it new rooms that start with these bytes, and are as large as they would have grown.
    pub fn restore_rooms(&mut self, gpu: &Gpu, surface: &Surface, used: [&[u8]; 2]) {
        for (kind, used) in used.into_iter().enumerate() {
            let bytes = self.room[kind].size().max(3 * used.len() as u64);
            self.room[kind] = make_room(gpu, kind, bytes / ITEM_BYTES[kind]);
            let fitting = used.len().min(self.room[kind].size() as usize) / 4 * 4;
            gpu.write(&self.room[kind], 0, &used[..fitting]);
        }
        self.bind(gpu, surface);
    }
}
