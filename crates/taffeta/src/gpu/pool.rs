//! Buffers that all cloths share, so that one dispatch serves them all.

use super::Gpu;
use crate::{ClothId, Result};
use bytemuck::Pod;
use std::collections::BTreeMap;

const JOINED_BYTES: u64 = 4 << 20;

enum Run<T> {
    Upload(Vec<T>),
    Zeroed,
    OnGpu { first: usize },
}

/// One run of items for each cloth, packed in the order of their ids. Changes wait for `pack`, so
/// adding a thousand cloths makes one buffer, and what stays is moved without leaving the GPU.
pub(crate) struct Pool<T> {
    label: &'static str,
    runs: BTreeMap<ClothId, (usize, Run<T>)>,
    len: usize,
    /// Items past all runs, which a `pack` clears.
    pub spare: usize,
    pub buffer: wgpu::Buffer,
}

impl<T: Pod> Pool<T> {
    pub fn new(gpu: &Gpu, label: &'static str) -> Self {
        Self { label, runs: BTreeMap::new(), len: 0, spare: 0, buffer: gpu.storage(label, 0) }
    }

    /// Checks that the device could hold this run for the cloth, in place of any that it has.
    pub fn require_capacity(&self, gpu: &Gpu, cloth: ClothId, len: usize) -> Result<()> {
        let replaced = self.runs.get(&cloth).map_or(0, |run| run.0);
        let items = (self.len - replaced) as u64 + len as u64;
        gpu.require_capacity(self.label, items * size_of::<T>() as u64)
    }

    pub fn insert(&mut self, cloth: ClothId, items: Vec<T>) {
        self.put(cloth, items.len(), Run::Upload(items));
    }

    pub fn insert_zeroed(&mut self, cloth: ClothId, len: usize) {
        self.put(cloth, len, Run::Zeroed);
    }

    fn put(&mut self, cloth: ClothId, len: usize, run: Run<T>) {
        self.remove(cloth);
        self.len += len;
        self.runs.insert(cloth, (len, run));
    }

    /// Where the cloth's run starts. The pool must be packed.
    pub fn first(&self, cloth: ClothId) -> u32 {
        match self.runs[&cloth].1 {
            Run::OnGpu { first } => first as u32,
            _ => unreachable!("{} was not packed", self.label),
        }
    }

    pub fn len(&self) -> u32 {
        self.len as u32
    }

    pub fn bytes(&self) -> u64 {
        ((self.len + self.spare) * size_of::<T>()) as u64
    }
}

/// What pools of any item type have in common.
pub(crate) trait AnyPool {
    fn remove(&mut self, cloth: ClothId);
    fn pack(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder);
}

impl<T: Pod> AnyPool for Pool<T> {
    fn remove(&mut self, cloth: ClothId) {
        self.len -= self.runs.remove(&cloth).map_or(0, |run| run.0);
    }

    fn pack(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        let bytes = |items: usize| (items * size_of::<T>()) as u64;
        let packed = gpu.storage(self.label, self.bytes());
        // Small uploads that follow each other are joined, since each write has its own cost.
        let (mut next, mut joined, mut first_joined) = (0, Vec::new(), 0);
        for (len, run) in self.runs.values_mut() {
            match std::mem::replace(run, Run::OnGpu { first: next }) {
                Run::Upload(items)
                    if first_joined + joined.len() == next
                        && bytes(joined.len() + *len) < JOINED_BYTES =>
                {
                    joined.extend(items);
                }
                Run::Upload(items) => {
                    gpu.write(&packed, first_joined, &joined);
                    (joined, first_joined) = (items, next);
                }
                Run::OnGpu { first } if *len > 0 => {
                    let (from, to) = (bytes(first), bytes(next));
                    encoder.copy_buffer_to_buffer(&self.buffer, from, &packed, to, bytes(*len));
                }
                Run::OnGpu { .. } | Run::Zeroed => {}
            }
            next += *len;
        }
        gpu.write(&packed, first_joined, &joined);
        self.buffer = packed;
    }
}

/// Rows that the host owns and the GPU reads. They are sent again only after a change.
pub(crate) struct Table<T> {
    rows: Vec<T>,
    changed: bool,
    pub buffer: wgpu::Buffer,
}

impl<T: Pod + PartialEq> Table<T> {
    pub fn new(gpu: &Gpu, label: &str, rows: Vec<T>) -> Self {
        let buffer = gpu.storage(label, size_of_val(&rows[..]) as u64);
        Self { rows, changed: true, buffer }
    }

    pub fn edit(&mut self, row: usize, edit: impl FnOnce(&mut T)) {
        let before = self.rows[row];
        edit(&mut self.rows[row]);
        self.changed |= before != self.rows[row];
    }

    pub fn send(&mut self, gpu: &Gpu) {
        if std::mem::take(&mut self.changed) {
            gpu.write(&self.buffer, 0, &self.rows);
        }
    }

    pub fn rows(&self) -> &[T] {
        &self.rows
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&self.rows[..]) as u64
    }
}
