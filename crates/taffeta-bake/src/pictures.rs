//! The last frame as PNG, or all of them as GIF.

use std::io::Write;

use anyhow::Result;
use taffeta_render::{Look, Offscreen};

use crate::playback::{Frames, Playback};

/// A GIF's delays are in hundredths of a second, and players slow down any under two.
pub const FASTEST_GIF: f64 = 50.0;

/// The palette learns from one pixel in this many.
const PALETTE_SAMPLING: i32 = 5;

pub fn write_png(
    playback: &mut Playback,
    time: f64,
    look: &Look,
    size: [u16; 2],
    file: impl Write,
) -> Result<()> {
    let [width, height] = size.map(u32::from);
    let mut offscreen = Offscreen::new(playback.world.gpu(), [width, height])?;
    playback.seek(time)?;
    let pixels = offscreen.picture(playback.world, look)?;
    encode_png(&pixels, [width, height], file)
}

/// Of the pixels that [`Offscreen::picture`] gives.
pub fn encode_png(pixels: &[u8], [width, height]: [u32; 2], file: impl Write) -> Result<()> {
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    Ok(writer.finish()?)
}

pub fn write_gif(
    playback: &mut Playback,
    frames: Frames,
    look: &Look,
    [width, height]: [u16; 2],
    file: impl Write,
) -> Result<()> {
    let mut offscreen = Offscreen::new(playback.world.gpu(), [width.into(), height.into()])?;
    let mut encoder = gif::Encoder::new(file, width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    // Rounding each start, and not each delay, keeps the error from adding up.
    let start = |frame| (frames.time(frame) * 100.0).round();
    for frame in 0..frames.count {
        playback.seek(frames.time(frame))?;
        let mut pixels = offscreen.picture(playback.world, look)?;
        let mut picture = gif::Frame::from_rgba_speed(width, height, &mut pixels, PALETTE_SAMPLING);
        picture.delay = (start(frame + 1) - start(frame)) as u16;
        encoder.write_frame(&picture)?;
    }
    encoder.into_inner()?;
    Ok(())
}
