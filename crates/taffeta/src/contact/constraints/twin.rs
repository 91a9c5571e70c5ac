//! The constraints' kernels against a plain CPU version, on cloth so limp that each node goes its own way.

use crate::{Cloth, Fabric, Gpu, Mesh, Settings, Stitch, StitchSide, World};
use glam::Vec3;

const THICKNESS: f32 = 0.002;

#[test]
fn a_vertex_is_drawn_to_an_edge_as_on_the_cpu() {
    let gpu = Gpu::with_default_limits().unwrap();
    let settings = Settings { air_density: 0.0, gravity: [0.0; 3], ..Settings::default() };
    let starts = [Vec3::new(0.1, 0.05, 0.02), Vec3::ZERO, Vec3::new(0.4, 0.0, 0.0)];
    for length in [0.0, 0.03] {
        let mut world = World::new(&gpu, settings.clone()).unwrap();
        let mut add = |corners: [Vec3; 3], density| {
            let mut cloth = Cloth::new(Mesh::new(corners.map(Into::into).into(), vec![[0, 1, 2]]));
            let limp = Fabric { stretch: [1e-6; 2], shear: 1e-6, bend: 0.0, ..cloth.fabric };
            (cloth.fabric, cloth.self_collision) = (Fabric { density, ..limp }, false);
            cloth.thickness = Some(THICKNESS);
            world.add_cloth(&cloth).unwrap()
        };
        // Both have an area of 0.08 m².
        let light = add([Vec3::ZERO, Vec3::X, Vec3::Y].map(|way| starts[0] + 0.4 * way), 0.1);
        let heavy = add([starts[1], starts[2], Vec3::new(0.0, -0.4, 0.0)], 0.3);
        let (a, b) = (StitchSide::ordered(light, [0]), StitchSide::ordered(heavy, [0, 1]));
        world.add_stitch(&Stitch { length, ..Stitch::new(a, b) }).unwrap();
        world.step(15).unwrap();
        let frame = world.read().unwrap().wait().unwrap();
        let [light, heavy] = [light, heavy].map(|it| frame.positions(it).unwrap());

        let steps = 15 * world.fabric.slicing().slices;
        let (weights, inverse_masses) = ([1.0, -0.75, -0.25], [3.0, 1.0, 1.0]);
        let seconds = 0.25 / steps as f32;
        let (mut positions, mut velocities, mut speed) = (starts, [Vec3::ZERO; 3], 0.0_f32);
        for _ in 0..steps {
            let gap = |of: &[Vec3; 3]| (0..3).map(|at| of[at] * weights[at]).sum::<Vec3>();
            let start = gap(&positions).length();
            speed = (speed.min((6.0 * (start - length).max(0.0)).sqrt()) + 3.0 * seconds).min(1.0);
            (0..3).for_each(|at| positions[at] += velocities[at] * seconds);
            let free = gap(&positions);
            let excess = free - free.clamp_length_max(length.max(start - speed * seconds));
            let mobility: f32 =
                (0..3).map(|at| weights[at] * weights[at] * inverse_masses[at]).sum();
            for at in 0..3 {
                let change = -excess * weights[at] * inverse_masses[at] / mobility;
                positions[at] += change;
                velocities[at] += change / seconds;
            }
        }
        assert!(positions[0].distance(starts[0]) > 0.02);
        for (got, wanted) in [light[0], heavy[0], heavy[1]].into_iter().zip(positions) {
            assert!(wanted.distance(got.into()) < 1e-3, "{length}: {got:?} for {wanted}");
        }
    }
}
