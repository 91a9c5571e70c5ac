//! Measures the fabric solver against exact results, through the public interface alone.
//!
//! `cargo xtask accuracy` runs it all. A quick subset, on coarse meshes, is its unit tests.

mod cantilever;
mod catenary;
mod drape;
mod fall;
mod meshes;
mod plot;
mod reading;
mod rest;
mod slope;
mod spin;
mod stretch;
mod terminal;
#[cfg(test)]
mod weave;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use taffeta::Gpu;

use meshes::Meshing;
use plot::Figure;
use reading::Reading;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// In m/s², as in a world's default settings.
const GRAVITY: f64 = 9.81;

const USAGE: &str = "\
Usage: accuracy [OPTIONS] [TOPIC]...

Topics: fall, stretch, catenary, cantilever, slope, spin, terminal, drape. All by default.

  --plots FOLDER  Write SVG plots there
  --cells N       Cells in a metre of the coarser meshes, a multiple of 4; 40 by default
  --finest N      Cells in a metre of the finest mesh, and where the graded one is finest; 500
                  by default. 0 leaves both out
  --scan          Also measure each preset's drape over a range of bending rigidity";

struct Topic {
    name: &'static str,
    measure: fn(&Gpu, &[Meshing]) -> Result<Vec<Reading>>,
    figure: Option<fn() -> Figure>,
}

const TOPICS: [Topic; 7] = [
    Topic { name: "fall", measure: fall::measure, figure: None },
    Topic { name: "stretch", measure: stretch::measure, figure: Some(stretch::figure) },
    Topic { name: "catenary", measure: catenary::measure, figure: Some(catenary::figure) },
    Topic { name: "cantilever", measure: cantilever::measure, figure: Some(cantilever::figure) },
    Topic { name: "slope", measure: slope::measure, figure: None },
    Topic { name: "spin", measure: spin::measure, figure: None },
    Topic { name: "terminal", measure: terminal::measure, figure: Some(terminal::figure) },
];

struct Options {
    topics: Vec<String>,
    plots: Option<PathBuf>,
    cells: u32,
    finest: u32,
    scan: bool,
}

impl Options {
    fn parse(mut words: impl Iterator<Item = String>) -> Result<Self> {
        let mut options =
            Self { topics: Vec::new(), plots: None, cells: 40, finest: 500, scan: false };
        while let Some(word) = words.next() {
            let mut value = || words.next().ok_or(format!("{word} needs a value"));
            match word.as_str() {
                "--plots" => options.plots = Some(value()?.into()),
                "--cells" => {
                    let usable = |cells: &u32| (8..=400).contains(cells) && cells.is_multiple_of(4);
                    let cells = value()?.parse().ok().filter(usable);
                    options.cells = cells.ok_or("--cells takes a multiple of 4 from 8 to 400")?;
                }
                "--finest" => {
                    let usable = |cells: &u32| *cells == 0 || (40..=1000).contains(cells);
                    let cells = value()?.parse().ok().filter(usable);
                    options.finest = cells.ok_or("--finest takes 0, or from 40 to 1000")?;
                }
                "--scan" => options.scan = true,
                name if name == "drape" || TOPICS.iter().any(|topic| topic.name == name) => {
                    options.topics.push(word);
                }
                _ => return Err(format!("`{word}` is no topic or option").into()),
            }
        }
        Ok(options)
    }

    fn wants(&self, topic: &str) -> bool {
        self.topics.is_empty() || self.topics.iter().any(|name| name == topic)
    }
}

fn main() -> ExitCode {
    let options = match Options::parse(std::env::args().skip(1)) {
        Ok(options) => options,
        Err(error) => {
            eprintln!("error: {error}\n\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    run(&options).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(options: &Options) -> Result<()> {
    let gpu = Gpu::new()?;
    let mut meshings = [Meshing::both(options.cells), Meshing::both(2 * options.cells)].concat();
    if options.finest > 0 {
        meshings.extend([Meshing::graded(options.finest), Meshing::both(options.finest)[0]]);
    }
    println!("Measured on {}.\n", gpu.name());
    if TOPICS.iter().any(|topic| options.wants(topic.name)) {
        println!("{}", reading::table_head(&meshings));
    }
    let mut failures = 0;
    for topic in TOPICS.iter().filter(|topic| options.wants(topic.name)) {
        let started = Instant::now();
        let readings = (topic.measure)(&gpu, &meshings)?;
        eprintln!("{} took {:.1?}", topic.name, started.elapsed());
        print!("{}", reading::table_rows(&readings));
        failures += readings.iter().filter(|reading| !reading.passes()).count();
        if let (Some(folder), Some(figure)) = (&options.plots, topic.figure) {
            std::fs::create_dir_all(folder)?;
            figure().draw(&readings, &folder.join(format!("accuracy-{}.svg", topic.name)))?;
        }
    }
    if options.wants("drape") {
        let (table, outside) = drape::presets(&gpu)?;
        print!("\n{table}");
        failures += outside;
    }
    if options.scan {
        print!("\n{}", drape::scan(&gpu)?);
    }
    match failures {
        0 => Ok(()),
        _ => Err(format!("{failures} measurements are outside their tolerance").into()),
    }
}
