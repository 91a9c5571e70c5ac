//! The kernels that skin a body, against skinning on the host.

use crate::characters::{
    Bind, Channel, Character, Clip, Interpolation, Joint, MorphChannel, MorphTarget, Skin,
    Transform, Values, Weights,
};
use crate::gpu::Mapping;
use crate::interop::character_buffers;
use crate::{Cloth, Collider, Gpu, Mesh, Pose, Settings, World};
use glam::{Quat, Vec3, Vec4};

/// A sheet on a chain of joints, with every transform and weight drawn at random.
pub(crate) fn tangle(seed: u64) -> Character {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut near = |middle: f32| [(); 3].map(|()| middle + 0.4 * random.f32() - 0.2);
    let turn = |axis: [f32; 3]| Quat::from_scaled_axis(axis.into()).to_array();
    let mut transform = || Transform::new(near(0.0), turn(near(0.0)), near(1.0));
    let joints = (0..5u32).map(|at| Joint::new("", at.checked_sub(1), transform())).collect();
    let binds = (0..7).map(|at| Bind::new(at % 5, transform().matrix())).collect();
    let channel = |joint| {
        let turns = Values::Rotation(vec![turn(near(0.0)), turn(near(0.0))]);
        Channel::new(joint, vec![0.0, 0.2], turns, Interpolation::Linear)
    };
    let mut clip = Clip::new("", (0..5).map(channel).collect());
    let swell =
        |target| MorphChannel::new(target, vec![0.0, 0.1], vec![-0.5, 1.0], Interpolation::Linear);
    clip.morph_channels = vec![swell(0), swell(2)];
    let mut target = |step: u32| {
        MorphTarget::new("", (0..20).map(|at| if at % step == 0 { near(0.0) } else { [0.0; 3] }))
    };
    let morph_targets = vec![target(2), target(1), target(3)];
    let mesh = Mesh::grid([1.0; 2], [5, 4]).unwrap();
    let weights =
        |vertex: u32| Weights::strongest((0..=vertex).map(|_| (random.u32(0..7), random.f32())));
    let mut character =
        Character::new(joints, mesh, Skin::new(binds, (0..20).map(weights).collect()));
    (character.clips, character.clip, character.scale) = (vec![clip], Some(0), 0.5);
    character.morph_targets = morph_targets;
    character
}

#[test]
fn bodies_are_skinned_for_contact_and_for_drawing_as_on_the_host() {
    let gpu = Gpu::with_default_limits().unwrap();
    let mut world = World::new(&gpu, Settings::default()).unwrap();
    world.add_cloth(&Cloth::new(Mesh::grid([1.0; 2], [2; 2]).unwrap())).unwrap();
    let mut still = Collider::mesh(Mesh::grid([1.0; 2], [3; 2]).unwrap());
    (still.pose, still.max_pressure) = (Pose::at([0.0, 9.0, 0.0]), Some(1.0));
    let bodies = [1, 2].map(|seed| {
        world.add_collider(&still).unwrap();
        let mut body = Collider::character(tangle(seed));
        body.pose = Pose::at([0.0, 3.0 * seed as f32, 0.0]);
        (world.add_collider(&body).unwrap(), tangle(seed), Vec3::from(body.pose.position))
    });
    world.advance_to(2.25 / 60.0).unwrap();
    let obstacles = &world.planes.as_ref().unwrap().obstacles;
    let shapes = Mapping::read_now::<[Vec4; 2]>(&gpu, &obstacles.shapes.buffer);

    for (number, (id, character, place)) in bodies.into_iter().enumerate() {
        let [start, end] = [2.0, 3.0].map(|tick| {
            let positions = character.positions(Some(0), tick / 60.0).unwrap();
            positions.into_iter().map(|at| Vec3::from(at) + place).collect::<Vec<_>>()
        });
        let nodes = crate::mesh::Topology::new(&character.mesh).vertex_of;
        for (shape, vertex) in shapes[9 + 29 * number..].iter().zip(nodes) {
            assert!(shape[0].truncate().distance(start[vertex as usize]) < 1e-5);
            assert!(shape[1].truncate().distance(end[vertex as usize]) < 1e-5);
        }

        let on_host = world.collider_positions(id).unwrap();
        let drawn = Vec::from_iter(on_host.iter().copied().map(Vec3::from));
        let mut normals = [Vec3::ZERO; 20];
        for corners in &character.mesh.triangles {
            let [a, b, c] = corners.map(|at| drawn[at as usize]);
            corners.iter().for_each(|&at| normals[at as usize] += (b - a).cross(c - a));
        }
        let buffers = character_buffers(&mut world, id).unwrap();
        let got =
            [&buffers.positions, &buffers.normals].map(|it| Mapping::read_now::<Vec4>(&gpu, it));
        for vertex in 0..20 {
            assert!(got[0][vertex].distance(drawn[vertex].extend(1.0)) < 1e-5);
            assert!(got[1][vertex].distance(normals[vertex].normalize().extend(0.0)) < 1e-3);
            // Joints and weights are blended apart, so their product is not quite.
            assert!(drawn[vertex].distance(start[vertex].lerp(end[vertex], 0.25)) < 1e-3);
        }
    }
}
