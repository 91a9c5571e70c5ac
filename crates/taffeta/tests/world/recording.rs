//! Recording a world's work into the caller's command encoder.

use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::Vec3;
use taffeta::interop::{self, wgpu};
use taffeta::{
    ClothId, Collider, ColliderId, Dimensions, MaxDistance, ParticleStart, Particles, Pose, Result,
    Settings, Warning, Wear, Wind, World,
};

use crate::characters::{RUN, figure, skirt};
use crate::devices::download;
use crate::support::*;

fn encoder() -> wgpu::CommandEncoder {
    interop::device(&GPU).create_command_encoder(&Default::default())
}

fn submit(encoder: wgpu::CommandEncoder) {
    interop::queue(&GPU).submit([encoder.finish()]);
}

fn recorded<T>(world: &mut World, work: impl FnOnce(&mut World) -> Result<T>) -> T {
    let mut encoder = encoder();
    let result = interop::record(world, &mut encoder, work).unwrap();
    submit(encoder);
    result
}

/// Not yet submitted.
fn two_ticks(world: &mut World) -> wgpu::CommandEncoder {
    let mut encoder = encoder();
    interop::record(world, &mut encoder, |world| world.step(2)).unwrap();
    encoder
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str, call: &str) {
    let message = result.err().map(|error| error.to_string()).unwrap_or_default();
    assert!(message.contains(cause), "{call}: {message:?}");
}

fn everything(world: &mut World) -> Vec<Point> {
    let frame = read(world);
    let cloths = world.cloths().flat_map(|it| [frame.positions(it), frame.normals(it)]);
    let particles = world.particle_sets().map(|set| frame.particles(set));
    cloths.chain(particles).flat_map(Result::unwrap).copied().collect()
}

/// A character that dresses and settles, with one of all else beside it.
struct Busy {
    flag: ClothId,
    ball: ColliderId,
    wearer: ColliderId,
}

impl Busy {
    fn new() -> (World, Self) {
        let mut settings = Settings::default();
        settings.settle = 0.03;
        let mut world = World::new(&GPU, settings).unwrap();
        let mut runner = figure(RUN);
        // So its first pose is just off its rest pose.
        runner.clips[0].channels[0].times[0] = -0.01;
        let mut runner = Collider::character(runner);
        let mut skirt = skirt();
        runner.pose = Pose::at([3.0, 0.0, 0.0]);
        skirt.mesh.positions = moved_by(&skirt.mesh.positions, 3.0 * Vec3::X);
        let wearer = world.add_collider(&runner).unwrap();
        let mut wear = Wear::default();
        wear.max_distance = MaxDistance::Graded(0.2);
        world.add_worn_cloth(&skirt, wearer, &wear).unwrap();
        let flag = world.add_cloth(&banner(5)).unwrap();
        let ball = world.add_collider(&Collider::sphere([0.0, 0.0, -0.22], 0.2)).unwrap();
        world.add_particles(&scattered(Dimensions::Three, 9)).unwrap();
        let start = ParticleStart::Scattered { count: 5, speed: [0.5, 1.0], seed: 2 };
        world.add_particles(&Particles::new(Dimensions::Three, start)).unwrap();
        (world, Self { flag, ball, wearer })
    }

    /// Returns the ticks that it took.
    fn frame(&self, world: &mut World, frame: usize) -> Result<u32> {
        let time = frame as f32;
        world.move_pins(self.flag, &pins_moved_by(world, self.flag, 0.02 * time * Vec3::X))?;
        world.move_collider(self.ball, Pose::at([0.0, 0.0, 0.03 * time - 0.22]))?;
        world.set_wind(Wind::steady([time, 0.0, 1.0]))?;
        match frame {
            2 => world.teleport(self.wearer, Pose::at([5.0, 0.0, 0.0]))?,
            3 => {
                let mut late = spring_banner(3);
                late.positions = moved_by(&late.positions, -3.0 * Vec3::X);
                world.add_spring_cloth(&late)?;
                world.add_particles(&scattered(Dimensions::Two, 3))?;
            }
            _ => {}
        }
        let ticks = world.advance([0.0, 0.06, 0.02, 0.001, 0.04][frame])?;
        interop::character_buffers(world, self.wearer)?;
        Ok(ticks)
    }

