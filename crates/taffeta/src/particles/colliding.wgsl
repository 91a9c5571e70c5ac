// Particles that collide with each other. Two that are about to meet bounce as hard spheres, which
// keeps their energy exactly. Those that stay in touch hold each other up as stiff springs.

import host::particles::layout;
import host::surface::layout;
import surface::shared;

var<uniform> rules: Rules;
var<storage, read> kinds: array<Kind>;
var<storage, read_write> grid: Grid;
// Every ball's count of neighbours, then every ball's first neighbour, and so on.
var<storage, read_write> neighbours: array<u32>;
// Where each ball now is among `balls`, by its number.
var<storage, read_write> homes: array<u32>;

struct Grid {
    // 1 while no ball is far from its post.
    lists_hold: u32,
    // That this slice has begun. The host records as many as any island could need.
    substeps: u32,
    // Each bucket's first ball within its block, then each block's first.
    starts: array<u32>,
}

// A spring undoes this share of an overlap in a substep, and this share of the closing speed.
// Twelve neighbours at once are then still stable.
const STIFFNESS = 0.38;
const DAMPING = 0.19;
// Springs part a pair by at most this share of its reach in a substep.
const FASTEST_PARTING = 0.08;
// That damping hardly feels a whole pile bob. So a lossy ball that others hold up loses its upright
// speed at this rate, in 1/s.
const SETTLING = 6.0;
// Many more in three cells can only have been put there, and would cost their square.
const MOST_IN_ROW = 3072u;

fn lists_hold() -> bool {
    return grid.lists_hold == 1u;
}

fn takes_substep() -> bool {
    return grid.substeps <= rules.substeps;
}

fn watch_drift(index: u32, at: vec3f) {
    if distance(at, post_at(index)) > 0.5 * rules.skin && lists_hold() {
        grid.lists_hold = 0u;
    }
}

fn cell_of(at: vec3f) -> vec3i {
    return vec3i(floor(at / rules.cell));
}

fn bucket_of(cell: vec3i) -> u32 {
    return dot(bitcast<vec3u>(cell), vec3u(1u, rules.strides)) & rules.bucket_mask;
}

fn start_of(bucket: u32) -> u32 {
    return grid.starts[bucket] + grid.starts[rules.bucket_mask + 1u + bucket / BLOCK];
}

// The balls of three cells along x, which follow one another, and of any that share their buckets.
struct Row {
    cell: vec2i,
    first: u32,
    count: u32,
}

// One of the nine around a point.
fn row_beside(at: vec3f, number: u32) -> Row {
    let cell = cell_of(at) + vec3i(vec3u(0u, number / 3u, number % 3u)) - 1;
    let bucket = bucket_of(cell);
    let end = (bucket + 3u) & rules.bucket_mask;
    let count = start_of(end) + select(0u, rules.balls, end < bucket) - start_of(bucket);
    return Row(cell.yz, start_of(bucket), min(count, MOST_IN_ROW));
}

fn in_row(row: Row, step: u32) -> u32 {
    return row.first + step - select(0u, rules.balls, row.first + step >= rules.balls);
}

fn is_neighbour(own: u32, at: vec3f, row: Row, other: u32) -> bool {
    let theirs = post_at(other);
    let gap = distance(theirs, at) - rules.skin;
    return gap < rules.widest && other != own && all(cell_of(theirs).yz == row.cell)
        && gap < ball_radius(own) + ball_radius(other);
}

// What a ball's neighbours do to it. Integer sums and the lowest partner make their order moot.
struct Reckoning {
    push: vec3i,
    plan: Plan,
}

fn comes_before(index: u32, partner: u32) -> bool {
    return partner == NONE || post_number(index) < post_number(partner);
}

