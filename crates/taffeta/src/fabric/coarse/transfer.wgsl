// Gives the coarse level its share of the impulses that the nodes were given.

import fabric::coarse::shared;
import fabric::shared;
import host::fabric::layout;

var<storage, read> patches: array<Patch>;
var<storage, read> coarse_nodes: array<CoarseNode>;
var<storage, read> children: array<vec2u>;
var<storage, read_write> nodes: array<Node>;
var<storage, read_write> odd_nodes: array<Node>;

var<workgroup> sums: array<vec3f, RESTRICT_LANES>;

fn impulse_of(child: u32, end: u32, piece: Piece) -> vec3f {
    let row = children[piece.first_child + min(child, end - 1u)];
    let own = Child(row.x, bitcast<f32>(row.y));
    return impulse_given(piece.first_node + own.node, piece) * select(0.0, own.weight, child < end);
}

// Some lanes sum the impulses on each coarse node's children, always in the same order.
@compute @workgroup_size(RESTRICT_LANES)
fn fabric_restrict(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    let own = &patches[group.x];
    let team = (*own).restrict_lanes;
    if group.y * RESTRICT_LANES >= (*own).coarse_nodes * team || !takes_slice((*own).piece) {
        return;
    }
    let piece = (*own).piece;
    let place = (group.y * RESTRICT_LANES + lane) / team;
    let member = lane % team;
    let number = (*own).first_coarse_node + min(place, (*own).coarse_nodes - 1u);
    let coarse = coarse_nodes[piece.first_coarse_node + number];
    let end = coarse.first_child + coarse.children;
    var sum = vec3f();
    // Four at once, since each waits for memory.
    for (var child = coarse.first_child + member; child < end; child += 4u * team) {
        let first = impulse_of(child, end, piece) + impulse_of(child + team, end, piece);
        sum += first + impulse_of(child + 2u * team, end, piece) + impulse_of(child + 3u * team, end, piece);
    }
    sums[lane] = sum;
    for (var lanes = team / 4u; lanes > 0u; lanes /= 4u) {
        workgroupBarrier();
        if member < lanes {
            sum += sums[lane + lanes] + sums[lane + 2u * lanes] + sums[lane + 3u * lanes];
            sums[lane] = sum;
        }
    }
    if member == 0u && place < (*own).coarse_nodes {
        transfers[place_of_gain(number, piece)] = bitcast<vec4u>(vec4f(sum * coarse.inverse_mass, coarse.gravity_share));
    }
}

// After the last step of a slice. Any other is prolonged by the next kick.
@compute @workgroup_size(LANES)
fn fabric_prolong(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    let own = &patches[group.x];
    let local = group.y * LANES + lane;
    if local >= (*own).core || !takes_slice((*own).piece) {
        return;
    }
    let piece = (*own).piece;
    let index = piece.first_node + (*own).first_core + local;
    set_impulse_given(index, piece, vec3f());
    if piece.ends_odd == 1u {
        odd_nodes[index] = prolonged(index, odd_nodes[index], piece);
    } else {
        nodes[index] = prolonged(index, nodes[index], piece);
    }
}

// After the tick's last corrections, which have already put the nodes where they should be.
@compute @workgroup_size(LANES)
fn fabric_prolong_corrections(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    let own = &patches[group.x];
    let local = group.y * LANES + lane;
    if local >= (*own).core || !takes_slice((*own).piece) {
        return;
    }
    let piece = (*own).piece;
    let index = piece.first_node + (*own).first_core + local;
    set_impulse_given(index, piece, vec3f());
    if !is_pinned(nodes[index]) {
        nodes[index].velocity += gain_of(index, piece).xyz;
    }
}
