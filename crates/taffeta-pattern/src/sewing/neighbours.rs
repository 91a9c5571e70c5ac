//! Finds the points that lie near each other, by a hashed grid.

use glam::Vec3;
use taffeta::interop::map_in_parallel;

/// Points that one core takes at a time.
const BATCH: usize = 256;

/// Each pair that is within `reach` and is wanted, once.
pub fn pairs(
    points: &[Vec3],
    reach: f32,
    is_wanted: impl Fn([u32; 2]) -> bool + Sync,
) -> Vec<[u32; 2]> {
    let cells = Vec::from_iter(
        points.iter().map(|&at| (at / reach).floor().to_array().map(|it| it as i32 as u32)),
    );
    let mask = (4 * points.len()).next_power_of_two() - 1;
    let bucket = |[x, y, z]: [u32; 3]| {
        (x.wrapping_mul(73_856_093) ^ y.wrapping_mul(19_349_663) ^ z.wrapping_mul(83_492_791))
            as usize
            & mask
    };
    // Each bucket is a chain through its points in rising order, ended by a number that is no point's.
    let (mut first, mut next) = (vec![u32::MAX; mask + 1], vec![0; points.len()]);
    for (own, &cell) in cells.iter().enumerate().rev() {
        next[own] = std::mem::replace(&mut first[bucket(cell)], own as u32);
    }
    let mut batches = vec![Vec::new(); points.len().div_ceil(BATCH)];
    map_in_parallel(batches.iter_mut().enumerate(), 1, |(batch, pairs)| {
        for (own, (&at, &cell)) in
            (0..).zip(points.iter().zip(&cells)).skip(batch * BATCH).take(BATCH)
        {
            for shift in (0..27).map(|it| [it % 3, it / 3 % 3, it / 9]) {
                let beside = [0, 1, 2].map(|axis| cell[axis].wrapping_add_signed(shift[axis] - 1));
                let mut other = first[bucket(beside)];
                while other < own {
                    let is_near = points[other as usize].distance_squared(at) <= reach * reach;
                    if is_near && cells[other as usize] == beside && is_wanted([other, own]) {
                        pairs.push([other, own]);
                    }
                    other = next[other as usize];
                }
            }
        }
    });
    batches.concat()
}

#[test]
fn the_grid_finds_what_trying_every_pair_does() {
    let mut random = fastrand::Rng::with_seed(6);
    let points = Vec::from_iter((0..300).map(|_| Vec3::from([(); 3].map(|()| random.f32() - 0.5))));
    let mut found = pairs(&points, 0.15, |_| true);
    found.sort_unstable();
    let all = (0..300).flat_map(|a| (a + 1..300).map(move |b| [a, b]));
    let near =
        all.filter(|&[a, b]: &[u32; 2]| points[a as usize].distance(points[b as usize]) <= 0.15);
    assert_eq!(found, Vec::from_iter(near));
    assert!(found.len() > 300);
}
