//! Results go to standard output; progress and warnings go to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use taffeta::World;
use taffeta_bake::{Warnings, Watcher};

/// Prints a result. A reader that stops early, as `head` does, is no failure.
pub fn print(text: impl Display) -> Result<()> {
    let mut output = io::stdout().lock();
    match write!(output, "{text}").and_then(|()| output.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints a report for people, or as JSON.
pub fn print_report(report: &(impl Display + Serialize), json: bool) -> Result<()> {
    if json { print(serde_json::to_string_pretty(report)? + "\n") } else { print(report) }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// A bar that follows simulated time, shown on a terminal only, with the engine's warnings above.
pub struct Progress {
    bar: ProgressBar,
    seconds: f64,
    warnings: Warnings,
}

impl Progress {
    pub fn new(seconds: f64) -> Result<Self> {
        let style = ProgressStyle::with_template("{wide_bar} {msg}, {eta} left")?;
        let bar = ProgressBar::new(milliseconds(seconds))
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        Ok(Self { bar, seconds, warnings: Warnings::default() })
    }

    pub fn update(&mut self, world: &mut World) {
        self.show(world.time(), world);
    }

    fn show(&mut self, time: f64, world: &mut World) {
        let (time, seconds) = (time.min(self.seconds), self.seconds);
        self.bar.set_message(format!("{time:.1} of {seconds:.1} s"));
        self.bar.set_position(milliseconds(time));
        for line in self.warnings.take_lines(world) {
            self.note(&line);
        }
    }
}

impl Watcher for Progress {
    fn reached(&mut self, seconds: f64, world: &mut World) -> Result<()> {
        self.show(seconds, world);
        Ok(())
    }

    /// Writes it above the bar.
    fn note(&mut self, line: &str) {
        self.bar.suspend(|| note(line));
    }
}

fn milliseconds(seconds: f64) -> u64 {
    (seconds * 1e3) as u64
}
