//! A bake that Ctrl-C stops through Python's own handler.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use pyo3::Python;
use taffeta::World;
use taffeta_bake::{
    Bake, FRAME_RATES, Format, Output, PICTURE_SIDES, SECONDS, Staging, Warnings, Watcher,
};

use crate::session::{Baking, Session};

struct Listener<'a> {
    warnings: &'a mut Warnings,
    lines: &'a mut Vec<String>,
}

impl Watcher for Listener<'_> {
    fn reached(&mut self, _: f64, world: &mut World) -> Result<()> {
        self.lines.extend(self.warnings.take_lines(world));
        Ok(Python::attach(|py| py.check_signals())?)
    }

    fn note(&mut self, line: &str) {
        self.lines.push(line.into());
    }
}

pub fn bake(
    session: &mut Session,
    path: &Path,
    [seconds, fps]: [f64; 2],
    size: Option<[u32; 2]>,
    colliders: Option<bool>,
) -> Result<()> {
    within("seconds", seconds, SECONDS)?;
    within("fps", fps, FRAME_RATES)?;
    let sides = u32::from(*PICTURE_SIDES.start())..=u32::from(*PICTURE_SIDES.end());
    size.into_iter().flatten().try_for_each(|side| within("size", side, sides.clone()))?;
    let size = size.map(|size| size.map(|side| side as u16));
    let format = Format::of(path)?;
    let suits = colliders.is_none() || format.holds_meshes();
    ensure!(suits, "`colliders` is only for .glb, .usdc, .usda and .obj");

    let inputs = session.inputs.clone();
    let Baking { world, name, look, models, warnings, lines } = session.for_bake();
    let mut listener = Listener { warnings, lines };
    let mut output = Output::create(path, &inputs, Staging::default(), |line| listener.note(line))?;
    let bake = Bake { format, seconds, fps, size, colliders, name, look, models };
    let written = bake.write(world, &mut output, &mut listener);
    // A frame may lie between two ticks, and Python shows whole ones.
    let shown = world.step(0);
    session.has_moves = false;
    written?;
    shown.context("the world failed after the last frame")?;
    output.finish()
}

fn within<T: PartialOrd + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    let (least, most) = (range.start(), range.end());
    ensure!(range.contains(&value), "`{name}` is {value}, but must be from {least} to {most}");
    Ok(())
}
