//! Work on all of the host's cores.

use rayon::prelude::*;

/// Fewer triangles than this are prepared sooner than another thread could be woken.
pub(crate) const BATCH: usize = 4096;

/// Fewer characters or garments than this are likewise posed sooner.
pub(crate) const CHARACTER_BATCH: usize = 4;

/// A browser gives it one thread, and its package is smaller without the code for more.
pub(crate) const HAS_THREADS: bool = cfg!(not(target_family = "wasm"));

/// An item for each number, made in batches on all cores.
pub(crate) fn in_parallel<T: Send>(
    count: usize,
    batch: usize,
    item: &(dyn Fn(usize) -> T + Sync),
) -> Vec<T> {
    if !HAS_THREADS {
        return (0..count).map(item).collect();
    }
    (0..count).into_par_iter().with_min_len(batch).map(item).collect()
}

/// A result for each item, likewise.
pub fn map_in_parallel<T: Send, R: Send>(
    items: impl Iterator<Item = T>,
    batch: usize,
    result: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    if !HAS_THREADS {
        return items.map(result).collect();
    }
    Vec::from_iter(items).into_par_iter().with_min_len(batch).map(result).collect()
}

/// A result for each core's share of the items.
pub(crate) fn map_shares<T: Sync, R: Send>(
    items: &[T],
    result: impl Fn(&[T]) -> R + Send + Sync,
) -> Vec<R> {
    let cores = if HAS_THREADS { rayon::current_num_threads() } else { 1 };
    map_in_parallel(items.chunks(items.len().div_ceil(cores)), 1, result)
}

/// The results of two jobs, which may run side by side.
pub(crate) fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if HAS_THREADS { rayon::join(a, b) } else { (a(), b()) }
}

pub(crate) fn sort_in_parallel<T: Ord + Send>(items: &mut [T]) {
    if HAS_THREADS { items.par_sort_unstable() } else { items.sort_unstable() }
}
