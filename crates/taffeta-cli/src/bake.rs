//! `taffeta bake`: simulates without a display, and writes a file.

use std::path::{Path, PathBuf};
use std::{fs, panic, thread};

use anyhow::{Context, Result, ensure};
use taffeta::{Gpu, Settings, Shape, World};
use taffeta_bake::snapshots::{self, Destination};
use taffeta_bake::{Bake, FRAME_RATES, Format, Output, PICTURE_SIDES, Staging, models};

use crate::console::{self, Progress};
use crate::interrupt;
use crate::options::{self, Overrides};

#[derive(clap::Args)]
pub struct Options {
    /// A built-in scene's name, a scene file, a model or a pattern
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

pub fn run(options: &Options) -> Result<()> {
    let output_name = || options.output.display().to_string();
    let format = Format::of(&options.output).with_context(output_name)?;
    ensure!(
        options.colliders.is_none() || format.holds_meshes(),
        "{}: --colliders is only for .glb, .usdc, .usda and .obj",
        output_name()
    );
    // A driver can take as long to start as a large scene takes to open.
    let (scene, gpu) = thread::scope(|scope| {
        let gpu = scope.spawn(Gpu::new);
        (options.overrides.open(&options.scene), gpu.join())
    });
    let (scene, gpu) = (scene?, gpu.unwrap_or_else(|cause| panic::resume_unwind(cause)));
    let staging = Staging::default();
    interrupt::remove_on_interrupt(staging.folder())?;
    let mut output =
        Output::create(&options.output, scene.files(), staging, |line| console::note(line))
            .with_context(output_name)?;
    let (saving, resuming) = (options.snapshot.as_deref(), options.resume.as_deref());
    let name = |path: &Path| path.display().to_string();
    let destination = |path| Destination::check(path, &output).with_context(|| name(path));
    let destination = saving.map(destination).transpose()?;
    let mut world = scene.build(&gpu?)?;
    if let Some(path) = resuming {
        let resume = |snapshot| Ok(world.resume(&snapshot)?);
        snapshots::read(path).and_then(resume).with_context(|| name(path))?;
        apply_overrides(&mut world, &scene.settings, &options.overrides)?;
        warn_of_other_clips(&world)?;
        let is_spared = fs::canonicalize(path)? != output.destination(&output.name)?;
        ensure!(is_spared, "{}: this is an input; give the output another name", output_name());
    }
    let Options { seconds, fps, size, colliders, .. } = *options;
    let (name, look, models) = (scene.name.as_str(), &scene.look, models::of_cloths(&scene));
    Bake { format, seconds, fps, size, colliders, name, look, models }
        .write(&mut world, &mut output, &mut Progress::new(seconds)?)
        .and_then(|()| match destination {
            Some(destination) => destination.write(&mut world, || output.finish()),
            None => output.finish(),
        })
        .with_context(|| format!("cannot bake {} to {}", scene.name, output_name()))
}

/// A snapshot brings its own wind and gravity, but what the command sets is meant to change them.
fn apply_overrides(world: &mut World, scene: &Settings, overrides: &Overrides) -> Result<()> {
    let Settings { mut wind, mut gravity, .. } = *world.settings();
    for assignment in &overrides.set {
        match assignment.split(['=', '.']).next().unwrap_or_default().trim() {
            "wind" => wind.velocity = scene.wind.velocity,
            "gust" => wind.gust = scene.wind.gust,
            "breeze" => wind.breeze = scene.wind.breeze,
            "gravity" => gravity = scene.gravity,
            _ => {}
        }
    }
    world.set_wind(wind)?;
    Ok(world.set_gravity(gravity)?)
}

/// A snapshot goes on with the clips that were playing, whichever the scene now asks for.
fn warn_of_other_clips(world: &World) -> Result<()> {
    for id in world.colliders() {
        let Shape::Character(character) = &world.collider_info(id)?.collider.shape else {
            continue;
        };
        let playing = world.clip(id)?;
        if playing != character.clip {
            let [playing, asked] = [playing, character.clip].map(|clip| match clip {
                Some(clip) => format!("the clip {:?}", character.clips[clip].name),
                None => "no clip".into(),
            });
            console::note(format_args!(
                "warning: a character goes on with {playing}, as in the snapshot; the scene asks for {asked}"
            ));
            break;
        }
    }
    Ok(())
}

fn frame_rate(text: &str) -> Result<f64, String> {
    options::number_within(text, FRAME_RATES)
}

fn picture_size(text: &str) -> Result<[u16; 2], String> {
    let side = |text: &str| {
        let side = text.trim().parse().ok();
        side.filter(|side| PICTURE_SIDES.contains(side))
    };
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or_else(|| {
            format!("expected a size such as 800x600, each from 1 to {}", PICTURE_SIDES.end())
        })
}
