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
