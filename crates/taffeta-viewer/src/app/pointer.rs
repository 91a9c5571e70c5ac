//! What the mouse and fingers do on the picture.

use eframe::egui::{CursorIcon, Order, Rect, Sense, Ui, WidgetInfo, accesskit::Role};

use super::Viewer;
use crate::gestures::Gesture;
use crate::grab::Grab;
use crate::orbit::Orbit;
use crate::stage::Stage;

impl Viewer {
    pub(super) fn handle_pointer(&mut self, ui: &mut Ui, rect: Rect) {
        let editing = self.stage.is_editing();
        let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Picture"));
        // Two dabs of a brush are not a double-click.
        if response.double_clicked() && !(editing && self.editor.tool.paints()) {
            self.stage.orbit = Orbit::default();
        }
        let Stage { world, orbit, document, .. } = &mut self.stage;
        orbit.fit(rect, world, &document.scene.look);

        let ctx = ui.ctx();
        let on_picture = |pos| {
            rect.contains(pos)
                && ctx.layer_id_at(pos).is_none_or(|layer| layer.order == Order::Background)
        };
        let events = ctx.input(|input| input.events.clone());
        self.gestures.editing = editing;
        for gesture in self.gestures.read(&events, on_picture) {
            self.follow(gesture, editing);
        }
        if editing {
            return;
        }

        let Stage { world, orbit, grab, .. } = &mut self.stage;
        if self.notices.check(grab.update(world, orbit)).is_none() {
            grab.release(world);
        }
        if matches!(grab, Grab::Idle) {
            self.gestures.orbit_instead_of_grabbing();
        }
        if grab.held().is_some() {
            ctx.set_cursor_icon(CursorIcon::Grabbing);
        } else if response.hovered() && (self.gestures.grab_mode || ctx.input(|i| i.modifiers.ctrl))
        {
            ctx.set_cursor_icon(CursorIcon::Grab);
        }
    }

    fn follow(&mut self, gesture: Gesture, editing: bool) {
        let Stage { world, orbit, grab, document, .. } = &mut self.stage;
        match gesture {
            Gesture::Orbit(drag) => orbit.turn(drag),
            Gesture::Pan(drag) => orbit.pan(drag),
            Gesture::Zoom(_) if editing && self.editor.is_dragging() => {}
            Gesture::Zoom(factor) => orbit.zoom(factor),
            Gesture::Pinch { from, to, factor } => orbit.pinch(from, to, factor),
            Gesture::Grab(pos) if editing => {
                self.notices.check(self.editor.press(document, orbit, pos));
            }
            Gesture::Pull(pos) if editing => self.editor.pull(orbit, pos),
            Gesture::Cancel if editing => self.editor.cancel(),
            Gesture::Release if editing => {
                if let Some(edit) = self.editor.release() {
                    self.edit(&edit);
                }
            }
            Gesture::Grab(pos) => _ = self.notices.check(grab.begin(world, pos)),
            Gesture::Pull(pos) => grab.pull(pos),
            Gesture::Release | Gesture::Cancel => grab.release(world),
        }
    }
}
