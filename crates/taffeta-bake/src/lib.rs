//! Simulates a world without a display, and writes its frames to files.
//!
//! The command and the Python package share this crate, which is no part of the public interface.
//! It prints nothing and handles no signal: a [`Watcher`] hears of all that happens, and may stop it.

#![doc(hidden)]

mod faces;
mod format;
mod glb;
pub mod models;
mod npz;
mod obj;
mod output;
mod palette;
mod pc2;
mod pictures;
mod playback;
mod recording;
pub mod snapshots;
mod staging;
pub mod strain;
mod subjects;
mod tears;
mod usd;
mod warnings;

use std::ops::RangeInclusive;

use anyhow::Result;
use taffeta::World;
use taffeta_render::Look;
use taffeta_scene::ClothModel;

pub use format::Format;
use format::Kind;
pub use output::Output;
pub use pictures::encode_png;
pub use playback::Watcher;
use playback::{Frames, Playback};
pub use staging::{HiddenFolder, Staging};
use subjects::Cast;
pub use subjects::placed;
pub use warnings::Warnings;

const _: () = assert!(cfg!(target_endian = "little"), "numbers are written as they are in memory");

/// At most a day.
pub const SECONDS: RangeInclusive<f64> = 0.0..=86_400.0;
pub const FRAME_RATES: RangeInclusive<f64> = 0.01..=10_000.0;
/// Up to the widest texture that every WebGPU adapter can make.
pub const PICTURE_SIDES: RangeInclusive<u16> = 1..=8192;

/// What to write. Its numbers must be within the ranges above.
pub struct Bake<'a> {
    pub format: Format,
    pub seconds: f64,
    pub fps: f64,
    pub size: Option<[u16; 2]>,
    pub colliders: Option<bool>,
    /// The scene's.
    pub name: &'a str,
    pub look: &'a Look,
    /// One for each cloth of the world.
    pub models: Vec<&'a ClothModel>,
}

impl Bake<'_> {
    /// Runs the world on from the time that it shows. The files wait for [`Output::finish`].
    pub fn write(
        &self,
        world: &mut World,
        output: &mut Output,
        watcher: &mut dyn Watcher,
    ) -> Result<()> {
        let Self { seconds, fps, look, .. } = *self;
        let playback = &mut Playback::new(world, seconds, watcher)?;
        let frames = Frames::new(seconds, fps);
        match self.format.0 {
            Kind::Png | Kind::Gif => {}
            Kind::Obj => playback.find_tears(seconds)?,
            _ => playback.foresee_tears(frames)?,
        }
        let cast =
            |usual: bool| Cast::new(look, &self.models, playback, self.colliders.unwrap_or(usual));
        match &self.format.0 {
            Kind::Glb => glb::write(&cast(true)?, playback, frames, self.name, output),
            Kind::Usd(encoding) => usd::write(&cast(true)?, playback, frames, *encoding, output),
            Kind::Obj => obj::write_last(&cast(false)?, playback, seconds, output),
            Kind::ObjSequence(numbering) => {
                obj::write_sequence(&cast(false)?, playback, frames, numbering, output)
            }
            Kind::Pc2 => {
                let cast = cast(false)?;
                output.write_main(|file| pc2::write(cast, playback, frames, file))
            }
            Kind::Npz => {
                let scratch = [output.scratch()?, output.scratch()?];
                output.write_main(|file| npz::write(playback, frames, file, scratch))
            }
            Kind::Png => {
                let size = self.size.unwrap_or([1280, 960]);
                output.write_main(|file| pictures::write_png(playback, seconds, look, size, file))
            }
            Kind::Gif => {
                let size = self.size.unwrap_or([640, 480]);
                let frames = Frames::new(seconds, fps.min(pictures::FASTEST_GIF));
                output.write_main(|file| pictures::write_gif(playback, frames, look, size, file))
            }
        }
    }
}
