//! Everything around the picture: the help panel, the buttons and the notices.

mod clips;
mod dialog;
mod editing;
mod fields;
mod legend;
mod overlays;
mod readout;
mod swipe;
mod theme;
mod toolbar;
mod tuning;

use eframe::egui::{self, Align, Button, Label, Layout, Panel, RichText, ScrollArea, Ui, Vec2};

use crate::command::{Command, FileCommand};
use crate::editor::{Edit, Editor};
use crate::notices::Notices;
use crate::opening::Source;
use crate::stage::Stage;
pub(crate) use dialog::confirm_discarding;
pub(crate) use legend::legend;
pub(crate) use overlays::{marks, overlays, sign};
pub(crate) use swipe::Swipe;
pub(crate) use theme::set_theme;
pub(crate) use toolbar::toolbar;
#[cfg(not(target_family = "wasm"))]
pub(crate) use {dialog::dialog, theme::WARNING};

const WIDTH: f32 = 320.0;
/// On an upright screen narrower than this, the panel lies above the picture.
const NARROW: f32 = 720.0;
const NARROW_SHARE_OF_HEIGHT: f32 = 0.42;

const CONTROLS: [[&str; 2]; 11] = [
    ["Orbit", "Drag, or one finger"],
    ["Pan", "Shift-, right- or middle-drag, or two fingers"],
    ["Zoom", "Wheel, or pinch"],
    ["Grab", "Ctrl-drag, or drag with Grab (G) on"],
    ["Recentre", "Double-click, or double-tap"],
    ["1  2  3", "Wire, flat, smooth"],
    ["W  P  R", "Wind, pause, reset"],
    ["S", "Colour cloth by strain"],
    ["H", "Hide or show this panel"],
    ["E", "Place cloth and paint pins, or play"],
    ["Open", "Drop a scene file or a model"],
];

/// What the user asked for in this frame.
#[derive(Default)]
pub(crate) struct Requests {
    pub commands: Vec<Command>,
    pub source: Option<Source>,
    /// A character, and its clip.
    pub clip: Option<(usize, Option<usize>)>,
    pub edit: Option<Edit>,
}

/// What the panel's rows need besides their values.
pub(crate) struct Inputs<'a> {
    pub swipe: &'a Swipe,
    pub notices: &'a Notices,
    pub is_busy: bool,
}

/// Whether the help panel would leave too little of the picture.
pub(crate) fn is_cramped(space: Vec2) -> bool {
    space.x < NARROW
}

pub(crate) fn help(
    ui: &mut Ui,
    stage: &mut Stage,
    editor: &mut Editor,
    inputs: &Inputs,
    requests: &mut Requests,
) {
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
        // Each keeps its own place, so that editing begins with its tools in view.
        let area = ScrollArea::vertical().id_salt(stage.is_editing()).auto_shrink(false);
        area.show(ui, |ui| {
            files(ui, stage, requests);
            if stage.is_editing() {
                editing::editing(ui, stage, editor, inputs, requests);
            } else {
                playing(ui, stage, inputs, requests);
            }
        });
    });
}

fn playing(ui: &mut Ui, stage: &mut Stage, inputs: &Inputs, requests: &mut Requests) {
    scenes(ui, stage, requests);
    readout::state(ui, stage, inputs.is_busy);
    if !stage.scene().characters().is_empty() {
        section(ui, "Clips", |ui| requests.clip = clips::clips(ui, stage));
    }
    if stage.draft.is_some() {
        section(ui, "Fabric", |ui| _ = inputs.notices.check(tuning::fabric(ui, stage, inputs)));
    }
    if stage.has_cloth() {
        section(ui, "Wind", |ui| _ = inputs.notices.check(tuning::wind(ui, stage, inputs)));
    }
    section(ui, "Timings", |ui| readout::timings(ui, stage));
    section(ui, "Controls", controls);
}

fn files(ui: &mut Ui, stage: &Stage, requests: &mut Requests) {
    let in_window = cfg!(not(target_family = "wasm"));
    let buttons = [
        ("Open", Command::File(FileCommand::Open), true),
        ("Save", Command::File(FileCommand::Save), true),
        ("Save As", Command::File(FileCommand::SaveAs), in_window),
        (if stage.is_editing() { "Play" } else { "Edit" }, Command::ToggleEdit, stage.has_cloth()),
    ];
    ui.horizontal(|ui| {
        for (name, command, _) in buttons.into_iter().filter(|(.., is_shown)| *is_shown) {
            let is_lit = command == Command::ToggleEdit && stage.is_editing();
            if ui
                .add(if is_lit { Button::new(name).selected(true) } else { Button::new(name) })
                .clicked()
            {
                requests.commands.push(command);
            }
        }
        if stage.document.unsaved {
            ui.colored_label(theme::WARNING, "Not saved");
        } else if let Some(file) = &stage.saved_as {
            ui.add(Label::new(format!("Saved {file}")).truncate());
        }
    });
    ui.separator();
}

fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let title = RichText::new(title).color(theme::ACCENT);
    egui::CollapsingHeader::new(title).default_open(true).show_unindented(ui, contents);
}

fn scenes(ui: &mut Ui, stage: &Stage, requests: &mut Requests) {
    ui.horizontal_wrapped(|ui| {
        for builtin in taffeta_scene::builtins() {
            let button = Button::new(builtin.name).selected(stage.scene().name == builtin.name);
            if ui.add(button).on_hover_text(builtin.summary).clicked() {
                requests.source = Some(Source::Path(builtin.name.into()));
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
