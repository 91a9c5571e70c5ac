//! Clips, and joints that the program poses.

use std::f32::consts::FRAC_PI_2;

use taffeta::Pose;

use super::*;

/// A triangle on one joint, with a clip of one channel.
fn prop(channel: Channel) -> Character {
    let mesh = Mesh::new(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], vec![[0, 1, 2]]);
    let skin = Skin::new(vec![Bind::rigid(0)], vec![Weights::whole(0); 3]);
    let mut prop = Character::new(vec![Joint::new("", None, Transform::default())], mesh, skin);
    (prop.clips, prop.clip) = (vec![Clip::new("", vec![channel])], Some(0));
    prop
}

fn alone(character: Character) -> (World, ColliderId) {
    let mut world = calm();
    let id = world.add_collider(&Collider::character(character)).unwrap();
    (world, id)
}

fn body(world: &World, id: ColliderId) -> Vec<Point> {
    world.collider_positions(id).unwrap().to_vec()
}

#[test]
fn each_interpolation_follows_its_formula_and_holds_at_its_ends() {
    // The spline's values and slopes are those of t³, which it must then give exactly.
    let cases = [
        (Interpolation::Step, vec![1.0, 27.0], 1.0),
        (Interpolation::Linear, vec![1.0, 27.0], 7.5),
        (Interpolation::CubicSpline, vec![-9.0, 1.0, 3.0, 27.0, 27.0, -9.0], 3.375),
    ];
    for (interpolation, values, between) in cases {
        let values = Values::Translation(values.into_iter().map(|z| [0.0, 0.0, z]).collect());
        let prop = prop(Channel::new(0, vec![1.0, 3.0], values, interpolation));
        let z = |seconds| prop.positions(Some(0), seconds).unwrap()[0][2];
        assert_eq!([0.0, 1.5, 3.0, 9.0].map(z), [1.0, between, 27.0, 27.0], "{interpolation:?}");
    }
}

#[test]
fn a_rotation_is_even_and_takes_the_shorter_way() {
    let prop = prop(turns(0, &[0.0, 1.0], Vec3::Z, &[0.0, FRAC_PI_2 - TAU]));
    let (sin, cos) = (FRAC_PI_2 / 3.0).sin_cos();
    assert_within(&prop.positions(Some(0), 1.0 / 3.0).unwrap()[1..2], &[[cos, sin, 0.0]], 1e-6, "");
}

#[test]
fn a_joint_carries_its_children_in_any_order_and_the_collider_places_them() {
    let mut prop = prop(moves(0, &[0.0], &[[1.0, 0.0, 0.0]]));
    let turned = Transform::new([0.0, 0.0, 5.0], Quat::from_rotation_z(FRAC_PI_2).into(), [2.0; 3]);
    prop.joints.push(Joint::new("parent", None, Transform::from_matrix(turned.matrix())));
    (prop.joints[0].parent, prop.scale) = (Some(1), 0.1);
    let mut collider = Collider::character(prop);
    collider.pose = Pose::new([7.0, 0.0, 0.0], Quat::from_rotation_x(FRAC_PI_2).into());
    let mut world = calm();
    let id = world.add_collider(&collider).unwrap();
    assert_within(
        &body(&world, id),
        &[[7.0, -0.5, 0.2], [7.0, -0.5, 0.4], [6.8, -0.5, 0.2]],
        1e-6,
        "",
    );
}

#[test]
fn a_clip_plays_on_simulated_time_at_its_speed_and_loops_or_holds() {
    for (looping, expected) in [(true, 0.1), (false, 0.6)] {
        let mut runner = figure(RUN);
        (runner.looping, runner.speed) = (looping, 2.0);
        let (mut world, id) = alone(runner.clone());
        let revision = world.collider_info(id).unwrap().revision;
        world.step(39).unwrap();
        assert_within(&body(&world, id), &runner.positions(RUN, expected).unwrap(), 1e-5, "late");
        assert!(!looping || world.collider_info(id).unwrap().revision != revision);
        world.reset().unwrap();
        assert_eq!(body(&world, id), runner.positions(RUN, 0.0).unwrap());
    }
}

#[test]
fn a_change_of_clip_fades_from_the_present_pose_without_a_jerk() {
    let (mut world, id) = alone(figure(STRIDE));
    world.step(1).unwrap();
    world.play(id, RUN, true, 0.25).unwrap();
    for _ in 0..15 {
        let before = body(&world, id);
        world.step(1).unwrap();
        // A foot is 0.5 m from where the clip starts it, and runs 0.06 m in a tick.
        assert_within(&body(&world, id), &before, 0.08, "in a tick");
    }
    assert_within(&body(&world, id), &figure(None).positions(RUN, 0.25).unwrap(), 1e-5, "faded");
}

#[test]
fn a_clip_that_ends_in_another_pose_loops_without_a_jerk() {
    let mut kicker = figure(RUN);
    kicker.clips[0].channels = vec![turns(THIGHS[0], &[0.0, 0.8], Vec3::X, &[0.0, 0.6])];
    let (mut world, id) = alone(kicker.clone());
    for _ in 0..78 {
        let before = body(&world, id);
        world.step(1).unwrap();
        assert_within(&body(&world, id), &before, 0.04, "in a tick");
    }
    assert_within(&body(&world, id), &kicker.positions(RUN, 0.5).unwrap(), 1e-5, "in the clip");
}

