//! Draws cloth with the program's own wgpu device, pipeline and render pass. No vertex leaves the GPU.
//!
//! ```sh
//! cargo run --release --example own_renderer
//! ```

use std::error::Error;

use taffeta::interop::{self, wgpu};
use taffeta::{Cloth, Mesh, Pin, Settings, World};

const SHADER: &str = "
struct Shaded { @builtin(position) clip: vec4f, @location(0) normal: vec3f }

@vertex fn place(@location(0) position: vec3f, @location(1) normal: vec3f) -> Shaded {
    return Shaded(vec4f(1.5 * position.x, 1.5 * position.y + 0.8, 0.5, 1.0), normal);
}

@fragment fn shade(in: Shaded) -> @location(0) vec4f {
    return vec4f(0.2 + 0.8 * abs(normalize(in.normal).z));
}";

const WIDTH: u32 = 64;
const HEIGHT: u32 = 32;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

fn main() -> Result<(), Box<dyn Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&<_>::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&<_>::default()))?;
    let (pipeline, picture) = (pipeline(&device), picture(&device));

    let gpu = interop::gpu_from_device(device.clone(), queue.clone());
    let mut world = World::new(&gpu, Settings::default())?;
    let mut cloth = Cloth::new(Mesh::grid([1.0, 1.0], [16, 16])?);
    cloth.pins.push(Pin::vertices([0, 15]));
    cloth.self_collision = false;
    let sheet = world.add_cloth(&cloth)?;

    for _frame in 0..90 {
        world.advance(1.0 / 60.0)?;
        let sheet = interop::cloth_buffers(&mut world, sheet)?;

        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &picture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_vertex_buffer(0, sheet.positions.slice(..));
        pass.set_vertex_buffer(1, sheet.normals.slice(..));
        pass.set_index_buffer(sheet.indices.slice(..), wgpu::IndexFormat::Uint32);
        let indices = sheet.first_index..sheet.first_index + sheet.index_count;
        pass.draw_indexed(indices, sheet.first_vertex as i32, 0..1);
        drop(pass);
        queue.submit([encoder.finish()]);
    }

    let lines = as_text(&device, &queue, &picture)?;
    println!("{}", lines.join("\n"));
    assert!(lines[0].trim().is_empty() && lines[20].trim().len() > 40, "the sheet has swung down");
    Ok(())
}

/// Positions and normals each come as four floats a vertex, in a buffer of their own.
fn pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(SHADER.into()),
    });
    let attributes =
        [wgpu::vertex_attr_array![0 => Float32x3], wgpu::vertex_attr_array![1 => Float32x3]];
    let buffers = attributes.each_ref().map(|attributes| {
        Some(wgpu::VertexBufferLayout {
            array_stride: 16,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes,
        })
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &buffers,
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// Stands in for a window.
fn picture(device: &wgpu::Device) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    })
}

fn as_text(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    picture: &wgpu::Texture,
) -> Result<Vec<String>, Box<dyn Error>> {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(4 * WIDTH * HEIGHT),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * WIDTH), ..<_>::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(picture.as_image_copy(), target, picture.size());
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;

    let shade = |pixel: &[u8]| char::from(b" .:-=+*#"[usize::from(pixel[0] / 32)]);
    let pixels = buffer.get_mapped_range(..)?;
    Ok(pixels.chunks(4 * WIDTH as usize).map(|row| row.chunks(4).map(shade).collect()).collect())
}
