//! Whose device a world runs on, at what limits, and what happens when it is lost.

use taffeta::interop::{self, wgpu};
use taffeta::{Dimensions, Error, Gpu, Mesh, Settings, Wind, World};

use crate::support::*;

/// A device as a program would make it, with no features and WebGPU's default limits.
pub fn callers_device() -> (wgpu::Device, wgpu::Queue) {
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    let adapter = pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&options));
    pollster::block_on(adapter.unwrap().request_device(&Default::default())).unwrap()
}

pub fn download<T: bytemuck::Pod>(gpu: &Gpu, buffer: &wgpu::Buffer) -> Vec<T> {
    let device = interop::device(gpu);
    let staging = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: buffer.size(),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, buffer.size());
    encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., Result::unwrap);
    interop::queue(gpu).submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    bytemuck::pod_collect_to_vec(&staging.get_mapped_range(..).unwrap())
}

#[test]
fn on_the_callers_device_the_buffers_hold_what_is_shown() {
    let (device, queue) = callers_device();
    let gpu = interop::gpu_from_device(device, queue);
    let mut world = gusty_on(&gpu);
    let trio = Trio::add_to(&mut world);
    world.step(10).unwrap();
    let frame = read(&mut world);
    assert_within(&trio.points(&frame), &Trio::undisturbed(10), 1e-4, "on the caller's device");
    assert_eq!(world.take_gpu_times(), []);

    for cloth in [trio.fabric, trio.springs] {
        let buffers = interop::cloth_buffers(&mut world, cloth).unwrap();
        let own = |buffer| {
            let all = download::<[f32; 4]>(&gpu, buffer).into_iter();
            let own = all.skip(buffers.first_vertex as usize).take(buffers.vertex_count as usize);
            own.map(|[x, y, z, _]| [x, y, z]).collect::<Vec<_>>()
        };
        assert_eq!(own(&buffers.positions), frame.positions(cloth).unwrap());
        assert_eq!(own(&buffers.normals), frame.normals(cloth).unwrap());
        let indices = download::<u32>(&gpu, &buffers.indices);
        let indices = &indices[buffers.first_index as usize..][..buffers.index_count as usize];
        assert_eq!(indices, world.cloth_info(cloth).unwrap().triangles.as_flattened());
    }
    let buffers = interop::particle_buffers(&world, trio.particles).unwrap();
    let floats = download::<f32>(&gpu, &buffers.current);
    assert_eq!(&floats[..3 * 21], frame.particles(trio.particles).unwrap().as_flattened());
}

#[test]
fn at_default_limits_a_cloth_of_several_patches_moves_the_same() {
    let [held, free] = [&*GPU, &Gpu::new().unwrap()].map(|gpu| {
        let mut world = gusty_on(gpu);
        world.set_wind(Wind::steady([1.0, 0.0, 2.0])).unwrap();
        let cloth = world.add_cloth(&banner(30)).unwrap();
        world.step(6).unwrap();
        positions(&mut world, cloth)
    });
    assert!(centre(&held).z > 0.01);
    assert_within(&held, &free, 1e-4, "at default limits");
}

#[test]
fn what_is_too_large_for_the_device_is_refused_before_it_is_made() {
    let mut world = calm();
    // Analysing this mesh would find it empty, and making these particles would take 150 GB.
    let mesh = Mesh::new(vec![[0.0; 3]; 9_000_000], vec![[0, 1, 2]]);
    let errors = [
        world.add_cloth(&taffeta::Cloth::new(mesh)).unwrap_err(),
        world.add_particles(&scattered(Dimensions::Three, u32::MAX)).unwrap_err(),
    ];
    for error in errors {
        assert!(
            matches!(error, Error::TooLarge { needed, limit, .. } if needed > limit),
            "{error}"
        );
    }
    let few = world.add_particles(&scattered(Dimensions::Two, 3)).unwrap();
    world.step(1).unwrap();
    assert_eq!((world.cloths().count(), read(&mut world).particles(few).unwrap().len()), (0, 3));
}

#[test]
fn a_lost_device_is_an_error_from_every_call_that_needs_it() {
    let gpu = Gpu::new().unwrap();
    let mut world = gusty_on(&gpu);
    let trio = Trio::add_to(&mut world);
    world.step(1).unwrap();
    let readback = world.read().unwrap();
    interop::device(&gpu).destroy();

    let results = [
        ("the readback", readback.wait().map(drop)),
        ("step", world.step(1)),
        ("advance", world.advance(0.1).map(drop)),
        ("reset", world.reset()),
        ("read", world.read().map(drop)),
        ("wait", world.wait()),
        ("add_cloth", world.add_cloth(&banner(3)).map(drop)),
        ("add_spring_cloth", world.add_spring_cloth(&spring_banner(3)).map(drop)),
        ("add_particles", world.add_particles(&scattered(Dimensions::Two, 3)).map(drop)),
        ("write_particles", world.write_particles(trio.particles, &[[0.0; 3]; 21])),
        ("cloth_buffers", interop::cloth_buffers(&mut world, trio.fabric).map(drop)),
        ("a new world", World::new(&gpu, Settings::default()).map(drop)),
    ];
    for (call, result) in results {
        assert!(matches!(result, Err(Error::DeviceLost { .. })), "{call}: {result:?}");
    }
    assert!(world.take_gpu_times().len() <= 1 && world.take_warnings().len() <= 1);
}

#[test]
fn the_loss_of_the_callers_device_is_an_error_whether_or_not_they_report_it() {
    let next_calls: [fn(&mut World) -> taffeta::Result<()>; 4] = [
        |world| world.step(1),
        |world| world.add_cloth(&banner(3)).map(drop),
        |world| world.add_spring_cloth(&spring_banner(3)).map(drop),
        |world| world.add_particles(&scattered(Dimensions::Two, 3)).map(drop),
    ];
    let reported = (next_calls[0], Some("unplugged"));
    for (call, reason) in next_calls.map(|call| (call, None)).into_iter().chain([reported]) {
        let (device, queue) = callers_device();
        let gpu = interop::gpu_from_device(device.clone(), queue);
        let mut world = gusty_on(&gpu);
        world.add_spring_cloth(&spring_banner(3)).unwrap();
        world.step(1).unwrap();
        world.wait().unwrap();
        device.destroy();
        reason.inspect(|reason| interop::report_device_lost(&gpu, reason));

        let error = call(&mut world).and_then(|()| world.read()?.wait()).unwrap_err();
        assert!(matches!(error, Error::DeviceLost { .. }), "{error}");
        assert!(error.to_string().contains(reason.unwrap_or("lost")), "{error}");
    }
}