#[test]
fn a_clip_that_ends_nearly_as_it_starts_plays_exactly() {
    let mut kicker = figure(RUN);
    kicker.clips[0].channels = vec![turns(THIGHS[0], &[0.0, 0.095], Vec3::X, &[0.0, 0.04])];
    let (mut world, id) = alone(kicker.clone());
    world.step(6).unwrap();
    assert_within(&body(&world, id), &kicker.positions(RUN, 0.005).unwrap(), 1e-5, "at the seam");
}

#[test]
fn joints_from_the_program_move_cloth_as_the_same_clip_does_at_any_frame_rate() {
    let mut spinner = figure(RUN);
    spinner.clips[0].channels = vec![turns(HIPS, &[0.0, 1.0], Vec3::Y, &[0.0, 2.0])];
    // A turn about the hips is even only for joints on its axis.
    let wear = Wear::default();
    let wearer = Collider::character(spinner.clone());
    let by_clip = Dressed::in_world(airless(), &wearer, &cape(), &wear).after(10);
    assert!(gap(&by_clip, &cape().mesh.positions) > 0.05);
    for rate in [12, 144] {
        let mut posed = Dressed::new(None, &cape());
        for frame in 0..=rate / 6 {
            let seconds = frame as f32 / rate as f32;
            let joints = spinner.joint_matrices(RUN, seconds).unwrap();
            posed.world.pose_character(posed.figure, &joints).unwrap();
            posed.world.advance(1.0 / f64::from(rate)).unwrap();
            assert_within(&posed.body(), &spinner.positions(RUN, seconds).unwrap(), 1e-5, "drawn");
        }
        assert_within(&posed.after(0), &by_clip, 1e-3, &format!("at {rate} Hz"));
    }
}

#[test]
fn the_frame_rate_and_a_reset_do_not_change_a_bit_of_worn_cloth() {
    let mut dressed = Dressed::new(TRAVEL, &cape());
    let stepped = dressed.after(10);
    for rate in [24, 144] {
        dressed.world.reset().unwrap();
        for _ in 0..=rate / 6 {
            dressed.world.advance(1.0 / f64::from(rate)).unwrap();
        }
        assert_same_bits(&dressed.after(0), &stepped, &format!("at {rate} Hz"));
    }
}

#[test]
fn parts_that_only_touch_at_rest_are_not_welded_and_leave_cloth_between_them() {
    // Two halves of a shelf, which slide apart under a cloth.
    let mut mesh = Mesh::grid([0.5, 1.0], [2, 2]).unwrap();
    mesh.positions.extend(moved_by(&mesh.positions, Vec3::X * 0.5));
    mesh.uvs = None;
    mesh.triangles.extend([[4, 6, 7], [4, 7, 5]]);
    let weights = (0..8).map(|vertex| Weights::whole(vertex / 4)).collect();
    let mut shelf = prop(moves(1, &[0.0], &[[1.0, 0.0, 0.0]]));
    shelf.joints.push(shelf.joints[0].clone());
    (shelf.mesh, shelf.skin) = (mesh, Skin::new(vec![Bind::rigid(0), Bind::rigid(1)], weights));
    let (mut world, _) = alone(shelf);
    let [between, over] = [0.75, 1.5].map(|x| {
        let mut cloth = Cloth::new(Mesh::grid([0.2; 2], [3; 2]).unwrap());
        cloth.mesh.positions = moved_by(&cloth.mesh.positions, Vec3::new(x, 0.01, 0.0));
        world.add_cloth(&cloth).unwrap()
    });
    world.step(8).unwrap();
    assert!(centre(&positions(&mut world, between)).y < -0.02);
    assert!(centre(&positions(&mut world, over)).y > 0.0);
}

#[test]
fn joints_as_they_are_shown_are_in_the_world_and_have_the_scale() {
    let mut runner = figure(TRAVEL);
    runner.scale = 2.0;
    let (mut world, id) = alone(runner);
    world.teleport(id, Pose::at([5.0, 0.0, 0.0])).unwrap();
    world.advance_to(0.04).unwrap();
    let columns = world.joint_matrices(id).unwrap()[HIPS as usize].map(|[x, y, z, _]| [x, y, z]);
    assert_within(&[columns[1], columns[3]], &[[0.0, 2.0, 0.0], [5.0, 2.0, 0.8]], 1e-5, "");
}

#[test]
fn a_snapshot_is_refused_if_its_clip_has_moved_but_not_if_it_was_renamed() {
    let playing_first = |names: [&str; 3]| {
        let mesh = Mesh::grid([1.0; 2], [2; 2]).unwrap();
        let joints = vec![Joint::new("root", None, Transform::at([0.0; 3]))];
        let skin = Skin::new(vec![Bind::rigid(0)], vec![Weights::whole(0); 4]);
        let mut body = Character::new(joints, mesh, skin);
        let clip = |name| Clip::new(name, vec![moves(0, &[0.0, 1.0], &[[0.0; 3], [1.0; 3]])]);
        (body.clips, body.clip) = (names.map(clip).into(), Some(0));
        let mut world = airless();
        world.add_collider(&Collider::character(body)).unwrap();
        world
    };
    let snapshot = playing_first(["run", "hop", "sit"]).snapshot().unwrap().wait().unwrap();
    playing_first(["jog", "sit", "hop"]).resume(&snapshot).unwrap();
    let error = playing_first(["hop", "run", "sit"]).resume(&snapshot).unwrap_err().to_string();
    assert!(error.contains(r#"the clip "run", whose place "hop" has taken"#), "{error}");
}
