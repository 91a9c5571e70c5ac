//! Seeded random meshes, fabrics and winds, none of which may blow up or panic.

use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use taffeta::{Cloth, Error, Fabric, Mesh, Pin, RestShape, Warning, Wind};

use crate::support::*;

const TICKS: u32 = 12;

/// Evenly spread over the powers of ten.
fn magnitude(powers: std::ops::Range<f32>) -> impl Strategy<Value = f32> {
    powers.prop_map(|power| 10f32.powf(power))
}

prop_compose! {
    fn fabrics()(
        density in magnitude(-1.7..0.3),
        stretch in [magnitude(1.0..6.0), magnitude(1.0..6.0)],
        shear in prop_oneof![1 => Just(0.0), 4 => magnitude(-1.0..5.0)],
        bend in prop_oneof![1 => Just(0.0), 4 => magnitude(-8.0..-4.0)],
        internal_damping in prop_oneof![Just(0.0), magnitude(-3.0..1.0)],
        [drag, lift] in [0.0..3f32, 0.0..3f32],
    ) -> Fabric {
        let mut fabric = Fabric::default();
        (fabric.stretch, fabric.shear, fabric.bend) = (stretch, shear, bend);
        fabric.density = density;
        (fabric.internal_damping, fabric.drag, fabric.lift) = (internal_damping, drag, lift);
        fabric
    }
}

prop_compose! {
    fn winds()(velocity in prop::array::uniform3(-15.0..15f32), gust in 0.0..1f32) -> Wind {
        let mut wind = Wind::steady(velocity);
        wind.gust = gust;
        wind
    }
}

prop_compose! {
    /// A crumpled square metre with holes, and with some triangles turned over.
    fn sheets()(side in 2..9u32, roughness in 0.0..1f32, seed: u64) -> Mesh {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut mesh = upright(1.0, side);
        for part in mesh.positions.as_flattened_mut() {
            *part += (random.f32() - 0.5) * roughness / side as f32;
        }
        let first = mesh.triangles[0];
        mesh.triangles.retain(|&triangle| triangle == first || random.f32() > 0.1);
        mesh.triangles.iter_mut().for_each(|triangle| random.shuffle(triangle));
        Mesh::new(mesh.positions, mesh.triangles)
    }
}

prop_compose! {
    /// Any triangles between points of a coarse lattice, so that every kind of flaw is common.
    fn soups()(
        points in prop::collection::vec(prop::array::uniform3(0..3u8), 12),
        triangles in prop::collection::vec(prop::array::uniform3(0..12u32), 1..30),
    ) -> Mesh {
        Mesh::new(points.iter().map(|at| at.map(|part| 0.4 * f32::from(part))).collect(), triangles)
    }
}

/// Nothing may be rolled back, or get further than the wind and gravity could carry it.
fn stays_sound(cloth: &Cloth, wind: Wind) -> Result<(), TestCaseError> {
    let mut world = calm();
    world.set_wind(wind).unwrap();
    let id = match world.add_cloth(cloth) {
        Err(Error::EmptyMesh | Error::EmptyPin { .. }) => {
            return Err(TestCaseError::reject("empty"));
        }
        added => added.unwrap(),
    };
    world.step(TICKS).unwrap();
    let mut warnings = troubles(&mut world);
    warnings
        .retain(|it| !matches!(it, Warning::MeshDefects { .. } | Warning::StartsCrossed { .. }));
    prop_assert_eq!(warnings, []);

    let frame = read(&mut world);
    let carried = 2.0 * Vec3::from(wind.velocity).length() * TICKS as f32 / 60.0;
    let moved = gap(frame.positions(id).unwrap(), &cloth.mesh.positions);
    prop_assert!(moved < carried + 1.0, "a vertex moved by {moved} m");
    prop_assert!(frame.normals(id).unwrap().iter().all(|&at| Vec3::from(at).is_normalized()));
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        max_shrink_iters: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_fabric_blows_up_on_a_crumpled_sheet(
        mesh in sheets(),
        fabric in fabrics(),
        wind in winds(),
        quality in magnitude(-1.0..0.2),
        pinned: bool,
        flat: bool,
    ) {
        let mut cloth = Cloth::new(mesh);
        (cloth.fabric, cloth.quality) = (fabric, quality.max(0.1));
        cloth.pins.extend(pinned.then(|| Pin::vertices([0, 1])));
        cloth.rest_shape = if flat { RestShape::Flat } else { RestShape::Mesh };
        stays_sound(&cloth, wind)?;
    }

    #[test]
    fn no_triangle_soup_blows_up(
        mesh in soups(),
        fabric in fabrics(),
        wind in winds(),
        pinned in prop::collection::vec(0..12u32, 0..4),
    ) {
        let mut cloth = Cloth::new(mesh);
        cloth.fabric = fabric;
        cloth.pins.extend((!pinned.is_empty()).then(|| Pin::vertices(pinned)));
        stays_sound(&cloth, wind)?;
    }
}
