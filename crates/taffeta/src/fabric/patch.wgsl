// What the stages that take a patch a workgroup have in common. They measure lengths and velocities
// from the patch's first node, where floats are finest.

@group(0) @binding(9) var<storage, read> patches: array<Patch>;
@group(0) @binding(10) var<storage, read> halos: array<u32>;
@group(0) @binding(11) var<storage, read> before: array<Node>;
@group(0) @binding(12) var<storage, read_write> after: array<array<vec4u, 2>>;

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

fn push(node: u32, impulse: vec3i) {
    let sum = &impulses[node];
    earlier_sums |= atomicAdd(&(*sum).x, impulse.x);
    earlier_sums |= atomicAdd(&(*sum).y, impulse.y);
    earlier_sums |= atomicAdd(&(*sum).z, impulse.z);
}

fn impulse_on(node: u32) -> vec3f {
    let sum = &impulses[node];
    return vec3f(vec3i(atomicLoad(&(*sum).x), atomicLoad(&(*sum).y), atomicLoad(&(*sum).z)));
}

// In two writes. Field by field, drivers make six of it.
fn store(index: u32, node: Node) {
    after[index][0] = vec4u(bitcast<vec3u>(node.position), bitcast<u32>(node.inverse_mass));
    after[index][1] = vec4u(bitcast<vec3u>(node.velocity), select(node.pin, u32(earlier_sums), node.pin == TWIN));
}

// For a way of less than half a lap.
fn way_in_quanta(metres: vec3f, quantum: f32) -> vec3i {
    return vec3i(round(metres * (1.0 / quantum)));
}

// Where a node of the patch is among all nodes. It has no branch, so that loads can overlap.
fn index_of(group: u32, first_halo: u32, local: u32) -> u32 {
    let own = &patches[group];
    let in_halo = halos[first_halo + max(local, (*own).core) - (*own).core];
    return (*own).first_node + select(in_halo, (*own).first_core + local, local < (*own).core);
}
