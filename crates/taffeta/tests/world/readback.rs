//! Reading positions while the world runs on.

use taffeta::Error;

use crate::support::*;

#[test]
fn a_readback_that_is_only_polled_arrives_once_with_the_frame_it_was_asked_in() {
    let mut world = gusty();
    let trio = Trio::add_to(&mut world);
    world.step(6).unwrap();
    let mut readback = world.read().unwrap();
    world.step(6).unwrap();
    let frame = loop {
        match readback.try_take().unwrap() {
            Some(frame) => break frame,
            None => std::thread::yield_now(),
        }
    };
    assert_eq!(frame.time(), 0.1);
    assert_same_bits(&trio.points(&frame), &Trio::undisturbed(6), "the polled frame");
    assert!(matches!(readback.try_take(), Err(Error::InvalidValue { .. })));
}

#[test]
fn readbacks_can_overlap_be_dropped_and_outlive_their_world() {
    let mut world = gusty();
    let trio = Trio::add_to(&mut world);
    let [first, dropped, last] = [(); 3].map(|()| {
        world.step(2).unwrap();
        world.read().unwrap()
    });
    drop(dropped);
    world.remove_cloth(trio.fabric).unwrap();
    world.step(1).unwrap();
    drop(world);
    for (readback, ticks) in [(last, 6), (first, 2)] {
        let frame = pollster::block_on(readback).unwrap();
        assert_same_bits(&trio.points(&frame), &Trio::undisturbed(ticks), "an awaited frame");
    }
}

#[test]
fn reading_just_the_cloths_leaves_the_particles_out() {
    let mut world = gusty();
    let trio = Trio::add_to(&mut world);
    let frame = world.read_cloths().unwrap().wait().unwrap();
    assert_eq!(frame.positions(trio.fabric).unwrap(), banner(6).mesh.positions);
    assert!(frame.particles(trio.particles).is_err());
}

#[test]
fn an_empty_world_keeps_time_and_can_be_read() {
    let mut world = calm();
    world.step(30).unwrap();
    assert_eq!(read(&mut world).time(), 0.5);
}

#[test]
fn velocities_are_those_of_each_cloths_newest_tick() {
    let mut world = gusty();
    assert_eq!(world.read_velocities().unwrap().wait().unwrap(), Default::default());
    let trio = Trio::add_to(&mut world);
    world.step(5).unwrap();
    let before = read(&mut world);
    world.step(1).unwrap();
    let (after, readback) = (read(&mut world), world.read_velocities().unwrap());
    world.step(3).unwrap();
    let velocities = readback.wait().unwrap();
    for cloth in [trio.fabric, trio.springs] {
        let ways = before.positions(cloth).unwrap().iter().zip(after.positions(cloth).unwrap());
        let exact =
            Vec::from_iter(ways.map(|(from, to)| [0, 1, 2].map(|at| 60.0 * (to[at] - from[at]))));
        assert!(gap(&exact, &[[0.0; 3]; 36]) > 0.05);
        assert_within(velocities.of(cloth).unwrap(), &exact, 1e-5, "velocities");
    }
}

#[test]
fn strain_counts_from_the_rest_shape_of_either_model() {
    let (mut world, mut fabric, mut springs) = (calm(), banner(6), spring_banner(6));
    (fabric.rest_scale, springs.spacing) = (0.8, [0.16; 2]);
    for cloth in [world.add_cloth(&fabric).unwrap(), world.add_spring_cloth(&springs).unwrap()] {
        let edges = world.edges(cloth).unwrap();
        assert_eq!((edges.ends().len(), &edges.ends()[..3]), (85, &[[0, 1], [0, 6], [0, 7]][..]));
        assert!(
            edges.strain(&fabric.mesh.positions).unwrap().iter().all(|it| (it - 0.25).abs() < 1e-5)
        );
        assert!(edges.strain(&[]).unwrap_err().to_string().contains("must be 36"));
    }
}
