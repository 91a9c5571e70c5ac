//! Sliders that change the fabric and the wind while the scene runs.

use std::ops::RangeInclusive;

use eframe::egui::{Button, Response, Slider, SliderClamping, Ui};
use taffeta::{Fabric, Result};

use super::theme;
use crate::stage::Stage;

const NAME_WIDTH: f32 = 58.0;
const VALUE_WIDTH: f32 = 112.0;
/// A new fabric prepares the mesh again. Past this many vertices, that waits for the slider's release.
const MOST_VERTICES_LIVE: u64 = 2500;

pub(super) fn fabric(ui: &mut Ui, stage: &mut Stage) -> Result<()> {
    let Some(draft) = &mut stage.draft else {
        return Ok(());
    };
    ui.horizontal_wrapped(|ui| {
        for &(name, preset) in Fabric::PRESETS {
            if ui.add(Button::new(name).selected(draft.fabric == preset)).clicked() {
                draft.fabric = preset;
            }
        }
    });
    let Fabric { density, stretch: [warp, weft], shear, bend, .. } = &mut draft.fabric;
    let sliders = [
        ("Density", density, 0.02..=2.0, " kg/m²"),
        ("Warp", warp, 20.0..=100_000.0, " N/m"),
        ("Weft", weft, 20.0..=100_000.0, " N/m"),
        ("Shear", shear, 1.0..=50_000.0, " N/m"),
        ("Bend", bend, 1e-7..=1e-2, " N·m"),
        ("Quality", &mut draft.quality, 0.1..=16.0, "×"),
    ];
    let mut dragged = false;
    for (name, value, range, unit) in sliders {
        dragged |= row(ui, name, slider(value, range, unit).logarithmic(true)).dragged();
    }
    if let Some(fabric) = stage.delivered() {
        delivered(ui, &fabric);
    }
    if dragged && stage.world.stats().vertices > MOST_VERTICES_LIVE {
        return Ok(());
    }
    stage.apply_draft()
}

/// Short lines that never wrap, so that the sliders below do not jump.
fn delivered(ui: &mut Ui, fabric: &Fabric) {
    let [warp, weft, shear, bend] =
        [fabric.stretch[0], fabric.stretch[1], fabric.shear, fabric.bend].map(|k| short(k.into()));
    ui.scope(|ui| {
        theme::set_dense(ui);
        ui.strong("Delivered at this quality")
            .on_hover_text("Twice the quality gives four times as much, up to the fabric's own");
        ui.label(format!("warp {warp} N/m, weft {weft} N/m"));
        ui.label(format!("shear {shear} N/m, bend {bend} N·m"));
    });
}

pub(super) fn wind(ui: &mut Ui, stage: &mut Stage) -> Result<()> {
    let mut changed = false;
    if stage.draft.is_some() {
        let [x, y, z] = stage.wind.velocity;
        // The heading is remembered, because a speed of zero has none.
        let memory = ui.make_persistent_id("heading");
        let mut speed = x.hypot(z);
        let mut heading = match speed > 0.0 {
            true => z.atan2(x).to_degrees(),
            false => ui.data(|data| data.get_temp(memory)).unwrap_or(0.0),
        };
        changed |= row(ui, "Speed", slider(&mut speed, 0.0..=20.0, " m/s")).changed();
        changed |= row(ui, "Heading", slider(&mut heading, -180.0..=180.0, "°")).changed();
        changed |= row(ui, "Gusts", slider(&mut stage.wind.gust, 0.0..=1.0, "")).changed();
        ui.data_mut(|data| data.insert_temp(memory, heading));
        if changed {
            let (sin, cos) = heading.to_radians().sin_cos();
            stage.wind.velocity = [speed * cos, y, speed * sin];
        }
    }
    if stage.has_springs() {
        changed |= row(ui, "Breeze", slider(&mut stage.wind.breeze, 0.0..=0.06, " N")).changed();
    }
    if !changed {
        return Ok(());
    }
    stage.wind_on = true;
    stage.apply_wind()
}

fn slider<'a>(value: &'a mut f32, range: RangeInclusive<f32>, unit: &'a str) -> Slider<'a> {
    // A scene's own value may lie outside the range, and stays until it is edited.
    Slider::new(value, range)
        .clamping(SliderClamping::Edits)
        .suffix(unit)
        .custom_formatter(|value, _| short(value))
}

fn row(ui: &mut Ui, name: &str, slider: Slider<'_>) -> Response {
    let row = ui.horizontal(|ui| {
        theme::cell(ui, NAME_WIDTH, |ui| ui.label(name));
        ui.spacing_mut().slider_width = (ui.available_width() - VALUE_WIDTH).max(40.0);
        ui.add(slider).accessible_name(name)
    });
    row.inner
}

/// About three significant digits.
fn short(value: f64) -> String {
    let size = value.abs();
    if size > 0.0 && size < 1e-3 {
        return format!("{value:.1e}");
    }
    let scale = 10f64.powf((2.0 - size.log10().floor()).clamp(0.0, 5.0));
    ((value * scale).round() / scale).to_string()
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_are_short() {
        let texts = [0.0, 0.15000000596, 5e-6, 3000.4, -53.1301].map(super::short);
        assert_eq!(texts, ["0", "0.15", "5.0e-6", "3000", "-53.1"]);
    }
}
