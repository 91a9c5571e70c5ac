@group(0) @binding(8) var<storage, read> pieces: array<Piece>;

// Positions wrap around after this many quanta.
const LAP = 4294967296.0;

fn to_quanta(metres: vec3f, quantum: f32) -> vec3i {
    let laps = metres / (quantum * LAP);
    return vec3i(round((laps - round(laps)) * LAP));
}