    fn result(&self, world: &mut World) -> Vec<Point> {
        let body = interop::character_buffers(world, self.wearer).unwrap().positions;
        let body = download::<[f32; 4]>(&GPU, &body).into_iter().map(|[x, y, z, _]| [x, y, z]);
        body.chain(everything(world)).collect()
    }
}

#[test]
fn recorded_frames_give_the_same_bits_as_submitted_ones() {
    let (mut world, busy) = Busy::new();
    let ticks = [0, 1, 2, 3, 4].map(|frame| busy.frame(&mut world, frame).unwrap());
    assert_eq!(ticks, [0, 3, 1, 0, 3]);
    let wanted = busy.result(&mut world);

    let (mut world, busy) = Busy::new();
    for frame in 0..5 {
        recorded(&mut world, |world| busy.frame(world, frame));
    }
    assert_same_bits(&busy.result(&mut world), &wanted, "an encoder a frame");

    let (mut world, busy) = Busy::new();
    let mut one = encoder();
    for frame in 0..5 {
        interop::record(&mut world, &mut one, |world| busy.frame(world, frame)).unwrap();
    }
    submit(one);
    assert_same_bits(&busy.result(&mut world), &wanted, "one encoder");
}

#[test]
fn nothing_runs_or_is_written_until_the_caller_submits() {
    let mut world = gusty();
    let trio = Trio::add_to(&mut world);
    let cloth = interop::cloth_buffers(&mut world, trio.fabric).unwrap();
    let dots = interop::particle_buffers(&world, trio.particles).unwrap();
    let on_gpu =
        || [&cloth.positions, &dots.current, &dots.previous].map(|it| download::<u32>(&GPU, it));
    let before = on_gpu();

    let mut encoder = encoder();
    let work = |world: &mut World| {
        // More ticks than a world otherwise queues before it waits.
        world.step(40)?;
        let readback = world.read()?;
        world.write_particles(trio.particles, &[[0.25; 3]; 21])?;
        Ok(readback)
    };
    let mut readback = interop::record(&mut world, &mut encoder, work).unwrap();
    assert_eq!(interop::cloth_buffers(&mut world, trio.fabric).unwrap(), cloth);
    assert_eq!(on_gpu(), before);
    assert!(readback.try_take().unwrap().is_none());

    submit(encoder);
    assert_same_bits(&trio.points(&readback.wait().unwrap()), &Trio::undisturbed(40), "read");
    assert_eq!(places(&mut world, trio.particles), [[0.25; 3]; 21]);
}

#[test]
fn work_that_would_overtake_an_encoder_is_refused_and_changes_nothing() {
    let mut world = gusty();
    let trio = Trio::add_to(&mut world);
    let snapshot = world.snapshot().unwrap().wait().unwrap();
    let mut first = two_ticks(&mut world);
    let readback = interop::record(&mut world, &mut first, World::read).unwrap();
    let results = [
        ("the readback", readback.wait().map(drop)),
        ("advance", world.advance(0.1).map(drop)),
        ("advance_with", world.advance_with(0.1, |_, _| Ok(())).map(drop)),
        ("advance_to", world.advance_to(1.0).map(drop)),
        ("step", world.step(1)),
        ("reset", world.reset()),
        ("reset_cloth", world.reset_cloth(trio.fabric)),
        ("read", world.read().map(drop)),
        ("snapshot", world.snapshot().map(drop)),
        ("resume", world.resume(&snapshot)),
        ("wait", world.wait()),
        ("add_particles", world.add_particles(&scattered(Dimensions::Two, 3)).map(drop)),
        ("write_particles", world.write_particles(trio.particles, &[[0.0; 3]; 21])),
    ];
    for (call, result) in results {
        assert_refused(result, "not submitted yet", call);
    }
    let finished = first.finish();
    let second = interop::record(&mut world, &mut encoder(), |world| world.step(1));
    assert_refused(second, "not submitted yet", "a second encoder");
    interop::queue(&GPU).submit([finished]);
    world.step(3).unwrap();
    assert_same_bits(&trio.shown(&mut world), &Trio::undisturbed(5), "after the refusals");
}

