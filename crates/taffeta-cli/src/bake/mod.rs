//! `taffeta bake`: simulates without a display, and writes a file.

mod glb;
mod npz;
mod numbering;
mod obj;
mod output;
mod palette;
mod pc2;
mod pictures;
mod playback;
mod recording;
mod snapshots;
mod subjects;
mod usd;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use taffeta::Gpu;
use taffeta_scene::Scene;

use crate::options::{self, Overrides};
use numbering::Numbering;
use output::Output;
use playback::{Frames, Playback};
use snapshots::Destination;
use subjects::Cast;
pub use subjects::placed;

const _: () = assert!(cfg!(target_endian = "little"), "numbers are written as they are in memory");

/// The widest texture that every WebGPU adapter can make.
const LONGEST_SIDE: u16 = 8192;

#[derive(clap::Args)]
pub struct Options {
    /// A built-in scene's name, a scene file, or an OBJ or glTF model
    scene: PathBuf,
    /// The file to write: .glb, .usdc, .usda, .pc2, .npz, .gif or NAME_####.obj (every frame); .obj
    /// or .png (the last)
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
    /// Whether to write colliders and characters too [default: true for glTF and USD, false for OBJ]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true")]
    colliders: Option<bool>,
    /// Also save the world as it is at the last frame, to go on from with --resume
    #[arg(long, value_name = "FILE")]
    snapshot: Option<PathBuf>,
    /// Start from a snapshot of the same scene, in place of the scene's start
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

enum Format {
    Glb,
    Usd(usd::Encoding),
    Pc2,
    Npz,
    Obj,
    ObjSequence(Numbering),
    Png,
    Gif,
}

pub fn run(options: &Options) -> Result<()> {
    let output_name = || options.output.display().to_string();
    let format = Format::of(&options.output).with_context(output_name)?;
    ensure!(
        options.colliders.is_none() || format.holds_meshes(),
        "{}: --colliders is only for .glb, .usdc, .usda and .obj",
        output_name()
    );
    let scene = options.overrides.open(&options.scene)?;
    let mut output = Output::create(&options.output, scene.files()).with_context(output_name)?;
    let (saving, resuming) = (options.snapshot.as_deref(), options.resume.as_deref());
    let name = |path: &Path| path.display().to_string();
    let destination = |path| Destination::check(path, &output).with_context(|| name(path));
    let destination = saving.map(destination).transpose()?;
    let mut world = scene.build(&Gpu::new()?)?;
    if let Some(path) = resuming {
        let resume = |snapshot| Ok(world.resume(&snapshot)?);
        snapshots::read(path).and_then(resume).with_context(|| name(path))?;
        snapshots::apply_overrides(&mut world, &scene.settings, &options.overrides)?;
        let is_spared = fs::canonicalize(path)? != output.destination(&output.name)?;
        ensure!(is_spared, "{}: this is an input; give the output another name", output_name());
    }
    let mut playback = Playback::new(world, options.seconds)?;
    write(format, &mut playback, &scene, options, &mut output)
        .and_then(|()| match destination {
            Some(destination) => destination.write(&mut playback.world, || output.finish()),
            None => output.finish(),
        })
        .with_context(|| format!("cannot bake {} to {}", scene.name, output_name()))
}

fn write(
    format: Format,
    playback: &mut Playback,
    scene: &Scene,
    options: &Options,
    output: &mut Output,
) -> Result<()> {
    let Options { seconds, fps, .. } = *options;
    let frames = Frames::new(seconds, fps);
    let cast = |usual: bool| Cast::new(scene, &playback.world, options.colliders.unwrap_or(usual));
    match format {
        Format::Glb => glb::write(&cast(true)?, playback, frames, &scene.name, output),
        Format::Usd(encoding) => usd::write(&cast(true)?, playback, frames, encoding, output),
        Format::Obj => obj::write_last(&cast(false)?, playback, seconds, output),
        Format::ObjSequence(numbering) => {
            obj::write_sequence(&cast(false)?, playback, frames, &numbering, output)
        }
        Format::Pc2 => {
            let cast = cast(false)?;
            output.write_main(|file| pc2::write(cast, playback, frames, file))
        }
        Format::Npz => {
            let scratch = output.scratch()?;
            output.write_main(|file| npz::write(playback, frames, file, scratch))
        }
        Format::Png => {
            let size = options.size.unwrap_or([1280, 960]);
            output
                .write_main(|file| pictures::write_png(playback, seconds, &scene.look, size, file))
        }
        Format::Gif => {
            let size = options.size.unwrap_or([640, 480]);
            let frames = Frames::new(seconds, fps.min(pictures::FASTEST_GIF));
            output.write_main(|file| pictures::write_gif(playback, frames, &scene.look, size, file))
        }
    }
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let numbering = path.file_name().and_then(Numbering::of);
        let is_numbered = numbering.is_some();
        let format = match extension.to_str() {
            Some("glb") => Self::Glb,
            Some("usdc" | "usd") => Self::Usd(usd::Encoding::Binary),
            Some("usda") => Self::Usd(usd::Encoding::Text),
            Some("pc2") => Self::Pc2,
            Some("npz") => Self::Npz,
            Some("obj") => numbering.map_or(Self::Obj, Self::ObjSequence),
            Some("png") => Self::Png,
            Some("gif") => Self::Gif,
            _ => bail!(
                "the extension picks the format, and must be .glb, .usdc, .usda, .pc2, .npz, .obj, \
                 .png or .gif"
            ),
        };
        ensure!(
            !is_numbered || matches!(format, Self::ObjSequence(_)),
            "only .obj is written as numbered files; take the frame's number (#### or %04d) out of \
             the name. A .png is the last frame, and a .gif has them all"
        );
        Ok(format)
    }

    fn holds_meshes(&self) -> bool {
        matches!(self, Self::Glb | Self::Usd(_) | Self::Obj | Self::ObjSequence(_))
    }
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
