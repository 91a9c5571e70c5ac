//! For programs that use wgpu themselves: share a device, and draw from the world's buffers.
//!
//! These are the only items with wgpu types. Use the [`wgpu`] that is exported here, so that the
//! versions agree. A world submits its own work to the device's queue, so whatever you submit after
//! [`World::advance`] sees the result. To submit that work yourself, use [`record`].

use crate::{ClothId, ColliderId, Gpu, ParticlesId, Result, World};

pub use crate::gpu::device_descriptor;
pub use crate::surface::ClothBuffers;
pub use crate::world::character_buffers;
#[doc(hidden)]
pub use crate::{parallel::map_in_parallel, sorting::sort_by_number};
// For Taffeta's own crates; no part of the public interface.
#[doc(hidden)]
pub use crate::{
    error::{at_most, gpu_error, invalid},
    gpu::{Stopwatch, with_advice},
};
pub use wgpu;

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

/// Puts all that `work` gives the GPU to do into your encoder, which must be of the world's device.
/// The world submits nothing and waits for nothing, and gives the same bits as it otherwise would.
///
/// ```
/// # use taffeta::{Cloth, Gpu, Mesh, Settings, World, interop};
/// # let gpu = Gpu::new()?;
/// # let mut world = World::new(&gpu, Settings::default())?;
/// # let cloth = world.add_cloth(&Cloth::new(Mesh::grid([1.0; 2], [4; 2])?))?;
/// let mut encoder = interop::device(&gpu).create_command_encoder(&Default::default());
/// interop::record(&mut world, &mut encoder, |world| world.advance(1.0 / 60.0))?;
/// let buffers = interop::cloth_buffers(&mut world, cloth)?;
/// // Draw from the buffers here, in the same encoder.
/// interop::queue(&gpu).submit([encoder.finish()]);
/// # Ok::<(), taffeta::Error>(())
/// ```
///
/// - Submit the encoder, even if `work` failed. If it is dropped, the world fails from then on, and
///   other worlds go on. One that wgpu rejects for a command of yours goes unnoticed: make a new world.
/// - Until then you may record more into the same encoder. Any other call that would give the GPU
///   work is refused, and changes nothing. A [`Readback`](crate::Readback) arrives only after the
///   submission, as do warnings.
/// - [`World::wait`] is refused in `work`, so nothing paces a long run, and the room for contacts
///   grows only between encoders. If it [overflows](crate::Warning::ContactOverflow), the bits can
///   differ. To keep the ticks that dress and settle out of your first frame, call `world.step(0)`
///   before you record.
pub fn record<T>(
    world: &mut World,
    encoder: &mut wgpu::CommandEncoder,
    work: impl FnOnce(&mut World) -> Result<T>,
) -> Result<T> {
    world.gpu().clone().record(encoder, || work(world))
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
        vertex_count: (member.start.len() + member.copies) as u32,
        indices: surface.triangles.buffer.clone(),
        first_index: 3 * surface.triangles.first(cloth),
        index_count: 3 * member.triangles.len() as u32,
    })
}

/// For a solid with mass, the buffer and the byte at which its shown position and rotation are, as two `vec4<f32>`.
#[doc(hidden)]
pub fn pose_buffer(world: &mut World, collider: ColliderId) -> Result<Option<(wgpu::Buffer, u64)>> {
    world.refresh()?;
    let bodies = &world.rigid_bodies;
    let found = bodies.ids.binary_search(&collider).ok();
    Ok(found.map(|_| (bodies.states.buffer.clone(), bodies.byte_of_shown(collider))))
}

/// All cloths' positions at the last tick but one and at the last, laid out as the shown ones are.
#[doc(hidden)]
pub fn tick_buffers(world: &mut World) -> Result<[wgpu::Buffer; 2]> {
    world.refresh().map(|()| world.surface.ticks().map(Clone::clone))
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
