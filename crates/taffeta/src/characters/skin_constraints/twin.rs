//! The skin constraints' kernels against a plain CPU version, on cloth that falls freely but for its limits.

use crate::characters::skinning::twin::tangle;
use crate::{
    Cloth, Collider, Fabric, Gpu, MaxDistance, Mesh, Settings, Skin, Wear, Weights, World,
};
use glam::Vec3;

#[test]
fn limits_hold_each_node_to_its_moving_skinned_position_as_on_the_cpu() {
    const REACH: f32 = 0.01;
    let gpu = Gpu::with_default_limits().unwrap();
    let settings = Settings { air_density: 0.0, ..Settings::default() };
    let mut world = World::new(&gpu, settings.clone()).unwrap();
    let mut body = tangle(3);
    // A garment would follow those, and `skinned` does not.
    body.clips[0].morph_channels.clear();
    let wearer = world.add_collider(&Collider::character(body.clone())).unwrap();
    // So limp that each node goes its own way.
    let corners = vec![[0.0, 2.0, 0.0], [0.3, 2.0, 0.0], [0.0, 2.0, 0.3]];
    let skin = Skin::new(body.skin.binds.clone(), body.skin.weights[..3].to_vec());
    let skinned = |seconds| body.skinned(&skin, &corners, Some(0), seconds).unwrap();
    let mut cloth = Cloth::new(Mesh::new(skinned(0.0), vec![[0, 1, 2]]));
    cloth.fabric = Fabric {
        stretch: [1e-6; 2],
        shear: 1e-6,
        bend: 0.0,
        internal_damping: 0.0,
        ..cloth.fabric
    };
    let max_distance = MaxDistance::Painted(vec![REACH; 3]);
    let wear =
        Wear { fit: crate::Fit::Start, skin: Some(skin.clone()), max_distance, ..Wear::default() };
    // The first cloth's rows and binds come before the second's.
    let mut other = cloth.clone();
    other.mesh.positions.iter_mut().for_each(|at| at[1] += 1.0);
    let whole = Skin::new(skin.binds[1..].to_vec(), vec![Weights::whole(0); 3]);
    world.add_worn_cloth(&other, wearer, &Wear { skin: Some(whole), ..wear.clone() }).unwrap();
    let id = world.add_worn_cloth(&cloth, wearer, &wear).unwrap();
    world.step(8).unwrap();
    let got = world.read().unwrap().wait().unwrap().positions(id).unwrap().to_vec();

    let steps = world.fabric.slicing().slices;
    let substeps = world.cloth_info(id).unwrap().substeps / steps;
    let substep = settings.tick_seconds() / (steps * substeps) as f32;
    for (vertex, got) in got.into_iter().enumerate() {
        let skin_target = |tick: u8| Vec3::from(skinned(f32::from(tick) / 60.0)[vertex]);
        let (mut position, mut velocity, mut held) = (skin_target(0), Vec3::ZERO, 0);
        for (tick, step) in (0..8).flat_map(|tick| (1..=steps).map(move |step| (tick, step))) {
            for _ in 0..substeps {
                velocity += Vec3::from(settings.gravity) * substep;
                position += velocity * substep;
            }
            let span = position
                - skin_target(tick).lerp(skin_target(tick + 1), step as f32 / steps as f32);
            if span.length() > REACH {
                let (away, target_velocity) =
                    (span.normalize(), (skin_target(tick + 1) - skin_target(tick)) * 60.0);
                position -= away * (span.length() - REACH);
                velocity -= away * (velocity - target_velocity).dot(away).max(0.0);
                held += 1;
            }
        }
        assert!(held > 0 && position.distance(got.into()) < 1e-4, "{got:?} for {position}");
    }
}
