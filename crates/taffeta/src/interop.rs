//! For programs that use wgpu themselves: share a device, and draw from the world's buffers.
//!
//! These are the only items with wgpu types. Use the [`wgpu`] that is exported here, so that the
//! versions agree. A world submits its own work to the device's queue, so whatever you submit after
//! [`World::advance`] sees the result.

use crate::{ClothId, Gpu, ParticlesId, Result, World};

pub use crate::world::character_buffers;
// For Taffeta's own crates; no part of the public interface.
#[doc(hidden)]
pub use crate::{
    error::{at_most, gpu_error, invalid},
    gpu::Stopwatch,
};
pub use wgpu;

/// The device that suits Taffeta best: the adapter's own limits, and timestamps if it has them.
/// Any device with WebGPU's default limits also works.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    wgpu::DeviceDescriptor {
        label: Some("taffeta"),
        required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
        required_limits: adapter.limits(),
        ..Default::default()
    }
}

/// Runs on your device. Its error and device-lost callbacks stay yours.
pub fn gpu_from_device(device: wgpu::Device, queue: wgpu::Queue) -> Gpu {
    Gpu::from_device(device, queue)
}

/// Call this from your device-lost callback, so that worlds fail at once and with the reason.
/// Without it they fail when they next make a buffer or read one back.
pub fn report_device_lost(gpu: &Gpu, reason: &str) {
    gpu.lose(reason);
}

/// The device behind a [`Gpu`].
pub fn device(gpu: &Gpu) -> &wgpu::Device {
    &gpu.device
}

/// The queue behind a [`Gpu`].
pub fn queue(gpu: &Gpu) -> &wgpu::Queue {
    &gpu.queue
}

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
    /// Its number of vertices.
    pub vertex_count: u32,
    /// Three `u32` a triangle, counted from `first_vertex`.
    pub indices: wgpu::Buffer,
    /// The cloth's first index.
    pub first_index: u32,
    /// Its number of indices.
    pub index_count: u32,
}

/// The buffers to draw a cloth from.
pub fn cloth_buffers(world: &mut World, cloth: ClothId) -> Result<ClothBuffers> {
    world.refresh()?;
    let surface = &world.surface;
    let member = surface.member(cloth)?;
    Ok(ClothBuffers {
        positions: surface.shown.buffer.clone(),
        normals: surface.normals.buffer.clone(),
        first_vertex: surface.shown.first(cloth),
        vertex_count: member.start.len() as u32,
        indices: surface.triangles.buffer.clone(),
        first_index: 3 * surface.triangles.first(cloth),
        index_count: 3 * member.triangles.len() as u32,
    })
}

/// A set's positions at its last two ticks, in m, as tightly packed `f32`. Both buffers can be
/// bound as storage or vertices, and written. They change places every tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleBuffers {
    /// The newest tick.
    pub current: wgpu::Buffer,
    /// The tick before.
    pub previous: wgpu::Buffer,
    /// Draw at `mix(previous, current, blend)`.
    pub blend: f32,
    /// The floats of one particle: 2 or 3.
    pub components: u32,
    /// The number of particles.
    pub count: u32,
}

/// The buffers to draw a set of particles from.
pub fn particle_buffers(world: &World, particles: ParticlesId) -> Result<ParticleBuffers> {
    let set = world.particle_set(particles)?;
    let [previous, current] = set.positions.clone();
    Ok(ParticleBuffers {
        current,
        previous,
        blend: if set.description.simulated { world.clock.blend() } else { 1.0 },
        components: set.description.components() as u32,
        count: set.description.count() as u32,
    })
}
