//! Orders a patch's work so that the lanes of a warp seldom want the same bank of workgroup memory.
//!
//! A warp waits for its busiest bank. In a mesh's own order that makes each access three to six
//! times as slow; here it is mostly one or two.

/// The lanes of a warp, and the banks.
const WIDTH: usize = 32;
/// How far ahead to look for an item that fits.
const WINDOW: usize = 160;

/// The order to take items in, given the nodes of each. `rings` are the ends of runs of items that
/// should stay nearly in order, and become where the last item of each run ends up.
pub(super) fn deal<const N: usize>(items: &[[u32; N]], rings: &mut [u32]) -> Vec<u32> {
    let banks = |item: u32| items[item as usize].map(|node| 1u32 << (node as usize % WIDTH));
    let mut order = Vec::with_capacity(items.len());
    let mut waiting: Vec<(u32, [u32; N])> = Vec::with_capacity(WINDOW);
    let mut next = 0;
    while order.len() < items.len() {
        let full = (order.len() + WIDTH).min(items.len());
        let ring_end = rings.iter().map(|&end| end as usize).find(|&end| end >= full);
        let end = ring_end.unwrap_or(items.len()).min(order.len() + WINDOW).max(next);
        waiting.extend((next as u32..end as u32).map(|item| (item, banks(item))));
        next = end;

        // The banks that each corner uses at least once, twice, and so on.
        let mut used = [[0u32; N]; 4];
        for depth in 0..=used.len() {
            waiting.retain(|(item, banks)| {
                let clashes = |taken: &[u32; N]| (0..N).fold(0, |all, k| all | taken[k] & banks[k]);
                if order.len() == full || used.get(depth).is_some_and(|taken| clashes(taken) != 0) {
                    return true;
                }
                let mut carried = *banks;
                for taken in &mut used {
                    (0..N).for_each(|k| {
                        (taken[k], carried[k]) = (taken[k] | carried[k], taken[k] & carried[k])
                    });
                }
                order.push(*item);
                false
            });
        }
    }
    for end in rings {
        *end = order.iter().rposition(|item| *item < *end).map_or(0, |last| last as u32 + 1);
    }
    order
}
