//! The buttons along the bottom.

use eframe::egui::{Button, Panel, Rect, RichText, TextWrapMode, Ui, vec2};
use taffeta_render::Mode;

use super::{Requests, theme};
use crate::command::Command;
use crate::stage::Stage;

const BUTTON_HEIGHT: f32 = 40.0;
const WIDEST_BUTTON: f32 = 92.0;
/// Narrower buttons show their name without their key, in smaller letters.
const NAMED_BUTTON: f32 = 78.0;
const SMALL_TEXT: f32 = 11.5;
const GAP: f32 = 6.0;
const MARGIN: i8 = 8;

pub(crate) fn toolbar(ui: &mut Ui, stage: &Stage, grab_mode: bool, requests: &mut Requests) {
    let mode = |name, mode| (name, Command::Show(mode), Some(stage.look.mode == mode));
    let buttons = [
        mode("1 Wire", Mode::Wire),
        mode("2 Flat", Mode::Flat),
        mode("3 Smooth", Mode::Smooth),
        ("R Reset", Command::Reset, None),
        ("P Pause", Command::TogglePause, Some(stage.paused || stage.is_editing())),
        ("W Wind", Command::ToggleWind, Some(stage.wind_on)),
        ("Grab", Command::ToggleGrab, Some(grab_mode)),
    ];
    let panel = Panel::bottom("buttons").exact_size(BUTTON_HEIGHT + 2.0 * f32::from(MARGIN));
    panel.resizable(false).frame(theme::panel_frame(MARGIN)).show(ui, |ui| {
        ui.spacing_mut().button_padding.x = 1.0;
        let bar = ui.max_rect();
        let count = buttons.len() as f32;
        let width = ((bar.width() + GAP) / count - GAP).clamp(1.0, WIDEST_BUTTON).floor();
        let first = bar.center() - vec2((count - 1.0) / 2.0 * (width + GAP), 0.0);
        for (index, (name, command, on)) in buttons.into_iter().enumerate() {
            let short = RichText::new(name.rsplit(' ').next().unwrap_or(name)).size(SMALL_TEXT);
            let text = if width < NAMED_BUTTON { short } else { name.into() };
            let mut button = Button::new(text).wrap_mode(TextWrapMode::Extend);
            if let Some(on) = on {
                button = button.selected(on);
            }
            let center = first + vec2(index as f32 * (width + GAP), 0.0);
            let rect = Rect::from_center_size(center, vec2(width, BUTTON_HEIGHT));
            if ui.put(rect, button).accessible_name(name).clicked() {
                requests.commands.push(command);
            }
        }
    });
}
