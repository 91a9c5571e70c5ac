//! What only the GPU knows the shape or the place of.

use std::sync::Arc;

use taffeta::{Cloth, Collider, Pin, Pose, Rope, SolidState};
use taffeta_render::{Appearance, Mode, Offscreen};

use crate::{BACKGROUND, Picture, close, head_on, upright, world};

#[test]
fn ropes_solids_and_tears_are_drawn_where_they_are_in_every_mode_and_in_the_mask() {
    let mut world = world();
    world.set_gravity([0.0; 3]).unwrap();
    let mut cloth = Cloth::new(upright(0.6, 4, [-0.3, 0.5, 0.0]));
    let column = |first: u32| Pin::vertices((first..16).step_by(4));
    (cloth.pins, cloth.self_collision, cloth.damping) = (vec![column(0), column(3)], false, 30.0);
    cloth.tear_strain = Some(0.1);
    let id = world.add_cloth(&cloth).unwrap();
    let mut rope = Rope::new(vec![[-0.5, -0.2, 0.0], [0.0, -0.2, 0.0], [0.5, -0.2, 0.0]]);
    rope.radius = 0.07;
    world.add_rope(&rope).unwrap();
    let mut ball = Collider::sphere([0.0, -9.0, 0.0], 0.15);
    ball.mass = Some(1.0);
    let ball = world.add_collider(&ball).unwrap();
    let pulled = |&vertex: &u32| {
        let [x, y, z] = cloth.mesh.positions[vertex as usize];
        [x + 0.9 * f32::from(vertex % 4 == 3), y, z]
    };
    let targets = Vec::from_iter(world.cloth_info(id).unwrap().pinned.iter().map(pulled));
    world.move_pins(id, &targets).unwrap();
    world.step(30).unwrap();
    let thrown = SolidState::new(Pose::at([-0.5, -0.7, 0.0]), [12.0, 0.0, 0.0], [0.0; 3]);
    world.set_solid_state(ball, thrown).unwrap();
    world.step(5).unwrap();

    let mut offscreen = Offscreen::new(world.gpu(), [80; 2]).unwrap();
    let pixel = |[x, y]: [f32; 2]| [40.0 + 40.0 * x, 40.0 - 40.0 * y].map(|it| it as usize);
    let spots = [
        ([0.15, 0.5], 0),
        ([0.3, -0.24], 2),
        ([0.3, -0.32], 0),
        ([-0.53, -0.2], 2),
        ([0.5, -0.7], 3),
        ([-0.5, -0.7], 0),
    ];
    let mut looks = [Mode::Smooth, Mode::Wire, Mode::Smooth].map(head_on);
    looks[2].cloth_appearances = vec![Some(Arc::new(Appearance::default()))];
    for look in &looks {
        let picture = Picture::new(&offscreen.picture(&mut world, look).unwrap(), 80);
        assert!((0..40).all(|y| close(picture.at(46, y), BACKGROUND)), "{:?}", look.mode);
        assert!(picture.drawn().any(|(x, y)| x > 70 && y < 40));
        for ([x, y], label) in spots.map(|(at, label)| (pixel(at), label)) {
            assert_eq!(close(picture.at(x, y), BACKGROUND), label == 0, "{x}, {y}");
        }
    }
    let mask = offscreen.segmentation(&mut world, &looks[0]).unwrap().mask;
    assert_eq!(spots.map(|(at, _)| mask[pixel(at)[0] + 80 * pixel(at)[1]]), spots.map(|it| it.1));
}
