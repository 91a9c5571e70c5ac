//! What lies over the picture.

use eframe::egui::{
    Align2, Area, Color32, Context, FontId, Id, Label, Order, Pos2, Rect, RichText, ScrollArea,
    Stroke, Ui, vec2,
};

use super::{Requests, theme};
use crate::command::Command;
use crate::notices::Notices;

const MARGIN: f32 = 12.0;
const WIDEST_NOTICE: f32 = 520.0;

/// The way back to the help panel, and the notices.
pub(crate) fn overlays(
    ctx: &Context,
    picture: Rect,
    help_open: bool,
    notices: &Notices,
    requests: &mut Requests,
) {
    if !help_open {
        let area = Area::new(Id::unique("show help")).fixed_pos(picture.min + vec2(MARGIN, MARGIN));
        area.fade_in(false).show(ctx, |ui| {
            ui.spacing_mut().button_padding = vec2(12.0, 8.0);
            if ui.button("Show Help").clicked() {
                requests.commands.push(Command::ToggleHelp);
            }
        });
    }

    let list = notices.list();
    if list.is_empty() {
        return;
    }
    let area = Area::new(Id::unique("notices"))
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(picture.center_bottom() - vec2(0.0, MARGIN));
    area.fade_in(false).show(ctx, |ui| {
        let frame =
            theme::panel_frame(10).corner_radius(6).stroke(Stroke::new(1.0, theme::WARNING));
        frame.show(ui, |ui| {
            let height = (picture.height() / 2.0).max(40.0);
            ui.set_width((picture.width() - 4.0 * MARGIN).clamp(120.0, WIDEST_NOTICE));
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                for notice in list {
                    ui.add(Label::new(RichText::new(notice).color(theme::WARNING)).wrap());
                }
            });
            if ui.button("Dismiss").clicked() {
                notices.clear();
            }
        });
    });
}

/// Says what the viewer is working on.
pub(crate) fn sign(ctx: &Context, picture: Rect, text: &str) {
    let area = Area::new(Id::unique("sign"))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(picture.center_top() + vec2(0.0, MARGIN));
    area.order(Order::Background).interactable(false).fade_in(false).show(ctx, |ui| {
        theme::panel_frame(10).corner_radius(6).show(ui, |ui| {
            ui.set_max_width((picture.width() - 4.0 * MARGIN).max(120.0));
            ui.add(Label::new(RichText::new(text).size(15.0).strong()).truncate());
        });
    });
}

/// A ring where the cloth is held, and an invitation while a file is dragged over the viewer.
pub(crate) fn marks(ui: &Ui, picture: Rect, held: Option<Pos2>, takes_files: bool) {
    let painter = ui.painter_at(picture);
    if let Some(pos) = held {
        painter.circle(pos, 9.0, Color32::from_white_alpha(40), Stroke::new(2.0, Color32::WHITE));
    }
    if takes_files && ui.input(|input| !input.raw.hovered_files.is_empty()) {
        painter.rect_filled(picture, 0, Color32::from_black_alpha(170));
        let text = "Drop a scene file or a model";
        painter.text(
            picture.center(),
            Align2::CENTER_CENTER,
            text,
            FontId::proportional(20.0),
            Color32::WHITE,
        );
    }
}
