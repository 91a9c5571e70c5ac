// Particles that collide with each other. Two that are about to meet bounce as hard spheres, which
// keeps their energy exactly. Those that stay in touch hold each other up as stiff springs.

@group(0) @binding(8) var<uniform> crowd: Rules;
@group(0) @binding(9) var<storage, read> kinds: array<Kind>;
@group(0) @binding(10) var<storage, read_write> balls: array<Ball>;
// Where each ball was when the neighbours were listed, and the next ball in its bucket, plus one.
@group(0) @binding(11) var<storage, read_write> posts: array<Post>;
// First whether the lists still hold; then each bucket's first ball, plus one.
@group(0) @binding(12) var<storage, read_write> buckets: array<atomic<u32>>;
// Every ball's count of neighbours, then every ball's first neighbour, and so on.
@group(0) @binding(13) var<storage, read_write> neighbours: array<u32>;
@group(0) @binding(14) var<storage, read_write> plans: array<Plan>;

// A spring undoes this share of an overlap in a substep, and this share of the closing speed.
// Twelve neighbours at once are then still stable.
const STIFFNESS = 0.38;
const DAMPING = 0.19;
// Springs part a pair by at most this share of its reach in a substep.
const FASTEST_PARTING = 0.08;
// That damping hardly feels a whole pile bob. So a lossy ball that others hold up loses its upright
// speed at this rate, in 1/s.
const SETTLING = 6.0;
// Many more in one cell can only have been put there, and would cost their square.
const MOST_IN_BUCKET = 1024u;

fn lists_hold() -> bool {
    return atomicLoad(&buckets[0]) == 1u;
}

fn watch_drift(index: u32, at: vec3f) {
    if distance(at, posts[index].at) > 0.5 * crowd.skin {
        atomicStore(&buckets[0], 0u);
    }
}

fn cell_of(at: vec3f) -> vec3i {
    return vec3i(floor(at / crowd.cell));
}

// Cells along x share lines of the cache.
fn bucket_of(cell: vec3i) -> u32 {
    return 1u + (dot(bitcast<vec3u>(cell), vec3u(1u, 73856093u, 19349663u)) & crowd.bucket_mask);
}

@compute @workgroup_size(LANES)
fn crowd_clear(@builtin(global_invocation_id) id: vec3u) {
    if !lists_hold() {
        for (var bucket = 4u * id.x; bucket <= min(4u * id.x + 3u, crowd.bucket_mask); bucket++) {
            atomicStore(&buckets[1u + bucket], 0u);
        }
    }
}

@compute @workgroup_size(LANES)
fn crowd_file(@builtin(global_invocation_id) id: vec3u) {
    if id.x < crowd.balls && !lists_hold() {
        let at = balls[id.x].at;
        posts[id.x] = Post(at, atomicExchange(&buckets[bucket_of(cell_of(at))], id.x + 1u));
    }
}

// A way through the balls that were near one when they were filed.
struct Scan {
    own: u32,
    // Of the 27 around its own.
    cells_done: u32,
    cell: vec3i,
    link: u32,
    links_left: u32,
}

fn next_neighbour(scan: ptr<function, Scan>) -> u32 {
    let own = (*scan).own;
    let at = posts[own].at;
    loop {
        if (*scan).link == 0u || (*scan).links_left == 0u {
            let done = (*scan).cells_done;
            if done == 27u {
                break;
            }
            (*scan).cell = cell_of(at) + vec3i(vec3u(done, done / 3u, done / 9u) % 3u) - 1;
            (*scan).cells_done++;
            (*scan).link = atomicLoad(&buckets[bucket_of((*scan).cell)]);
            (*scan).links_left = MOST_IN_BUCKET;
            continue;
        }
        let other = (*scan).link - 1u;
        let post = posts[other];
        (*scan).link = post.next;
        (*scan).links_left--;
        let gap = distance(post.at, at) - crowd.skin;
        // Another cell may share the bucket.
        if other != own && gap < crowd.widest && all(cell_of(post.at) == (*scan).cell)
            && gap < balls[own].radius + balls[other].radius {
            return other;
        }
    }
    return NONE;
}

@compute @workgroup_size(LANES)
fn crowd_list(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= crowd.balls || lists_hold() {
        return;
    }
    var scan = Scan(id.x, 0u, vec3i(), 0u, 0u);
    var count = 0u;
    for (var other = next_neighbour(&scan); other != NONE && count <= LISTED; other = next_neighbour(&scan)) {
        count++;
        if count <= LISTED {
            neighbours[count * crowd.balls + id.x] = other;
        }
    }
    neighbours[id.x] = count;
}

