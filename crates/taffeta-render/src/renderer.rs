//! One picture of a world, as a pass for its shadows and a pass for itself.

use taffeta::interop::{self, Stopwatch};
use taffeta::{Gpu, Result, World};

use crate::Look;
use crate::attachments::{Attachments, validate_target};
use crate::cloth::{ClothPainter, RopePainter};
use crate::colliders::ColliderPainter;
use crate::flat::FlatPicture;
use crate::materials::MaterialPainter;
use crate::particles::ParticlePainter;
use crate::view::{View, clear_color};

/// The brightness of the bars around a flat picture, as a share of its background's.
const LETTERBOX_BRIGHTNESS: f32 = 0.35;

/// Draws worlds into wgpu textures.
pub struct Renderer {
    gpu: Gpu,
    view: View,
    stopwatch: Stopwatch,
    attachments: Option<Attachments>,
    painters: Option<Painters>,
}

struct Painters {
    format: wgpu::TextureFormat,
    cloth: ClothPainter,
    ropes: RopePainter,
    colliders: ColliderPainter,
    particles: ParticlePainter,
    /// Made when first needed.
    materials: Option<MaterialPainter>,
}

impl Renderer {
    /// A renderer for worlds and textures on this GPU.
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            view: View::new(interop::device(gpu)),
            stopwatch: Stopwatch::new(gpu),
            attachments: None,
            painters: None,
        }
    }

    /// Submits a picture of the world that covers the whole target. It does not block.
    ///
    /// The target is a 2D render attachment with one sample, in 8-bit RGBA or BGRA (sRGB or not),
    /// `Rgb10a2Unorm` or `Rgba16Float`. A look without a camera is framed at every call; to do
    /// that once, store the result of [`Look::camera_for`] in it.
    ///
    /// A texture that cannot be decoded fails one picture, and is white in the next.
    pub fn draw(&mut self, world: &mut World, look: &Look, target: &wgpu::Texture) -> Result<()> {
        self.gpu.check()?;
        look.validate()?;
        validate_target(target)?;
        let (device, queue) = (interop::device(&self.gpu), interop::queue(&self.gpu));
        let format = target.format();

        self.attachments.take_if(|attachments| !attachments.suit(target));
        let attachments = self.attachments.get_or_insert_with(|| Attachments::new(device, target));
        self.painters.take_if(|painters| painters.format != format);
        let painters = self.painters.get_or_insert_with(|| Painters {
            format,
            cloth: ClothPainter::new(device, format, &self.view),
            ropes: RopePainter::new(device),
            colliders: ColliderPainter::new(device, format, &self.view),
            particles: ParticlePainter::new(device, format, &self.view),
            materials: None,
        });

        let flat = FlatPicture::of(world, look);
        let camera = look.camera_for(world, target.width() as f32 / target.height() as f32);
        let is_sunny =
            flat.is_none() && (look.ground.is_some() || world.colliders().next().is_some());
        self.view.write((device, queue), &camera, target, is_sunny.then_some(look.background));
        painters.colliders.prepare(world, look, &camera)?;
        painters.cloth.prepare(world, look)?;
        painters.ropes.prepare(world, look, format, &self.view)?;
        painters.particles.prepare(world, look, flat.as_ref())?;
        if painters.materials.is_some() || MaterialPainter::is_needed(world, look) {
            let new = || MaterialPainter::new(&self.gpu, format, &self.view);
            painters.materials.get_or_insert_with(new).prepare(world, look)?;
        }

        let brightness = if flat.is_some() { LETTERBOX_BRIGHTNESS } else { 1.0 };
        let clear = clear_color(look.background.map(|channel| channel * brightness), format);
        self.stopwatch.begin_lap();
        let queries = self.stopwatch.pass();
        let timestamps =
            queries.as_ref().map(|(query_set, begin, end)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(*begin),
                end_of_pass_write_index: Some(*end),
            });
        let mut encoder = device.create_command_encoder(&Default::default());
        if let Some(mut pass) = self.view.begin_shadows(&mut encoder) {
            painters.cloth.cast_shadows(&mut pass, look);
            painters.ropes.cast_shadows(&mut pass);
            painters.materials.iter().for_each(|painter| painter.cast_shadows(&mut pass));
            painters.colliders.cast_shadows(&mut pass);
            painters.particles.cast_shadows(&mut pass);
        }
        let mut pass = attachments.begin_pass(&mut encoder, target, clear, timestamps);
        pass.set_bind_group(0, self.view.group(), &[]);
        painters.cloth.draw(&mut pass, look);
        painters.ropes.draw(&mut pass);
        // Among cloth and colliders, the walls only keep particles from going astray.
        if !is_sunny || world.cloths().next().is_none() {
            painters.particles.draw_walls(&mut pass, flat.is_some());
        }
        painters.materials.iter().for_each(|painter| painter.draw(&mut pass, look.mode));
        painters.colliders.draw(&mut pass);
        painters.particles.draw(&mut pass);
        drop(pass);
        self.stopwatch.end_lap(&mut encoder);
        queue.submit([encoder.finish()]);
        Ok(())
    }

    /// The GPU time in milliseconds of each picture that has finished since the last call. It is
    /// empty on an adapter without timestamps, and never blocks.
    pub fn take_gpu_times(&mut self) -> Vec<f32> {
        self.stopwatch.take()
    }
}