fn reckon(so_far: Reckoning, index: u32, own: Ball, other_index: u32) -> Reckoning {
    let other = load_ball(other_index);
    let offset = own.at - other.at;
    let velocity = own.velocity - other.velocity;
    let reach = own.radius + other.radius;
    let distance = length(offset);
    let speed = length(velocity);
    let overlap = reach - distance;
    var sum = so_far;
    if overlap + speed * rules.substep < 0.0 {
        return sum;
    }
    let inverse_masses = vec2f(kinds[own.kind].inverse_mass, kinds[other.kind].inverse_mass);
    let restitution = min(kinds[own.kind].restitution, kinds[other.kind].restitution);
    // Springs lose energy, so lossless balls are left to their bounces while that is enough.
    let slack = reach * min(kinds[own.kind].slack, kinds[other.kind].slack);
    var normal = offset / distance;
    if distance <= 1e-6 * reach {
        normal = vec3f(select(1.0, -1.0, post_number(index) < post_number(other_index)), 0.0, 0.0);
    }
    let parting = dot(velocity, normal);

    if overlap > slack {
        let fastest = max(FASTEST_PARTING * reach / rules.substep - parting, 0.0);
        let change = clamp(STIFFNESS * (overlap - slack) / rules.substep - DAMPING * parting, 0.0, fastest);
        // A large ball has room for many small neighbours.
        let room = max(vec2f(own.radius / other.radius, other.radius / own.radius), vec2f(1.0));
        sum.push += vec3i(round(normal * (change * inverse_masses.x / dot(inverse_masses, room * room) / rules.speed_unit)));
    }
    let along = dot(offset, velocity);
    let root = along * along + speed * speed * overlap * (reach + distance);
    if along < 0.0 && root > 0.0 && overlap < slack + 2.0 * speed * rules.substep {
        let time = max((-along - sqrt(root)) / (speed * speed), 0.0);
        if time < sum.plan.time || (time == sum.plan.time && comes_before(other_index, sum.plan.partner)) {
            let line = offset + velocity * time;
            let share = (1.0 + restitution) * inverse_masses.x / (inverse_masses.x + inverse_masses.y);
            sum.plan.bounce = line * (-share * dot(velocity, line) / (dot(line, line) + 1e-36));
            sum.plan.time = time;
            sum.plan.partner = other_index;
        }
    }
    return sum;
}

@compute @workgroup_size(LANES)
fn particles_plan(@builtin(global_invocation_id) id: vec3u) {
    if id.x == 0u {
        grid.lists_hold = 1u;
    }
    if id.x >= rules.balls || !takes_substep() {
        return;
    }
    let own = load_ball(id.x);
    var sum = Reckoning(vec3i(), Plan(vec3f(), NONE, vec3f(), rules.substep));
    let count = neighbours[id.x];
    if count <= rules.listed {
        for (var place = 1u; place <= count; place++) {
            sum = reckon(sum, id.x, own, neighbours[place * rules.balls + id.x]);
        }
    } else {
        let at = post_at(id.x);
        for (var number = 0u; number < 9u; number++) {
            let row = row_beside(at, number);
            for (var step = 0u; step < row.count; step++) {
                if is_neighbour(id.x, at, row, in_row(row, step)) {
                    sum = reckon(sum, id.x, own, in_row(row, step));
                }
            }
        }
    }
    sum.plan.push = vec3f(sum.push) * rules.speed_unit;
    store_plan(id.x, sum.plan);
}

@compute @workgroup_size(LANES)
fn particles_move(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= rules.balls || !takes_substep() {
        return;
    }
    let ball = load_ball(id.x);
    let kind = kinds[ball.kind];
    let plan = load_plan(id.x);
    let down = tick.gravity / (length(tick.gravity) + 1e-20);
    let settling = select(0.0, SETTLING * (1.0 - kind.restitution) * rules.substep, dot(plan.push, down) < 0.0);
    let was = ball.velocity + plan.push - down * (dot(ball.velocity, down) * settling);
    var velocity = was + tick.gravity * rules.substep;
    var free = ball.at + 0.5 * (was + velocity) * rules.substep;
    // A bounce takes both balls' word, so each has at most one in a substep.
    if plan.partner != NONE && plan_partner(plan.partner) == id.x {
        velocity += plan.bounce;
        free += plan.bounce * (rules.substep - plan.time);
    }
    let held = clamp(free, kind.low, kind.high);
    let past = free - held;
    // The speed that it had at the wall. One that the others press to a wall stays there.
    let at_wall = sqrt(max(velocity * velocity - 2.0 * tick.gravity * past, vec3f()));
    let is_pressed = (held == ball.at) & (plan.push * past > vec3f());
    let rebound = select(-sign(past) * kind.restitution * at_wall, vec3f(), is_pressed | (kind.low == kind.high));
    store_ball(id.x, Ball(held, ball.radius, select(velocity, rebound, free != held), ball.kind));
    watch_drift(id.x, held);
}
