import host::springs::solver;
import host::surface::layout;
import surface::shared;

var<uniform> grid: Grid;
var<storage, read_write> masses: array<Mass>;
// Where the substep would put each vertex, with its inverse mass in w.
var<storage, read> trials: array<vec4f>;
var<storage, read_write> next_trials: array<vec4f>;

fn in_grid(cell: vec2i) -> bool {
    return all(vec2u(cell) < grid.size);
}

fn cell_of(vertex: u32) -> vec2i {
    return vec2i(vec2u(vertex % grid.size.x, vertex / grid.size.x));
}

fn takes_substep(vertex: u32) -> bool {
    return in_grid(cell_of(vertex)) && masses[vertex].clock < grid.until;
}

fn vertex_at(cell: vec2i) -> u32 {
    return u32(cell.y) * grid.size.x + u32(cell.x);
}

fn pin_of(mass: Mass) -> vec3f {
    return pins[bodies[grid.body].first_pin + mass.pin].position;
}

@compute @workgroup_size(LANES)
fn springs_begin(@builtin(global_invocation_id) id: vec3u) {
    if !in_grid(cell_of(id.x)) {
        return;
    }
    var mass = masses[id.x];
    if restarts(grid.body) || jumps(grid.body) {
        let vertex = bodies[grid.body].first_vertex + id.x;
        mass.position = published_position(grid.body, vertex) - grid.origin;
        mass.velocity = published_velocity(vertex);
    }
    if mass.inverse_mass == 0.0 {
        mass.velocity = (pin_of(mass) - grid.origin - mass.position) / tick.seconds;
    }
    mass.clock = 0.0;
    masses[id.x] = mass;
}

fn spring(position: vec3f, cell: vec2i, offset: vec2i) -> vec3f {
    if !in_grid(cell + offset) {
        return vec3f();
    }
    let span = masses[vertex_at(cell + offset)].position - position;
    let distance = length(span);
    return select(vec3f(), span * (1.0 - length(vec2f(offset) * grid.spacing) / distance), distance > 1e-6);
}

// The pull of the four springs at quarter turns from this one, for a stiffness of 1.
fn four_springs(position: vec3f, cell: vec2i, offset: vec2i) -> vec3f {
    let turned = vec2i(-offset.y, offset.x);
    return spring(position, cell, offset) + spring(position, cell, -offset)
        + spring(position, cell, turned) + spring(position, cell, -turned);
}

fn breeze(x: f32, row: i32, clock: f32) -> f32 {
    let phases = tick.breeze_phases + BREEZE_RATES * clock;
    let ripple = 0.68 + 0.32 * sin(1.8 * x + 1.4 * f32(row) / f32(grid.size.y - 1u));
    return tick.breeze * (sin(phases.x) * ripple + 0.22 * sin(phases.y + 1.3 * x));
}

@compute @workgroup_size(LANES)
fn springs_forces(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id.x);
    if !takes_substep(id.x) {
        return;
    }
    let mass = masses[id.x];
    var velocity = mass.velocity;
    if mass.inverse_mass > 0.0 {
        let place = grid.origin + mass.position;
        var force = grid.stiffness.x * four_springs(mass.position, cell, vec2i(1, 0))
            + grid.stiffness.y * four_springs(mass.position, cell, vec2i(1, 1))
            + grid.stiffness.z * four_springs(mass.position, cell, vec2i(2, 0))
            + grid.drag * wind_at(place);
        force.z += breeze(place.x, cell.y, mass.clock);
        velocity += (tick.gravity + force * mass.inverse_mass) * grid.substep;
        // Drag acts on the new velocity, so that no amount of it is unstable.
        velocity *= grid.velocity_kept / (1.0 + grid.drag * mass.inverse_mass * grid.substep);
        if tick.grab_body == grid.body && tick.grab_node == id.x {
            velocity = grab_velocity(tick.grab_target - place);
        }
    }
    // The strain limit would round such a step away, and leave the cloth in a heap at the origin.
    if exceeds(velocity, RUNAWAY) {
        faults[grid.body].serial = tick.serial;
    }
    next_trials[id.x] = vec4f(mass.position + velocity * grid.substep, mass.inverse_mass);
}

// What is too long of this span.
fn excess(span: vec3f, longest: f32) -> vec3f {
    return span * max(1.0 - longest * inverseSqrt(dot(span, span) + 1e-30), 0.0);
}

fn own_share(trial: vec4f, cell: vec2i, spacing: f32) -> vec3f {
    if !in_grid(cell) || trial.w == 0.0 {
        return vec3f();
    }
    let other = trials[vertex_at(cell)];
    // Averaged passes fall short of their aim, so they aim inside the limit.
    let longest = spacing * mix(1.0, grid.strain_limit, 2.0 / 3.0);
    return excess(other.xyz - trial.xyz, longest) * (trial.w / (trial.w + other.w));
}

@compute @workgroup_size(LANES)
fn springs_limit(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id.x);
    if !takes_substep(id.x) {
        return;
    }
    let trial = trials[id.x];
    let pull = own_share(trial, cell + vec2i(1, 0), grid.spacing.x)
        + own_share(trial, cell - vec2i(1, 0), grid.spacing.x)
        + own_share(trial, cell + vec2i(0, 1), grid.spacing.y)
        + own_share(trial, cell - vec2i(0, 1), grid.spacing.y);
    next_trials[id.x] = trial + vec4f(0.75 * pull, 0.0);
}

// Walks from `leader` at `first` by `steps` cells along one axis, pulling each in behind the last.
fn follow(leader: vec3f, first: u32, steps: i32, stride: u32, spacing: f32) -> vec3f {
    var last = leader;
    var vertex = i32(first);
    for (var left = abs(steps); left > 0; left--) {
        vertex += sign(steps) * i32(stride);
        let trial = trials[vertex].xyz;
        last = trial - excess(trial - last, grid.strain_limit * spacing);
    }
    return last;
}

@compute @workgroup_size(LANES)
fn springs_settle(@builtin(global_invocation_id) id: vec3u) {
    let cell = cell_of(id.x);
    if !takes_substep(id.x) {
        return;
    }
    var mass = masses[id.x];
    var position = trials[id.x].xyz;
    if mass.root != NONE {
        // Every vertex walks its own way, so the walk needs no barrier. Shared stretches agree.
        let root = cell_of(mass.root);
        position = follow(trials[mass.root].xyz, mass.root, cell.x - root.x, 1u, grid.spacing.x);
        let corner = vertex_at(vec2i(cell.x, root.y));
        position = follow(position, corner, cell.y - root.y, grid.size.x, grid.spacing.y);
    }
    if mass.inverse_mass > 0.0 {
        var kept = vec3f(1.0);
        if position.y < grid.floor {
            position.y = grid.floor;
            kept = vec3f(grid.floor_velocity_kept, 1.0, grid.floor_velocity_kept);
        }
        mass.velocity = kept * (position - mass.position) / grid.substep;
    }
    mass.position = position;
    mass.clock += grid.substep;
    masses[id.x] = mass;
}

@compute @workgroup_size(LANES)
fn springs_propose(@builtin(global_invocation_id) id: vec3u) {
    if !in_grid(cell_of(id.x)) {
        return;
    }
    let mass = masses[id.x];
    var position = grid.origin + mass.position;
    if mass.inverse_mass == 0.0 {
        position = pin_of(mass);
    }
    propose(grid.body, bodies[grid.body].first_vertex + id.x, position, mass.velocity);
}
