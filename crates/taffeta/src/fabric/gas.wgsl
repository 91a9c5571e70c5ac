// Before each kick, finds the pressure of trapped gas from its volume.

import fabric::creep;
import fabric::patch;
import fabric::pressure;
import fabric::shared;
import host::fabric::layout;

var<storage, read> slots: array<Slot>;
// The same buffer as `folds`.
var<storage, read_write> pressures: array<array<vec4u, 2>>;

// Of the gas's own fast vibration, as a share of what would be critical.
const GAS_DAMPING = 0.2;

var<workgroup> sums: array<vec2f, LANES>;

// The volume of a triangle's cone, and how fast 1 Pa on it would accelerate that.
fn volume_and_response(slot: Slot, group: u32, piece: Piece, apex: vec3i) -> vec2f {
    let corners = vec3u(slot.corners, slot.corners >> 10u, slot.corners >> 20u) & vec3u(1023u);
    // Patches overlap. A triangle is counted by the one that owns its first corner.
    if corners.x >= patches[group].core {
        return vec2f();
    }
    let halo = patches[group].first_kick_halo;
    let first = load(index_of(group, halo, corners.x)).position;
    let sides = mat2x3f(vec3f(load(index_of(group, halo, corners.y)).position - first), vec3f(load(index_of(group, halo, corners.z)).position - first)) * piece.quantum;
    let area = 0.5 * cross(sides[0], sides[1]) * pressure_entry(piece, 1u + slot.folds);
    let mass = piece.density * bitcast<f32>(folds[piece.first_folds + slot.folds][1].w);
    return vec2f(dot(area, vec3f(first - apex)) * piece.quantum / 3.0, dot(area, area) / mass);
}

// A workgroup for each patch. Its sum is in a fixed order.
@compute @workgroup_size(LANES)
fn fabric_measure_gas(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    let own = &patches[group.x];
    let piece = (*own).piece;
    if !takes_slice(piece) {
        return;
    }
    let apex = load(piece.first_node).position;
    var sum = vec2f();
    for (var at = lane; at < (*own).slots; at += LANES) {
        sum += volume_and_response(slots[(*own).first_slot + at], group.x, piece, apex);
    }
    sums[lane] = sum;
    for (var lanes = LANES / 4u; lanes > 0u; lanes /= 4u) {
        workgroupBarrier();
        if lane < lanes {
            sum += sums[lane + lanes] + sums[lane + 2u * lanes] + sums[lane + 3u * lanes];
            sums[lane] = sum;
        }
    }
    if lane == 0u {
        creeps[place_of_gas(piece) + 1u + (*own).number] = sum;
    }
}

// An invocation for each patch, of which a cloth's first does the work.
@compute @workgroup_size(LANES)
fn fabric_compress_gas(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&patches) || patches[id.x].number != 0u || !takes_slice(patches[id.x].piece) {
        return;
    }
    let piece = patches[id.x].piece;
    var sum = vec2f();
    for (var number = 0u; number < piece.patches; number++) {
        sum += creeps[place_of_gas(piece) + 1u + number];
    }
    let volume = sum.x;
    let last = creeps[place_of_gas(piece)];
    creeps[place_of_gas(piece)] = vec2f(volume, 1.0);
    // In Pa/m³: what would undo a change of volume in one step, and the gas's own.
    let instant = 1.0 / (piece.step * piece.step * sum.y + 1e-20);
    let stiffness = min((ATMOSPHERE + piece.gas_pressure) / max(volume, 1e-3 * piece.gas_volume), GAS_LIMIT * instant);
    let damping = 2.0 * GAS_DAMPING * sqrt(stiffness) * sqrt(instant) * last.y;
    let pressure = piece.gas_pressure + stiffness * (piece.gas_volume - volume) - damping * (volume - last.x);
    let most = MOST_ACCELERATION * piece.density;
    pressures[piece.first_pressure][0].x = bitcast<u32>(clamp(pressure, -min(most, ATMOSPHERE), most));
}
