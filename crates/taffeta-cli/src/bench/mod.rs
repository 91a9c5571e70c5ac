//! `taffeta bench`: times a scene, and measures the quality that the time buys.

mod pendulum;
mod report;
mod warm_up;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use taffeta::{Gpu, World};
use taffeta_bake::Watcher;
use taffeta_bake::strain::Strain;

use crate::console::{self, Progress};
use crate::options::{self, Overrides};
use pendulum::Pendulum;
use report::{Method, Report};

/// Times are given for one frame at this rate.
const FRAME_RATE: f64 = 60.0;
/// Cloth is read back and measured once in this many frames.
const SAMPLE_INTERVAL: u64 = 5;

#[derive(clap::Args)]
pub struct Options {
    /// A built-in scene's name, a scene file, a model or a pattern
    scene: PathBuf,
    /// How long to simulate
    #[arg(long, value_name = "S", default_value_t = 2.0)]
    #[arg(value_parser = options::seconds, allow_negative_numbers = true)]
    seconds: f64,
    /// Time only the frames after this many seconds
    #[arg(long, value_name = "T", default_value_t = 0.0)]
    #[arg(value_parser = options::seconds, allow_negative_numbers = true)]
    from: f64,
    /// Hold the adapter to WebGPU's default limits, as a browser may
    #[arg(long)]
    default_limits: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(options: &Options) -> Result<()> {
    let scene = options.overrides.open(&options.scene)?;
    // A frame is whole ticks. Where those do not make 1/60 s, the times are scaled to it.
    let tick_rate = f64::from(scene.settings.tick_rate);
    let ticks = (tick_rate / FRAME_RATE).round().max(1.0);
    let frame_rate = tick_rate / ticks;
    let frames_in = |seconds: f64| (seconds * frame_rate).round() as u64;
    let (frames, untimed) = (frames_in(options.seconds), frames_in(options.from));
    ensure!(
        frames > untimed,
        "there is no frame to time between --from {} and --seconds {}",
        options.from,
        options.seconds
    );

    let gpu = if options.default_limits { Gpu::with_default_limits()? } else { Gpu::new()? };
    let preparing = Instant::now();
    let mut world = scene.build(&gpu)?;
    // The engine may put off its uploads until it is first asked to move.
    world.advance_to(0.0)?;
    world.wait()?;
    let prepare_ms = milliseconds_since(preparing);

    let mut strain = Strain::new(&world)?;
    let mut pendulum = Pendulum::new(&scene, &world);
    warm_up::warm_up(&gpu)?;
    let mut progress = Progress::new(options.seconds)?;
    let (mut gpu_times, mut cpu_times, mut dispatches) = (Vec::new(), Vec::new(), 0);
    for frame in 1..=frames {
        let (gpu_time, cpu_ms) = time_frame(&mut world, ticks as u32)?;
        if frame > untimed {
            gpu_times.push(gpu_time);
            cpu_times.push(cpu_ms);
            dispatches = dispatches.max(world.stats().dispatches);
        }
        progress.update(&mut world);
    }

    // Measuring would idle the GPU between frames, so it gets its own run, of the same bits.
    if world.cloths().next().is_some() {
        world.reset()?;
        let mut has_warned = false;
        while world.ticks() < frames * ticks as u64 {
            let frame = (world.ticks() / ticks as u64 + SAMPLE_INTERVAL).min(frames);
            world.step((frame * ticks as u64 - world.ticks()) as u32)?;
            let sample = world.read_cloths()?.wait()?;
            strain.observe(&sample, &world)?;
            if !has_warned && let Some(warning) = strain.warning(&sample, &world, world.time())? {
                has_warned = true;
                progress.note(&warning);
            }
            if let Some(pendulum) = &mut pendulum {
                pendulum.observe(&sample, frame as f64 / frame_rate)?;
            }
            progress.update(&mut world);
        }
    }
    drop(progress);

    let (stats, (method, gpu_times)) = (world.stats(), sound_times(&gpu_times));
    let report = Report {
        scene: scene.name.clone(),
        adapter: gpu.name().to_owned(),
        default_limits: options.default_limits,
        vertices: stats.vertices,
        particles: stats.particles,
        frames: frames - untimed,
        gpu_ms: median(gpu_times) * frame_rate / FRAME_RATE,
        gpu_ms_method: method,
        cpu_ms: median(cpu_times) * frame_rate / FRAME_RATE,
        prepare_ms,
        substeps: most_substeps(&world)?,
        dispatches,
        gpu_bytes: stats.gpu_bytes,
        mean_strain: strain.worst_mean,
        p99_strain: strain.worst_p99,
        drop: pendulum.as_ref().and_then(|pendulum| pendulum.drop),
        swing: pendulum.as_ref().and_then(|pendulum| pendulum.swing),
    };
    console::print_report(&report, options.json)
}

/// In ms.
#[derive(Clone, Copy)]
struct GpuTime {
    by_timestamps: Option<f64>,
    by_wall_clock: f64,
}

/// The GPU's time for one frame, and the host's in milliseconds.
fn time_frame(world: &mut World, ticks: u32) -> Result<(GpuTime, f64)> {
    let stepping = Instant::now();
    world.step(ticks)?;
    let cpu_ms = milliseconds_since(stepping);
    world.wait()?;
    let by_wall_clock = milliseconds_since(stepping);
    let by_timestamps = world.take_gpu_times().pop().map(f64::from).filter(|&ms| ms > 0.0);
    Ok((GpuTime { by_timestamps, by_wall_clock }, cpu_ms))
}

/// By timestamps, if most frames have sound ones.
fn sound_times(frames: &[GpuTime]) -> (Method, Vec<f64>) {
    let stamped = Vec::from_iter(frames.iter().filter_map(|frame| frame.by_timestamps));
    match 2 * stamped.len() > frames.len() {
        true => (Method::Timestamps, stamped),
        false => (Method::WallClock, frames.iter().map(|frame| frame.by_wall_clock).collect()),
    }
}

fn most_substeps(world: &World) -> Result<u32> {
    world.cloths().try_fold(0, |most, cloth| Ok(world.cloth_info(cloth)?.substeps.max(most)))
}

fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

#[test]
fn frames_are_timed_by_the_wall_clock_where_most_timestamps_are_missing() {
    let [stamped, blank] =
        [Some(1.0), None].map(|by_timestamps| GpuTime { by_timestamps, by_wall_clock: 3.0 });
    assert_eq!(sound_times(&[stamped, blank, stamped]), (Method::Timestamps, vec![1.0; 2]));
    assert_eq!(sound_times(&[blank, stamped, blank]), (Method::WallClock, vec![3.0; 3]));
}