// What a ball's neighbours do to it. Integer sums and the lowest partner make their order moot.
struct Reckoning {
    push: vec3i,
    plan: Plan,
}

fn reckon(so_far: Reckoning, index: u32, own: Ball, other_index: u32) -> Reckoning {
    let other = balls[other_index];
    let offset = own.at - other.at;
    let velocity = own.velocity - other.velocity;
    let reach = own.radius + other.radius;
    let distance = length(offset);
    let speed = length(velocity);
    let overlap = reach - distance;
    var sum = so_far;
    if overlap + speed * crowd.substep < 0.0 {
        return sum;
    }
    let inverse_masses = vec2f(kinds[own.kind].inverse_mass, kinds[other.kind].inverse_mass);
    let restitution = min(kinds[own.kind].restitution, kinds[other.kind].restitution);
    // Springs lose energy, so lossless balls are left to their bounces while that is enough.
    let slack = reach * min(kinds[own.kind].slack, kinds[other.kind].slack);
    let normal = select(vec3f(select(1.0, -1.0, index < other_index), 0.0, 0.0), offset / distance, distance > 1e-6 * reach);
    let parting = dot(velocity, normal);

    if overlap > slack {
        let fastest = max(FASTEST_PARTING * reach / crowd.substep - parting, 0.0);
        let change = clamp(STIFFNESS * (overlap - slack) / crowd.substep - DAMPING * parting, 0.0, fastest);
        // A large ball has room for many small neighbours.
        let room = max(vec2f(own.radius / other.radius, other.radius / own.radius), vec2f(1.0));
        sum.push += vec3i(round(normal * (change * inverse_masses.x / dot(inverse_masses, room * room) / crowd.speed_unit)));
    }
    let along = dot(offset, velocity);
    let root = along * along + speed * speed * overlap * (reach + distance);
    if along < 0.0 && root > 0.0 && overlap < slack + 2.0 * speed * crowd.substep {
        let time = max((-along - sqrt(root)) / (speed * speed), 0.0);
        if time < sum.plan.time || (time == sum.plan.time && other_index < sum.plan.partner) {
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
fn crowd_plan(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= crowd.balls {
        return;
    }
    if id.x == 0u {
        atomicStore(&buckets[0], 1u);
    }
    let own = balls[id.x];
    var sum = Reckoning(vec3i(), Plan(vec3f(), NONE, vec3f(), crowd.substep));
    let count = neighbours[id.x];
    if count <= LISTED {
        for (var place = 1u; place <= count; place++) {
            sum = reckon(sum, id.x, own, neighbours[place * crowd.balls + id.x]);
        }
    } else {
        var scan = Scan(id.x, 0u, vec3i(), 0u, 0u);
        for (var other = next_neighbour(&scan); other != NONE; other = next_neighbour(&scan)) {
            sum = reckon(sum, id.x, own, other);
        }
    }
    sum.plan.push = vec3f(sum.push) * crowd.speed_unit;
    plans[id.x] = sum.plan;
}

@compute @workgroup_size(LANES)
fn crowd_move(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= crowd.balls {
        return;
    }
    let ball = balls[id.x];
    let kind = kinds[ball.kind];
    let plan = plans[id.x];
    let down = tick.gravity / (length(tick.gravity) + 1e-20);
    let settling = select(0.0, SETTLING * (1.0 - kind.restitution) * crowd.substep, dot(plan.push, down) < 0.0);
    let was = ball.velocity + plan.push - down * (dot(ball.velocity, down) * settling);
    var velocity = was + tick.gravity * crowd.substep;
    var free = ball.at + 0.5 * (was + velocity) * crowd.substep;
    // A bounce takes both balls' word, so each has at most one in a substep.
    if plan.partner != NONE && plans[plan.partner].partner == id.x {
        velocity += plan.bounce;
        free += plan.bounce * (crowd.substep - plan.time);
    }
    let held = clamp(free, kind.low, kind.high);
    let past = free - held;
    // The speed that it had at the wall. One that the others press to a wall stays there.
    let at_wall = sqrt(max(velocity * velocity - 2.0 * tick.gravity * past, vec3f()));
    let is_pressed = (held == ball.at) & (plan.push * past > vec3f());
    let rebound = select(-sign(past) * kind.restitution * at_wall, vec3f(), is_pressed | (kind.low == kind.high));
    balls[id.x].at = held;
    balls[id.x].velocity = select(velocity, rebound, past != vec3f());
    watch_drift(id.x, held);
}
