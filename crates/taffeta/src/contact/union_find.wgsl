// Disjoint sets of points, which all invocations may join at once. Islands and impact zones use them in turn.

import contact::shared;

fn root_of(point: u32) -> u32 {
    var root = point;
    for (var parent = atomicLoad(&work.tallies[root].parent); parent != 0u; parent = atomicLoad(&work.tallies[root].parent)) {
        root = ~parent;
    }
    return root;
}

// The lowest point of a set becomes its root, in whatever order it is joined.
fn unite(first: u32, second: u32) {
    var a = root_of(first);
    var b = root_of(second);
    while a != b {
        let low = min(a, b);
        let displaced = atomicMax(&work.tallies[max(a, b)].parent, ~low);
        a = select(~displaced, low, displaced == 0u);
        b = low;
    }
}
