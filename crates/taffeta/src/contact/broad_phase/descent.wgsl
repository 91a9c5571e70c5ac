// A workgroup finds the leaves that some boxes meet. Its invocations share one stack of nodes, so a
// face in a pile takes a turn for each level of the tree, where a walk would take one for each node.

import contact::broad_phase::tree;
import contact::shared;
import host::contact::layout;

// A box, and the leaves that it may meet.
struct Seeker {
    own: mat3x4f,
    leaves: Leaves,
}

// What the invocations do next. The first `count` take the entries from `first` on, of `meetings`
// or of the stack, and the next `roots` start at the top of the tree.
struct Turn {
    is_meeting: u32,
    first: u32,
    count: u32,
    first_root: u32,
    roots: u32,
    meetings_left: u32,
}

const STACK = 512u;
// Room to go down the deepest tree, a node at a time.
const RESERVE = 36u;

var<workgroup> seekers: array<Seeker, FEW_LANES>;
// Each entry is a seeker, plus FEW_LANES times a node: 16 times a parent, plus its children's height.
var<workgroup> stack: array<u32, STACK>;
var<workgroup> stacked: atomic<u32>;
// Each is a seeker, plus FEW_LANES times a leaf.
var<workgroup> meetings: array<u32, 5u * FEW_LANES>;
var<workgroup> met: atomic<u32>;
var<workgroup> turn: Turn;

// The first `setup.seekers` lanes each bring one.
fn all_begin_descent(lane: u32, seeker: Seeker) {
    workgroupBarrier();
    seekers[lane] = seeker;
    if lane == 0u {
        atomicStore(&stacked, 0u);
        atomicStore(&met, 0u);
        turn = Turn(0u, 0u, 0u, 0u, 0u, setup.most_leaves * setup.seekers);
    }
}

fn plan_turn() {
    let nodes = atomicLoad(&stacked);
    let found = atomicLoad(&met);
    turn.first_root += turn.roots;
    let roots_left = ((setup.leaves + (4u << (2u * setup.top)) - 1u) >> (2u * setup.top + 2u)) * setup.seekers - turn.first_root;
    turn.is_meeting = u32(found >= FEW_LANES || nodes + roots_left == 0u);
    if turn.is_meeting == 0u {
        turn.count = min(nodes, clamp((STACK - min(nodes + RESERVE, STACK)) / 3u, 1u, FEW_LANES));
        turn.first = nodes - turn.count;
        turn.roots = min(roots_left, FEW_LANES - min(nodes, FEW_LANES));
        atomicStore(&stacked, turn.first);
        return;
    }
    turn.count = min(min(found, FEW_LANES), turn.meetings_left);
    turn.first = found - turn.count;
    turn.roots = 0u;
    turn.meetings_left -= turn.count;
    atomicStore(&met, turn.first);
    if turn.count == 0u && found != 0u {
        atomicOr(&work.control.gave_way, OVERLOADED);
    }
}

fn descend(entry: u32, times: vec2f) {
    let seeker = entry % FEW_LANES;
    let height = entry / FEW_LANES % 16u;
    let parent = entry / FEW_LANES / 16u;
    var bits = children_met(parent, height, seekers[seeker].own, times, seekers[seeker].leaves);
    if bits == 0u {
        return;
    }
    if height == 0u {
        for (var at = atomicAdd(&met, countOneBits(bits)); bits != 0u; at++) {
            meetings[at] = seeker + FEW_LANES * (4u * parent + firstTrailingBit(bits));
            bits &= bits - 1u;
        }
    } else {
        for (var at = atomicAdd(&stacked, countOneBits(bits)); bits != 0u; at++) {
            stack[at] = seeker + FEW_LANES * (16u * (4u * parent + firstTrailingBit(bits)) + height - 1u);
            bits &= bits - 1u;
        }
    }
}

// The place and the number of the next `meetings`, at most one for each lane. None at the end.
// `times` are the seekers' two, as shares of the pairs' life.
fn all_find_meetings(lane: u32, times: vec2f) -> vec2u {
    var now: Turn;
    loop {
        workgroupBarrier();
        if lane == 0u {
            plan_turn();
        }
        now = workgroupUniformLoad(&turn);
        if now.is_meeting != 0u {
            break;
        }
        let root = now.first_root + lane - now.count;
        var entry = (root & (setup.seekers - 1u)) + FEW_LANES * ((root >> firstTrailingBit(setup.seekers)) * 16u + setup.top);
        if lane < now.count {
            entry = stack[now.first + lane];
        }
        workgroupBarrier();
        if lane < now.count + now.roots {
            descend(entry, times);
        }
    }
    return vec2u(now.first, now.count);
}
