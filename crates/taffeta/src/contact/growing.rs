//! The lists of pairs and of contacts, which grow as a world comes to need more.

use super::layout::{Contact, PAIR_BYTES, Setup};
use crate::gpu::{Gpu, rows};

struct Kind {
    label: &'static str,
    /// An item is kept for two slices.
    item_bytes: u64,
    /// The capacity that it starts with: for each vertex, and in all.
    first_capacity: [u64; 2],
}

const KINDS: [Kind; 2] = [
    Kind { label: "contact pairs", item_bytes: 2 * PAIR_BYTES, first_capacity: [24, 1 << 18] },
    Kind {
        label: "contacts",
        item_bytes: 2 * size_of::<Contact>() as u64,
        first_capacity: [8, 1 << 16],
    },
];

pub(super) struct GrowingList {
    kind: &'static Kind,
    pub buffer: wgpu::Buffer,
}

impl GrowingList {
    /// Pairs, then contacts. Those of the last layout serve again if they are about large enough.
    pub fn both(gpu: &Gpu, setup: &Setup, last: Option<[Self; 2]>) -> [Self; 2] {
        let balls = setup.first_collider_point - setup.first_ball_point;
        let vertices = u64::from(setup.first_ball_point + balls / 4);
        let mut last = last.into_iter().flatten();
        KINDS.each_ref().map(|kind| {
            let [each, least] = kind.first_capacity;
            let items = (each * vertices).max(least.min(16 * each * vertices)).max(256);
            let fits = |it: &Self| (items * 3 / 4..8 * items).contains(&it.capacity().into());
            last.next().filter(fits).unwrap_or_else(|| Self::new(gpu, kind, items))
        })
    }

    /// For this many items, or for as many as the device can bind.
    fn new(gpu: &Gpu, kind: &'static Kind, items: u64) -> Self {
        let items = items.next_multiple_of(rows::BATCH as u64).min(most_items(gpu, kind));
        Self { kind, buffer: gpu.storage(kind.label, items * kind.item_bytes) }
    }

    pub fn capacity(&self) -> u32 {
        (self.buffer.size() / self.kind.item_bytes) as u32
    }

    /// Grows if this many items would fill it over half, and returns whether it did.
    pub fn make_room(&mut self, gpu: &Gpu, items: u32) -> bool {
        let (items, capacity) = (u64::from(items), u64::from(self.capacity()));
        let grows = 2 * items > capacity && capacity < most_items(gpu, self.kind);
        if grows {
            let grown = Self::new(gpu, self.kind, 3 * items);
            let mut encoder = gpu.encoder();
            encoder.copy_buffer_to_buffer(&self.buffer, 0, &grown.buffer, 0, self.buffer.size());
            encoder.submit();
            *self = grown;
        }
        grows
    }

    /// Starts anew with these bytes, and is as large as they would have made it grow.
    pub fn restore(&mut self, gpu: &Gpu, used: &[u8]) {
        let bytes = self.buffer.size().max(3 * used.len() as u64);
        *self = Self::new(gpu, self.kind, bytes / self.kind.item_bytes);
        gpu.write(&self.buffer, 0, &used[..used.len().min(self.buffer.size() as usize) / 4 * 4]);
    }
}

fn most_items(gpu: &Gpu, kind: &Kind) -> u64 {
    gpu.largest_buffer() / kind.item_bytes / rows::BATCH as u64 * rows::BATCH as u64
}
