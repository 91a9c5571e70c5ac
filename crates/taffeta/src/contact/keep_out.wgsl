// Takes each vertex of cloth the rest of the way out of the characters that it touches. The pushes
// share its mass among its contacts, so a limb that beats many layers would sink through the first.

// What the last pass moved each point by, and its load.
@group(0) @binding(26) var<storage, read_write> moves: array<vec4i>;

// The share of its reach that a vertex may sink. Above that the pushes are alone, and friction holds.
const GIVE = 0.5;
// Enough for a corner.
const MOST_FACES = 3u;

// Chains are in no order, so a tie goes by the normals.
fn is_deeper(own: vec4f, other: vec4f) -> bool {
    let tie = select(select(own.z > other.z, own.y > other.y, own.y != other.y), own.x > other.x, own.x != other.x);
    return select(tie, own.w > other.w, own.w != other.w);
}

// The normal of the face that a vertex is furthest in after a move, and how far. Zero if none.
fn deepest_face(point: u32, moved: vec3f) -> vec4f {
    var deepest = vec4f();
    for (var chain = 0u; chain < CHAINS; chain++) {
        var link = atomicLoad(&lists[head_of(point, chain, work.control.step)]);
        for (; link != 0u; link = contact_next(link - 1u)) {
            let place = link - 1u;
            let pair = contact_pair(place);
            if kind_of(pair) == VERTEX_FACE && point_body(pair.w) == CHARACTER {
                let normal = contact_normal(place);
                let own = vec4f(normal, contact_depth(place) - dot(moved, normal) - GIVE * contact_reach(place));
                deepest = select(deepest, own, is_deeper(own, deepest));
            }
        }
    }
    return deepest;
}

@compute @workgroup_size(LANES)
fn contact_keep_out(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= setup.first_ball_point || moves[id.x].w == 0 {
        return;
    }
    let pushed = vec3f(moves[id.x].xyz) * GRAIN;
    var further = vec3f();
    for (var face = 0u; face < MOST_FACES; face++) {
        let deepest = deepest_face(id.x, pushed + further);
        if deepest.w == 0.0 {
            break;
        }
        further += deepest.w * deepest.xyz;
    }
    moves[id.x] += vec4i(to_grains(further), 0);
}
