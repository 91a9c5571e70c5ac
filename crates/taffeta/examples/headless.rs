//! Drops a handkerchief on a ball, with no window, and reads back where it lies.
//!
//! ```sh
//! cargo run --release --example headless
//! ```

use taffeta::{Cloth, Collider, Fabric, Gpu, Mesh, Result, Settings, World};

const SIDE: u32 = 9;

fn main() -> Result<()> {
    let mut cloth = Cloth::new(Mesh::grid([0.4, 0.4], [SIDE, SIDE])?);
    cloth.fabric = Fabric::SILK;

    let mut world = World::new(&Gpu::new()?, Settings::default())?;
    let handkerchief = world.add_cloth(&cloth)?;
    world.add_collider(&Collider::sphere([0.0, -0.12, 0.0], 0.1))?;
    world.advance_to(0.5)?;

    let frame = world.read()?.wait()?;
    let positions = frame.positions(handkerchief)?;
    let (middle, corner) = (positions[positions.len() / 2], positions[0]);
    println!("Its middle is at {middle:.3?}, and a corner at {corner:.3?}");
    assert!((middle[1] + 0.02).abs() < 0.01, "the middle lies on the ball");
    assert!(corner[1] < -0.1, "the corners hang down");

    world.take_warnings().iter().for_each(|warning| println!("Note: {warning}"));
    Ok(())
}
