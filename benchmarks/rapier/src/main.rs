//! Finds the cheapest settings at which Rapier's cloth reaches the quality of Taffeta's `sheet`
//! benchmark, and times them.

mod sheet;

use std::error::Error;
use std::process::ExitCode;

use sheet::{Outcome, Settings};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "\
Usage: rapier-sheet CASE...

A CASE is a SIDE, for which to search for settings, or SIDE,SUBSTEPS,ITERATIONS.";

const ITERATIONS: [usize; 4] = [1, 2, 3, 4];
/// A search gives up past this many substeps for each vertex of a side.
const MOST_SUBSTEPS_A_VERTEX: usize = 8;

fn main() -> ExitCode {
    let cases: Option<Vec<Case>> = std::env::args().skip(1).map(|word| parse(&word)).collect();
    let Some(cases) = cases.filter(|cases| !cases.is_empty()) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    match print_table(&cases) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

enum Case {
    Search { side: usize },
    Given(Settings),
}

fn parse(word: &str) -> Option<Case> {
    let count = |text: &str, least| text.parse().ok().filter(|n| (least..=4096).contains(n));
    match word.split(',').collect::<Vec<_>>()[..] {
        [side] => Some(Case::Search { side: count(side, 3)? }),
        [side, substeps, iterations] => Some(Case::Given(Settings {
            side: count(side, 3)?,
            substeps: count(substeps, 1)?,
            iterations: count(iterations, 1)?,
        })),
        _ => None,
    }
}

fn run_on(threads: usize, settings: Settings, give_up: bool) -> Outcome {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.expect("threads can be started").install(|| sheet::run(settings, give_up))
}

/// The fewest substeps that reach the quality, to within 4%, and their time. The worst strain does
/// not fall steadily with substeps, so a bisection would overshoot.
fn fewest_substeps(side: usize, iterations: usize) -> Option<(Settings, f64)> {
    let too_few = (1.2 * side as f64 / (iterations as f64).sqrt()) as usize;
    std::iter::successors(Some(too_few), |substeps| Some(substeps + (substeps / 25).max(1)))
        .take_while(|&substeps| substeps <= MOST_SUBSTEPS_A_VERTEX * side)
        .find_map(|substeps| {
            let settings = Settings { side, substeps, iterations };
            let outcome = run_on(1, settings, true);
            outcome.has_quality().then_some((settings, outcome.ms))
        })
}

fn search(side: usize) -> Result<Settings> {
    let found: Vec<_> = std::thread::scope(|scope| {
        let searches = ITERATIONS.map(|count| scope.spawn(move || fewest_substeps(side, count)));
        searches.into_iter().filter_map(|search| search.join().expect("Rapier panicked")).collect()
    });
    for &(settings, ms) in &found {
        eprintln!("{settings:?} reaches the quality in {ms:.1} ms on one thread");
    }
    let cheapest = found.into_iter().min_by(|a, b| a.1.total_cmp(&b.1));
    Ok(cheapest.ok_or(format!("no settings reach the quality at side {side}"))?.0)
}

fn print_table(cases: &[Case]) -> Result<()> {
    let cores = std::thread::available_parallelism()?.get();
    let head =
        "Side | Substeps | Iterations | Threads | ms | p99 strain | Drop, m | Swing, m | Quality";
    println!("| {head} |\n|{}", " --- |".repeat(9));
    for case in cases {
        let settings @ Settings { side, substeps, iterations } = match *case {
            Case::Search { side } => search(side)?,
            Case::Given(settings) => settings,
        };
        // More threads are not always faster, so several counts are timed.
        let mut counts = vec![cores, cores.div_ceil(2), cores.div_ceil(4), 1];
        counts.dedup();
        for threads in counts {
            let outcome @ Outcome { ms, p99_strain, drop, swing } =
                run_on(threads, settings, false);
            println!(
                "| {side} | {substeps} | {iterations} | {threads} | {ms:.1} | {:.2}% | {drop:.4} | {swing:.3} | {} |",
                100.0 * p99_strain,
                if outcome.has_quality() { "reached" } else { "**missed**" },
            );
        }
    }
    Ok(())
}
