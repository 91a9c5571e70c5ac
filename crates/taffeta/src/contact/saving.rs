//! What contact remembers from one tick to the next.

use super::Contact;
use super::layout::Setup;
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
    pub fn state(&self) -> impl Iterator<Item = &wgpu::Buffer> {
        let constraints = self.constraints.iter().map(|it| &it.states.buffer);
        [&self.points, &self.work, &self.lists, &self.islands].into_iter().chain(constraints)
    }

    /// Its list of them, which grows.
    pub fn contacts(&self) -> &wgpu::Buffer {
        &self.growing[1].buffer
    }

    /// Pairs are listed anew in each tick, but a list that is too short would lose some.
    pub fn pair_capacity(&self) -> u32 {
        self.growing[0].capacity()
    }

    pub fn restore_lists(
        &mut self,
        gpu: &Gpu,
        surface: &Surface,
        pair_capacity: u32,
        contacts: &[u8],
    ) {
        self.growing[0].make_room(gpu, pair_capacity / 2);
        self.growing[1].restore(gpu, contacts);
        self.bind(gpu, surface);
    }
}