#[test]
fn a_character_is_not_moved_or_skinned_ahead_of_an_encoder() {
    let mut world = calm();
    let body = world.add_collider(&Collider::character(figure(RUN))).unwrap();
    let encoder = two_ticks(&mut world);
    let joints = world.joint_matrices(body).unwrap();
    assert_refused(world.teleport(body, Pose::at([9.0; 3])), "not submitted yet", "teleport");
    assert_refused(interop::character_buffers(&mut world, body), "not submitted yet", "buffers");
    submit(encoder);
    world.step(0).unwrap();
    assert_eq!(world.joint_matrices(body).unwrap(), joints);
}

#[test]
fn an_encoder_that_is_dropped_fails_its_world_alone() {
    let mut world = gusty();
    Trio::add_to(&mut world);
    let mut lost = two_ticks(&mut world);
    let readback = interop::record(&mut world, &mut lost, World::read).unwrap();
    drop(lost.finish());
    assert_refused(readback.wait(), "is dropped", "the readback");
    assert_refused(world.step(1), "is dropped", "step");
    let again = interop::record(&mut world, &mut encoder(), World::reset);
    assert_refused(again, "is dropped", "record");

    let mut next = gusty_on(world.gpu());
    let trio = Trio::add_to(&mut next);
    next.step(2).unwrap();
    assert_same_bits(&trio.shown(&mut next), &Trio::undisturbed(2), "the next world");
}

#[test]
fn the_encoder_comes_back_whatever_the_work_does() {
    let mut world = gusty();
    let trio = Trio::add_to(&mut world);
    // It gets no commands, so it need not be submitted.
    let waited = interop::record(&mut world, &mut encoder(), World::wait);
    assert_refused(waited, "inside interop::record", "wait");

    let mut outer = two_ticks(&mut world);
    let nest = |world: &mut World| interop::record(world, &mut encoder(), |world| world.step(1));
    assert_refused(interop::record(&mut world, &mut outer, nest), "inside", "record");
    let give_up = |world: &mut World| world.step(1).map(|()| panic!("the caller's own"));
    let record = || interop::record::<()>(&mut world, &mut outer, give_up);
    assert!(catch_unwind(AssertUnwindSafe(record)).is_err());
    submit(outer);
    assert_same_bits(&trio.shown(&mut world), &Trio::undisturbed(3), "after a panic");
}

#[test]
fn reports_and_times_arrive_from_recorded_frames() {
    let mut world = calm();
    let cloth = world.add_cloth(&banner(4)).unwrap();
    let mut across = Collider::mesh(taffeta::Mesh::grid([2.0; 2], [3; 2]).unwrap());
    across.pose = Pose::at([0.01, 0.02, 0.03]);
    world.add_collider(&across).unwrap();
    let crossed =
        |it: &Warning| matches!(it, Warning::StartsCrossed { cloth: at, .. } if *at == cloth);

    let encoder = two_ticks(&mut world);
    assert!(!world.take_warnings().iter().any(crossed) && world.take_gpu_times().is_empty());
    submit(encoder);
    assert!(troubles(&mut world).iter().any(crossed));
    assert_eq!(world.take_gpu_times().len(), usize::from(GPU.has_timestamps()));
}

#[test]
fn a_device_that_is_lost_between_recordings_is_an_error() {
    let (device, queue) = crate::devices::callers_device();
    let mut world = gusty_on(&interop::gpu_from_device(device.clone(), queue.clone()));
    world.add_spring_cloth(&spring_banner(3)).unwrap();
    world.step(1).unwrap();
    world.wait().unwrap();
    let mut encoder = device.create_command_encoder(&Default::default());
    device.destroy();
    assert_refused(
        interop::record(&mut world, &mut encoder, |world| world.step(2)),
        "lost",
        "step",
    );
}
