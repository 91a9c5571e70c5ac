//! Pictures as bytes, without a window.

use std::sync::mpsc;

use taffeta::interop::{at_most, invalid};
use taffeta::{Error, Gpu, Result, World, interop};

use crate::pipeline::writable_buffer;
use crate::renderer::Renderer;
use crate::{Camera, Look};

const PIXEL_BYTES: u32 = 4;

/// Makes pictures of one size and reads them back. Not available in a browser, because it blocks.
pub struct Offscreen {
    gpu: Gpu,
    renderer: Renderer,
    texture: wgpu::Texture,
    readback: wgpu::Buffer,
    fitted_camera: Option<Camera>,
}

impl Offscreen {
    /// Prepares for pictures of this width and height in pixels.
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        gpu.check()?;
        let device = interop::device(gpu);
        let [width, height] = size;
        if width == 0 || height == 0 {
            return Err(invalid("picture size", size, "at least one pixel each way"));
        }
        let limits = device.limits();
        let longest_side = width.max(height).into();
        at_most(
            "a side of the picture, in pixels",
            longest_side,
            limits.max_texture_dimension_2d.into(),
        )?;
        let bytes = u64::from(padded_row_bytes(width)) * u64::from(height);
        at_most("the picture, in bytes", bytes, limits.max_buffer_size)?;

        let (texture, readback) = catching_out_of_memory(gpu, || {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some("picture"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: wgpu::TextureFormat::Rgba8Unorm,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
                view_formats: &[],
            });
            Ok((texture, writable_buffer(device, "picture", bytes, wgpu::BufferUsages::MAP_READ)))
        })?;
        Ok(Self {
            gpu: gpu.clone(),
            renderer: Renderer::new(gpu),
            texture,
            readback,
            fitted_camera: None,
        })
    }

    /// Draws the world and waits for the result: opaque sRGB RGBA, a byte a channel, top row first.
    ///
    /// If the look has no camera, one is fitted at the first picture and kept for the later ones.
    pub fn picture(&mut self, world: &mut World, look: &Look) -> Result<Vec<u8>> {
        look.validate()?;
        let mut look = look.clone();
        if look.camera.is_none() {
            let aspect = self.texture.width() as f32 / self.texture.height() as f32;
            look.camera =
                Some(*self.fitted_camera.get_or_insert_with(|| look.camera_for(world, aspect)));
        }
        catching_out_of_memory(&self.gpu, || self.renderer.draw(world, &look, &self.texture))?;
        let pixels = self.read_pixels();
        // Nobody asks for these, and they would pile up.
        self.renderer.take_gpu_times();
        self.gpu.check()?;
        pixels
    }

    fn read_pixels(&self) -> Result<Vec<u8>> {
        let device = interop::device(&self.gpu);
        let padded_row = padded_row_bytes(self.texture.width());
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            self.texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &self.readback, layout },
            self.texture.size(),
        );
        interop::queue(&self.gpu).submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        self.readback.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(gpu_error)?;
        mapped.recv().map_err(gpu_error)?.map_err(gpu_error)?;

        let row = (self.texture.width() * PIXEL_BYTES) as usize;
        let padded = self.readback.get_mapped_range(..).map_err(gpu_error)?;
        let rows: Vec<_> = padded.chunks(padded_row as usize).map(|bytes| &bytes[..row]).collect();
        let pixels = rows.concat();
        drop(padded);
        self.readback.unmap();
        Ok(pixels)
    }
}

fn padded_row_bytes(width: u32) -> u32 {
    (width * PIXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

/// A picture within the limits may still not fit in memory, which wgpu would make a panic.
fn catching_out_of_memory<T>(gpu: &Gpu, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let device = interop::device(gpu);
    // Using a texture that could not be made is a validation error in turn.
    let consequences = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let memory = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    let result = work();
    let errors = [memory, consequences].map(|scope| pollster::block_on(scope.pop()));
    errors.into_iter().flatten().next().map_or(result, |error| Err(gpu_error(error)))
}

fn gpu_error(error: impl std::fmt::Display) -> Error {
    interop::gpu_error(error.to_string())
}
