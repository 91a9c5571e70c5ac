//! Ticks of a fixed length, whatever the frames do.

use glam::Vec3;
use taffeta::World;

use crate::support::*;

/// Ways to cut half a second into frames.
fn frame_patterns() -> Vec<(String, Vec<f64>)> {
    let steady = |rate: usize| (format!("{rate} Hz"), vec![1.0 / rate as f64; rate / 2]);
    let mut random = fastrand::Rng::with_seed(1);
    let uneven: Vec<f64> = (0..25).map(|_| random.f64().powi(3)).collect();
    let total: f64 = uneven.iter().sum();
    let jitter = uneven.iter().map(|length| 0.5 * length / total).collect();
    vec![steady(30), steady(60), steady(144), ("jitter".into(), jitter)]
}

fn started() -> (World, Trio) {
    let mut world = gusty();
    let trio = Trio::add_to(&mut world);
    assert_eq!(world.advance(3.0).unwrap(), 0, "the first frame takes no time");
    (world, trio)
}

#[test]
fn the_frame_rate_does_not_change_a_bit() {
    let wanted = Trio::undisturbed(30);
    assert!(gap(&wanted[..36], &Trio::undisturbed(0)[..36]) > 0.1);
    for (pattern, frames) in frame_patterns() {
        let (mut world, trio) = started();
        let ticks: u32 = frames.into_iter().map(|frame| world.advance(frame).unwrap()).sum();
        assert_eq!((ticks, world.ticks()), (30, 30), "{pattern}");
        world.step(0).unwrap();
        assert_same_bits(&trio.shown(&mut world), &wanted, &pattern);
    }
}

#[test]
fn the_frame_rate_does_not_change_a_bit_while_the_program_moves_pins() {
    let run = |frames: Vec<f64>| {
        let (mut world, trio) = started();
        let swing = |world: &mut World, time: f64| {
            let offset = Vec3::new((4.0 * time).sin() as f32, time as f32, 0.0) * 0.3;
            [trio.fabric, trio.springs]
                .into_iter()
                .try_for_each(|cloth| world.move_pins(cloth, &pins_moved_by(world, cloth, offset)))
        };
        frames.into_iter().for_each(|frame| _ = world.advance_with(frame, swing).unwrap());
        world.step(0).unwrap();
        trio.shown(&mut world)
    };
    let runs: Vec<_> = frame_patterns().into_iter().map(|(name, all)| (name, run(all))).collect();
    assert!(runs[0].1[0][1] > 0.64, "the pins did not rise");
    for (pattern, points) in &runs[1..] {
        assert_same_bits(points, &runs[0].1, pattern);
    }
}

#[test]
fn a_ten_second_stall_costs_a_quarter_second() {
    let (mut world, trio) = started();
    assert_eq!(world.advance(10.0).unwrap(), 15);
    assert_eq!(world.advance(1.0 / 60.0).unwrap(), 1, "the stall left a debt");
    assert_eq!(world.time(), 16.0 / 60.0);
    world.step(0).unwrap();
    assert_same_bits(&trio.shown(&mut world), &Trio::undisturbed(16), "after the stall");
}

#[test]
fn the_same_scene_twice_gives_the_same_bits() {
    // Large enough for several workgroups, whose order must not matter.
    let run = || {
        let mut world = gusty();
        let (trio, large) = (Trio::add_to(&mut world), world.add_cloth(&banner(36)).unwrap());
        world.step(8).unwrap();
        let frame = read(&mut world);
        let large = [frame.positions(large).unwrap(), frame.normals(large).unwrap()];
        [&trio.points(&frame), large[0], large[1]].concat()
    };
    assert_same_bits(&run(), &run(), "the second run");
}

#[test]
fn a_frame_between_ticks_shows_a_blend_of_the_last_two() {
    let [earlier, later] = [9, 10].map(Trio::undisturbed);
    let (mut world, trio) = started();
    world.advance(10.0 / 60.0).unwrap();
    for share in [0.25, 0.5, 0.75] {
        assert_eq!(world.advance(0.25 / 60.0).unwrap(), 0);
        let frame = read(&mut world);
        assert!((frame.time() * 60.0 - 9.0 - f64::from(share)).abs() < 1e-6);
        let blend = |(&a, &b): (&Point, &Point)| Vec3::from(a).lerp(b.into(), share).into();
        let wanted: Vec<Point> = earlier.iter().zip(&later).map(blend).collect();
        assert_within(&trio.points(&frame), &wanted, 1e-6, &format!("a share of {share}"));
    }
}

#[test]
fn advancing_to_a_time_shows_exactly_that_time() {
    let (mut world, trio) = started();
    assert_eq!(world.advance_to(0.11).unwrap(), 7);
    assert!((read(&mut world).time() - 0.11).abs() < 1e-12);
    world.advance_to(0.2).unwrap();
    assert_same_bits(&trio.shown(&mut world), &Trio::undisturbed(12), "at 0.2 s");
}

#[test]
fn reset_rewinds_time_wind_pins_and_the_grab() {
    let (mut world, trio) = started();
    world.grab(trio.fabric, 35, [0.5, 0.0, 0.5]).unwrap();
    for cloth in [trio.fabric, trio.springs] {
        world.move_pins(cloth, &pins_moved_by(&world, cloth, Vec3::X * 0.2)).unwrap();
    }
    world.advance(0.21).unwrap();

    world.reset().unwrap();
    assert_eq!((world.ticks(), world.time()), (0, 0.0));
    assert_same_bits(&trio.shown(&mut world), &Trio::undisturbed(0), "at the start");
    assert_eq!(world.advance(0.2).unwrap(), 0);
    world.step(12).unwrap();
    assert_same_bits(&trio.shown(&mut world), &Trio::undisturbed(12), "run again");
}
