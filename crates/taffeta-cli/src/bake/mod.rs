//! `taffeta bake`: simulates without a display, and writes a file.

mod npz;
mod obj;
mod output;
mod pictures;
mod playback;

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use taffeta::Gpu;

use crate::options::{self, Overrides};
use output::PendingFile;
use playback::{Frames, Playback};

/// The widest texture that every WebGPU adapter can make.
const LONGEST_SIDE: u16 = 8192;

#[derive(clap::Args)]
pub struct Options {
    /// A built-in scene's name, a scene file, or an OBJ mesh
    scene: PathBuf,
    /// The file to write: .npz or .gif (every frame), .obj or .png (the last)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// How long to simulate
    #[arg(long, value_name = "S", default_value_t = 5.0)]
    #[arg(value_parser = options::seconds, allow_negative_numbers = true)]
    seconds: f64,
    /// How many frames to write for each second. It never changes the physics
    #[arg(long, value_name = "F", default_value_t = 60.0)]
    #[arg(value_parser = frame_rate, allow_negative_numbers = true)]
    fps: f64,
    /// The picture's size in pixels [default: 1280x960 for .png, 640x480 for .gif]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = picture_size)]
    size: Option<[u16; 2]>,
    #[command(flatten)]
    overrides: Overrides,
}

enum Format {
    Npz,
    Obj,
    Png,
    Gif,
}

pub fn run(options: &Options) -> Result<()> {
    let output_name = || options.output.display().to_string();
    let format = Format::of(&options.output).with_context(output_name)?;
    let scene = options.overrides.open(&options.scene)?;
    let meshes = scene.cloths().iter().filter_map(|cloth| cloth.mesh_file.as_ref());
    ensure!(
        !meshes.chain([&options.scene]).any(|input| is_same_file(input, &options.output)),
        "{}: this is an input; give the output another name",
        output_name()
    );
    let pending = PendingFile::create(&options.output).with_context(output_name)?;
    let playback = Playback::new(scene.build(&Gpu::new()?)?, options.seconds)?;

    let Options { seconds, fps, .. } = *options;
    let mut file = BufWriter::new(pending.file());
    let written = match format {
        Format::Npz => {
            let frames = Frames::new(seconds, fps);
            npz::write(playback, frames, &mut file, pending.folder())
        }
        Format::Obj => obj::write(playback, seconds, &scene, &mut file),
        Format::Png => {
            let size = options.size.unwrap_or([1280, 960]);
            pictures::write_png(playback, seconds, &scene.look, size, &mut file)
        }
        Format::Gif => {
            let size = options.size.unwrap_or([640, 480]);
            let frames = Frames::new(seconds, fps.min(pictures::FASTEST_GIF));
            pictures::write_gif(playback, frames, &scene.look, size, &mut file)
        }
    };
    let written = written.and_then(|()| Ok(file.flush()?));
    drop(file);
    written
        .and_then(|()| pending.finish())
        .with_context(|| format!("cannot bake {} to {}", scene.name, output_name()))
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        Ok(match extension.to_str() {
            Some("npz") => Self::Npz,
            Some("obj") => Self::Obj,
            Some("png") => Self::Png,
            Some("gif") => Self::Gif,
            _ => bail!("the extension picks the format, and must be .npz, .obj, .png or .gif"),
        })
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

fn frame_rate(text: &str) -> Result<f64, String> {
    options::number_within(text, 0.01..=10_000.0)
}

fn picture_size(text: &str) -> Result<[u16; 2], String> {
    let side = |text: &str| {
        let side = text.trim().parse().ok();
        side.filter(|side| (1..=LONGEST_SIDE).contains(side))
    };
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or_else(|| format!("expected a size such as 800x600, each from 1 to {LONGEST_SIDE}"))
}
