//! A program that owns its particles' positions, and writes them to the GPU each frame.
//!
//! ```sh
//! cargo run --release --example host_particles
//! ```

use taffeta::{Dimensions, Gpu, ParticleStart, Particles, Result, Settings, World};

const COUNT: usize = 50;
const FRAME_SECONDS: f64 = 1.0 / 60.0;

/// Any rule will do. Here the particles circle the origin, the inner ones faster.
fn positions_at(seconds: f64) -> Vec<[f32; 3]> {
    let position = |index| {
        let radius = 0.2 + 0.7 * index as f32 / COUNT as f32;
        let (sin, cos) = (seconds as f32 / radius).sin_cos();
        [radius * cos, radius * sin, 0.0]
    };
    (0..COUNT).map(position).collect()
}

fn main() -> Result<()> {
    let start =
        ParticleStart::Given { positions: positions_at(0.0), velocities: vec![[0.0; 3]; COUNT] };
    let mut particles = Particles::new(Dimensions::Two, start);
    particles.simulated = false;

    let mut world = World::new(&Gpu::new()?, Settings::default())?;
    let set = world.add_particles(&particles)?;

    for frame in 0..=120 {
        let seconds = f64::from(frame) * FRAME_SECONDS;
        let positions = positions_at(seconds);
        world.write_particles(set, &positions)?;
        world.advance(FRAME_SECONDS)?;

        // A renderer would draw from `taffeta::interop::particle_buffers` here, and read nothing.
        if frame % 30 == 0 {
            let shown = world.read()?.wait()?;
            assert_eq!(shown.particles(set)?, positions);
            println!("At {seconds:.1} s the GPU has the first particle at {:.3?}", positions[0]);
        }
    }
    Ok(())
}
