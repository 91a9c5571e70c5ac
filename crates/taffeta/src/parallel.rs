//! Work on all of the host's cores.

use rayon::prelude::*;

/// Fewer triangles than this are prepared sooner than another thread could be woken.
pub(crate) const BATCH: usize = 4096;

/// An item for each number, made in batches on all cores. Callers share its code, which keeps the
/// web package small.
pub(crate) fn in_parallel<T: Send>(
    count: usize,
    batch: usize,
    item: &(dyn Fn(usize) -> T + Sync),
) -> Vec<T> {
    (0..count).into_par_iter().with_min_len(batch).map(item).collect()
}
