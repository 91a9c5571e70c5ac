//! Rapier owns a ball. It rolls down one of Rapier's ramps, and falls into Taffeta's cloth.
//!
//! ```sh
//! cargo run --manifest-path examples/rapier/Cargo.toml
//! ```

use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBody, RigidBodyBuilder, Vector};
use taffeta::{
    Cloth, Collider, Gpu, Mesh, Pin, Pose, Readback, Settings, SolidState, Solids, World,
};

const MASS: f32 = 2.0;
const RADIUS: f32 = 0.12;
/// Both engines step by 1/60 s.
const FRAMES: u32 = 240;

fn state_of(body: &RigidBody) -> SolidState {
    let pose = Pose::new(body.translation().to_array(), body.rotation().to_array());
    SolidState::new(pose, body.linvel().to_array(), body.angvel().to_array())
}

fn main() -> taffeta::Result<()> {
    let mut physics = PhysicsWorld::new();
    let ramp = RigidBodyBuilder::fixed()
        .translation(Vector::new(-0.6, 0.3, 0.0))
        .rotation(Vector::Z * -0.25);
    physics.insert(ramp, ColliderBuilder::cuboid(0.3, 0.02, 0.3));
    let start = Vector::new(-0.55, 0.45, 0.0);
    let falling = RigidBodyBuilder::dynamic().translation(start).can_sleep(false);
    let (body, _) = physics.insert(falling, ColliderBuilder::ball(RADIUS).mass(MASS));

    let mut world = World::new(&Gpu::new()?, Settings::default())?;
    let mut cloth = Cloth::new(Mesh::grid([1.2; 2], [16; 2])?);
    let is_on_rim = |vertex: &u32| [vertex % 16, vertex / 16].iter().any(|at| [0, 15].contains(at));
    cloth.pins.push(Pin::vertices((0..256).filter(is_on_rim)));
    cloth.self_collision = false;
    world.add_cloth(&cloth)?;
    // It has the ball's mass, so that it gives way to the cloth within a frame as the ball would.
    let mut twin = Collider::sphere(start.to_array(), RADIUS);
    twin.mass = Some(MASS);
    let twin = world.add_collider(&twin)?;

    let (mut reading, mut lift) = (None::<Readback<Solids>>, 0.0);
    for frame in 0..FRAMES {
        if let Some(solids) = reading.as_mut().map(Readback::try_take).transpose()?.flatten() {
            let (ball, impulse) = (&mut physics.bodies[body], solids.impulse(twin)?);
            ball.apply_impulse(impulse.into(), true);
            ball.apply_torque_impulse(solids.angular_impulse(twin)?.into(), true);
            lift += if frame >= FRAMES - 60 { impulse[1] } else { 0.0 };
            reading = None;
        }
        physics.step();
        world.set_solid_state(twin, state_of(&physics.bodies[body]))?;
        world.step(1)?;
        // Impulses add up until they are read, so a late frame loses none.
        if reading.is_none() {
            reading = Some(world.read_solids()?);
        }
        // A game would draw here, and its display would keep it in step with the GPU.
        world.wait()?;
    }

    let (place, weight) = (physics.bodies[body].translation(), MASS * 9.81);
    println!(
        "The ball is at {place:.2}. In the last second the cloth bore {lift:.1} N of its {weight:.1}."
    );
    assert!(place.length() < 0.5 && (lift / weight - 1.0).abs() < 0.1);
    Ok(())
}
