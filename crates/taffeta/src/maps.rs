//! Maps and sets as sorted lists. Ids only rise, which suits those, and B-trees would add a twentieth to the wasm.

use litemap::LiteMap;
use std::ops::Range;

/// What a `LiteMap` lacks.
pub(crate) trait SortedMap<K, V> {
    fn values_mut<'a>(&'a mut self) -> impl Iterator<Item = &'a mut V>
    where
        V: 'a;

    fn range(&self, keys: Range<K>) -> &[(K, V)];
}

impl<K: Ord, V> SortedMap<K, V> for LiteMap<K, V> {
    fn values_mut<'a>(&'a mut self) -> impl Iterator<Item = &'a mut V>
    where
        V: 'a,
    {
        self.iter_mut().map(|entry| entry.1)
    }

    fn range(&self, keys: Range<K>) -> &[(K, V)] {
        let all = self.as_slice();
        let [from, to] = [keys.start, keys.end].map(|key| all.partition_point(|it| it.0 < key));
        &all[from..to]
    }
}

/// In rising order.
pub(crate) fn distinct(numbers: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut all = Vec::from_iter(numbers);
    all.sort_unstable();
    all.dedup();
    all
}
