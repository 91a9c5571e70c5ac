//! A picture for a material, kept as the file that it came from.

use std::fmt;
use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use taffeta::interop::{at_most, invalid};
use taffeta::{Error, Result};

/// The bytes of a PNG or JPEG file, which bakes pass on unchanged. Clones share them.
#[derive(Clone, PartialEq, Eq)]
pub struct Texture {
    size: [u32; 2],
    format: ImageFormat,
    encoded: Arc<[u8]>,
}

impl Texture {
    /// The most pixels along a side.
    pub const MAX_SIDE: u32 = 16_384;
    /// The most bytes of a file.
    pub const MAX_BYTES: usize = 1 << 28;

    /// Checks the file's header and size. Its pixels are decoded only when it is drawn.
    pub fn new(encoded: impl Into<Arc<[u8]>>) -> Result<Self> {
        let encoded = encoded.into();
        at_most("a texture, in bytes", encoded.len() as u64, Self::MAX_BYTES as u64)?;
        let format = image::guess_format(&encoded).ok();
        let format = format
            .filter(|format| matches!(format, ImageFormat::Png | ImageFormat::Jpeg))
            .ok_or_else(|| {
                invalid("a texture", format_args!("in another format"), "PNG or JPEG")
            })?;
        let (width, height) = decoder(&encoded, format)?.dimensions();
        let longest_side = width.max(height).into();
        at_most("a side of a texture, in pixels", longest_side, Self::MAX_SIDE.into())?;
        // Neither format can pack its pixels more tightly: a bit each, and deflate's best ratio.
        if u64::from(width) * u64::from(height) > 8 * 1032 * encoded.len() as u64 {
            return Err(damaged(format_args!("too short for {width} × {height} pixels")));
        }
        Ok(Self { size: [width, height], format, encoded })
    }

    /// The file, as it was given.
    pub fn encoded(&self) -> &[u8] {
        &self.encoded
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// `image/png` or `image/jpeg`.
    pub fn media_type(&self) -> &'static str {
        self.format.to_mime_type()
    }

    /// Its pixels, shrunk if a side is longer than this.
    pub(crate) fn decode(&self, longest_side: u32) -> Result<RgbaImage> {
        let decoder = decoder(&self.encoded, self.format)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        if image.width().max(image.height()) > longest_side {
            image = image.thumbnail(longest_side, longest_side);
        }
        Ok(image.into_rgba8())
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.size;
        write!(formatter, "Texture({}, {width} × {height})", self.media_type())
    }
}

fn decoder(encoded: &[u8], format: ImageFormat) -> Result<impl ImageDecoder + '_> {
    ImageReader::with_format(Cursor::new(encoded), format).into_decoder().map_err(damaged)
}

fn damaged(cause: impl fmt::Display) -> Error {
    invalid("a texture", format_args!("damaged ({cause})"), "a whole PNG or JPEG file")
}
