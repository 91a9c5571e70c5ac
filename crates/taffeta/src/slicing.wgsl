// Which slices of a tick something takes. `slicing.rs` is its twin.

import host::slicing;

fn takes(steps: u32, slice: Slice) -> bool {
    // Without contact no other comes, and the divisions would slow every dispatch.
    if slice.number == 0u {
        return steps != 0u;
    }
    let segment = ((slice.number + 1u) * slice.segments - 1u) / slice.slices;
    let place = slice.number - segment * slice.slices / slice.segments;
    return segment * steps / slice.segments + place < (segment + 1u) * steps / slice.segments;
}

fn slice_after(slice: Slice) -> Slice {
    return Slice((slice.number + 1u) % slice.slices, slice.slices, slice.segments, 0u);
}
