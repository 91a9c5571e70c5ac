//! A GPU that has idled for some seconds, as it does while a large scene is prepared, drops its
//! clocks, and a light load can take seconds to raise them again.

use std::time::{Duration, Instant};

use taffeta::interop::{self, wgpu};
use taffeta::{Cloth, Gpu, Mesh, Pin, Settings, World};

const DURATION: Duration = Duration::from_secs(1);

/// Keeps the GPU busy with a cloth of no other interest.
pub fn warm_up(gpu: &Gpu) -> taffeta::Result<()> {
    if interop::device(gpu).adapter_info().device_type == wgpu::DeviceType::Cpu {
        return Ok(());
    }
    let mut cloth = Cloth::new(Mesh::grid([1.0, 1.0], [256, 256])?);
    cloth.pins.push(Pin::vertices(0..256));
    cloth.self_collision = false;
    let mut world = World::new(gpu, Settings::default())?;
    world.add_cloth(&cloth)?;
    let start = Instant::now();
    while start.elapsed() < DURATION {
        world.step(4)?;
        world.wait()?;
    }
    Ok(())
}
