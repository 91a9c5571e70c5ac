// Contact's own buffers.

@group(0) @binding(19) var<storage, read_write> lists: array<atomic<u32>>;
@group(0) @binding(20) var<storage, read> faces: array<Face>;
// For each axis: the low side now and at the end of the pairs' life, then the high side, negated.
@group(0) @binding(21) var<storage, read_write> boxes: array<mat3x4f>;
@group(0) @binding(22) var<storage, read> solids: array<Solid>;
// Four points, or three and a solid. The first holds the kind of pair in its top bits.
@group(0) @binding(23) var<storage, read_write> pairs: array<vec4u>;
// Those of even and odd steps, in turn, so that growing the buffer keeps their places.
@group(0) @binding(24) var<storage, read_write> contacts: array<Contact>;
@group(0) @binding(25) var<storage, read_write> report: array<atomic<u32>>;

// How many make a load of 1.
const LOAD_UNITS = 65536.0;
// The unit of summed lengths, in m.
const GRAIN = 1.0 / 1073741824.0;

fn to_grains(metres: vec3f) -> vec3i {
    return vec3i(round(clamp(metres, vec3f(-1.9), vec3f(1.9)) / GRAIN));
}

// Neither a collider's face, nor one that pads a body's out.
fn can_be_pushed(face: u32) -> bool {
    return (face < setup.first_collider_leaf || face >= setup.first_ball_face) && faces[face].owns != 0u;
}

fn is_stale() -> bool {
    return atomicLoad(&work.control.fresh) == 0u;
}

fn pairs_overflowed() -> bool {
    return atomicLoad(&work.control.pairs) > arrayLength(&pairs);
}

// After an overflow, which pairs were kept is down to chance, but any is better than none.
fn pair_count() -> u32 {
    return min(atomicLoad(&work.control.pairs), arrayLength(&pairs));
}

// Gives a point another way. If that may bring it near faces that it has no pair with, its own
// faces are listed to be checked against the tree.
fn redirect(point: u32, way: vec3f, always_due: bool) {
    points[point].way = way;
    let excess = excess_of(point, points[point].at + way, atomicLoad(&work.control.age) + 1u);
    let strays = excess > 0.0 && setup.leaves > 0u;
    if strays {
        atomicMax(&work.control.excess, bitcast<u32>(excess));
    }
    if !strays && !always_due {
        return;
    }
    let stamp = atomicLoad(&work.control.stamp) + 1u;
    for (var at = points[point].fan.x; at < points[point].fan.y; at++) {
        let face = atomicLoad(&lists[setup.first_fan + at]);
        if atomicExchange(&lists[setup.first_stamp + face], stamp) != stamp {
            atomicStore(&lists[setup.first_due + atomicAdd(&work.control.due, 1u)], face);
        }
    }
}
