//! Colours, sizes and spacing.

use eframe::egui::style::ScrollStyle;
use eframe::egui::{
    Align, Color32, Context, FontId, Frame, Layout, Stroke, TextStyle, Theme, Ui, vec2,
};

pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 146, 84);
pub(crate) const WARNING: Color32 = Color32::from_rgb(255, 205, 112);
const PANEL: Color32 = Color32::from_rgb(23, 28, 31);
const TEXT: Color32 = Color32::from_rgb(190, 198, 202);
const BRIGHT_TEXT: Color32 = Color32::from_rgb(240, 243, 244);

pub(crate) fn set_theme(ctx: &Context) {
    ctx.set_theme(Theme::Dark);
    ctx.style_mut_of(Theme::Dark, |style| {
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.scroll = ScrollStyle::thin();

        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.slider_trailing_fill = true;
        visuals.selection.bg_fill = Color32::from_rgb(190, 72, 18);
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(42, 50, 55);
        for (state, fill) in [
            (&mut widgets.inactive, Color32::from_rgb(42, 50, 55)),
            (&mut widgets.hovered, Color32::from_rgb(58, 68, 75)),
            (&mut widgets.active, Color32::from_rgb(72, 84, 92)),
        ] {
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.fg_stroke.color = BRIGHT_TEXT;
            state.corner_radius = 5.into();
        }
    });
}

pub(super) fn panel_frame(margin: i8) -> Frame {
    Frame::new().fill(PANEL).inner_margin(margin)
}

/// For rows of text, which need no room for fingers.
pub(super) fn set_dense(ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 0.0;
}

/// The first column of a row.
pub(super) fn cell<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let size = vec2(width, ui.spacing().interact_size.y);
    let cell = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(width);
        contents(ui)
    });
    cell.inner
}
