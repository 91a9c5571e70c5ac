//! Characters that are suddenly somewhere else.

use taffeta::{Ending, Keyframe, Motion, Pose};

use super::*;

/// A cape that sticks out behind, and so swings.
fn swinging() -> Cloth {
    let mut cloth = cape();
    cloth.mesh.positions.iter_mut().for_each(|at| at[2] -= 1.45 - at[1]);
    cloth
}

#[test]
fn after_a_teleport_with_a_turn_worn_cloth_swings_on_unshaken() {
    let (way, turn) = (Vec3::new(60.0, 0.0, -80.0), Quat::from_rotation_y(2.0));
    let carried = |points: &[Point]| -> Vec<Point> {
        points.iter().map(|&at| (turn * Vec3::from(at) + way).into()).collect()
    };
    let [mut jumper, mut stayer] = [(); 2].map(|()| Dressed::new(RUN, &swinging()));
    let before = [&mut jumper, &mut stayer].map(|dressed| dressed.after(8));
    jumper.world.teleport(jumper.figure, Pose::new(way.into(), turn.into())).unwrap();
    assert_within(&jumper.body(), &carried(&stayer.body()), 1e-4, "the body, at once");
    assert_within(&jumper.positions(), &carried(&before[0]), 1e-4, "at once");
    let later = stayer.after(6);
    assert!(gap(&later, &before[1]) > 0.1);
    assert_within(&jumper.after(6), &carried(&later), 0.01, "later");
}

#[test]
fn a_teleport_keeps_the_speed_of_a_character_that_the_program_moves() {
    let [jumper, stayer] = [2.0, 0.0].map(|aside| {
        let mut dressed = Dressed::new(None, &swinging());
        for frame in 1..=10 {
            let at = |x| Pose::at([x, 0.0, 0.05 * frame as f32]);
            dressed
                .world
                .move_collider(dressed.figure, at(if frame > 5 { aside } else { 0.0 }))
                .unwrap();
            if frame == 5 {
                dressed.world.teleport(dressed.figure, at(aside)).unwrap();
            }
            dressed.world.step(1).unwrap();
        }
        dressed.on_body()
    });
    assert_within(&jumper, &stayer, 0.01, "");
}

#[test]
fn a_jump_of_a_hundred_metres_without_a_teleport_is_recovered_from_at_once() {
    let mut stayer = Dressed::new(None, &swinging());
    stayer.after(10);
    for by_joints in [false, true] {
        let mut jumper = Dressed::new(None, &swinging());
        jumper.after(4);
        let mut joints = figure(None).joint_matrices(None, 0.0).unwrap();
        joints.iter_mut().for_each(|joint| joint[3][0] += 100.0);
        match by_joints {
            true => jumper.world.pose_character(jumper.figure, &joints).unwrap(),
            false => {
                jumper.world.move_collider(jumper.figure, Pose::at([100.0, 0.0, 0.0])).unwrap()
            }
        }
        assert!(jumper.after(6)[15][0] > 99.0);
        assert_within(&jumper.on_body(), &stayer.on_body(), 0.01, &format!("joints: {by_joints}"));
        assert_eq!(troubles(&mut jumper.world), []);
    }
}

#[test]
fn a_clip_that_loops_back_to_its_start_does_not_fling_the_cloth() {
    let mut onward = Collider::character(figure(None));
    let keys = vec![Keyframe::default(), Keyframe::new(1.0, [0.0, 0.0, 10.0], [0.0; 3])];
    onward.motion = Some(Motion::new(keys, Ending::Continue));
    let mut runs = [
        Dressed::new(TRAVEL, &cape()),
        Dressed::in_world(airless(), &onward, &cape(), &Wear::default()),
    ];
    for dressed in &mut runs {
        // So that both get under way alike, and the jerk of that is over.
        dressed.world.step(1).unwrap();
        dressed.world.remove_cloth(dressed.cloth).unwrap();
        dressed.cloth =
            dressed.world.add_worn_cloth(&swinging(), dressed.figure, &Wear::default()).unwrap();
        dressed.world.step(14).unwrap();
    }
    let [looping, onward] = &mut runs;
    assert!((looping.body()[0][2] - 0.3).abs() < 1e-5 && (onward.body()[0][2] - 2.5).abs() < 1e-5);
    assert_within(&looping.on_body(), &onward.on_body(), 0.015, "after two loops");
}

#[test]
fn a_change_to_a_clip_that_is_far_away_does_not_fling_the_cloth() {
    let mut body = figure(None);
    body.clips[0].channels = vec![moves(HIPS, &[0.0], &[[1.5, 1.0, 0.0]])];
    let mut dressed =
        Dressed::in_world(airless(), &Collider::character(body), &cape(), &Wear::default());
    dressed.after(2);
    let hanging = dressed.on_body();
    dressed.world.play(dressed.figure, RUN, true, 0.1).unwrap();
    assert!(dressed.after(4)[0][0] > 1.0);
    assert_within(&dressed.on_body(), &hanging, 0.005, "");
}

#[test]
fn a_reset_garment_starts_at_its_skinned_positions_and_swings_as_it_first_did() {
    let mut dressed = Dressed::new(None, &swinging());
    let start = dressed.on_body();
    dressed.world.step(4).unwrap();
    let swung = dressed.on_body();
    dressed.world.teleport(dressed.figure, Pose::at([5.0, 0.0, 0.0])).unwrap();
    dressed.world.step(8).unwrap();
    assert!(gap(&dressed.on_body(), &start) > 0.1);
    dressed.world.reset_cloth(dressed.cloth).unwrap();
    assert_within(&dressed.on_body(), &start, 1e-4, "at once");
    dressed.world.step(4).unwrap();
    assert_within(&dressed.on_body(), &swung, 1e-3, "later");
}
