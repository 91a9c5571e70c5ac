//! What a game tells worn cloth: how much motion to feel, to sleep, and to be drawn skinned.

use taffeta::{Inertia, Pose};

use super::*;

fn feeling(change: impl FnOnce(&mut Inertia)) -> Wear {
    let mut wear = Wear::default();
    change(&mut wear.inertia);
    wear
}

/// A damped cape in air on a figure that is at each tick where `path` says, seen from the figure.
fn cape_after(ticks: u32, wear: &Wear, path: impl Fn(f32) -> (Vec3, f32)) -> Vec<Point> {
    let mut cloth = cape();
    cloth.damping = 2.0;
    let mut it = Dressed::in_world(calm(), &Collider::character(figure(None)), &cloth, wear);
    let place = |tick: u32| {
        let (position, angle) = path(tick as f32 / 60.0);
        (position, Quat::from_rotation_y(angle))
    };
    for (position, turn) in (1..=ticks).map(place) {
        it.world.move_collider(it.figure, Pose::new(position.into(), turn.into())).unwrap();
        it.world.step(1).unwrap();
    }
    let (position, turn) = place(ticks);
    it.positions()
        .into_iter()
        .map(|at| (turn.inverse() * (Vec3::from(at) - position)).into())
        .collect()
}

#[test]
fn cloth_that_feels_no_motion_hangs_as_on_a_wearer_that_stands() {
    let standing = cape_after(20, &Wear::default(), |_| (Vec3::ZERO, 0.0));
    let dodging =
        |time: f32| (Vec3::new(0.3 * (9.0 * time).sin(), 0.1 * time, 5.0 * time), 1.5 * time);
    assert!(gap(&cape_after(20, &Wear::default(), dodging), &standing) > 0.1);
    let unfelt = feeling(|it| (it.linear, it.angular) = (0.0, 0.0));
    assert_within(&cape_after(20, &unfelt, dodging), &standing, 0.003, "unfelt");
}

#[test]
fn a_share_or_a_limit_is_the_same_as_a_slower_wearer() {
    let running = |speed: f32| move |time: f32| (Vec3::Z * speed * time, 0.0);
    let slow = cape_after(15, &Wear::default(), running(1.0));
    assert_within(
        &cape_after(15, &feeling(|it| it.linear = 0.25), running(4.0)),
        &slow,
        1e-3,
        "a share",
    );
    assert_within(
        &cape_after(15, &feeling(|it| it.max_speed = Some(1.0)), running(7.0)),
        &slow,
        1e-3,
        "a limit",
    );

    let spinning = |rate: f32| move |time: f32| (Vec3::ZERO, rate * time);
    let slow = cape_after(15, &Wear::default(), spinning(1.0));
    let limited = feeling(|it| it.max_angular_speed = Some(1.0));
    assert!(gap(&cape_after(15, &Wear::default(), spinning(5.0)), &slow) > 0.1);
    assert_within(&cape_after(15, &limited, spinning(5.0)), &slow, 0.01, "turning");
}

#[test]
fn in_local_space_steady_running_blows_nothing_back() {
    let running =
        |time: f32| (Vec3::Z * 3.0 * if time < 0.5 { time * time } else { time - 0.25 }, 0.0);
    let lean = |wear: &Wear| -0.3 - centre(&cape_after(130, wear, running)).z;
    assert!(lean(&Wear::default()) > 0.1);
    assert!(lean(&feeling(|it| it.local_space = 1.0)).abs() < 0.01);
}

#[test]
fn inertia_changes_during_a_run_and_a_wrong_value_is_refused() {
    let mut it = Dressed::new(None, &cape());
    it.after(2);
    let still = it.on_body();
    it.world.set_inertia(it.cloth, feeling(|it| it.linear = 0.0).inertia).unwrap();
    it.world.move_collider(it.figure, Pose::at([0.0, 0.0, 1.0])).unwrap();
    it.after(5);
    assert_within(&it.on_body(), &still, 1e-3, "from then on");
    for (wrong, name) in [
        (feeling(|it| it.angular = 2.0), "angular"),
        (feeling(|it| it.max_speed = Some(f32::NAN)), "max_speed"),
    ] {
        assert!(
            it.world.set_inertia(it.cloth, wrong.inertia).unwrap_err().to_string().contains(name)
        );
    }
    let loose = it.world.add_cloth(&cape()).unwrap();
    assert!(it.world.set_blend(loose, 0.5).unwrap_err().to_string().contains("not worn"));
}

#[test]
fn a_sleeping_garment_goes_with_the_skin_and_wakes_without_a_jolt() {
    let mut narrow = skirt();
    narrow.mesh = tube(0.0, AROUND, &[1.05, 0.95, 0.85, 0.75, 0.65, 0.55].map(|y| [y, 0.19]));
    let mut it = Dressed::new(None, &narrow);
    it.after(30);
    let draped = it.on_body();
    it.world.sleep(it.cloth).unwrap();
    it.after(1);
    assert_same_bits(&it.on_body(), &draped, "asleep");
    it.world.play(it.figure, RUN, true, 0.0).unwrap();
    it.after(9);
    assert!(gap(&it.on_body(), &draped) > 0.1, "the legs take it along");
    it.after(27);
    it.world.play(it.figure, None, true, 0.0).unwrap();
    let mut place = 0.0;
    let mut run = |it: &mut Dressed, ticks: u32| {
        place += 0.1 * ticks as f32;
        it.world.move_collider(it.figure, Pose::at([place, 0.0, 0.0])).unwrap();
        it.after(ticks);
    };
    run(&mut it, 20);
    assert_within(&it.on_body(), &draped, 1e-4, "back at rest");
    it.world.wake(it.cloth).unwrap();
    run(&mut it, 3);
    assert_within(&it.on_body(), &draped, 0.015, "woken at 6 m/s");
    assert_eq!(troubles(&mut it.world), []);
}

#[test]
fn legs_do_not_pull_a_wide_skirt_apart_in_its_sleep() {
    let mut wide = skirt();
    wide.mesh = tube(0.0, AROUND, &[[1.05, 0.17], [0.9, 0.4], [0.6, 0.45], [0.4, 0.5]]);
    let mut it = Dressed::new(None, &wide);
    it.world.sleep(it.cloth).unwrap();
    it.world.play(it.figure, RUN, true, 0.0).unwrap();
    let strain = it.world.edges(it.cloth).unwrap().strain(&it.after(9)).unwrap();
    let hem = &strain[strain.len() / 2..];
    assert!(hem.iter().all(|it| it.abs() < 1e-3), "{hem:?}");
}

#[test]
fn a_blend_moves_what_is_drawn_and_not_what_is_simulated() {
    let [mut plain, mut blended] = [(); 2].map(|()| {
        Dressed::in_world(gusty(), &Collider::character(figure(None)), &cape(), &Wear::default())
    });
    blended.world.set_blend(blended.cloth, 0.0).unwrap();
    let (skinned, simulated) = (cape().mesh.positions, plain.after(12));
    assert!(gap(&simulated, &skinned) > 0.02);
    assert_within(&blended.after(12), &skinned, 1e-6, "skinned");
    blended.world.set_blend(blended.cloth, 0.25).unwrap();
    let between =
        skinned.iter().zip(&simulated).map(|(&a, &b)| Vec3::from(a).lerp(b.into(), 0.25).into());
    assert_within(&blended.positions(), &Vec::from_iter(between), 1e-6, "a quarter");
    blended.world.set_blend(blended.cloth, 1.0).unwrap();
    assert_same_bits(&blended.positions(), &simulated, "simulated");
}
