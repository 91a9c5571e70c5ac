//! The scene's size and state, and the timings.

use eframe::egui::Ui;

use super::theme;
use crate::stage::Stage;

/// Below this share of real time, the panel says that the simulation is slowed.
const FULL_SPEED: f32 = 0.95;

pub(super) fn state(ui: &mut Ui, stage: &Stage, is_busy: bool) {
    ui.scope(|ui| {
        theme::set_dense(ui);
        ui.strong(format!("{}: {}", stage.scene().name, size(stage)));

        let clock = if stage.paused { "Paused" } else { "Running" };
        let mode = format!("{:?}", stage.look.mode).to_lowercase();
        let wind = if stage.wind_on { "on" } else { "off" };
        let mut state = format!("{clock} at {:.2} s, {mode}, wind {wind}", stage.world.time());
        if let Some((vertex, _)) = stage.grab.held() {
            state += &format!(", holding {vertex}");
        }
        ui.label(state);

        // There is always a line, so that the controls below do not jump.
        match stage.timings.speed().filter(|_| !is_busy) {
            _ if stage.paused && !is_busy => ui.label("Simulated time stands still"),
            None => ui.label("Getting ready"),
            Some(speed) if speed < FULL_SPEED => {
                let decimals = if speed < 0.1 { 1 } else { 0 };
                let text = format!("GPU too slow: {:.decimals$}% of real time", speed * 100.0);
                ui.colored_label(theme::WARNING, text)
            }
            Some(_) => ui.label("Simulated in real time"),
        };
    });
}

fn size(stage: &Stage) -> String {
    let (world, stats) = (&stage.world, stage.world.stats());
    let cloths = || world.cloths().filter_map(|id| world.cloth_info(id).ok());
    let mut parts = Vec::new();
    match cloths().count() {
        0 => {}
        1 => parts.extend(
            cloths()
                .find_map(|cloth| cloth.spring_grid)
                .map(|[columns, rows]| format!("{columns} × {rows}")),
        ),
        count => parts.push(counted(count as u64, "cloths")),
    }
    if let Some(substeps) = cloths().map(|cloth| cloth.substeps).max() {
        parts.push(counted(stats.vertices, "vertices"));
        parts.push(counted(substeps.into(), "substeps"));
    }
    if stats.particles > 0 || parts.is_empty() {
        parts.push(counted(stats.particles, "particles"));
    }
    parts.join(", ")
}

pub(super) fn counted(count: u64, things: &str) -> String {
    let mut digits = count.to_string();
    for comma in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(comma, ',');
    }
    format!("{digits} {things}")
}

pub(super) fn timings(ui: &mut Ui, stage: &Stage) {
    theme::set_dense(ui);
    let timings = &stage.timings;
    let interval = timings.interval.mean();
    let row = |ui: &mut Ui, name: &str, ms: f32| {
        let share = if interval > 0.0 { 100.0 * ms / interval } else { 0.0 };
        ui.monospace(format!("{name:<15}{ms:>9.3} ms {share:>7.1}%"));
    };
    row(ui, "Frame interval", interval);
    if stage.world.gpu().has_timestamps() {
        let compute = if stage.paused { 0.0 } else { timings.compute.mean() };
        let render = timings.render.mean();
        row(ui, "GPU compute", compute);
        row(ui, "GPU render", render);
        row(ui, "GPU total", compute + render);
    } else {
        ui.label("No GPU times: this adapter has no timestamps");
    }
    row(ui, "CPU", timings.cpu.mean());
}

#[cfg(test)]
mod tests {
    #[test]
    fn thousands_are_set_apart() {
        let texts = [0, 999, 6144, 64_000_000].map(|count| super::counted(count, "x"));
        assert_eq!(texts, ["0 x", "999 x", "6,144 x", "64,000,000 x"]);
    }
}
