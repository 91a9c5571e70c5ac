//! Buffers that all cloths share, so that one dispatch serves them all.

use super::Gpu;
use crate::maps::SortedMap;
use crate::{ClothId, Result};
use bytemuck::Pod;
use litemap::LiteMap;

const JOINED_BYTES: u64 = 4 << 20;

enum Run<T> {
    Upload(Vec<T>),
    Zeroed,
    OnGpu {
        first: usize,
    },
    /// In a buffer of its own.
    Aside(wgpu::Buffer),
}

/// One run of items for each cloth, packed in the order of their ids. Changes wait for `pack`, so
/// adding a thousand cloths makes one buffer, and what stays is moved without leaving the GPU.
pub(crate) struct Pool<T, K = ClothId> {
    label: &'static str,
    runs: LiteMap<K, (usize, Run<T>)>,
    /// Those that are kept out of the buffer for now.
    aside: LiteMap<K, (usize, Run<T>)>,
    len: usize,
    /// Items past all runs, which a `pack` clears.
    pub spare: usize,
    pub buffer: wgpu::Buffer,
}

impl<T: Pod, K: Copy + Ord> Pool<T, K> {
    pub fn new(gpu: &Gpu, label: &'static str) -> Self {
        let [runs, aside] = [(); 2].map(|()| LiteMap::new());
        Self { label, runs, aside, len: 0, spare: 0, buffer: gpu.storage(label, 0) }
    }

    /// Checks that the device could hold this run in place of any with its key.
    pub fn require_capacity(&self, gpu: &Gpu, key: K, len: usize) -> Result<()> {
        let replaced = self.runs.get(&key).or_else(|| self.aside.get(&key)).map_or(0, |run| run.0);
        let aside: usize = self.aside.values().map(|run| run.0).sum();
        let items = (self.len + aside - replaced) as u64 + len as u64;
        gpu.require_capacity(self.label, items * size_of::<T>() as u64)
    }

    pub fn insert(&mut self, key: K, items: Vec<T>) {
        self.put(key, items.len(), Run::Upload(items));
    }

    pub fn insert_zeroed(&mut self, key: K, len: usize) {
        self.put(key, len, Run::Zeroed);
    }

    fn put(&mut self, key: K, len: usize, run: Run<T>) {
        self.take_out(key);
        self.len += len;
        self.runs.insert(key, (len, run));
    }

    pub fn take_out(&mut self, key: K) {
        self.aside.remove(&key);
        self.len -= self.runs.remove(&key).map_or(0, |run| run.0);
    }

    /// Where a run starts. The pool must be packed.
    pub fn first(&self, key: K) -> u32 {
        match self.runs[&key].1 {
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

    pub fn pack(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        let bytes = |items: usize| (items * size_of::<T>()) as u64;
        let packed = gpu.storage(self.label, self.bytes());
        // Runs that follow each other are joined, since each write and each copy has its own cost.
        let (mut next, mut joined, mut first_joined) = (0, Vec::new(), 0);
        let mut copies: Vec<[usize; 3]> = Vec::new();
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
                Run::OnGpu { first } if *len > 0 => match copies.last_mut() {
                    Some([from, to, run]) if [*from + *run, *to + *run] == [first, next] => {
                        *run += *len;
                    }
                    _ => copies.push([first, next, *len]),
                },
                Run::Aside(own) => {
                    encoder.copy_buffer_to_buffer(&own, 0, &packed, bytes(next), bytes(*len));
                }
                Run::OnGpu { .. } | Run::Zeroed => {}
            }
            next += *len;
        }
        gpu.write(&packed, first_joined, &joined);
        for [from, to, len] in copies.into_iter().map(|copy| copy.map(bytes)) {
            encoder.copy_buffer_to_buffer(&self.buffer, from, &packed, to, len);
        }
        self.buffer = packed;
    }
}

/// What pools of any item type have in common.
pub(crate) trait AnyPool {
    fn remove(&mut self, cloth: ClothId);
    /// Keeps a cloth's run on the GPU, but out of the buffer, until it is put back.
    fn set_aside(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, cloth: ClothId);
    fn put_back(&mut self, cloth: ClothId);
    fn pack(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder);
}

impl<T: Pod> AnyPool for Pool<T> {
    fn remove(&mut self, cloth: ClothId) {
        self.take_out(cloth);
    }

    fn set_aside(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, cloth: ClothId) {
        let Some((len, mut run)) = self.runs.remove(&cloth) else { return };
        if let Run::OnGpu { first } = run {
            let [from, bytes] = [first, len].map(|items| (items * size_of::<T>()) as u64);
            let own = gpu.storage(self.label, bytes);
            encoder.copy_buffer_to_buffer(&self.buffer, from, &own, 0, bytes);
            run = Run::Aside(own);
        }
        self.len -= len;
        self.aside.insert(cloth, (len, run));
    }

    fn put_back(&mut self, cloth: ClothId) {
        if let Some((len, run)) = self.aside.remove(&cloth) {
            self.put(cloth, len, run);
        }
    }

    fn pack(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        Pool::pack(self, gpu, encoder);
    }
}

/// What was prepared for each of some things, by its id. It stays on the GPU from one layout of a
/// world to the next, so that adding a thing prepares and uploads only that.
pub(crate) type Cache = Pool<[u32; 4], u64>;

impl Cache {
    pub fn has(&self, id: u64) -> bool {
        self.runs.contains_key(&id)
    }

    /// Where a run starts, in a cache of such items alone.
    pub fn first_of<T>(&self, id: u64) -> u32 {
        self.first(id) / (size_of::<T>() / 16) as u32
    }

    /// Packs it, ahead of the next encoder's commands.
    pub fn upload(&mut self, gpu: &Gpu) {
        let mut encoder = gpu.encoder();
        self.pack(gpu, &mut encoder);
        encoder.submit();
    }

    /// Drops all that was prepared for other things than these.
    pub fn keep_only(&mut self, ids: &[u64]) {
        let mut is_kept = vec![false; self.runs.len()];
        ids.iter().flat_map(|id| self.runs.find_index(id)).for_each(|at| is_kept[at] = true);
        let mut each = is_kept.into_iter();
        self.runs.retain(|_, _| each.next() == Some(true));
        self.len = self.runs.values().map(|run| run.0).sum();
    }
}

/// Items as a cache keeps them. The last row is filled up with zeros.
pub(crate) fn in_rows_of_four<T: Pod>(items: &[T]) -> Vec<[u32; 4]> {
    bytemuck::pod_collect_to_vec(items)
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
