//! Questions that wait for an answer.

use eframe::egui::{Context, Id, Label, Modal, Ui};

use super::theme;

const WIDEST: f32 = 460.0;

/// Gives `true` for the button called `yes`, or if `contents` returns that, and `false` for Cancel.
pub(crate) fn dialog(
    ctx: &Context,
    question: &str,
    yes: &str,
    contents: impl FnOnce(&mut Ui) -> bool,
) -> Option<bool> {
    let modal = Modal::new(Id::unique("dialog")).frame(theme::panel_frame(16).corner_radius(6));
    let shown = modal.show(ctx, |ui| {
        ui.set_width((ctx.content_rect().width() - 56.0).clamp(120.0, WIDEST));
        ui.add(Label::new(question).wrap());
        let is_entered = contents(ui);
        ui.add_space(6.0);
        let clicks =
            ui.horizontal(|ui| [yes, "Cancel"].map(|name| ui.button(name).clicked())).inner;
        (is_entered || clicks.contains(&true)).then_some(!clicks[1])
    });
    shown.inner.or(shown.should_close().then_some(false))
}

pub(crate) fn confirm_discarding(ctx: &Context, name: &str) -> Option<bool> {
    dialog(ctx, &format!("Your edits to {name} are not saved."), "Discard Edits", |_| false)
}
