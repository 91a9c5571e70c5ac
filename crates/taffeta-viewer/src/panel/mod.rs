//! Everything around the picture: the help panel, the buttons and the notices.

mod clips;
mod legend;
mod overlays;
mod readout;
mod theme;
mod toolbar;
mod tuning;

use eframe::egui::{self, Align, Button, Layout, Panel, RichText, ScrollArea, Ui};
use taffeta_scene::Scene;

use crate::command::Command;
use crate::notices::Notices;
use crate::stage::Stage;
pub(crate) use legend::legend;
pub(crate) use overlays::{marks, overlays};
pub(crate) use theme::set_theme;
pub(crate) use toolbar::toolbar;

const WIDTH: f32 = 320.0;
/// On an upright screen narrower than this, the panel lies above the picture.
const NARROW: f32 = 720.0;
const NARROW_SHARE_OF_HEIGHT: f32 = 0.42;

const CONTROLS: [[&str; 2]; 10] = [
    ["Orbit", "Drag, or one finger"],
    ["Pan", "Shift-, right- or middle-drag, or two fingers"],
    ["Zoom", "Wheel, or pinch"],
    ["Grab", "Ctrl-drag, or drag with Grab (G) on"],
    ["Recentre", "Double-click, or double-tap"],
    ["1  2  3", "Wire, flat, smooth"],
    ["W  P  R", "Wind, pause, reset"],
    ["S", "Colour cloth by strain"],
    ["H", "Hide or show this panel"],
    ["Open", "Drop an .obj, .glb or .toml file"],
];

/// What the user asked for in this frame.
pub(crate) struct Requests {
    pub commands: Vec<Command>,
    pub scene: Option<Result<Scene, String>>,
}

pub(crate) fn help(ui: &mut Ui, stage: &mut Stage, notices: &Notices, requests: &mut Requests) {
    let space = ui.available_size();
    let panel = if space.x < NARROW && space.x < space.y {
        Panel::top("help above").exact_size((space.y * NARROW_SHARE_OF_HEIGHT).round())
    } else {
        Panel::left("help beside").exact_size(WIDTH)
    };
    panel.resizable(false).frame(theme::panel_frame(12)).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new("Taffeta").size(20.0).strong());
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Hide Help").clicked() {
                    requests.commands.push(Command::ToggleHelp);
                }
                let strain = Button::new("Strain").selected(stage.look.show_strain);
                if stage.has_cloth() && ui.add(strain).clicked() {
                    requests.commands.push(Command::ToggleStrain);
                }
            });
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            scenes(ui, stage, requests);
            readout::state(ui, stage);
            if !stage.scene.characters().is_empty() {
                section(ui, "Clips", |ui| _ = notices.check(clips::clips(ui, stage)));
            }
            section(ui, "Timings", |ui| readout::timings(ui, stage));
            section(ui, "Controls", controls);
            if stage.draft.is_some() {
                section(ui, "Fabric", |ui| _ = notices.check(tuning::fabric(ui, stage)));
            }
            if stage.has_cloth() {
                section(ui, "Wind", |ui| _ = notices.check(tuning::wind(ui, stage)));
            }
        });
    });
}

fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let title = RichText::new(title).color(theme::ACCENT);
    egui::CollapsingHeader::new(title).default_open(true).show_unindented(ui, contents);
}

fn scenes(ui: &mut Ui, stage: &Stage, requests: &mut Requests) {
    ui.horizontal_wrapped(|ui| {
        for builtin in taffeta_scene::builtins() {
            let button = Button::new(builtin.name).selected(stage.scene.name == builtin.name);
            if ui.add(button).on_hover_text(builtin.summary).clicked() {
                requests.scene = Some(Scene::open(builtin.name, &[]).map_err(|e| e.to_string()));
            }
        }
    });
}

fn controls(ui: &mut Ui) {
    theme::set_dense(ui);
    for [name, how] in CONTROLS {
        ui.horizontal_top(|ui| {
            theme::cell(ui, 58.0, |ui| ui.strong(name));
            ui.add(egui::Label::new(how).wrap());
        });
    }
}
