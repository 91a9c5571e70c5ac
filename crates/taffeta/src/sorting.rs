//! One stable sort for all types. Each of the library's own would add to the download of a web page.

/// In the order of [`f64::total_cmp`]. Equal items keep theirs.
pub fn sort_by_number<T>(items: &mut [T], number: impl Fn(&T) -> f64) {
    items.sort_by_cached_key(|item| {
        let bits = number(item).to_bits().cast_signed();
        if bits < 0 { bits ^ i64::MAX } else { bits }
    });
}

#[test]
fn it_sorts_as_the_library_does() {
    let mut random = fastrand::Rng::with_seed(2);
    let numbers = [f64::NEG_INFINITY, -2.5, -1e-300, -0.0, 0.0, 1e-300, 3.0, f64::INFINITY];
    let mut ours = Vec::from_iter((0..200).map(|place| (numbers[random.usize(..8)], place)));
    let mut theirs = ours.clone();
    sort_by_number(&mut ours, |item| item.0);
    theirs.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_eq!(ours, theirs);
}
