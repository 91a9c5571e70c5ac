// What the stages that take a patch a workgroup have in common. They measure lengths and velocities
// from the patch's first node, where floats are finest.

import fabric::shared;
import host::fabric::layout;

var<storage, read> patches: array<Patch>;
var<storage, read> halos: array<u32>;
var<storage, read> before: array<array<vec4u, 2>>;
var<storage, read_write> after: array<array<vec4u, 2>>;

// Integers, so that the order in which they are summed does not matter.
struct Sum {
    x: atomic<i32>,
    y: atomic<i32>,
    z: atomic<i32>,
}

var<workgroup> impulses: array<Sum, PATCH_NODES>;

// NVIDIA's compiler wraps each atomic whose result is unused in a slow search for lanes with the same
// address. So the results are gathered here, and `store` lets them count in a case that never occurs.
var<private> earlier_sums: i32;

fn clear_impulse(node: u32) {
    let sum = &impulses[node];
    atomicStore(&(*sum).x, 0);
    atomicStore(&(*sum).y, 0);
    atomicStore(&(*sum).z, 0);
}

fn apply_impulse(node: u32, impulse: vec3i) {
    let sum = &impulses[node];
    earlier_sums |= atomicAdd(&(*sum).x, impulse.x);
    earlier_sums |= atomicAdd(&(*sum).y, impulse.y);
    earlier_sums |= atomicAdd(&(*sum).z, impulse.z);
}

fn impulse_on(node: u32) -> vec3f {
    let sum = &impulses[node];
    return vec3f(vec3i(atomicLoad(&(*sum).x), atomicLoad(&(*sum).y), atomicLoad(&(*sum).z)));
}

// In two reads, and below in two writes. Field by field, drivers make six of each.
fn load(index: u32) -> Node {
    let first = before[index][0];
    let second = bitcast<vec4f>(before[index][1]);
    return Node(bitcast<vec3i>(first.xyz), bitcast<f32>(first.w), second.xyz, second.w);
}

fn store(index: u32, node: Node) {
    after[index][0] = vec4u(bitcast<vec3u>(node.position), bitcast<u32>(node.inverse_mass));
    after[index][1] = vec4u(bitcast<vec3u>(node.velocity), select(bitcast<u32>(node.fine_share), u32(earlier_sums), node.fine_share < 0.0));
}

// Where a node of the patch is among all nodes. It has no branch, so that loads can overlap.
fn index_of(group: u32, first_halo: u32, local: u32) -> u32 {
    let own = &patches[group];
    let in_halo = halos[first_halo + max(local, (*own).core) - (*own).core];
    return (*own).piece.first_node + select(in_halo, (*own).first_core + local, local < (*own).core);
}

// A point, on the lap that is nearest to another. Scraps of one patch can be any distance apart.
fn beside(point: vec3f, other: vec3f, quantum: f32) -> vec3f {
    if CAN_TEAR {
        return point - (LAP * quantum) * round((point - other) / (LAP * quantum));
    }
    return point;
}
