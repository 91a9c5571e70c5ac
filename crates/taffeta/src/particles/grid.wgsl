// Sorts the balls by their cells, and lists each one's neighbours. Each stage does nothing while
// the last lists still hold. The order within a cell is down to chance, and changes no result.

import host::particles::layout;
import particles::colliding;

// How many balls each bucket has. They are zero between sortings.
var<storage, read_write> counts: array<atomic<u32>>;

var<workgroup> is_needed: bool;
var<workgroup> sums: array<u32, LANES>;

fn all_agree_to_sort(lane: u32) -> bool {
    if lane == 0u {
        is_needed = !lists_hold();
    }
    return workgroupUniformLoad(&is_needed);
}

// The sum of what the lanes before this one give.
fn sum_before(lane: u32, own: u32) -> u32 {
    var sum = own;
    for (var stride = 1u; stride < LANES; stride *= 2u) {
        sums[lane] = sum;
        workgroupBarrier();
        sum += select(0u, sums[max(lane, stride) - stride], lane >= stride);
        workgroupBarrier();
    }
    return sum - own;
}

@compute @workgroup_size(LANES)
fn particles_count(@builtin(global_invocation_id) id: vec3u) {
    if id.x < rules.balls && !lists_hold() {
        let ball = load_ball(id.x);
        let bucket = bucket_of(cell_of(ball.at));
        let rank = atomicAdd(&counts[bucket], 1u);
        store_ticket(id.x, Ticket(ball.at, ball.radius, ball.velocity, ball.kind, post_number(id.x), bucket, rank, 0u));
    }
}

// Where each bucket starts within its block, and how many balls each block has.
@compute @workgroup_size(LANES)
fn particles_sum_buckets(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    if !all_agree_to_sort(lane) {
        return;
    }
    let first = group.x * BLOCK + 4u * lane;
    let own = vec4u(
        atomicExchange(&counts[first], 0u), atomicExchange(&counts[first + 1u], 0u),
        atomicExchange(&counts[first + 2u], 0u), atomicExchange(&counts[first + 3u], 0u),
    );
    var start = sum_before(lane, own.x + own.y + own.z + own.w);
    for (var at = 0u; at < 4u; at++) {
        grid.starts[first + at] = start;
        start += own[at];
    }
    if lane == LANES - 1u {
        grid.starts[rules.bucket_mask + 1u + group.x] = start;
    }
}

// Turns those counts into where each block starts, in one workgroup.
@compute @workgroup_size(LANES)
fn particles_sum_blocks(@builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        grid.substeps++;
    }
    if !all_agree_to_sort(lane) {
        return;
    }
    let buckets = rules.bucket_mask + 1u;
    let each = (buckets / BLOCK + LANES - 1u) / LANES;
    let run = buckets + min(vec2u(lane, lane + 1u) * each, vec2u(buckets / BLOCK));
    var own = 0u;
    for (var at = run.x; at < run.y; at++) {
        own += grid.starts[at];
    }
    var start = sum_before(lane, own);
    for (var at = run.x; at < run.y; at++) {
        let count = grid.starts[at];
        grid.starts[at] = start;
        start += count;
    }
}

@compute @workgroup_size(LANES)
fn particles_file(@builtin(global_invocation_id) id: vec3u) {
    if id.x < rules.balls && !lists_hold() {
        let ticket = load_ticket(id.x);
        let place = start_of(ticket.bucket) + ticket.rank;
        store_ball(place, Ball(ticket.at, ticket.radius, ticket.velocity, ticket.kind));
        store_post(place, Post(ticket.at, ticket.number));
        homes[ticket.number] = place;
    }
}

@compute @workgroup_size(LANES)
fn particles_list(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= rules.balls || lists_hold() {
        return;
    }
    let at = post_at(id.x);
    var count = 0u;
    for (var number = 0u; number < 9u && count <= rules.listed; number++) {
        let row = row_beside(at, number);
        for (var step = 0u; step < row.count; step++) {
            let other = in_row(row, step);
            if is_neighbour(id.x, at, row, other) {
                count++;
                if count <= rules.listed {
                    neighbours[count * rules.balls + id.x] = other;
                }
            }
        }
    }
    neighbours[id.x] = count;
}
