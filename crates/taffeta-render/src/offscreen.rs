//! Pictures as bytes, without a window.

use std::sync::mpsc;

use taffeta::interop::{at_most, invalid};
use taffeta::{Error, Gpu, Result, World, interop};

use crate::pipeline::{attachment, writable_buffer};
use crate::renderer::Renderer;
use crate::segmentation::Segmenter;
use crate::{Camera, Look, Segmentation};

/// Makes pictures of one size and reads them back. Not available in a browser, because it blocks.
pub struct Offscreen {
    gpu: Gpu,
    renderer: Renderer,
    texture: wgpu::Texture,
    readback: wgpu::Buffer,
    /// Made when first needed, with its own buffer to read back through.
    segmenter: Option<(Segmenter, wgpu::Buffer)>,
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
        let longest = device.limits().max_texture_dimension_2d.into();
        at_most("a side of the picture, in pixels", width.max(height).into(), longest)?;

        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let (readback, texture) = catching_out_of_memory(gpu, || {
            let format = wgpu::TextureFormat::Rgba8Unorm;
            Ok((readback_for(device, size, format)?, attachment(device, "picture", size, format)))
        })?;
        Ok(Self {
            gpu: gpu.clone(),
            renderer: Renderer::new(gpu),
            texture,
            readback,
            segmenter: None,
            fitted_camera: None,
        })
    }

    /// Draws the world and waits for the result: opaque sRGB RGBA, a byte a channel, top row first.
    ///
    /// If the look has no camera, one is fitted at the first picture and kept for the later ones.
    pub fn picture(&mut self, world: &mut World, look: &Look) -> Result<Vec<u8>> {
        let look = Look { camera: Some(self.camera(world, look)?), ..look.clone() };
        catching_out_of_memory(&self.gpu, || self.renderer.draw(world, &look, &self.texture))?;
        let pixels = read_pixels(&self.gpu, &self.texture, &self.readback);
        // Nobody asks for these, and they would pile up.
        self.renderer.take_gpu_times();
        self.gpu.check()?;
        pixels
    }

    /// Finds the depth of each pixel and the thing that it shows, through the camera of a
    /// [`picture`](Self::picture).
    ///
    /// It goes by shapes alone: a texture makes no holes, covered skin is not left out, and a plane has
    /// no end. Particles in two dimensions are not in it.
    pub fn segmentation(&mut self, world: &mut World, look: &Look) -> Result<Segmentation> {
        let (camera, gpu, size) = (self.camera(world, look)?, &self.gpu, self.texture.size());
        gpu.check()?;
        let (mut segmenter, readback) = match self.segmenter.take() {
            Some(kept) => kept,
            None => catching_out_of_memory(gpu, || {
                let readback = readback_for(interop::device(gpu), size, Segmenter::FORMAT)?;
                Ok((Segmenter::new(gpu, size), readback))
            })?,
        };
        catching_out_of_memory(gpu, || segmenter.draw(world, &camera, look.ground))?;
        let pixels = read_pixels(gpu, &segmenter.target, &readback);
        gpu.check()?;
        self.segmenter = Some((segmenter, readback));
        Ok(Segmentation::from_bytes(&pixels?))
    }

    fn camera(&mut self, world: &World, look: &Look) -> Result<Camera> {
        look.validate()?;
        let aspect = self.texture.width() as f32 / self.texture.height() as f32;
        let fitted = || *self.fitted_camera.get_or_insert_with(|| look.camera_for(world, aspect));
        Ok(look.camera.unwrap_or_else(fitted))
    }
}

/// Of a row, and of a row in a buffer.
fn row_bytes(width: u32, format: wgpu::TextureFormat) -> [u32; 2] {
    let bytes = width * format.block_copy_size(None).unwrap_or_default();
    [bytes, bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)]
}

fn readback_for(
    device: &wgpu::Device,
    size: wgpu::Extent3d,
    format: wgpu::TextureFormat,
) -> Result<wgpu::Buffer> {
    let bytes = u64::from(row_bytes(size.width, format)[1]) * u64::from(size.height);
    at_most("the picture, in bytes", bytes, device.limits().max_buffer_size)?;
    Ok(writable_buffer(device, "picture", bytes, wgpu::BufferUsages::MAP_READ))
}

fn read_pixels(gpu: &Gpu, texture: &wgpu::Texture, readback: &wgpu::Buffer) -> Result<Vec<u8>> {
    let device = interop::device(gpu);
    let [row, padded_row] = row_bytes(texture.width(), texture.format());
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: readback, layout },
        texture.size(),
    );
    interop::queue(gpu).submit([encoder.finish()]);

    let (sender, mapped) = mpsc::channel();
    readback.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
    device.poll(wgpu::PollType::wait_indefinitely()).map_err(gpu_error)?;
    mapped.recv().map_err(gpu_error)?.map_err(gpu_error)?;

    let padded = readback.get_mapped_range(..).map_err(gpu_error)?;
    let rows = padded.chunks(padded_row as usize).map(|bytes| &bytes[..row as usize]);
    let pixels = Vec::from_iter(rows).concat();
    drop(padded);
    readback.unmap();
    Ok(pixels)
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
