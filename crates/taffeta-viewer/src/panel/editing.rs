//! The editor's tools and numbers.

use eframe::egui::{Button, Ui};
use taffeta_scene::{Scene, SceneCloth};

use super::fields::{Field, NAME_WIDTH, Scale};
use super::{Inputs, Requests, readout, theme};
use crate::document::Placement;
use crate::editor::{Edit, Editor, Tool};
use crate::stage::Stage;

const TOOLS: [(Tool, &str, &str); 5] = [
    (Tool::Move, "Move", "Drag an arrow, or the cloth."),
    (Tool::Turn, "Turn", "Drag a ring."),
    (Tool::Scale, "Scale", "Drag the ring in or out."),
    (Tool::Pin, "Pin", "Paint over the cloth's vertices."),
    (Tool::Unpin, "Unpin", "Paint over its pins."),
];
/// Any others are chosen in the picture.
const MOST_CLOTH_BUTTONS: usize = 24;

pub(super) fn editing(
    ui: &mut Ui,
    stage: &Stage,
    editor: &mut Editor,
    inputs: &Inputs,
    requests: &mut Requests,
) {
    ui.horizontal_wrapped(|ui| {
        for (tool, name, _) in TOOLS {
            if ui.add(Button::new(name).selected(editor.tool == tool)).clicked() {
                editor.tool = tool;
            }
        }
    });
    let hint = TOOLS.iter().find(|it| it.0 == editor.tool).map_or("", |it| it.2);
    ui.label(format!("{hint} Elsewhere, orbit."));
    cloths(ui, stage, editor, inputs);
    let Some((index, placement)) = editor.subject().map(|it| (it.index, it.placement)) else {
        return;
    };

    if editor.tool.paints() {
        Field::new("Brush", 2.0..=200.0, " px", Scale::Logarithmic).slider(
            ui,
            inputs,
            &mut editor.brush,
        );
        let through = ui.add(Button::new("Through").selected(editor.through));
        editor.through ^= through.on_hover_text("Also paints the far side of the cloth").clicked();
    } else {
        let mut draft = editor.draft.unwrap_or(placement);
        let is_dragged = numbers(ui, inputs, &mut draft, stage.orbit.camera.distance);
        if is_dragged {
            editor.draft = Some(draft).filter(|&draft| draft != placement);
        } else if draft != placement && !editor.is_dragging() {
            requests.edit = Some(Edit::Place(draft));
        }
    }

    let cloth = &stage.scene().cloths()[index];
    ui.horizontal_wrapped(|ui| {
        for (name, enabled, edit) in [
            ("Undo", editor.can_undo(), Edit::Undo),
            ("Redo", editor.can_redo(), Edit::Redo),
            ("Unpin All", !cloth.pinned.is_empty(), Edit::UnpinAll),
            ("Keep View", true, Edit::Camera(stage.orbit.camera)),
        ] {
            if ui.add_enabled(enabled, Button::new(name)).clicked() {
                requests.edit = Some(edit);
            }
        }
    });
    ui.label(summary(stage.scene(), cloth));
}

fn cloths(ui: &mut Ui, stage: &Stage, editor: &mut Editor, inputs: &Inputs) {
    let count = stage.scene().cloths().len();
    if count < 2 {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        for index in 0..count.min(MOST_CLOTH_BUTTONS) {
            let is_chosen = editor.subject().is_some_and(|subject| subject.index == index);
            if ui.add(Button::new(format!("cloth.{index}")).selected(is_chosen)).clicked() {
                inputs.notices.check(editor.select(&stage.document, index));
            }
        }
    });
}

/// Says whether one of them is being dragged.
fn numbers(ui: &mut Ui, inputs: &Inputs, placement: &mut Placement, view_distance: f32) -> bool {
    let Placement { scale, rotate, translate } = placement;
    let rows = [
        ("Translate", -1e6..=1e6, " m", view_distance / 1000.0, &mut translate[..]),
        ("Rotate", -360.0..=360.0, "°", 0.5, &mut rotate[..]),
        ("Scale", 1e-6..=1e6, "×", *scale / 300.0, std::slice::from_mut(scale)),
    ];
    let mut is_dragged = false;
    for (name, range, unit, speed, values) in rows {
        ui.horizontal(|ui| {
            theme::cell(ui, NAME_WIDTH, |ui| ui.label(name));
            ui.spacing_mut().button_padding.x = 3.0;
            ui.spacing_mut().interact_size.x = 72.0;
            let axes = if values.len() > 1 { [" x", " y", " z"] } else { [""; 3] };
            for (axis, value) in axes.into_iter().zip(values) {
                let name = format!("{name}{axis}");
                let scale = if unit == "°" { Scale::Circular } else { Scale::Linear };
                let field = Field::new(&name, range.clone(), unit, scale);
                is_dragged |= field.number(ui, inputs, value, speed).dragged();
            }
        });
    }
    is_dragged
}

fn summary(scene: &Scene, cloth: &SceneCloth) -> String {
    let pinned = readout::counted(cloth.pinned.len() as u64, "pinned");
    match cloth.worn_by {
        Some(wearer) => {
            format!("{pinned}. Placed on {}, along its axes", scene.characters()[wearer].name)
        }
        None => pinned,
    }
}
