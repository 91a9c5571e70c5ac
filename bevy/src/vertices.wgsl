// Writes a cloth into the interleaved vertices of its mesh, in that mesh's frame.

struct Job {
    local_from_world: mat4x4<f32>,
    // The same, for normals.
    normal_from_world: mat4x4<f32>,
    first_vertex: u32,
    count: u32,
    // In floats, as are the offsets that follow.
    stride: u32,
    position: u32,
    normal: u32,
    // 0 without tangents.
    tangent: u32,
}

// A vertex's tangent is a sum of two of its edges, so it turns with the cloth.
struct Tangent {
    ends: vec2<u32>,
    shares: vec2<f32>,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> positions: array<vec4<f32>>;
@group(0) @binding(2) var<storage> normals: array<vec4<f32>>;
@group(0) @binding(3) var<storage> tangents: array<Tangent>;
@group(0) @binding(4) var<storage, read_write> vertices: array<f32>;

fn put(vertex: u32, offset: u32, value: vec3<f32>) {
    let at = vertex * job.stride + offset;
    vertices[at] = value.x;
    vertices[at + 1u] = value.y;
    vertices[at + 2u] = value.z;
}

fn unit(vector: vec3<f32>) -> vec3<f32> {
    return vector / max(length(vector), 1e-20);
}

@compute @workgroup_size(256)
fn write_vertices(@builtin(global_invocation_id) id: vec3<u32>) {
    let vertex = id.x;
    if vertex >= job.count {
        return;
    }
    let position = positions[job.first_vertex + vertex];
    let normal = unit((job.normal_from_world * normals[job.first_vertex + vertex]).xyz);
    put(vertex, job.position, (job.local_from_world * position).xyz);
    put(vertex, job.normal, normal);
    if job.tangent != 0u {
        let ends = job.first_vertex + tangents[vertex].ends;
        let edges = mat2x4(positions[ends.x] - position, positions[ends.y] - position);
        let along = (job.local_from_world * (edges * tangents[vertex].shares)).xyz;
        put(vertex, job.tangent, unit(along - normal * dot(along, normal)));
    }
}
