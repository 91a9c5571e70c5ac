//! Sliders that change the fabric and the wind while the scene runs.

use eframe::egui::{Button, Ui};
use taffeta::{Fabric, Result};

use super::fields::{Field, Scale, short};
use super::{Inputs, theme};
use crate::stage::Stage;

/// A new fabric prepares the mesh again. Past this many vertices, that waits for the slider's release.
const MOST_VERTICES_LIVE: u64 = 2500;

pub(super) fn fabric(ui: &mut Ui, stage: &mut Stage, inputs: &Inputs) -> Result<()> {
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
        dragged |=
            Field::new(name, range, unit, Scale::Logarithmic).slider(ui, inputs, value).dragged();
    }
    if let Some((fabric, added_inertia_below)) = stage.delivered() {
        delivered(ui, &fabric, added_inertia_below);
    }
    if dragged && stage.world.stats().vertices > MOST_VERTICES_LIVE {
        return Ok(());
    }
    stage.apply_draft()
}

/// Short lines that never wrap, so that the sliders below do not jump.
fn delivered(ui: &mut Ui, fabric: &Fabric, added_inertia_below: Option<f32>) {
    let [warp, weft, shear, bend] =
        [fabric.stretch[0], fabric.stretch[1], fabric.shear, fabric.bend].map(|k| short(k.into()));
    ui.scope(|ui| {
        theme::set_dense(ui);
        ui.strong("Delivered at this quality")
            .on_hover_text("Enough for its loads. Twice the quality gives four times as much, up to the fabric's own");
        ui.label(format!("warp {warp} N/m, weft {weft} N/m"));
        ui.label(format!("shear {shear} N/m, bend {bend} N·m"));
        ui.label(match added_inertia_below {
            Some(below) => format!("extra inertia below {:.0} mm", 1e3 * below),
            None => "no extra inertia".into(),
        });
    });
}

pub(super) fn wind(ui: &mut Ui, stage: &mut Stage, inputs: &Inputs) -> Result<()> {
    let before = stage.wind;
    let row = |ui: &mut Ui, name, value: &mut f32, range, unit, scale| {
        Field::new(name, range, unit, scale).slider(ui, inputs, value).changed()
    };
    let mut changed = false;
    if stage.has_fabric_or_rope() {
        let [x, y, z] = stage.wind.velocity;
        // The heading is remembered, because a speed of zero has none.
        let memory = ui.make_persistent_id("heading");
        let mut speed = x.hypot(z);
        let mut heading = match speed > 0.0 {
            true => z.atan2(x).to_degrees(),
            false => ui.data(|data| data.get_temp(memory)).unwrap_or(0.0),
        };
        changed |= row(ui, "Speed", &mut speed, 0.0..=20.0, " m/s", Scale::Linear);
        changed |= row(ui, "Heading", &mut heading, -180.0..=180.0, "°", Scale::Circular);
        ui.data_mut(|data| data.insert_temp(memory, heading));
        if changed {
            let (sin, cos) = heading.to_radians().sin_cos();
            // Rounded, for the scene file and the address.
            let [x, z] = [cos, sin].map(|share| (speed * share * 1e4).round() / 1e4 + 0.0);
            stage.wind.velocity = [x, y, z];
        }
        row(ui, "Gusts", &mut stage.wind.gust, 0.0..=1.0, "", Scale::Linear);
    }
    if stage.has_springs() {
        row(ui, "Breeze", &mut stage.wind.breeze, 0.0..=0.06, " N", Scale::Linear);
    }
    if !changed && stage.wind == before {
        return Ok(());
    }
    stage.wind_on = true;
    stage.apply_wind()
}
