// Rotations as unit quaternions: x, y, z, w.

fn rotation_of(quaternion: vec4f) -> mat3x3f {
    let q = quaternion;
    let twice = 2.0 * q.xyz;
    return mat3x3f(
        vec3f(1.0, 0.0, 0.0) + twice.y * vec3f(-q.y, q.x, -q.w) + twice.z * vec3f(-q.z, q.w, q.x),
        vec3f(0.0, 1.0, 0.0) + twice.x * vec3f(q.y, -q.x, q.w) + twice.z * vec3f(-q.w, -q.z, q.y),
        vec3f(0.0, 0.0, 1.0) + twice.x * vec3f(q.z, -q.w, -q.x) + twice.y * vec3f(q.w, q.z, -q.y),
    );
}

// Of an axis whose length is the angle, up to π. WGSL lets `sin` be 2⁻¹¹ off, so these are its series.
fn quaternion_of(turn: vec3f) -> vec4f {
    let square = 0.25 * dot(turn, turn);
    var sums = vec2f(1.0);
    for (var order = 12.0; order > 0.0; order -= 2.0) {
        sums = 1.0 - sums * square / (order * (order + vec2f(1.0, -1.0)));
    }
    return vec4f(0.5 * sums.x * turn, sums.y);
}

// The second rotation, and then the first.
fn product(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

// A rotation, and then a turn about an axis of that length in rad.
fn turned(rotation: vec4f, turn: vec3f) -> vec4f {
    return normalize(product(quaternion_of(turn), rotation));
}
