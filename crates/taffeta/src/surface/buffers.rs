//! What a renderer gets of the surface.

/// Where a cloth is in the buffers that all cloths of a world share. Each can be bound as storage,
/// vertices or indices. They may be replaced when anything is added or removed, on a reset, and when
/// a cloth gets another fabric or quality, so ask each frame, and compare them to know when to bind again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClothBuffers {
    /// A `vec4<f32>` a vertex, in m, with w = 1, already blended for drawing.
    pub positions: wgpu::Buffer,
    /// A unit `vec4<f32>` a vertex, with w = 0.
    pub normals: wgpu::Buffer,
    /// The cloth's first vertex in both.
    pub first_vertex: u32,
    /// Its number of vertices, with those that tears may add.
    pub vertex_count: u32,
    /// Three `u32` a triangle, counted from `first_vertex`. Tears change them.
    pub indices: wgpu::Buffer,
    /// The cloth's first index.
    pub first_index: u32,
    /// Its number of indices.
    pub index_count: u32,
}
